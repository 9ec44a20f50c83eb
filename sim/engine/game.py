"""All that the runner, the statistics and the studies know about a game."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

from sim.engine.schema import Rules
from sim.engine.stepping import Chance
from sim.house_rules.hooks.state import When

Columns = Mapping[str, np.ndarray]


@dataclass(frozen=True)
class Statistic:
    """A rate or a mean over games. `count` gives each game's (amount, trials); no trials, no amount."""

    name: str
    label: str
    count: Callable[[Columns, int], tuple[np.ndarray, np.ndarray]]
    is_rate: bool = False


def over_seats(columns: Columns, column: str, players: int) -> np.ndarray:
    return np.sum([columns[f"{column}_{seat + 1}"] for seat in range(players)], axis=0)


def per_game(column: str) -> Callable[[Columns, int], tuple[np.ndarray, np.ndarray]]:
    """The mean of a column's total over the seats, in finished games."""
    return lambda columns, players: (over_seats(columns, column, players), columns["winner"] > 0)


@dataclass(frozen=True)
class Breakdown:
    """Win rate by something that each seat is dealt, held in the columns `<column>_<seat>`."""

    column: str
    label: str
    values: Callable[[Any], range]


@dataclass(frozen=True)
class Game:
    key: str
    behaviour: int  # raised whenever a correction makes some seed play another game
    built_in: Path  # its rules file
    schema: type[Rules]
    symbols: str  # of its maps
    map_guide: str  # what they mean
    check: Callable[[Any], list[str]]  # raises RulesProblem, or returns warnings
    remarks: Callable[[Any], list[str]]  # further warnings, for someone who is checking the rules
    route: Callable[[Any], int]  # the fewest steps from a start to the finish

    state: Any  # the record of a whole game, with the fields race, referee and extras
    race: Any  # the record that strategies see
    decisions: type[IntEnum]
    option_at: Callable[..., Any]
    unpack: Callable[[int], Any]  # an option from the number that `race.options` holds
    row_extras: tuple[str, ...]  # the fields of `extras` that are columns; fixed, like outcome.ROW_FIELDS
    build_state: Callable[[Any, Any, bool], None]  # gives a new state its rules and, if asked, what planners need
    engine: Callable[[int, int], int]
    engine_with_hooks: Callable[[int, int], int]  # the same with the moments of house rules compiled in
    verb_handler: Callable[[int, int, int], int]
    moments: frozenset[When]
    moment_fields: Mapping[When, str]  # those of `now` that each moment fills in, with spaces between
    option_fields: Mapping[str, str]  # the further ones of an OPTION, by the name of its decision
    spaces: Callable[[Any], dict[int, str]]  # where a car can stand, with the map's symbol there
    chance: Chance
    note_event: Callable[..., None]  # writes what a watcher is told into an EventLog

    traffic_cells: int
    cell_of: Callable[[np.ndarray], np.ndarray]  # from the places of events
    is_harmful: Callable[[Any], bool]  # of a card, to the car that it is played on
    counters: tuple[str, ...]  # what the survey counts; see survey.py
    measures: tuple[Statistic, ...]  # balance measures of its own
    counts: tuple[Statistic, ...]  # other things worth counting
    start_word: str
    usual_games: int  # how many a study plays by default: a few seconds' worth
    other_map: Callable[[Any, Random], str]  # a plausible board like the given rules' own
    catch_up: str  # a setting that helps whoever is last, to suggest against a runaway leader
    shorter: str  # the same for a long game
    has_hands: bool = False  # whether a card can be put in one player's opening deal
    breakdowns: tuple[Breakdown, ...] = ()
