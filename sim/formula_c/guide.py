"""The guide: a lone cart's expected turns to the finish from anywhere, on the empty board.

Strategies drive by it. It has a level for each number of DVs a turn and, within a level, advice for each
kind of steering, size of roll, number of DVs still to drive, stage of the race and pose.

A stage says how many forward crossings are still needed: 1 to 3, with more taken as 3 and whole laps.
The pit stages are for a cart that must first stop in the pits, on the lap of stage 2.
"""

from sim.formula_c.state import Guide, Level
from sim.native.bits import either
from sim.native.compiler import kernel

WON, TOP_STAGE = 0, 3
BARRED, BEHIND_BARRED = 8, 9  # the pit stages: the line is a wall, or lies one free crossing ahead
STAGE_OF_PITS = 2
LAYERS = 5


@kernel
def next_stage(stage: int, crossing: int) -> int:
    return either(stage == WON, WON, min(stage - crossing, either(stage < BARRED, BARRED - 1, 2 * BARRED)))


@kernel
def layer_of(stage: int) -> int:
    return either(stage < BARRED, min(stage, TOP_STAGE) - 1, min(stage, BEHIND_BARRED) - BARRED + TOP_STAGE)


@kernel
def laps_beyond(stage: int) -> int:
    """Whole laps to add to the stage's layer, for a cart that has backed over the line."""
    return max(stage - either(stage < BARRED, TOP_STAGE, BEHIND_BARRED), 0)


@kernel
def advice_row(guide: Guide, level: Level, twice: bool, squares: int, dvs_left: int) -> int:
    row = (twice * guide.most_squares + min(squares, guide.most_squares) - 1) * level.depth + dvs_left
    return level.first_advice + row * LAYERS * guide.slots


ROLLS = range(-4, 7)  # the totals of `roll` that pace is known for; others count as the nearest
LOWEST_ROLL, ROLL_COUNT = ROLLS.start, len(ROLLS)


@kernel
def pace_index(guide: Guide, dvs: int, twice: bool, first: bool, roll: int, cap: int) -> int:
    """Where `guide.pace` holds the turns that a lap takes with these modifiers."""
    steering = (min(max(dvs, 1), len(guide.level_for) - 1) * 2 + twice) * 2 + first
    rolling = steering * ROLL_COUNT + min(max(roll - LOWEST_ROLL, 0), ROLL_COUNT - 1)
    return rolling * guide.most_squares + min(cap, guide.most_squares) - 1
