"""Work out one level of the guide by value iteration.

Values start too high and poses are visited from the line backwards, so each sweep carries its news right
round the circuit and a few sweeps are enough, however long the lap.
"""

from sim.games.formula_c.moves import crossing_by_steer, room_to_wall
from sim.games.formula_c.planner.guide import (
    BARRED,
    CLOSE_CALL,
    LAYERED_STAGES,
    LAYERS,
    STAGE_OF_PITS,
    TICKS,
    TOP_STAGE,
    advice_row,
    next_stage,
    with_laps,
)
from sim.games.formula_c.state import DOUBLE_STEERS, SINGLE_STEERS, WALL, Guide, Level, Track
from sim.jit.bits import either, rarely
from sim.jit.kernels import kernel, subroutine
from sim.jit.records import FLOAT, INT, WORD, Array, buffer, field, link, record, record_at

_MOST_SWEEPS, _TOLERANCE = 1000, 5e-3


@record
class Solver:
    track: Track = link(Track)
    guide: Guide = link(Guide)  # for its dimensions
    die: int = field(INT)
    level: Level = field(Level)
    order: Array = buffer(WORD)  # poses, the nearest to the line first
    groups: Array = buffer(INT)  # where in `order` each distance begins; a distance is renewed as one
    turns: Array = buffer(FLOAT, scratch=True)  # these two are the level's share of the guide's
    best_steers: Array = buffer(WORD, scratch=True)
    steering: Array = buffer(FLOAT, scratch=True)  # turns still needed after this one, just before a steer
    driving: Array = buffer(FLOAT, scratch=True)  # the same just before a drive


@kernel
def _cell(solver: Solver, stage: int, pose: int) -> int:
    return solver.guide.layer_at[stage] + solver.track.poses[pose].slot


@kernel
def _after_drive(solver: Solver, row: int, stage: int, pose: int, squares: int) -> float:
    at = solver.track.poses[pose]
    driven = min(squares, room_to_wall(at, stage == BARRED))
    stage = next_stage(stage, at.crossing * (driven >= at.to_line))
    turns = solver.steering[row + _cell(solver, stage, pose + driven * at.stride)]
    return with_laps(turns, stage, solver.level.lap_turns)


@kernel
def _after_steer(solver: Solver, row: int, dvs_left: int, stage: int, pose: int) -> float:
    cell = _cell(solver, stage, pose)
    return with_laps(solver.driving[row + cell] if dvs_left else solver.turns[cell], stage, solver.level.lap_turns)


@subroutine
def _drive_all(solver: Solver, twice: bool, squares: int, dvs_left: int, stage: int, first: int, end: int) -> None:
    """Renew the value of driving from some poses of `order`, from the advice for one DV fewer."""
    row = advice_row(solver.guide, solver.level, twice, squares, dvs_left)
    onward = advice_row(solver.guide, solver.level, twice, squares, dvs_left - 1)
    for index in range(first, end if dvs_left else first):
        pose = solver.order[index]
        solver.driving[row + _cell(solver, stage, pose)] = _after_drive(solver, onward, stage, pose, squares)


@subroutine
def _steer_all(solver: Solver, twice: bool, squares: int, dvs_left: int, stage: int, first: int, end: int) -> None:
    track, row = solver.track, advice_row(solver.guide, solver.level, twice, squares, dvs_left)
    for index in range(first, end):
        pose = solver.order[index]
        cell, steers = row + _cell(solver, stage, pose), track.poses[pose].steers
        best, second, best_steers, is_at_line = 1e30, 1e30, 0, track.poses[pose].side != 0
        for way in range(DOUBLE_STEERS if twice else SINGLE_STEERS):
            after, onward = steers[way], stage
            if rarely(is_at_line):
                crossing = crossing_by_steer(track, pose, after)
                after, onward = (WALL if stage == BARRED and crossing > 0 else after, next_stage(stage, crossing))
            if after != WALL:
                turns = _after_steer(solver, row, dvs_left, onward, after)
                best_steers = either(turns < best, 0, best_steers) | (turns <= best) << way
                best, second = min(turns, best), min(second, 1e30 if turns == best else max(turns, best))
        solver.steering[cell], solver.best_steers[cell] = best, best_steers | CLOSE_CALL * (second - best < 1 / TICKS)


@subroutine
def _renew_turns(solver: Solver, stage: int, pose: int) -> float:
    """Renew the value of beginning a turn here, and return by how much it changed."""
    level, total = solver.level, 0.0
    for face in range(1, solver.die + 1):
        total += _after_drive(solver, advice_row(solver.guide, level, False, face, level.dvs - 1), stage, pose, face)
    turns = 1 + total / solver.die
    if stage >= BARRED and solver.track.poses[pose].is_pit:
        turns = min(turns, 1 + solver.turns[_cell(solver, stage - BARRED + STAGE_OF_PITS, pose)])
    index = _cell(solver, stage, pose)
    change, solver.turns[index] = abs(turns - solver.turns[index]), turns
    return change


@subroutine
def _sweep(solver: Solver, stage: int, from_afar: bool) -> float:
    """`from_afar` begins at the far end, for carts that drive back to the pits."""
    change, groups = 0.0, len(solver.groups) - 1
    for step in range(groups):
        group = groups - 1 - step if from_afar else step
        first, end = solver.groups[group], solver.groups[group + 1]
        for index in range(first, end):
            change = max(change, _renew_turns(solver, stage, solver.order[index]))
        for squares in range(1, min(solver.die, solver.guide.most_squares) + 1):
            for dvs_left in range(int(squares > 1), solver.level.dvs):  # The first row is shared.
                _drive_all(solver, False, squares, dvs_left, stage, first, end)
                _steer_all(solver, False, squares, dvs_left, stage, first, end)
    return change


def solve(address: int, arrow: int) -> int:
    """`arrow` is a pose just past the line. Returns the number of sweeps."""
    solver = record_at(Solver, address)
    level, stages = solver.level, LAYERED_STAGES
    layers, sweeps = LAYERS if solver.track.has_pits else TOP_STAGE, 0
    # The racing stages need nothing from the pit stages, so they settle first and are then left alone.
    for first, end in ((0, TOP_STAGE), (TOP_STAGE, layers)):
        for _ in range(_MOST_SWEEPS):
            change, sweeps = 0.0, sweeps + 1
            for layer in range(first, end):
                change = max(change, _sweep(solver, stages[layer], sweeps % 2 == 0 and first > 0))
            top, lower = _cell(solver, TOP_STAGE, arrow), _cell(solver, TOP_STAGE - 1, arrow)
            level.lap_turns = max(solver.turns[top] - solver.turns[lower], 0.01)
            if change < _TOLERANCE:
                break
    # Rolls, DVs and steering that only cards give need just one pass, as they end on the values found.
    for twice in (False, True):
        for squares in range(1, solver.guide.most_squares + 1):
            for dvs_left in range(int(squares > 1), level.depth):
                for layer in range(layers):
                    _drive_all(solver, twice, squares, dvs_left, stages[layer], 0, len(solver.order))
                for layer in range(layers):
                    _steer_all(solver, twice, squares, dvs_left, stages[layer], 0, len(solver.order))
    return sweeps
