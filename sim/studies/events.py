"""What happened in a run's games, as a table with a row an event."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from sim.common.counts import parse_count
from sim.common.errors import InputError, quoted, suggest
from sim.common.trust import trusting
from sim.engine.game import Columns
from sim.engine.parts import required
from sim.games.racing.events import UNSET, EventRow, Happened
from sim.matches.event_log import logged
from sim.matches.match import Setup
from sim.matches.series import Race
from sim.matches.simulator import Simulator
from sim.results.kinds import Run
from sim.runs.replaying import check_row
from sim.runs.trial import Trial
from sim.studies.opening import match_of
from strategies.lookup import StrategySource

EVENTS = [each.name.lower() for each in Happened]
_MOST_AT_ONCE = 100_000  # games
_RACES_A_PIECE = 500


def _number(values: np.ndarray, add: int = 0) -> pd.arrays.IntegerArray:
    return pd.arrays.IntegerArray(values + np.int16(add), values == UNSET)


def _named(codes: np.ndarray, names: Sequence[str]) -> pd.Categorical:
    return pd.Categorical.from_codes(np.maximum(codes, -1), names, validate=False)


class Decoder:
    """From the rows of an event log to a table, in which seats count from 1 as they do in a run's rows."""

    def __init__(self, setup: Setup) -> None:
        self._setup, self._cards = setup, list(setup.rules.cards)
        places = pd.DataFrame.from_dict(setup.game.views_of(setup.rules, setup.game.state()).places(), orient="index")
        places = places.reindex(range(places.index.max() + 2))  # The last is for events that have no place.
        self._places = {
            name: column.astype("Int16" if column.dtype.kind == "f" else "category").array
            for name, column in places.items()
        }

    def _place(self, side: str, places: np.ndarray) -> dict[str, pd.api.extensions.ExtensionArray]:
        known = np.maximum(places, -1).astype(np.intp)
        return {
            side if name == "text" else f"{side}_{name}": column.take(known) for name, column in self._places.items()
        }

    def table(self, events: np.ndarray, first_game: int, strategies: np.ndarray) -> pd.DataFrame:
        """`strategies` is by game and seat."""
        row = {name: np.ascontiguousarray(events[name]) for name in events.dtype.names or () if name != "numbers"}
        seated = strategies.astype(np.int8).ravel()[row["game"] * self._setup.players + row["seat"]]
        columns = {
            **{"game": row["game"] + np.int64(first_game), "turn": row["turn"], "seat": row["seat"] + np.int16(1)},
            **{"strategy": _named(seated, self._setup.names), "event": _named(row["event"], EVENTS)},
            **{name: _named(row[name], self._cards) for name in ("card", "other_card")},
            "target": _number(row["target"], 1),
            **{name: _number(row[name]) for name in ("roll", "attack_die", "defense_die", "squares")},
            **self._place("from", row["origin"]),
            **self._place("to", row["destination"]),
            "steps_left": row["steps_left"],
        }
        if in_force := list(self._setup.rules.in_force):
            columns |= {"house_rule": _named(row["rule"], in_force), "answer": _number(row["answer"])}
        return pd.DataFrame(columns, copy=False)

    def of_one_game(self, rows: Iterable[bytes], game: int, strategies: Sequence[int]) -> pd.DataFrame:
        return self.table(np.frombuffer(b"".join(rows), np.dtype(EventRow)), game, np.array([strategies]))


def _games_among(games: int | str | Iterable[int] | None, stored: int) -> list[range]:
    if games is None or isinstance(games, str) or not isinstance(games, Iterable):
        return [range(stored if games is None else min(parse_count(games), stored))]
    given = np.array(list(games))
    if given.dtype == bool and len(given) != stored:
        raise InputError(f"A mask of games needs one flag for each of the run's {stored:,}, not {len(given):,}.")
    numbers = np.flatnonzero(given) if given.dtype == bool else np.unique(given.astype(np.int64))
    if not len(numbers) or numbers[0] < 0 or numbers[-1] >= stored:
        raise InputError(f"Give one or more of this run's games, which are numbered 0 to {stored - 1:,}.")
    return [range(run[0], run[-1] + 1) for run in np.split(numbers, np.flatnonzero(np.diff(numbers) > 1) + 1)]


def _own_events() -> Any:
    """Imported late, so that a racing game does not wait for it."""
    from sim.matches import own_events

    return own_events


