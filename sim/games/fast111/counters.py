"""What the survey counts: how often a chance of some kind was taken, whichever strategy is playing."""

from sim.engine.referee import FAR, NOBODY, count_chance
from sim.games.fast111.moves import is_blocked, is_off
from sim.games.fast111.state import Effect, Race, State, lane_of, row_of
from sim.games.racing.partners import is_teammate
from sim.jit.kernels import kernel, subroutine

COUNTERS = (
    "Turns that moved an opponent first",
    "Turns ended on the inside half, with a bend to come",
    "Harmful cards aimed at the leading opponent",
    "Turns that left an opponent blocked",
    "Chances taken to put an opponent back on the track",
)
OPPONENT_FIRST, INSIDE, AT_LEADER, BLOCKING, RESCUING = range(len(COUNTERS))


@kernel
def leading_opponents(race: Race) -> int:
    """A bit for each on-track opponent with the fewest steps left."""
    fewest, cars = FAR, 0
    for car in range(race.players):
        if not is_teammate(race, car) and not is_off(race, car) and race.steps_left[car] <= fewest:
            cars = (cars if race.steps_left[car] == fewest else 0) | 1 << car
            fewest = race.steps_left[car]
    return cars


@kernel
def is_harmful(effect: int) -> bool:
    return (effect == Effect.BACK) | (effect == Effect.SKID) | (effect == Effect.OFF)


@subroutine
def before_play(state: State) -> None:
    state.before.leading_opponents, state.before.off_cars = leading_opponents(state.seen), state.seen.off_cars


@subroutine
def after_play(state: State, played: int) -> None:
    race, referee = state.seen, state.referee
    on_opponent = played != NOBODY and not is_teammate(race, played)
    returned = played != NOBODY and state.before.off_cars >> played & 1 != 0
    if race.first_play:
        count_chance(referee, OPPONENT_FIRST, race.me, on_opponent)
    if state.before.off_cars & race.open_cars & ~race.teams[race.me] and (on_opponent or not returned):
        count_chance(referee, RESCUING, race.me, returned)
    if on_opponent and not returned and is_harmful(race.effect):
        count_chance(referee, AT_LEADER, race.me, state.before.leading_opponents >> played & 1 != 0)


@subroutine
def after_turn(state: State) -> None:
    race, referee = state.seen, state.referee
    space, blocking = race.space[race.me], False
    for car in range(race.players):
        blocking |= not is_teammate(race, car) and not is_off(race, car) and is_blocked(race, car)
    count_chance(referee, BLOCKING, race.me, blocking)
    if not is_off(race, race.me) and race.winner == NOBODY:
        referee.traffic[space] += 1
        side = race.track.inside[row_of(space)]
        if side != 0:
            count_chance(referee, INSIDE, race.me, side * (2 * lane_of(space) - race.track.lanes + 1) > 0)
