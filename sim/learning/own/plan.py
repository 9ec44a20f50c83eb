"""What the learner looks at in a game, as tables for its kernels.

A feature's row follows from a hash of its names and its value, and not from a layout. So a player can go on learning
under other settings and cards, and a value that it has never met adds nothing.
"""

import functools
from typing import Any

import numpy as np

from sim.common.limits import MAX_PLAYERS
from sim.games.own.building import Built
from sim.games.own.cards import FLAG as FLAG_COLUMN
from sim.games.own.cards import FRACTION, WORD
from sim.games.own.cells import OWN, GameCells
from sim.games.own.fields import Count, Leaf, Number, OneCard, Seat, Word, seers_of
from sim.games.own.keys import CARD, CATEGORY, NUMBER, SEAT
from sim.games.own.piles import Pile
from sim.games.own.rows import Each, Several, Space
from sim.jit.records import FLAG, LONG, Array, buffer, field, record, rows_of
from sim.jit.translating.workspace import word_code

MOST_COLUMNS = 4
_MOST_POOLED, _MOST_IN_A_COLUMN, _MOST_SUITS = 16, 24, 8


@record
class Place:
    """A value or a pile. Its keys are by the deciding seat, as the seats in its name count on from that."""

    at: int = field(LONG)  # among the game's own cells
    seers: int = field(LONG)
    holds: int = field(LONG)
    owner: int = field(LONG)  # or -1
    keys: Array = field(LONG, MAX_PLAYERS)
    pooled_keys: Array = field(LONG, MAX_PLAYERS)  # without its space on a board, or 0
    is_pooled: bool = field(FLAG)  # whether its values are few enough to be read in any order too
    is_sparse: bool = field(FLAG)  # whether a 0 goes unsaid
    seat_stride: int = field(LONG)  # of a number that each seat has, or 0
    suits_at: int = field(LONG)  # of a word that names suits: where `Plan.suits` has the suit for each, or -1


@record
class CardFacts:
    key: int = field(LONG)
    columns: Array = field(LONG, MOST_COLUMNS)  # a key for its value in each
    suit: int = field(LONG)  # from the column of words, and the column of numbers, that best tell the cards apart
    rank: int = field(LONG)


@record
class Plan:
    values: Array = buffer(Place)
    piles: Array = buffer(Place)
    cards: Array = buffer(CardFacts)
    suits: Array = buffer(LONG)
    columns: int = field(LONG)
    has_suits: bool = field(FLAG)
    has_own_decks: bool = field(FLAG)
    has_score: bool = field(FLAG)
    sees_rolls: bool = field(FLAG)


def _levels(field: Any) -> list[Any]:
    return [field, *_levels(field.item)] if isinstance(field, Several) else []


def _set_keys(place: Any, leaf: Leaf, levels: list[Any], players: int) -> None:
    for me in range(players):
        named = [
            (space - me) % players if isinstance(level, Each) else space
            for level, space in zip(levels, leaf.path[1:], strict=True)
        ]
        seats = [space for level, space in zip(levels, named, strict=True) if isinstance(level, Each)]
        place["keys"][me] = word_code(repr((leaf.path[0], *named)))
        place["pooled_keys"][me] = word_code(repr((leaf.path[0], "any", *seats))) if len(seats) < len(named) else 0


def _places(built: Built, m: GameCells, leaves: list[Leaf], suits: dict[str, int], table: list[int]) -> np.ndarray:
    places = rows_of(Place, len(leaves))
    for place, leaf in zip(places, leaves, strict=True):
        own, levels = leaf.field, _levels(built.layout.definition.fields[leaf.path[0]])
        holds = (
            NUMBER
            if isinstance(own, Number)
            else SEAT
            if isinstance(own, Seat)
            else CARD
            if isinstance(own, OneCard)
            else CATEGORY
        )
        is_on_a_track = isinstance(own, Space) and type(own.board).__name__ == "Row"
        place["at"], place["seers"], place["owner"] = leaf.at - OWN, seers_of(m, own.seen_by, leaf.owner), leaf.owner
        place["holds"], place["suits_at"] = NUMBER if is_on_a_track else holds, -1
        _set_keys(place, leaf, levels, built.rules.players)
        spaces = int(np.prod([level.length(m) for level in levels if not isinstance(level, Each)]))
        place["is_pooled"], place["is_sparse"] = 1 < spaces <= _MOST_POOLED and holds == NUMBER, spaces > 1
        place["seat_stride"] = holds == NUMBER and own.seen_by == "all" and [*map(type, levels)] == [Each]
        if isinstance(own, Word) and suits.keys() & {word and word.casefold() for word in own.words}:
            place["suits_at"] = len(table)
            table += [suits.get((word or "").casefold(), -1) for word in own.words]
    return places


def _cards(built: Built, plan: Plan) -> dict[str, int]:
    """Returns the number of each suit. Only the columns that the game reads can matter."""
    rules = built.rules
    cards = [card.model_dump() for card in rules.cards.values()]
    used = [
        name
        for name, holds in rules.columns.items()
        if name in built.layout.definition.attributes and holds != FRACTION
    ]
    values = {name: list(dict.fromkeys(card[name] for card in cards)) for name in used}
    columns = [name for name in used if 1 < len(values[name]) <= min(_MOST_IN_A_COLUMN, len(cards) - 1)][:MOST_COLUMNS]
    words = [name for name in used if rules.columns[name] == WORD and 1 < len(values[name]) <= _MOST_SUITS]
    numbers = [name for name in used if rules.columns[name] not in (WORD, FLAG_COLUMN)]
    suit, rank = (max(names, key=lambda name: len(values[name]), default="") for names in (words, numbers))
    facts = rows_of(CardFacts, len(cards))
    for row, name, card in zip(facts, rules.cards, cards, strict=True):
        row["key"], row["rank"] = word_code(name.casefold()), card.get(rank, 0)
        row["suit"] = values[suit].index(card[suit]) if suit else 0
        row["columns"][: len(columns)] = [word_code(f"{column} {card[column]}".casefold()) for column in columns]
    plan.cards, plan.columns, plan.has_suits = facts, len(columns), bool(suit or rank)
    return {word.casefold(): index for index, word in enumerate(values.get(suit, ()))}


@functools.lru_cache(maxsize=512)
def plan_of(built: Built) -> Plan:
    plan, table, m = Plan(), list[int](), built.cells()
    suits = _cards(built, plan)
    leaves = [leaf for leaf in built.leaves if not isinstance(leaf.field, Count)]
    values, piles = ([leaf for leaf in leaves if isinstance(leaf.field, Pile) == is_pile] for is_pile in (False, True))
    plan.values, plan.piles = _places(built, m, values, suits, table), _places(built, m, piles, suits, table)
    plan.suits, plan.has_score = np.array(table, np.int64), built.layout.score is not None
    plan.has_own_decks = any(leaf.owner >= 0 and leaf.field.seen_by == "nobody" for leaf in piles)
    plan.sees_rolls = all(leaf.field.seen_by == "all" for leaf in values)
    return plan
