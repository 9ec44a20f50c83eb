"""What a Fast 111's strategy is written with."""

from sim.games.fast111.shown import known_in_hand
from sim.games.fast111.state import BARRIER, FINISH, NOWHERE, Decision, Effect, lane_of, option_at, row_of
from sim.games.racing.partners import is_partner
from strategies.deck import card_index
from strategies.fast111.helpers import (
    base_score,
    greedy_score,
    is_drawing,
    is_leading_opponent,
    is_off,
    lanes_inward,
    next_card_chance,
    opponents_blocked,
    preview,
    steps_gained,
    uses_harmful_card,
    ways_ahead,
)

__all__ = [
    "BARRIER",
    "FINISH",
    "NOWHERE",
    "Decision",
    "Effect",
    "base_score",
    "card_index",
    "greedy_score",
    "is_drawing",
    "is_leading_opponent",
    "is_off",
    "is_partner",
    "known_in_hand",
    "lane_of",
    "lanes_inward",
    "next_card_chance",
    "opponents_blocked",
    "option_at",
    "preview",
    "row_of",
    "steps_gained",
    "uses_harmful_card",
    "ways_ahead",
]
