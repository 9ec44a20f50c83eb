"""A weighted-feature strategy for Formula C Minus. docs/strategies.md gives the command that found the weights."""

from typing import Any

from sim.common.parameter import Parameter
from sim.engine.referee import NOBODY
from sim.games.formula_c.moves import can_steer, cart_in_reach, chances_ahead
from sim.games.formula_c.planner.guide import BARRED
from sim.games.formula_c.state import Decision, Option, Race
from sim.jit.kernels import kernel
from strategies.define import define
from strategies.formula_c.driving.aims import aim_of_move, turns_from
from strategies.formula_c.driving.pace import laps_left
from strategies.formula_c.driving.routes import drive_from, stage_after_steer
from strategies.formula_c.senses import (
    AT_ONCE,
    hit_chance,
    is_harmful,
    lead_over_me,
    score_of_acting,
    turns_after_steer,
    turns_cost,
    turns_given_up,
)


@kernel
def _best_hit(race: Race, pose: int) -> float:
    """The chance of the best attack from a pose, or 0."""
    best = 0.0
    if chances_ahead(race, race.track.poses[pose]) & 1:
        for quarter_turns in range(4):
            target = cart_in_reach(race, pose, quarter_turns)
            if target != NOBODY:
                best = max(best, hit_chance(race, target, 0))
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
                fewest = min(
                    fewest, turns_from(race, aim, stage_after_steer(race, stage, end, after), after) - prize * chance
                )
    return fewest


@kernel
def _can_steer_and_still_attack(race: Race) -> bool:
    """Whether the last steer can give a better start to the next turn, and as good an attack."""
    aim, here = aim_of_move(race), race.carts[race.me].pose
    for way in range(1, race.steers_due):
        after = race.track.poses[here].steers[way]
        if can_steer(race, here, after, aim.stage == BARRED) and _best_hit(race, after) >= _best_hit(race, here):
            onward = turns_from(race, aim, stage_after_steer(race, aim.stage, here, after), after)
            if onward < turns_from(race, aim, aim.stage, here):
                return True
    return False


@define(
    "formula-c",
    prize=Parameter(0.781, 0, 3, "turns that a hit is worth, against the movement given up"),
    seek=Parameter(1.82, 0, 3, "the same when steering to end beside a cart"),
    lead=Parameter(14.7, 0, 20, "weight of a target's lead, in laps"),
    harm=Parameter(0.237, 0, 5, "weight of the turns that a card costs its target"),
    hold=Parameter(-0.00667, -2, 2, "a harmful card is kept while it would cost its target fewer turns than this"),
    cycle=Parameter(2.73, -1, 3, "eagerness to discard for a fresh card"),
    arms=Parameter(0.295, 0, 2, "turns that a point of attack is worth over a lap"),
    spend=Parameter(0.255, -1, 1, "eagerness to play ONE SHOTs"),
)
def expert(race: Race, option: Option, params: Any) -> float:
    """Drives as `greedy` does, but steers to end its move beside a cart, attacks when the odds pay, and aims
    harmful cards by a target's lead and by what they will cost it.
    """
    if race.decision == Decision.STEER:
        turns = turns_after_steer(race, option)
        if race.may_attack and race.dvs_left <= 1 and turns > 0:
            turns = min(turns, _turns_with_attack(race, option.pose, params.seek))
        return -turns
    if not option.acts:
        return 0.0
    if race.decision == Decision.ATTACK:
        if race.dvs_left == 0 and race.squares_left == 0 and _can_steer_and_still_attack(race):
            return -1.0
        return params.prize * hit_chance(race, option.target, 0) - turns_given_up(race) - 1e-6
    if is_harmful(race, option):
        cost = turns_cost(race, option)
        if cost < params.hold:
            return -1.0
        return AT_ONCE + params.lead * lead_over_me(race, option.target) / race.track.lap_length + params.harm * cost
    score = score_of_acting(race, option)
    if race.decision == Decision.PLAY_CARD:
        return score + params.spend
    if race.decision == Decision.DISCARD:
        return score + params.cycle
    if race.decision == Decision.PLACE and race.rules.attacks:
        cards = race.rules.cards
        points = cards[option.card].mods.attack - (cards[option.powerup].mods.attack if option.powerup != NOBODY else 0)
        return score + params.arms * points * laps_left(race, race.me)
    return score
