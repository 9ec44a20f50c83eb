"""Work out one level of the guide by value iteration.

Values start too high and poses are visited from the line backwards, so each sweep carries its news right
round the circuit and a few sweeps are enough, however long the lap.
"""

from sim.formula_c.guide import (
    BARRED,
    BEHIND_BARRED,
    LAYERS,
    STAGE_OF_PITS,
    TOP_STAGE,
    WON,
    advice_row,
    laps_beyond,
    layer_of,
    next_stage,
)
from sim.formula_c.moves import crossing_by_steer, room_to_wall
from sim.formula_c.state import DOUBLE_STEERS, SINGLE_STEERS, WALL, Advice, Guide, Level, Track
from sim.native.compiler import kernel, subroutine
from sim.native.records import FLOAT, INT, WORD, Array, field, link, record, record_at, table

_MOST_SWEEPS, _TOLERANCE = 1000, 2e-3


@record
class Solver:
    track: Track = link(Track)
    guide: Guide = link(Guide)  # for its dimensions
    die: int = field(INT)
    level: Level = field(Level)
    order: Array = table(WORD)  # poses, the nearest to the line first
    turns: Array = table(FLOAT, scratch=True)  # the guide's own two tables
    advice: Array = table(Advice, scratch=True)
    driving: Array = table(FLOAT, scratch=True)  # like advice, but just before a drive, not a steer


@kernel
def _cell(solver: Solver, stage: int, pose: int) -> int:
    return layer_of(stage) * solver.guide.slots + solver.track.poses[pose].slot


@kernel
def _after_drive(solver: Solver, row: int, stage: int, pose: int, squares: int) -> float:
    at = solver.track.poses[pose]
    driven = min(squares, room_to_wall(at, stage == BARRED))
    stage = next_stage(stage, at.crossing * (driven >= at.to_line))
    if stage == WON:
        return 0.0
    advice = solver.advice[row + _cell(solver, stage, pose + driven * at.stride)]
    return advice.turns + laps_beyond(stage) * solver.level.lap_turns


@kernel
def _after_steer(solver: Solver, row: int, dvs_left: int, stage: int, pose: int) -> float:
    if stage == WON:
        return 0.0
    cell, level = _cell(solver, stage, pose), solver.level
    turns = (
        solver.driving[row - level.first_advice + cell]
        if dvs_left
        else solver.turns[level.first_turns + cell]
    )
    return turns + laps_beyond(stage) * level.lap_turns


@subroutine
def _drive_all(
    solver: Solver, twice: bool, squares: int, dvs_left: int, stage: int, first: int, end: int
) -> None:
    """Renew the value of driving from some poses of `order`, from the advice for one DV fewer."""
    row = advice_row(solver.guide, solver.level, twice, squares, dvs_left)
    for index in range(first, end if dvs_left else first):
        pose = solver.order[index]
        turns = _after_drive(solver, row - LAYERS * solver.guide.slots, stage, pose, squares)
        solver.driving[row - solver.level.first_advice + _cell(solver, stage, pose)] = turns


@subroutine
def _steer_all(
    solver: Solver, twice: bool, squares: int, dvs_left: int, stage: int, first: int, end: int
) -> None:
    track, row = solver.track, advice_row(solver.guide, solver.level, twice, squares, dvs_left)
    for index in range(first, end):
        pose = solver.order[index]
        advice, steers = solver.advice[row + _cell(solver, stage, pose)], track.poses[pose].steers
        best, best_steer = 1e30, pose
        for way in range(DOUBLE_STEERS if twice else SINGLE_STEERS):
            crossing = crossing_by_steer(track, pose, steers[way])
            if steers[way] != WALL and not (stage == BARRED and crossing > 0):
                turns = _after_steer(solver, row, dvs_left, next_stage(stage, crossing), steers[way])
                if turns < best:
                    best, best_steer = turns, steers[way]
        advice.turns, advice.steer = best, best_steer


@subroutine
def _renew_turns(solver: Solver, stage: int, pose: int) -> float:
    """Renew the value of beginning a turn here, and return by how much it changed."""
    level, total = solver.level, 0.0
    for face in range(1, solver.die + 1):
        total += _after_drive(
            solver, advice_row(solver.guide, level, False, face, level.dvs - 1), stage, pose, face
        )
    turns = 1 + total / solver.die
    if stage >= BARRED and solver.track.poses[pose].is_pit:
        turns = min(
            turns, 1 + solver.turns[level.first_turns + _cell(solver, stage - BARRED + STAGE_OF_PITS, pose)]
        )
    index = level.first_turns + _cell(solver, stage, pose)
    change, solver.turns[index] = abs(turns - solver.turns[index]), turns
    return change


@kernel
def _sweep(solver: Solver, stage: int) -> float:
    poses, order, change, first = solver.track.poses, solver.order, 0.0, 0
    while first < len(order):
        end = first + 1  # Poses equally far from the line are renewed together.
        while end < len(order) and poses[order[end]].to_cross == poses[order[first]].to_cross:
            end += 1
        for index in range(first, end):
            change = max(change, _renew_turns(solver, stage, order[index]))
        for squares in range(1, min(solver.die, solver.guide.most_squares) + 1):
            for dvs_left in range(solver.level.dvs):
                _drive_all(solver, False, squares, dvs_left, stage, first, end)
                _steer_all(solver, False, squares, dvs_left, stage, first, end)
        first = end
    return change


def solve(address: int, arrow: int) -> int:
    """`arrow` is a pose just past the line. Returns the number of sweeps."""
    solver = record_at(Solver, address)
    level, stages = solver.level, (1, 2, TOP_STAGE, BARRED, BEHIND_BARRED)
    layers, sweeps, change = LAYERS if solver.track.has_pits else TOP_STAGE, 0, 1.0
    while change > _TOLERANCE and sweeps < _MOST_SWEEPS:
        change, sweeps = 0.0, sweeps + 1
        for layer in range(layers):
            change = max(change, _sweep(solver, stages[layer]))
        top, lower = _cell(solver, TOP_STAGE, arrow), _cell(solver, TOP_STAGE - 1, arrow)
        level.lap_turns = max(
            solver.turns[level.first_turns + top] - solver.turns[level.first_turns + lower], 0.01
        )
    # Rolls, DVs and steering that only cards give need just one pass, as they end on the values found.
    for twice in (False, True):
        for squares in range(1, solver.guide.most_squares + 1):
            for dvs_left in range(level.depth):
                for layer in range(layers):
                    _drive_all(solver, twice, squares, dvs_left, stages[layer], 0, len(solver.order))
                for layer in range(layers):
                    _steer_all(solver, twice, squares, dvs_left, stages[layer], 0, len(solver.order))
    return sweeps
