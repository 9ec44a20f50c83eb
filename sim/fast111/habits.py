"""Count how often each habit is seen, whichever strategy is playing."""

from sim.fast111.moves import is_blocked, is_off
from sim.fast111.state import Effect, Race, Table, lane_of, row_of
from sim.native.compiler import kernel, subroutine
from sim.referee import FAR, NOBODY, count_habit

HABITS = (
    "Turns that moved an opponent first",
    "Turns ended on the inside half, with a bend to come",
    "Harmful cards aimed at the leading opponent",
    "Turns that left an opponent blocked",
    "Chances taken to put an opponent back on the track",
)
OPPONENT_FIRST, INSIDE, AT_LEADER, BLOCKING, RESCUING = range(len(HABITS))


@kernel
def leading_opponents(race: Race) -> int:
    """A bit for each on-track opponent with the fewest steps left."""
    fewest, cars = FAR, 0
    for car in range(race.players):
        if car != race.me and not is_off(race, car) and race.steps_left[car] <= fewest:
            cars = (cars if race.steps_left[car] == fewest else 0) | 1 << car
            fewest = race.steps_left[car]
    return cars


@kernel
def is_harmful(effect: int) -> bool:
    return (effect == Effect.BACK) | (effect == Effect.SKID) | (effect == Effect.OFF)


@subroutine
def before_play(table: Table) -> None:
    table.before.leading_opponents, table.before.off_cars = leading_opponents(table.race), table.race.off_cars


@subroutine
def after_play(table: Table, played: int) -> None:
    race, referee = table.race, table.referee
    on_opponent = played != NOBODY and played != race.me
    returned = played != NOBODY and table.before.off_cars >> played & 1 != 0
    if race.first_play:
        count_habit(referee, OPPONENT_FIRST, race.me, on_opponent)
    if table.before.off_cars & race.open_cars and not (returned and played == race.me):
        count_habit(referee, RESCUING, race.me, returned)
    if on_opponent and not returned and is_harmful(race.effect):
        count_habit(referee, AT_LEADER, race.me, table.before.leading_opponents >> played & 1 != 0)


@subroutine
def after_turn(table: Table) -> None:
    race, referee = table.race, table.referee
    space, blocking = race.space[race.me], False
    for car in range(race.players):
        blocking |= car != race.me and not is_off(race, car) and is_blocked(race, car)
    count_habit(referee, BLOCKING, race.me, blocking)
    if not is_off(race, race.me) and race.winner == NOBODY:
        referee.traffic[space] += 1
        side = race.track.inside[row_of(space)]
        if side != 0:
            count_habit(referee, INSIDE, race.me, side * (2 * lane_of(space) - race.track.lanes + 1) > 0)
