"""All that the runner, the statistics and the studies know about a game."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path
from typing import Any

import numpy as np

from sim.engine.encoding import Encoding
from sim.engine.narrator import Narrator
from sim.engine.outcome import OUTCOME_COLUMNS, SCORE_COLUMNS, SeatResult
from sim.engine.parts import Board, Cards, Events, HouseRules, OwnText, Progress
from sim.engine.position_format import PositionFormat
from sim.engine.referee import State
from sim.engine.results import Results
from sim.engine.schema import Rules
from sim.engine.stepping import Chance
from sim.engine.views import Views
from sim.engine.words import Words

Columns = Mapping[str, np.ndarray]


@dataclass(frozen=True)
class Statistic:
    """A rate or a mean over games. `count` gives each game's (amount, trials); no trials, no amount."""

    name: str
    label: str
    count: Callable[[Columns, int], tuple[np.ndarray, np.ndarray]]  # of the rows, with a column `finished`
    is_rate: bool = False


def over_seats(columns: Columns, column: str, players: int) -> np.ndarray:
    return np.sum([columns[f"{column}_{seat + 1}"] for seat in range(players)], axis=0)


def has_won(columns: Columns, seats: np.ndarray, players: int) -> np.ndarray:
    """For a seat of each game, from 1. A 0 stands for nobody."""
    if "result_1" not in columns:
        return (seats == columns["winner"]) & (seats > 0)
    return np.any(
        [(seats == seat) & (columns[f"result_{seat}"] == SeatResult.WON) for seat in range(1, players + 1)], 0
    )


def per_game(column: str) -> Callable[[Columns, int], tuple[np.ndarray, np.ndarray]]:
    """The mean of a column's total over the seats, in finished games."""
    return lambda columns, players: (over_seats(columns, column, players), columns["finished"])


@dataclass(frozen=True)
class Breakdown:
    """Win rate by something that each seat is dealt, held in the columns `<column>_<seat>`."""

    column: str
    label: str
    values: Callable[[Rules], range]
    names: Sequence[str] = ()  # of the values, if they are more than numbers


def _no_warnings(rules: Rules) -> list[str]:
    return []


@dataclass(frozen=True, kw_only=True, eq=False)
class Game:
    key: str
    built_in: Path  # its rules file
    schema: type[Rules]
    state: Any  # the record of a whole game; see referee.State
    build_state: Callable[[Any, Any, bool], None]  # gives a new state its rules and, if asked, what planners need
    engine: Callable[[int, int], int]
    decisions: type[IntEnum]
    unpack: Callable[[int], Any]  # an option from the number that `view.options` holds
    chance: Chance
    words: type[Words]

    # These have defaults that work for any game.
    views: type[Views] = Views
    narrator: type[Narrator] = Narrator
    position_format: type[PositionFormat] = PositionFormat
    encoding: type[Encoding] = Encoding

    compile_planner: Callable[[], object] | None = None  # the code with which `build_state` works for planners
    behaviour: int = 1  # raised whenever a correction makes some seed play another game
    usual_games: int = 200_000  # how many a study plays by default: a few seconds' worth
    check: Callable[[Any], list[str]] = _no_warnings  # raises RulesProblem, or returns warnings
    remarks: Callable[[Any], list[str]] = _no_warnings  # further warnings, for someone who is checking the rules
    columns: tuple[str, ...] = OUTCOME_COLUMNS  # the fields of the state that a row holds, as in "extras.times_off"
    measures: tuple[Statistic, ...] = ()  # balance measures of its own
    counts: tuple[Statistic, ...] = ()  # other things worth counting
    breakdowns: tuple[Breakdown, ...] = ()
    of_one_race: tuple[str, ...] = ()  # the columns and measures that cannot be added up over a series

    progress: Progress | None = None
    board: Board | None = None
    cards: Cards | None = None
    house_rules: HouseRules | None = None
    events: Events | None = None
    own_text: OwnText | None = None

    def __post_init__(self) -> None:
        """Compiled code that is given only the view finds these records by their distance from it."""
        needed = ["standings", "hooks", "referee", "seen"] if self.house_rules else ["referee", "seen"]
        if f" {' '.join(needed)} " not in f" {' '.join(each.name for each in self.state.layout.fields)} ":
            raise TypeError(f"The state of {self.key} must have the fields {', '.join(needed)}, one after the other.")

    @property
    def view(self) -> Any:
        """The record that strategies see."""
        return dict(self.state._fields_)["seen"]

    @property
    def has_hands(self) -> bool:
        return self.cards is not None and self.cards.has_hands

    def views_of(self, rules: Rules, state: State) -> Views:
        """They follow the state as it changes, and so does all that is made from them."""
        return self.views(self.words(rules, state, self.decisions, self.unpack))

    def narrator_of(self, rules: Rules, state: State, names: Sequence[str]) -> Narrator:
        return self.narrator(self.views_of(rules, state), names)

    def results_of(self, state: State) -> Results | None:
        """None unless the game is finished."""
        outcome, players = state.referee.outcome, state.referee.players
        if SeatResult.UNFINISHED in outcome.result[:players]:
            return None
        results = tuple(SeatResult(each).name.lower() for each in outcome.result[:players])
        scores = tuple(outcome.score[:players]) if SCORE_COLUMNS[0] in self.columns else None
        return Results(results, tuple(outcome.place[:players]), scores)
