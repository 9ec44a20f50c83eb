"""Plan the rest of a move: the guide's best line for the roll, mended wherever a cart stands on it.

All values are expected turns still needed after this one, so lower is better.
"""

from sim.formula_c.guide import (
    BARRED,
    LAYERS,
    STAGE_OF_PITS,
    TOP_STAGE,
    WON,
    advice_row,
    laps_beyond,
    layer_of,
    next_stage,
)
from sim.formula_c.moves import can_steer, crossing_by_steer, room_to_cart, room_to_wall
from sim.formula_c.state import DOUBLE_STEERS, SINGLE_STEERS, Aim, Cart, Level, Race, square_of
from sim.native.bits import either, rarely
from sim.native.compiler import kernel, subroutine
from sim.referee import NOBODY
from sim.streams import scramble
from strategies.formula_c.pace import lap_turns_with, lap_turns_without_pits

_LEAST_STOP = 1.5  # turns that even a well-placed pit stop costs
_PATIENCE = 6  # moves without progress
_INDEX = 15
_SWERVE = 3  # steps by which a cart may seem behind and yet be in the way


@kernel
def level_of(race: Race, cart: Cart) -> Level:
    dvs = min(max(race.rules.base_dv + cart.mods.dv, 1), len(race.guide.level_for) - 1)
    return race.guide.levels[race.guide.level_for[dvs]]


@kernel
def cell_of(race: Race, stage: int, pose: int) -> int:
    return layer_of(stage) * race.guide.slots + race.track.poses[pose].slot


@kernel
def racing_stage(race: Race, cart: Cart) -> int:
    return min(race.rules.laps - cart.crossings, TOP_STAGE)


@subroutine
def wants_pit_stop(race: Race, cart: Cart) -> bool:
    """Whether a stop on this lap is mandatory, or saves more turns than it costs."""
    if cart.mods.mandatory > 0 or not race.track.has_pits:
        return cart.mods.mandatory > 0
    level, behind = level_of(race, cart), min(cart.laps - cart.crossings, 1)
    with_stop = race.guide.turns[level.first_turns + cell_of(race, BARRED + behind, cart.pose)]
    cost = with_stop - race.guide.turns[level.first_turns + cell_of(race, STAGE_OF_PITS + behind, cart.pose)]
    saved_a_lap = lap_turns_with(race, cart, NOBODY, NOBODY) - lap_turns_without_pits(race, cart)
    laps_after = race.rules.laps - 1 - cart.laps + race.track.poses[cart.pose].pit_to_cross / race.track.lap_length
    next_lap_instead = saved_a_lap * (laps_after - 1) - _LEAST_STOP
    return saved_a_lap * laps_after - cost > max(next_lap_instead, 0.0)


@kernel
def _is_traffic_ahead(race: Race, cart: Cart, range_in_squares: int) -> bool:
    own, lap, near = race.track.poses[cart.pose].to_cross, race.track.lap_length, False
    for seat in range(race.players):
        ahead = own - race.track.poses[race.carts[seat].pose].to_cross + _SWERVE
        near |= (seat != race.me) & (either(ahead < 0, ahead + lap, ahead) <= range_in_squares + 2 * _SWERVE)
    return near


@subroutine
def take_aim(race: Race) -> Aim:
    """Choose the part of the guide for the deciding seat's cart. `aim_roll` completes the choice."""
    aim, cart = race.aim, race.carts[race.me]
    level = level_of(race, cart)
    aim.stage = racing_stage(race, cart)
    if cart.pits.size > 0 and wants_pit_stop(race, cart):
        aim.stage = BARRED + min(cart.laps - cart.crossings, 1)
    aim.depth, aim.lap_turns, aim.first_turns = level.depth, level.lap_turns, level.first_turns
    return aim


