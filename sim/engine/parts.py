"""The parts that a game may have. A study or a report uses those that are there."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from random import Random
from typing import Any, TypeVar

import numpy as np

from sim.common.errors import InputError

P = TypeVar("P")


@dataclass(frozen=True)
class Progress:
    """How far each seat has come. The state has `standings`, which the game keeps with progress.py."""

    route: Callable[[Any], int]  # from the rules: the fewest steps from the beginning to a win
    catch_up: str  # a setting that helps whoever is last, to suggest against a runaway leader
    shorter: str  # the same for a long game


@dataclass(frozen=True)
class Board:
    """The rules have a map. The state has `starts`, which the game deals with starts.py."""

    symbols: str
    guide: str  # what they mean
    start_word: str
    spaces: Callable[[Any], dict[int, str]]  # from the rules: where a piece can stand, with the map's symbol there
    cells: int  # every space's number is below this
    cell_of: Callable[[np.ndarray], np.ndarray]  # from the places of events
    other_map: Callable[[Any, Random], str]  # a plausible board like the given rules' own


@dataclass(frozen=True)
class Cards:
    """The rules have a deck."""

    is_harmful: Callable[[Any], bool]  # of a card, to the seat that it is played on
    has_hands: bool = False  # whether a card can be put in one player's opening deal


@dataclass(frozen=True)
class HouseRules:
    """The state has `hooks`, through which the game calls rules that users write; see sim/house_rules."""

    engine: Callable[[int, int], int]  # the game's own, with those calls compiled in
    verb_handler: Callable[[int, int, int], int]
    moment_fields: Mapping[Any, str]  # by moment, the fields of `now` that it fills in, with spaces between
    option_fields: Mapping[str, str]  # the further ones of an OPTION, by the name of its decision


@dataclass(frozen=True)
class Events:
    """What happens in a game, as rows of a log, and the habits that it counts in a survey."""

    note: Callable[..., None]  # writes what a watcher is told into an EventLog
    counters: tuple[str, ...]
    moves: Mapping[int, str]  # the counters of a move that a player may take or leave, with its name


@dataclass(frozen=True)
class OwnText:
    """The game is a designer's text, which its rules hold; see sim/games/own."""

    under: Callable[[Any], Any]  # from the rules: the Game, with the parts and the columns that the text declares
    spans: Callable[[Any], list[tuple[int, int]]]  # from a state: the offset and size of the rest of its position
    cells: Callable[[Any], dict[str, int]]  # from a state: the address of each further column of its row
    fault: Callable[[Any, str], InputError | None]  # from a state and words for its game: the slip that stopped it


def required(part: P | None) -> P:
    """For code that is reached only in a game that has the part."""
    assert part is not None
    return part
