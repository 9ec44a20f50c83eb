"""The results and the places of a race under house rules."""

from sim.engine.outcome import set_results
from sim.engine.referee import FAR, NOBODY, end_game
from sim.house_rules.hooks.counts import hooks_of
from sim.house_rules.hooks.state import HookedState, Race
from sim.jit.kernels import kernel, subroutine

_PLACED, _NAMED, _PARTNER, _RACING, _OUT = range(5)


@kernel
def named_cars(race: Race) -> int:
    """A bit for each car that has itself won or drawn."""
    return hooks_of(race).status.sharing | (0 if race.winner == NOBODY else 1 << race.winner)


@kernel
def with_partners(race: Race, cars: int) -> int:
    for car in range(race.players):
        if cars >> car & 1:
            cars |= race.teams[car]
    return cars


@kernel
def _rank(race: Race, car: int) -> int:
    """The lowest is first. Once places are given out, a winner's partner has to earn its own."""
    status, named = hooks_of(race).status, named_cars(race)
    if status.places[car]:
        return _PLACED * FAR + status.places[car]
    if named >> car & 1:
        return _NAMED * FAR
    steps = max(race.steps_left[car], 0)
    if status.places_given == 0 and with_partners(race, named) >> car & 1:
        return _PARTNER * FAR + steps
    return (_OUT if race.out_cars >> car & 1 else _RACING) * FAR + steps


@subroutine
def place_now(race: Race, car: int) -> int:
    """From 1. Level cars share a place."""
    own, place = _rank(race, car), 1
    for other in range(race.players):
        place += _rank(race, other) < own
    return place


@kernel
def first_car(race: Race) -> int:
    """The first by seat, if two are level."""
    first = 0
    for car in range(1, race.players):
        first = car if _rank(race, car) < _rank(race, first) else first
    return first


@subroutine
def record_outcome(state: HookedState) -> None:
    race, status, standings, outcome = state.seen, state.hooks.status, state.standings, state.referee.outcome
    named = named_cars(race)
    if named:
        seats = with_partners(race, named)
        set_results(outcome, race.players, 0 if status.is_draw else seats, seats if status.is_draw else 0)
        for car in range(race.players):
            outcome.place[car] = place_now(race, car)
    if status.is_draw:
        race.winner, named = NOBODY, 0
    elif named:
        standings.worst_deficit = standings.deficit[race.winner]
    # A rule may have named a winner who is short of the line, or let cars drive on past it.
    for car in range(race.players):
        is_home = named >> car & 1 != 0 or status.places[car] != 0
        race.steps_left[car] = standings.steps_left[car] = 0 if is_home else max(race.steps_left[car], 0)
    end_game(state.referee, race.turn)
