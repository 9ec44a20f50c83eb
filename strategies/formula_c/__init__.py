"""What a Formula C Minus strategy is written with."""

from sim.games.formula_c.counters import last_lap_begun
from sim.games.formula_c.shown import known_in_hand
from sim.games.formula_c.state import Decision, Kind, Window, heading_of, option_at, square_of
from sim.games.racing.partners import is_partner
from strategies.deck import card_index
from strategies.formula_c.helpers import (
    base_score,
    greedy_score,
    hit_chance,
    is_harmful,
    is_leading_opponent,
    lanes_inward,
    lead_over_me,
    next_card_chance,
    slowdown,
    squares_a_turn,
    turns_after_steer,
    turns_given_up,
)

__all__ = [
    "Decision",
    "Kind",
    "Window",
    "base_score",
    "card_index",
    "greedy_score",
    "heading_of",
    "hit_chance",
    "is_harmful",
    "is_leading_opponent",
    "is_partner",
    "known_in_hand",
    "lanes_inward",
    "last_lap_begun",
    "lead_over_me",
    "next_card_chance",
    "option_at",
    "slowdown",
    "square_of",
    "squares_a_turn",
    "turns_after_steer",
    "turns_given_up",
]
