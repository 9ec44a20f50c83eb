"""How `expert` steers: for the fewest turns, less what it would gain by ending its move beside a cart."""

import math

from sim.engine.players import Params, Player, lot_of, luckiest, player_with
from sim.engine.referee import NOBODY
from sim.games.formula_c.moves import can_steer, cart_in_reach, chances_ahead
from sim.games.formula_c.planner.guide import BARRED
from sim.games.formula_c.state import Aim, Decision, Pose, Race
from sim.jit.bits import count_bits, either, rarely, shift_down
from sim.jit.kernels import kernel, subroutine
from sim.jit.records import Array
from strategies.formula_c.driving.aims import aim_of_move, turns_by_guide, turns_from
from strategies.formula_c.driving.routes import (
    drive_from,
    plain_best_steers,
    stage_after_steer,
    turns_at_best,
    turns_before_drive,
    turns_minding_carts,
)
from strategies.formula_c.helpers import chance_on_opponent


@kernel
def _best_hit(race: Race, pose: int) -> float:
    """The chance of the best attack from a pose, or 0."""
    best = 0.0
    if chances_ahead(race, race.track.poses[pose]) & 1:
        for quarter_turns in range(4):
            target = cart_in_reach(race, pose, quarter_turns)
            best = max(best, chance_on_opponent(race, max(target, 0)) * (target != NOBODY))
    return best


@kernel
def _turns_with_attack(race: Race, pose: int, prize: float) -> float:
    """The value of a last steer or the one before, if the move can end in an attack worth `prize` turns."""
    aim, before = aim_of_move(race), race.carts[race.me].pose
    stage = stage_after_steer(race, aim.stage, before, pose)
    fewest = turns_from(race, aim, stage, pose) - prize * _best_hit(race, pose) * (pose != before)
    if race.dvs_left == 1:
        stage, end, _ = drive_from(race, stage, pose, aim.squares)
        for way in range(aim.steers):
            after = race.track.poses[end].steers[way]
            if can_steer(race, end, after, stage == BARRED):
                chance = _best_hit(race, after) * (after != pose)
                turns = turns_from(race, aim, stage_after_steer(race, stage, end, after), after)
                fewest = min(fewest, turns - prize * chance)
    return fewest


@kernel
def can_steer_and_still_attack(race: Race) -> bool:
    """Whether the last steer can give a better start to the next turn, and as good an attack."""
    aim, here = aim_of_move(race), race.carts[race.me].pose
    for way in range(1, race.steers_due):
        after = race.track.poses[here].steers[way]
        if can_steer(race, here, after, aim.stage == BARRED) and _best_hit(race, after) >= _best_hit(race, here):
            onward = turns_from(race, aim, stage_after_steer(race, aim.stage, here, after), after)
            if onward < turns_from(race, aim, aim.stage, here):
                return True
    return False


@kernel
def _is_hunting(race: Race) -> bool:
    return race.may_attack & (race.dvs_left <= 1)


@subroutine
def turns_hunting(race: Race, pose: int, at_best: float, prize: float) -> float:
    """The value of a steer, given its value one drive on."""
    with_attack = _turns_with_attack(race, pose, prize) if _is_hunting(race) else math.inf
    if at_best > 0 and with_attack <= at_best:  # Carts in the way could only make driving on worse.
        return with_attack
    turns = turns_minding_carts(race, race.aim, pose, at_best)
    return min(turns, with_attack) if turns > 0 else turns


@kernel
def _is_cart_near(race: Race, at: Pose) -> bool:
    """Within a slide and an attack's reach, or a little further."""
    carts = 0
    for line in range(-2, 3):
        carts |= race.carts_in[min(max(at.line + line, 0), len(race.carts_in) - 1)]
    return shift_down(carts, max(at.along - 2, 0)) & 31 != 0


@kernel
def _fewest_hunting(race: Race, aim: Aim, pose: int, most_gain: float) -> tuple[float, bool]:
    """What `turns_hunting` cannot be below with one DV left, and whether it is just that."""
    stage = stage_after_steer(race, aim.stage, race.carts[race.me].pose, pose)
    onward, end, _ = drive_from(race, stage, pose, aim.squares)
    here, there = race.track.poses[pose], race.track.poses[end]
    can_stop, is_near = chances_ahead(race, here) & 1, _is_cart_near(race, there)
    stopping, driving = turns_from(race, aim, stage, pose), turns_by_guide(race, aim, onward, end, 0)
    if rarely((there.side != 0) | (driving <= 0)):
        return -math.inf, False
    return min(stopping - most_gain * can_stop, driving - most_gain * is_near), (can_stop | is_near) == 0


@kernel
def _first_figures(race: Race, aim: Aim, fewest: Array, prize: float) -> int:
    """Give each option a figure that it cannot beat. Returns a bit for each whose figure is its value."""
    if not _is_hunting(race) or rarely(aim.jostling):
        for index in range(race.option_count):
            fewest[index] = turns_at_best(race, aim, race.options[index])
        return either(aim.in_traffic & (race.dvs_left > 0), 0, -1)
    if race.dvs_left == 0:
        for index in range(race.option_count):
            pose = race.options[index]
            turns = turns_at_best(race, aim, pose)
            fewest[index] = turns - prize * _best_hit(race, pose) * ((pose != race.carts[race.me].pose) & (turns > 0))
        return -1
    known, best_odds = 0, 0.0
    for seat in range(race.players):
        best_odds = max(best_odds, chance_on_opponent(race, seat))
    for index in range(race.option_count):
        fewest[index], is_known = _fewest_hunting(race, aim, race.options[index], prize * best_odds)
        known |= is_known << index
    return known


@subroutine
def _search(race: Race, aim: Aim, player: Player, prize: float) -> int:
    """Plan in full only the options that could still be the best."""
    fewest = player.notes.scores
    planned = _first_figures(race, aim, fewest, prize)
    while True:
        least, level = fewest[0], 0
        for index in range(1, race.option_count):
            least = min(least, fewest[index])
        for index in range(race.option_count):
            level |= (fewest[index] == least) << index
        best = luckiest(player.stream, level)
        if planned >> best & 1:
            return best
        pose = race.options[best]
        turns = turns_hunting(race, pose, turns_at_best(race, aim, pose), prize)
        if turns == least:
            return best
        fewest[best], planned = turns, planned | 1 << best


@kernel
def shortlist(race: Race, params: Params) -> int:
    """Most of the time one of the guide's own best steers leads to a line with no cart on it."""
    if race.decision != Decision.STEER:
        return 0
    aim, player, here = aim_of_move(race), player_with(params), race.carts[race.me].pose
    steers = 0
    if not _is_hunting(race) or (race.dvs_left == 0 and not _is_cart_near(race, race.track.poses[here])):
        steers = plain_best_steers(race, aim, aim.stage, here, race.dvs_left, race.steers_due) & race.open_steers
    if steers:
        best, highest = 0, -1
        while steers:
            index = count_bits(race.open_steers & (steers - 1) & ~steers)
            lot, steers = lot_of(player.stream, index), steers & steers - 1
            best, highest = either(lot > highest, index, best), max(lot, highest)
        if not aim.in_traffic or race.dvs_left == 0:
            return 1 << best
        turns_before_drive(race, aim, aim.stage, race.options[best], race.dvs_left)
        if aim.line_holds:
            return 1 << best
    return 1 << _search(race, aim, player, params.seek)
