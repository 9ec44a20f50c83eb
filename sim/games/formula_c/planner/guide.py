"""The guide: a lone cart's expected turns to the finish from anywhere, on the empty board.

Strategies drive by it. It has a level for each number of DVs a turn and, within a level, advice for each
kind of steering, size of roll, number of DVs still to drive, stage of the race and pose.

A stage says how many forward crossings are still needed: 1 to 3, with more taken as 3 and whole laps.
The pit stages are for a cart that must first stop in the pits, on the lap of stage 2.
"""

from sim.games.formula_c.state import STAGES, Guide, Level
from sim.jit.bits import either, rarely
from sim.jit.kernels import kernel

WON, TOP_STAGE = 0, 3
BARRED, BEHIND_BARRED = 8, 9  # the pit stages: the line is a wall, or lies one free crossing ahead
STAGE_OF_PITS = 2
LAYERED_STAGES = 1, 2, TOP_STAGE, BARRED, BEHIND_BARRED
LAYERS, _WITH_LAYERS = len(LAYERED_STAGES), sum(1 << stage for stage in LAYERED_STAGES)
TICKS = 2**20  # to a turn: strategies take values in the same tick for a tie
CLOSE_CALL = 1 << 15  # in `best_steers`: some other steer is worse, but by less than a tick


@kernel
def next_stage(stage: int, crossing: int) -> int:
    return either(stage == WON, WON, min(stage - crossing, either(stage < BARRED, BARRED - 1, STAGES - 1)))


def layer_of(stage: int) -> int:
    return min(max(stage, 1), TOP_STAGE) - 1 if stage < BARRED else min(stage, BEHIND_BARRED) - BARRED + TOP_STAGE


@kernel
def with_laps(turns: float, stage: int, lap_turns: float) -> float:
    """A stage's value from its layer's: nothing once won, and whole laps more after backing over the line."""
    if rarely(_WITH_LAYERS >> stage & 1 == 0):
        return turns + (stage - either(stage < BARRED, TOP_STAGE, BEHIND_BARRED)) * lap_turns if stage != WON else 0.0
    return turns


@kernel
def advice_row(guide: Guide, level: Level, twice: bool, squares: int, dvs_left: int) -> int:
    """The roll is nothing to a move's last steer, so all rolls share one row for it."""
    roll = either(dvs_left > 0, min(squares, guide.most_squares) - 1, 0)
    row = (twice * guide.most_squares + roll) * level.depth + dvs_left
    return level.first_advice + row * LAYERS * guide.slots


ROLLS = range(-4, 7)  # the totals of `roll` that pace is known for; others count as the nearest
LOWEST_ROLL, ROLL_COUNT = ROLLS.start, len(ROLLS)


@kernel
def pace_index(guide: Guide, dvs: int, twice: bool, first: bool, roll: int, cap: int) -> int:
    """Where `guide.pace` holds the turns that a lap takes with these modifiers."""
    steering = (min(max(dvs, 1), len(guide.level_for) - 1) * 2 + twice) * 2 + first
    rolling = steering * ROLL_COUNT + min(max(roll - LOWEST_ROLL, 0), ROLL_COUNT - 1)
    return rolling * guide.most_squares + min(cap, guide.most_squares) - 1
