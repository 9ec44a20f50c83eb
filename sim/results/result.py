"""What every study returns, and how it is kept in a folder."""

import json
import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar, Self, TypeVar

import pandas as pd

from sim.common.display import Shown
from sim.common.limits import PACE
from sim.common.sharing import shared_word, with_words
from sim.common.words import counted
from sim.matches.match import Setup
from sim.matches.strategy import Strategy
from sim.results.fields import Fields, drawn, fact, plain, table
from sim.results.parts import RuleUse, Variant
from sim.stats.judging import DEFAULT_MARGIN

RESULTS = "results.json"
FORMAT = 1  # of that file, which had no number at first
THIS_RUN = "<run>"  # in that file, for the folder that it lies in
INNER = ("styles", "by_players")
_FILES = ("saved", "saved_sheet")


def with_paths(value: Any, change: Callable[[str], str], key: str = "") -> Any:
    """Facts or tables with a change made to each path in them: the saved files, and the words of each `command`."""
    if isinstance(value, pd.DataFrame) and "command" in value:
        return value.assign(command=with_paths(list(value["command"]), change, "command"))
    if isinstance(value, dict):
        return {name: with_paths(item, change, name) for name, item in value.items()}
    if isinstance(value, list):
        return [with_paths(item, change, key) for item in value]
    if isinstance(value, str) and key in (*_FILES, "command"):
        return change(value) if key in _FILES else with_words(value, change)
    return value


class Result(Fields, Shown):
    """With styles, the fields are those of the first, and `findings` sets them side by side."""

    kind: ClassVar[str]  # the command
    setup: Setup
    folder: Path | None = None
    player: Strategy | None = None  # that `train` has just made
    is_opened: bool = False  # from a folder, as against just played
    game_count: int = fact(key="games")  # those behind the reported figures
    unfinished: int = fact()
    blocks: int = fact(default=0)
    margin: float = fact(default=DEFAULT_MARGIN)
    # What a report asks of any result, though only some have it.
    style: str = fact(default="", key="name")
    no_styles: Sequence[str] = fact(default=(), key="styles")  # so that the JSON of one line-up has the key too
    depends_on_style: Sequence[str] = fact(default=())
    findings: pd.DataFrame = table(default=None)
    planned_games: int = fact(default=0)  # of a run that was cut short
    stops_early: bool = fact(default=False)  # whether each question got only the games that it needed
    pace: float = fact(default=PACE)
    varied: Sequence[str] = fact(default=(), key="keys")
    variants: Sequence[Variant] = fact(default=())
    cards_added: Mapping[str, Mapping[str, Mapping[str, object]]] = drawn(default={})  # by variant and card
    entrants: Sequence[Mapping[str, Any]] = fact(default=())  # that `setup` does not list
    house_rules: Sequence[RuleUse] = fact(default=())
    trust: Sequence[Mapping[str, Any]] = fact(default=())  # how the training of each learned player went
    other_boards: int = fact(default=0)
    robust: pd.DataFrame | None = table(default=None)
    command: str = drawn(default="")  # that made it, if it was made on the command line
    subfolder: str = drawn(default="")  # of a style whose games are a run of their own

    @property
    def each_style(self) -> list[Self]:
        return self.styles or [self]

    @property
    def seed(self) -> int:
        return self.setup.seed

    def __repr__(self) -> str:
        about = f"{counted(self.game_count, 'game')}, seed {self.seed}; tables: {', '.join(self.tables)}"
        return f"<{type(self).__name__} of {self.kind} on {self.setup.rules.name}: {about}>"

    def as_json(self) -> dict[str, Any]:
        """What `--json` prints, less the verdict. A table gives way to a fact of the same name."""
        head = {"kind": self.kind, "game": self.setup.rules.game, "rules": self.setup.rules.name, "seed": self.seed}
        tables = {name: table for name, table in self.tables.items() if name not in self.facts}
        inner = {name: [each.as_json() for each in getattr(self, name)] for name in INNER if getattr(self, name)}
        return plain({**head, **self.facts, **tables, **inner, "folder": self.folder and str(self.folder)})

    def as_style(self, name: str) -> Self:
        named = self.copy()
        named.facts = {}  # The name comes first.
        named.style = name
        named.facts |= self.facts
        return named

    def _storable(self) -> dict[str, object]:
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

    def for_sharing(self) -> Self:
        """With no path that gives away the user's name."""
        shared = self.copy()
        shared.facts, shared.tables = with_paths(self.facts, shared_word), with_paths(self.tables, shared_word)
        shared.styles = [each.for_sharing() for each in self.styles]
        shared.by_players = [each.for_sharing() for each in self.by_players]
        return shared

    def place_in(self, folder: Path | None) -> None:
        self.folder = folder and folder / self.subfolder
        for each in (*self.styles, *self.by_players):
            each.place_in(folder)


R = TypeVar("R", bound=Result)
