"""Find `greedy`'s steer, the option with the lowest `turns_minding_carts`, without planning every option."""

from sim.engine.streams import scramble
from sim.games.formula_c.planner.guide import TICKS
from sim.games.formula_c.state import Aim, Race
from sim.house_rules.hooks.counts import worth_of
from sim.jit.bits import count_bits, rarely
from sim.jit.kernels import kernel, subroutine
from strategies.formula_c.driving.aims import aim_of_move
from strategies.formula_c.driving.routes import (
    plain_best_steers,
    turns_at_best,
    turns_before_drive,
    turns_minding_carts,
)

_INDEX, _LOT = 15, 0xFFFFF0


@kernel
def _lot(luck: int, index: int) -> int:
    """What settles a tie, with the option's index in its lowest bits."""
    return scramble(luck + index) & _LOT | index


@kernel
def _rank(turns: float, lot: int) -> int:
    """One number that orders by turns and then by lot."""
    return int(turns * TICKS) << 24 | lot & (_LOT | _INDEX)


@subroutine
def _search(race: Race, aim: Aim, luck: int) -> int:
    """Rank the options by their next drive, and plan in full only those that could still be the best."""
    planned = 0
    for index in range(race.option_count):
        aim.ranks[index] = _rank(turns_at_best(race, aim, race.options[index]), _lot(luck, index))
    while True:
        lowest = aim.ranks[0]
        for index in range(1, race.option_count):
            lowest = min(lowest, aim.ranks[index])
        best = lowest & _INDEX
        if planned >> best & 1 or not aim.in_traffic or race.dvs_left == 0:
            return best
        rank = _rank(turns_minding_carts(race, aim, race.options[best], 0.0), lowest)
        if rank <= lowest:
            return best
        aim.ranks[best], planned = rank, planned | 1 << best


@kernel
def _draw_lots(race: Race, steers: int, luck: int) -> int:
    """The option with the lowest lot among some open steers."""
    lowest = _LOT | _INDEX
    while steers:
        lowest = min(lowest, _lot(luck, count_bits(race.open_steers & (steers - 1) & ~steers)))
        steers &= steers - 1
    return lowest & _INDEX


@subroutine
def _worthiest_steer(race: Race, aim: Aim, luck: int) -> int:
    """Minding what house rules say that each steer is worth."""
    lowest = 1 << 62
    for index in range(race.option_count):
        pose = race.options[index]
        turns = turns_minding_carts(race, aim, pose, turns_at_best(race, aim, pose)) - worth_of(race, index)
        lowest = min(lowest, _rank(turns, _lot(luck, index)))
    return lowest & _INDEX


@kernel
def quickest_steer(race: Race, luck: int) -> int:
    """Most of the time one of the guide's own best steers leads to a line with no cart on it."""
    aim, pose = aim_of_move(race), race.carts[race.me].pose
    if rarely(race.has_worths):
        return _worthiest_steer(race, aim, luck)
    steers = plain_best_steers(race, aim, aim.stage, pose, race.dvs_left, race.steers_due) & race.open_steers
    if rarely(steers == 0):
        return _search(race, aim, luck)
    best = _draw_lots(race, steers, luck)
    if aim.in_traffic and race.dvs_left > 0:
        turns_before_drive(race, aim, aim.stage, race.options[best], race.dvs_left)
        if rarely(not aim.line_holds):
            return _search(race, aim, luck)
    return best