def _check_as_stored(trial: Trial, now: Setup, stored: pa.Table, columns: Columns) -> None:
    same = np.all([stored[name].to_numpy() == columns[name] for name in ("winner", "turns")], axis=0)
    for index in np.flatnonzero(~same)[:1]:
        row = {name: columns[name][index] for name in stored.column_names}
        check_row(stored.slice(index, 1).to_pylist()[0], row, trial.setup, now)


class _Reader:
    """Plays games again with a log."""

    def __init__(self, simulator: Simulator, kinds: list[int]) -> None:
        self._simulator, self._kinds = simulator, kinds
        self._log = _own_events().OwnEvents(simulator) if simulator.game.own_text else None
        self._decoder = None if self._log else Decoder(simulator.setup)

    def _of_races(self, games: range, race: Race | None = None) -> Iterator[tuple[Columns, pd.DataFrame]]:
        simulator, log, seats = self._simulator, self._log, range(self._simulator.setup.players)
        for chunk in log.logged(games, self._kinds, race) if log else logged(simulator, games, self._kinds, race=race):
            seated = np.column_stack([chunk.columns[f"strategy_{seat + 1}"] for seat in seats])
            table = log.table(chunk) if log else required(self._decoder).table(chunk.events, chunk.games.start, seated)
            yield chunk.columns, table

    def _of_series(self, games: range) -> tuple[Columns, pd.DataFrame]:
        series, races = self._simulator.series(games.start, games.stop)
        tables = []
        for race in races:
            for _, table in self._of_races(games, race):
                players = race.players[table["seat"].to_numpy() - 1, table["game"].to_numpy() - games.start]
                table.insert(1, "race", np.int16(race.number))
                table.insert(2, "player", players.astype(np.int16) + 1)
                tables.append(table.copy())  # The log's rows are written over.
        return series.columns(), pd.concat(tables).sort_values("game", kind="stable", ignore_index=True)

    def pieces(self, games: range) -> Iterator[tuple[Columns, pd.DataFrame]]:
        """The rows and the events of whole games."""
        if series := self._simulator.setup.rules.series:
            size = _RACES_A_PIECE // series.races
            return (self._of_series(games[at : at + size]) for at in range(0, len(games), size))
        return self._of_races(games)


def _tables(trial: Trial, simulator: Simulator, wanted: list[range], kinds: list[int]) -> Iterator[pd.DataFrame]:
    reader = _Reader(simulator, kinds)
    for part in trial.parts(columns=["game", "winner", "turns"]):
        first = part["game"][0].as_py()
        if first >= wanted[-1].stop:
            return
        for games in filter(
            None, (range(max(each.start, first), min(each.stop, first + len(part))) for each in wanted)
        ):
            for columns, table in reader.pieces(games):
                stored = part.slice(columns["game"][0] - first, len(columns["game"]))
                _check_as_stored(trial, simulator.setup, stored, columns)
                yield table


def events(
    run: Run | str | Path,
    games: int | str | Iterable[int] | None = None,
    *,
    only: str | Iterable[str] = (),
    pieces: bool = False,
    strategies: Sequence[StrategySource] = (),
    trust: bool = False,
) -> Any:
    """A DataFrame of what happened in a run, or its folder. docs/reference/python.md lists the columns.

    games: how many, from the first; or their numbers, or a flag for each. By default, all.
    only: the kinds of event to keep, such as "played".
    pieces: give an iterator of DataFrames, each of whole games, so that memory stays flat.
    strategies: one a seat, needed only for a folder whose strategies were not loaded from files.
    trust: agree to run the Python that the folder holds or names.
    """
    with trusting(trust):
        trial, match = match_of(run, strategies)
    known = _own_events().EVENTS if trial.setup.game.own_text else EVENTS
    if not (trial.setup.game.events or trial.setup.game.own_text):
        raise InputError(f"{trial.setup.rules.name} has no log of events to list. A replay shows one game's decisions.")
    names = [only] if isinstance(only, str) else list(only)
    for name in names:
        if name not in known:
            raise InputError(f"Unknown event {quoted(name)}. {suggest(str(name), known)}")
    stored = max((part["game"][-1].as_py() + 1 for part in trial.parts(columns=["game"])), default=0)
    if not stored:
        raise InputError("This run holds no games yet.")
    races = series.races if (series := trial.setup.rules.series) else 1
    if games is None and stored * races > _MOST_AT_ONCE and not (pieces or names):
        raise InputError(f"The events of {stored:,} games may not fit in memory. Give games=, only= or pieces=True.")
    tables = _tables(trial, Simulator(match), _games_among(games, stored), [*map(known.index, names or known)])
    return tables if pieces else pd.concat(tables, ignore_index=True)
