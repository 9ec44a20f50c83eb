"""The verbs for partners, places, shared wins and draws, in both games."""

from sim.engine.referee import NOBODY, referee_of, tell
from sim.house_rules.hooks.counts import hooks_of
from sim.house_rules.hooks.moments import call_verb
from sim.house_rules.hooks.places import named_cars, place_now
from sim.house_rules.hooks.state import TABLE, Race, RuleEvent, Verb, When
from sim.house_rules.verb_checks import acts, is_racing, may_act, the_car
from sim.jit.bits import lowest_bit
from sim.jit.kernels import kernel, subroutine

__all__ = ["are_partners", "declare_draw", "give_place", "partner_of", "place_of", "share_win"]


@kernel
def are_partners(race: Race, car: int, other: int) -> bool:
    """Whether two cars are on one team. No car is its own partner."""
    return race.teams[the_car(race, car)] >> the_car(race, other) & 1 != 0 and car != other


@kernel
def partner_of(race: Race, car: int) -> int:
    """The next one round the table, or NOBODY."""
    for later in range(1, race.players):
        other = (the_car(race, car) + later) % race.players
        if are_partners(race, car, other):
            return other
    return NOBODY


@kernel
def place_of(race: Race, car: int) -> int:
    """From 1: the place that it was given, or else the one that it would have if the game ended now."""
    return place_now(race, the_car(race, car))


@subroutine
def give_place(race: Race, car: int) -> None:
    """The car takes the best place that is free, and leaves the track. At its FINISH, that is in place of winning."""
    now, status = may_act(race), hooks_of(race).status
    now._is_cancelled |= now.when == When.FINISH and now.car == car
    if is_racing(race, car):
        acts(race, True)
        status.places_given += 1
        status.places[int(car)] = status.places_given
        status.moves[int(car)] += 1
        call_verb(race, Verb.GIVE_PLACE, int(car), 0, 0)
        tell(referee_of(race), RuleEvent.TOOK_PLACE, int(car), status.places_given, 0)


@subroutine
def _share(race: Race, cars: int, is_draw: bool) -> None:
    """A win takes the place of a draw, and a draw that of a win."""
    acts(race, False)
    status = hooks_of(race).status
    earlier = named_cars(race) if status.is_draw == is_draw else 0
    status.sharing, status.is_draw = earlier | cars, is_draw
    if earlier == 0:
        call_verb(race, Verb.DECLARE_WINNER, lowest_bit(cars), 0, 0)  # Even in a draw, this is what stops the game.


@kernel
def share_win(race: Race, car: int) -> None:
    """The car wins, beside any that have won already. The game ends once this rule has."""
    _share(race, 1 << the_car(race, car), False)


@kernel
def declare_draw(race: Race, car: int) -> None:
    """Nobody wins. The cars named, or all for TABLE, draw, and the rest lose. The game ends once this rule has."""
    _share(race, (1 << race.players) - 1 if car == TABLE else 1 << the_car(race, car), True)
