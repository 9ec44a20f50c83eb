"""What every study returns, and how it is kept in a folder."""

import json
import math
import os
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from sim.common.display import Shown
from sim.common.errors import InputError
from sim.common.files import read_json
from sim.common.sharing import shared_word, with_words
from sim.common.words import counted
from sim.matches.match import Setup
from sim.matches.strategy import Strategy
from sim.runs.trial import Trial
from sim.version import __version__

RESULTS = "results.json"
FORMAT = 1  # of that file, which had no number at first
THIS_RUN = "<run>"  # in that file, for the folder that it lies in
INNER = ("styles", "by_players")


def plain(value: Any) -> Any:
    """The value in JSON's own types. What could not be measured becomes null."""
    if isinstance(value, pd.DataFrame):
        return plain(value.to_dict("records"))
    if isinstance(value, dict):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | np.ndarray):
        return [plain(item) for item in value]
    if isinstance(value, np.generic):
        return plain(value.item())
    return None if isinstance(value, float) and not math.isfinite(value) else value


def with_paths(value: Any, change: Callable[[str], str], key: str = "") -> Any:
    """Facts or tables with a change made to each path in them: the `saved` file, and the words of each `command`."""
    if isinstance(value, pd.DataFrame) and "command" in value:
        return value.assign(command=with_paths(list(value["command"]), change, "command"))
    if isinstance(value, dict):
        return {name: with_paths(item, change, name) for name, item in value.items()}
    if isinstance(value, list):
        return [with_paths(item, change, key) for item in value]
    if isinstance(value, str) and key in ("saved", "command"):
        return change(value) if key == "saved" else with_words(value, change)
    return value


@dataclass(repr=False)
class Result(Shown):
    kind: str  # the command
    setup: Setup
    facts: dict[str, Any]
    tables: dict[str, pd.DataFrame]
    folder: Path | None = None
    drawing: dict[str, Any] = field(default_factory=dict)  # what only charts need
    styles: list["Result"] = field(default_factory=list)  # one for each style, whose name is in its facts
    by_players: list["Result"] = field(default_factory=list)  # of a search for several numbers of players
    player: Strategy | None = None  # that `train` has just made
    is_opened: bool = False  # from a folder, as against just played

    @property
    def seed(self) -> int:
        return self.setup.seed

    def __repr__(self) -> str:
        about = f"{counted(self.facts['games'], 'game')}, seed {self.seed}; tables: {', '.join(self.tables)}"
        return f"<{type(self).__name__} of {self.kind} on {self.setup.rules.name}: {about}>"

    def as_json(self) -> dict[str, Any]:
        """What `--json` prints, less the verdict. A table gives way to a fact of the same name."""
        head = {"kind": self.kind, "game": self.setup.rules.game, "rules": self.setup.rules.name, "seed": self.seed}
        tables = {name: table for name, table in self.tables.items() if name not in self.facts}
        inner = {name: [each.as_json() for each in getattr(self, name)] for name in INNER if getattr(self, name)}
        return plain({**head, **self.facts, **tables, **inner, "folder": self.folder and str(self.folder)})

    def _storable(self) -> dict[str, Any]:
        tables = {name: table.to_dict("list") for name, table in self.tables.items()}
        inner = {
            name: [{**each._storable(), "setup": each.setup.as_dict()} for each in getattr(self, name)]
            for name in INNER
            if getattr(self, name)
        }
        return {"facts": self.facts, "tables": tables, "drawing": self.drawing, **inner}

    def stored(self) -> str:
        def as_stored(word: str) -> str:
            if self.folder and word.startswith(f"{self.folder}{os.sep}"):
                return f"{THIS_RUN}/{Path(word).relative_to(self.folder).as_posix()}"
            return shared_word(word)

        return json.dumps({"format": FORMAT, **with_paths(plain(self._storable()), as_stored)}, ensure_ascii=False)

    def for_sharing(self) -> "Result":
        """With no path that gives away the user's name."""
        inner: dict[str, Any] = {name: [each.for_sharing() for each in getattr(self, name)] for name in INNER}
        return replace(
            self, facts=with_paths(self.facts, shared_word), tables=with_paths(self.tables, shared_word), **inner
        )

    def place_in(self, folder: Path | None) -> None:
        """A style whose games are a run of their own, under trials/, has that folder."""
        self.folder = folder and folder / self.drawing.get("subfolder", "")
        for each in (*self.styles, *self.by_players):
            each.place_in(folder)


def read_stored(folder: Path) -> dict[str, Any]:
    """A folder's results, which are empty until its study has ended."""
    path = folder / RESULTS
    stored = read_json(path) if path.exists() else {"facts": {}, "tables": {}, "drawing": {}}
    if isinstance(version := stored.get("format"), int) and version > FORMAT:
        raise InputError(f"{path} has format {version}, from a newer insidelane than this {__version__}.")
    if not all(isinstance(stored.get(key), dict) for key in ("facts", "tables", "drawing")):
        raise InputError(f"{path} is damaged. Delete it, and repeat the run's command with --resume.")

    def as_opened(word: str) -> str:
        return str(folder / word.removeprefix(f"{THIS_RUN}/")) if word.startswith(THIS_RUN) else word

    return with_paths(stored, as_opened)


def tables_from(stored: dict[str, Any]) -> dict[str, pd.DataFrame]:
    def column(values: list[Any]) -> list[Any]:
        return [math.nan if value is None else value for value in values]

    return {
        name: pd.DataFrame({key: column(values) for key, values in table.items()})
        for name, table in stored["tables"].items()
    }


def inner_results(kind: str, stored: dict[str, Any]) -> dict[str, Any]:
    """The results within a stored one, by their field."""
    return {
        name: [
            Result(
                kind,
                Setup.from_dict(each["setup"], RESULTS),
                each["facts"],
                tables_from(each),
                None,
                each["drawing"],
                **inner_results(kind, each),
            )
            for each in stored.get(name, ())
        ]
        for name in INNER
    }


@dataclass(kw_only=True, repr=False)
class Run(Result):
    """The result of `simulate`."""

    trial: Trial
    lineup: tuple[Strategy, ...] = ()  # empty in a run opened from its folder

    @cached_property
    def games(self) -> pd.DataFrame:
        """One row a game; docs/runs.md lists the columns."""
        return self.trial.rows()
