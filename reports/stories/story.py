"""A result put into words, tables and charts: the one source for the terminal and the page."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import pandas as pd

from reports.charts.chart import Chart
from sim.results.kinds import Run
from sim.results.result import Result

_PAGE_ONLY = "page only"


@dataclass(frozen=True)
class Watch:
    """A game that shows what a section is about."""

    name: str  # of its page
    text: str
    run: Run | Path
    game: int | str = "typical"  # its number, or a pick
    turn: int = 0  # at which the page opens
    why: str = ""  # what to look for
    cell: int | None = None  # where to look


def watch(
    result: Result, name: str, text: str, game: int | str = "typical", run: str = "", **where: Any
) -> list[Watch]:
    """`run` is a subfolder. There is nothing to watch if the games were not kept."""
    source = result if isinstance(result, Run) and not run else result.folder and result.folder / run
    return [Watch(name, text, source, game, **where)] if source else []


@dataclass(frozen=True)
class Section:
    title: str
    text: str = ""
    table: pd.DataFrame | None = None  # of text, ready to show
    charts: list[Chart] = field(default_factory=list)
    in_terminal: bool = True
    headed: bool = False  # whether its table needs the title in the terminal too
    leads: bool = False  # whether the page shows it unfolded
    watch: list[Watch] = field(default_factory=list)
    fold: str = ""  # the title under which the page folds it away with its neighbours
    shows_table: bool = False  # whether the page leaves its table unfolded beside a chart
    key: str = ""  # to the marks in its table
    step: tuple[str, str] | None = None  # what to try about it, in words and as a command if it is one

    @property
    def terminal_table(self) -> pd.DataFrame | None:
        if not self.in_terminal or self.table is None:
            return None
        return self.table.drop(index=self.table.attrs.get(_PAGE_ONLY, []))


def shortened(table: pd.DataFrame, page_only: Iterable[bool]) -> pd.DataFrame:
    """A section's table, some of whose rows the terminal leaves out."""
    table.attrs[_PAGE_ONLY] = [row for row, is_left in zip(table.index, page_only, strict=True) if is_left]
    return table


@dataclass(frozen=True)
class Story:
    title: str
    verdict: list[str]  # the finding comes first
    sections: list[Section]
    next_steps: list[tuple[str, str]] = field(default_factory=list)  # each in words, and as a command if it is one


def within(
    prefix: str, tag: str, sections: Iterable[Section], charts: bool = True, leading: bool = False
) -> list[Section]:
    """Another story's sections as part of a larger one. `tag` keeps their files apart."""
    kept = (section for section in sections if charts or section.table is not None)
    return [
        replace(
            section,
            title=f"{prefix}: {section.title}",
            charts=[replace(each, name=each.name + tag) for each in section.charts] if charts else [],
            watch=[replace(each, name=each.name + tag) for each in section.watch] if charts else [],
            in_terminal=leading and section.in_terminal,
            leads=leading and section.leads,
            headed=True,
            fold="" if charts else f"{prefix}: all the figures",
        )
        for section in kept
    ]
