"""Plan the rest of a move: the guide's best line for the roll, mended wherever a cart stands on it.

Values are turns, as in aims.py.
"""

from sim.games.formula_c.moves import can_steer, carts_ahead, crossing_by_steer, room_to_cart, room_to_wall
from sim.games.formula_c.planner.guide import BARRED, CLOSE_CALL, TOP_STAGE, WON, next_stage
from sim.games.formula_c.state import DOUBLE_STEERS, LINE_STEPS, SINGLE_STEERS, WALL, Aim, Pose, Race, square_of
from sim.jit.bits import either, lowest_bit, rarely
from sim.jit.kernels import kernel, subroutine
from sim.jit.records import clear
from strategies.formula_c.driving.aims import advice_index, aim_of_move, turns_by_guide, turns_from


@kernel
def _after_crossing(stage: int, crossing: int) -> int:
    """A cart that wants a stop but need not make one can cross the line. That is scored as a bad loss."""
    return either((stage == BARRED) & (crossing > 0), TOP_STAGE, next_stage(stage, crossing))


@kernel
def drive_from(race: Race, stage: int, pose: int, squares: int) -> tuple[int, int, bool]:
    """The stage and pose after driving, and whether a cart cut the drive short."""
    at = race.track.poses[pose]
    free, to_cart = min(squares, at.room), room_to_cart(race, at)
    if rarely(free >= at.to_line):
        free = min(free, room_to_wall(at, stage == BARRED and race.carts[race.me].mods.mandatory > 0))
        stage = _after_crossing(stage, at.crossing * (min(free, to_cart) >= at.to_line))
    return stage, pose + min(free, to_cart) * at.stride, to_cart < free


@kernel
def _is_eventful(race: Race, at: Pose, squares: int) -> bool:
    """Whether a drive meets a cart or the finish line."""
    return min(room_to_cart(race, at), at.to_line - 1) < min(squares, at.room)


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
def _carts_ahead_of(race: Race, at: Pose, first: int, end: int) -> int:
    carts = 0
    for way in range(first, end):
        carts |= carts_ahead(race, race.track.poses[at.steers[way]])
    return carts


@kernel
def plain_best_steers(race: Race, aim: Aim, stage: int, pose: int, dvs_left: int, steers: int) -> int:
    """A bit for each steer with the lowest `turns_one_drive_on`, or 0 if the guide alone cannot tell."""
    at, squares = race.track.poses[pose], either(dvs_left > 0, aim.squares, 0)
    best = race.guide.best_steers[advice_index(race, aim, stage, pose, dvs_left)]
    carts = _carts_ahead_of(race, at, 0, SINGLE_STEERS)
    if rarely(steers > SINGLE_STEERS):
        carts |= _carts_ahead_of(race, at, SINGLE_STEERS, DOUBLE_STEERS)
    meets_something = (lowest_bit(carts) < squares) | (at.line_in <= squares)
    if rarely(meets_something | (best & CLOSE_CALL != 0) | (not aim.is_charted) | (steers > aim.steers)):
        return 0
    return best


@subroutine
def _eventful_step(race: Race, aim: Aim, stage: int, pose: int, steered: int, dvs_left: int) -> tuple[int, int]:
    """The stage and pose after the guide's steer and the drive, or after the best way round a cart."""
    squares, between = either(dvs_left > 0, aim.squares, 0), stage_after_steer(race, stage, pose, steered)
    onward, end, hit = drive_from(race, between, steered, squares)
    if hit | (race.cart_on[square_of(steered)] != 0):
        aim.line_holds, steered = False, best_steer(race, aim, stage, pose, dvs_left, aim.steers)
        onward, end, _ = drive_from(race, stage_after_steer(race, stage, pose, steered), steered, squares)
    # The guide values a crossing as we do only when it is driven forwards in a racing stage.
    aim.line_holds &= (between == stage) & ((onward == stage) | (onward < stage <= TOP_STAGE))
    return onward, end


@kernel
def _step_key(stage: int, pose: int, dvs_left: int) -> int:
    return dvs_left << 32 | stage << 16 | pose


@subroutine
def _follow_line(race: Race, aim: Aim, stage: int, pose: int, dvs: int) -> None:
    clear(aim.line)
    aim.line_holds = True
    for dvs_left in range(dvs, -1, -1):
        aim.line[dvs_left & (LINE_STEPS - 1)] = _step_key(stage, pose, dvs_left)
        at, squares = race.track.poses[pose], either(dvs_left > 0, aim.squares, 0)
        steered = at.steers[lowest_bit(race.guide.best_steers[advice_index(race, aim, stage, pose, dvs_left)])]
        ahead = race.track.poses[steered]
        if rarely(_is_eventful(race, ahead, squares) | (race.cart_on[square_of(steered)] != 0) | (at.side != 0)):
            stage, pose = _eventful_step(race, aim, stage, pose, steered, dvs_left)
            if stage == WON:
                break
        else:
            pose = steered + min(squares, ahead.room) * ahead.stride
    aim.line_turns = turns_from(race, aim, stage, pose)


@kernel
def turns_before_steer(race: Race, aim: Aim, stage: int, pose: int, dvs_left: int) -> float:
    """The value of being about to steer here, minding carts all the way."""
    if not aim.in_traffic or stage == WON:
        return turns_by_guide(race, aim, stage, pose, dvs_left)
    # No other cart moves meanwhile, so a line followed once serves for each later step on it.
    if aim.line[dvs_left & (LINE_STEPS - 1)] != _step_key(stage, pose, dvs_left):
        _follow_line(race, aim, stage, pose, dvs_left)
    return aim.line_turns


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


@subroutine
def turns_driving_on(race: Race, squares: int) -> float:
    """The value of driving `squares` more of the DV under way, and then finishing the move."""
    aim = aim_of_move(race)
    stage, pose, _ = drive_from(race, aim.stage, race.carts[race.me].pose, squares)
    if race.steers_due > 0:
        way = lowest_bit(plain_best_steers(race, aim, stage, pose, race.dvs_left, race.steers_due))
        steered = race.track.poses[pose].steers[way] if way < race.steers_due else WALL
        if rarely(race.cart_on[square_of(steered)] != 0):
            steered = best_steer(race, aim, stage, pose, race.dvs_left, race.steers_due)
        stage, pose = stage_after_steer(race, stage, pose, steered), steered
    return turns_before_drive(race, aim, stage, pose, race.dvs_left)
