"""What the cards still to come are likely to do, going by the discards."""

from typing import Any

from sim.games.fast111.state import BARRIER, Effect, Race, lane_of, row_of
from sim.jit.kernels import checked
from sim.jit.records import clear

# Cells of the seat's memory. REACHES + n is the chance that the next card goes n spaces ahead or more.
_STAMP, MEAN_AHEAD, HARMFUL, SKID, SKID_SPACES, LEADER, BLUE, _REACHES = range(8)
_FURTHEST = 8


@checked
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


@checked
def finish_chance(odds: Any, steps_left: int) -> float:
    """The chance that the next card is enough to cross the line."""
    return odds[_REACHES + max(steps_left, 1)] if steps_left <= _FURTHEST else 0.0


@checked
def skid_off_chance(race: Race, odds: Any, space: int) -> float:
    """The chance that the next card is a skid that would throw a car on this space off the track."""
    spaces, lane = int(odds[SKID_SPACES]), lane_of(space)
    falls = spaces > lane
    for passed in range(max(lane - spaces, 0), lane):
        falls |= race.track.space_at[row_of(space)][passed] == BARRIER
    return odds[SKID] * falls


@checked
def blue_gain(race: Race, odds: Any, space: int) -> float:
    """The steps that a car on this space can expect from the next card being To Blue."""
    if race.track.blue_count[row_of(space)] == 0:
        return 0.0
    return odds[BLUE] * (race.track.to_go[space] - race.track.to_go[race.track.next_blue[row_of(space)][0]])
