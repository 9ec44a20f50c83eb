"""The verbs and names that house rules have in Fast 111's alone."""

from sim.engine.referee import NOBODY
from sim.games.fast111 import moves
from sim.games.fast111.moments import MOST_STEPS, aimed_at
from sim.games.fast111.state import BARRIER, FINISH, FORWARDS, Decision, Effect, Race, lane_of, row_of
from sim.house_rules.hooks.moments import call_verb
from sim.house_rules.hooks.state import Target, Verb, When
from sim.house_rules.verb_checks import acts, running, the_car, the_card, the_space, within
from sim.house_rules.verbs import cards_in, on_car, standings_by
from sim.jit.kernels import kernel

__all__ = [
    "FINISH",
    "Decision",
    "Effect",
    "Race",
    "Target",
    "can_move",
    "car_on",
    "card_gain",
    "is_blue",
    "is_off",
    "kind_of",
    "lane_of",
    "last",
    "leader",
    "next_ahead",
    "play_from",
    "row_of",
    "send_off",
    "skid",
    "space_ahead",
    "space_at",
    "space_of",
    "use_as",
]
leader, last, next_ahead = standings_by(aimed_at)


@kernel
def is_off(race: Race, car: int) -> bool:
    return moves.is_off(race, the_car(race, car))


@kernel
def is_blue(race: Race, space: int) -> bool:
    return space != NOBODY and space != FINISH and race.track.is_blue[the_space(race, space)]


@kernel
def space_of(race: Race, car: int) -> int:
    """A car that is off the track keeps its last."""
    return race.space[the_car(race, car)]


@kernel
def car_on(race: Race, space: int) -> int:
    """Or NOBODY."""
    return NOBODY if space in (NOBODY, FINISH) else race.occupant[the_space(race, space)] - 1


@kernel
def space_at(race: Race, row: int, lane: int) -> int:
    """Or NOBODY for a barrier or the verge. Rows and lanes count from 0."""
    is_inside = 0 <= row < race.track.rows and 0 <= lane < race.track.lanes
    space = race.track.space_at[int(row)][int(lane)] if is_inside else BARRIER
    return NOBODY if space == BARRIER else space


@kernel
def space_ahead(race: Race, space: int, side: int) -> int:
    """One step on: to the left (-1), straight (0) or to the right (1). It may be FINISH, or NOBODY."""
    ahead = race.track.going[FORWARDS].step[the_space(race, space)][within(race, side, -1, 1) + 1]
    return NOBODY if ahead == BARRIER else ahead


@kernel
def can_move(race: Race, car: int, steps: int) -> bool:
    """Whether it can take exactly so many steps, back if they are negative."""
    running(race)
    return call_verb(race, Verb.CAN_MOVE, the_car(race, car), within(race, steps, -100, 100), 0) != 0


@kernel
def kind_of(race: Race, card: int) -> int:
    """Its `Effect`, or NOBODY for no card."""
    return race.rules.cards[the_card(race, card)].effect if card >= 0 else NOBODY


@kernel
def card_gain(race: Race, card: int) -> float:
    """The steps that the best use of a card in this play gains, roughly as `greedy` counts them."""
    running(race)
    return call_verb(race, Verb.CARD_GAIN, within(race, card, 0, race.rules.kinds - 1), 0, 0) / 100


@kernel
def skid(race: Race, car: int, lanes: int) -> None:
    """As by a Skid card."""
    if not is_off(race, car) and within(race, lanes, 0, MOST_STEPS):
        on_car(race, Verb.SKID, car, int(lanes), 0)


@kernel
def send_off(race: Race, car: int) -> None:
    if not is_off(race, car):
        on_car(race, Verb.SEND_OFF, car, 0, 0)


@kernel
def use_as(race: Race, effect: int, spaces: int, target: int) -> None:
    """At CARD_DRAWN: the card counts as one with these keys."""
    if acts(race, False).when != When.CARD_DRAWN:
        raise ValueError("it used use_as at another moment than CARD_DRAWN")
    kind, aim = within(race, int(effect), 0, int(Effect.RULE)), within(race, int(target), 0, int(Target.NEXT_AHEAD))
    call_verb(race, Verb.USE_AS, kind, within(race, spaces, 0, MOST_STEPS), aim)


@kernel
def play_from(race: Race, place: int, card: int) -> None:
    """Use this card: at PLAY_BEGINS in place of a draw, and at CARD_DRAWN in place of the card drawn."""
    now = acts(race, True)
    if (now.when != When.PLAY_BEGINS and now.when != When.CARD_DRAWN) or cards_in(race, place, card) == 0:
        raise ValueError(
            "it used play_from at a moment other than PLAY_BEGINS or CARD_DRAWN, or for a card that is not there"
        )
    call_verb(race, Verb.PLAY_FROM, int(place), int(card), 0)
    now.card, now._is_decided = card, now.when == When.PLAY_BEGINS
