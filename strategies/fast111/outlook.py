"""What the cards still to come are likely to do, going by the discards."""

from typing import Any

from sim.games.fast111.state import Effect, Race
from sim.jit.kernels import kernel
from sim.jit.records import clear

# Cells of the seat's memory. REACHES + n is the chance that the next card goes n spaces ahead or more.
_STAMP, MEAN_AHEAD, HARMFUL, SKID, SKID_SPACES, LEADER, BLUE, _REACHES = range(8)
_FURTHEST = 8


@kernel
def count_cards(race: Race, params: Any) -> Any:
    """The odds of the next card, worked out once a decision and kept in the seat's memory."""
    odds = params.memory
    if odds[_STAMP] == params.chance:
        return odds
    clear(odds)
    odds[_STAMP] = params.chance
    reshuffles = race.cards_left == 0
    one_card = 1 / (race.rules.deck_size if reshuffles else race.cards_left + race.cards_kept)
    for kind in range(race.rules.kinds):
        card = race.rules.cards[kind]
        chance = (card.count - (0 if reshuffles else race.discards[kind])) * one_card
        if card.target or card.effect == Effect.RULE:
            continue
        if card.effect == Effect.AHEAD:
            odds[MEAN_AHEAD] += chance * card.spaces
            for spaces in range(1, min(card.spaces, _FURTHEST) + 1):
                odds[_REACHES + spaces] += chance
        elif card.effect == Effect.LEADER:
            odds[LEADER] += chance
        elif card.effect == Effect.BLUE:
            odds[BLUE] += chance
        else:
            odds[HARMFUL] += chance
            if card.effect == Effect.SKID:
                odds[SKID] += chance
                odds[SKID_SPACES] = card.spaces
    return odds


@kernel
def finish_chance(odds: Any, steps_left: int) -> float:
    """The chance that the next card is enough to cross the line."""
    return odds[_REACHES + min(max(steps_left, 1), _FURTHEST)] * (steps_left <= _FURTHEST)


@kernel
def skids_off(race: Race, space: int, lanes: int) -> bool:
    """Whether a skid of so many lanes would throw a car on this space off the track."""
    return lanes > race.track.room_to_skid[space]


@kernel
def skid_off_chance(race: Race, odds: Any, space: int) -> float:
    """The chance that the next card is such a skid."""
    return odds[SKID] * skids_off(race, space, int(odds[SKID_SPACES]))


@kernel
def blue_gain(race: Race, odds: Any, space: int) -> float:
    """The steps that a car on this space can expect from the next card being To Blue."""
    return odds[BLUE] * race.track.blue_gain[space]