@kernel
def aim_roll(race: Race, aim: Aim, squares: int, twice: bool) -> None:
    aim.squares, aim.steers = squares, either(twice, DOUBLE_STEERS, SINGLE_STEERS)
    aim.first_advice = advice_row(race.guide, level_of(race, race.carts[race.me]), twice, squares, 0)


@subroutine
def _aim_move(race: Race) -> None:
    aim, cart = take_aim(race), race.carts[race.me]
    aim_roll(race, aim, race.squares, cart.mods.steer_twice > 0)
    # Carts that meet head on in a narrow place would wait for ever, so a stuck one steers at random by spells.
    stuck = cart.moves_stuck - _PATIENCE - (aim.lap_turns if aim.stage >= BARRED else 0)
    aim.jostling = stuck > 0 and scramble(cart.moves_stuck // 3 * 8 + race.me) & 1 == 0
    in_traffic = aim.stage >= BARRED or _is_traffic_ahead(race, cart, (race.dvs_left + 1) * (race.squares + 1))
    aim.in_traffic, aim.known = in_traffic and not aim.jostling, True


@kernel
def aim_of_move(race: Race) -> Aim:
    if not race.aim.known:
        _aim_move(race)
    return race.aim


@kernel
def turns_from(race: Race, aim: Aim, stage: int, pose: int) -> float:
    """The value of ending the move here."""
    if rarely(stage == WON):
        return 0.0
    return race.guide.turns[aim.first_turns + cell_of(race, stage, pose)] + laps_beyond(stage) * aim.lap_turns


@kernel
def _advice_index(race: Race, aim: Aim, stage: int, pose: int, dvs_left: int) -> int:
    return aim.first_advice + min(dvs_left, aim.depth - 1) * LAYERS * race.guide.slots + cell_of(race, stage, pose)


@kernel
def turns_by_guide(race: Race, aim: Aim, stage: int, pose: int, dvs_left: int) -> float:
    """The value of being about to steer here, were the board empty."""
    if rarely(stage == WON):
        return 0.0
    return race.guide.advice[_advice_index(race, aim, stage, pose, dvs_left)].turns + laps_beyond(stage) * aim.lap_turns


@kernel
def _after_crossing(stage: int, crossing: int) -> int:
    """A cart that wants a stop but need not make one can cross the line. That is scored as a bad loss."""
    return either((stage == BARRED) & (crossing > 0), TOP_STAGE, next_stage(stage, crossing))


@kernel
def drive_from(race: Race, stage: int, pose: int, squares: int) -> tuple[int, int, bool]:
    """The stage and pose after driving, and whether a cart cut the drive short."""
    at = race.track.poses[pose]
    free = min(squares, room_to_wall(at, rarely(stage == BARRED) and race.carts[race.me].mods.mandatory > 0))
    driven = min(free, room_to_cart(race, at))
    if rarely(driven >= at.to_line):
        stage = _after_crossing(stage, at.crossing)
    return stage, pose + driven * at.stride, driven < free


@kernel
def stage_after_steer(race: Race, stage: int, before: int, after: int) -> int:
    if rarely(race.track.poses[before].side != 0):
        return _after_crossing(stage, crossing_by_steer(race.track, before, after))
    return stage


@kernel
def turns_one_drive_on(race: Race, aim: Aim, stage: int, pose: int, dvs_left: int) -> float:
    """The value of having steered to here, minding carts for the next DV only."""
    if dvs_left == 0:
        return turns_from(race, aim, stage, pose)
    stage, pose, _ = drive_from(race, stage, pose, aim.squares)
    return turns_by_guide(race, aim, stage, pose, dvs_left - 1)


@subroutine
def best_steer(race: Race, aim: Aim, stage: int, pose: int, dvs_left: int, steers: int) -> int:
    best, fewest = pose, 1e30
    for way in range(steers):
        after = race.track.poses[pose].steers[way]
        if can_steer(race, pose, after, stage == BARRED):
            turns = turns_one_drive_on(race, aim, stage_after_steer(race, stage, pose, after), after, dvs_left)
            best, fewest = either(turns < fewest, after, best), min(turns, fewest)
    return best


@kernel
def turns_before_steer(race: Race, aim: Aim, stage: int, pose: int, dvs_left: int) -> float:
    """The value of being about to steer here, minding carts all the way."""
    while aim.in_traffic and stage != WON:
        steered = race.guide.advice[_advice_index(race, aim, stage, pose, dvs_left)].steer
        squares = either(dvs_left > 0, aim.squares, 0)
        onward, end, hit = drive_from(race, stage_after_steer(race, stage, pose, steered), steered, squares)
        if rarely(hit | (race.cart_on[square_of(steered)] != 0)):
            steered = best_steer(race, aim, stage, pose, dvs_left, aim.steers)
            onward, end, _ = drive_from(race, stage_after_steer(race, stage, pose, steered), steered, squares)
        if dvs_left == 0:
            return turns_from(race, aim, onward, end)
        stage, pose, dvs_left = onward, end, dvs_left - 1
    return turns_by_guide(race, aim, stage, pose, dvs_left)


@kernel
def turns_before_drive(race: Race, aim: Aim, stage: int, pose: int, dvs_left: int) -> float:
    """The value of having steered to here, minding carts all the way."""
    if dvs_left == 0:
        return turns_from(race, aim, stage, pose)
    stage, pose, _ = drive_from(race, stage, pose, aim.squares)
    return turns_before_steer(race, aim, stage, pose, dvs_left - 1)


@kernel
def turns_minding_carts(race: Race, aim: Aim, pose: int, at_best: float) -> float:
    """The value of steering the moving cart to `pose`, given its value one drive on.

    A cart further on might serve as a brake, but that is not counted on: `at_best` stays a lower bound.
    """
    if not aim.in_traffic or race.dvs_left == 0:
        return at_best
    stage = stage_after_steer(race, aim.stage, race.carts[race.me].pose, pose)
    return max(at_best, turns_before_drive(race, aim, stage, pose, race.dvs_left))


@kernel
def turns_at_best(race: Race, aim: Aim, pose: int) -> float:
    if rarely(aim.jostling):
        return 0.0
    stage = stage_after_steer(race, aim.stage, race.carts[race.me].pose, pose)
    return turns_one_drive_on(race, aim, stage, pose, race.dvs_left)


@kernel
def _rank(turns: float, lot: int, index: int) -> int:
    """One number that orders by turns and then by lot."""
    return int(turns * 2**20) << 24 | lot & (0xFFFFFF ^ _INDEX) | index


@kernel
def quickest_steer(race: Race, luck: int) -> int:
    """The option with the lowest `turns_minding_carts`, ties by lot, planning only those that could be it."""
    aim, planned = aim_of_move(race), 0
    for index in range(race.option_count):
        turns = turns_at_best(race, aim, race.options[index])
        aim.ranks[index] = _rank(turns, scramble(luck + index), index)
    while True:
        lowest = aim.ranks[0]
        for index in range(1, race.option_count):
            lowest = min(lowest, aim.ranks[index])
        best = lowest & _INDEX
        if planned >> best & 1 or not aim.in_traffic or race.dvs_left == 0:
            return best
        rank = _rank(turns_minding_carts(race, aim, race.options[best], 0.0), lowest, best)
        if rank <= lowest:
            return best
        aim.ranks[best], planned = rank, planned | 1 << best


@subroutine
def turns_driving_on(race: Race, squares: int) -> float:
    """The value of driving `squares` more of the DV under way, and then finishing the move."""
    aim = aim_of_move(race)
    stage, pose, _ = drive_from(race, aim.stage, race.carts[race.me].pose, squares)
    if race.steers_due > 0:
        steered = best_steer(race, aim, stage, pose, race.dvs_left, race.steers_due)
        stage, pose = stage_after_steer(race, stage, pose, steered), steered
    return turns_before_drive(race, aim, stage, pose, race.dvs_left)
