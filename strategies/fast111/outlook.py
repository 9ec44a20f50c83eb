"""What the cards still to come are likely to do, going by the discards."""

from sim.engine.players import Params
from sim.games.fast111.state import Effect, Race
from sim.jit.kernels import kernel
from sim.jit.records import DOUBLE, Array, address_of, clear, field, record, record_at

_FURTHEST = 8


@record
class Odds:
    """Of the next card. They fill the seat's memory."""

    stamp: float = field(DOUBLE)  # `params.chance` at the decision that they are for
    mean_ahead: float = field(DOUBLE)
    harmful: float = field(DOUBLE)
    skid: float = field(DOUBLE)
    skid_spaces: float = field(DOUBLE)
    leader: float = field(DOUBLE)
    blue: float = field(DOUBLE)
    reaches: Array = field(DOUBLE, _FURTHEST + 1)  # the chance that it goes so many spaces ahead, or more


@kernel
def odds_in(params: Params) -> Odds:
    """As `count_cards` left them."""
    return record_at(Odds, address_of(params.memory))


@kernel
def count_cards(race: Race, params: Params) -> Odds:
    """They are worked out once a decision."""
    odds = odds_in(params)
    if odds.stamp == params.chance:
        return odds
    clear(odds)
    odds.stamp = params.chance
    reshuffles = race.cards_left == 0
    one_card = 1 / (race.rules.deck_size if reshuffles else race.cards_left + race.cards_kept)
    for kind in range(race.rules.kinds):
        card = race.rules.cards[kind]
        chance = (card.count - (0 if reshuffles else race.discards[kind])) * one_card
        if card.target or card.effect == Effect.RULE:
            continue
        if card.effect == Effect.AHEAD:
            odds.mean_ahead += chance * card.spaces
            for spaces in range(1, min(card.spaces, _FURTHEST) + 1):
                odds.reaches[spaces] += chance
        elif card.effect == Effect.LEADER:
            odds.leader += chance
        elif card.effect == Effect.BLUE:
            odds.blue += chance
        else:
            odds.harmful += chance
            if card.effect == Effect.SKID:
                odds.skid += chance
                odds.skid_spaces = card.spaces
    return odds


@kernel
def finish_chance(odds: Odds, steps_left: int) -> float:
    """The chance that the next card is enough to cross the line."""
    return odds.reaches[min(max(steps_left, 1), _FURTHEST)] * (steps_left <= _FURTHEST)


@kernel
def skids_off(race: Race, space: int, lanes: int) -> bool:
    """Whether a skid of so many lanes would throw a car on this space off the track."""
    return lanes > race.track.room_to_skid[space]
