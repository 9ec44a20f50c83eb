"""A result put into words, tables and charts: the one source for the terminal and the page."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

import pandas as pd

from reports.charts.chart import Chart


@dataclass(frozen=True)
class Section:
    title: str
    text: str = ""
    table: pd.DataFrame | None = None  # of text, ready to show
    charts: list[Chart] = field(default_factory=list)
    in_terminal: bool = True
    headed: bool = False  # whether its table needs the title in the terminal too


@dataclass(frozen=True)
class Story:
    title: str
    verdict: list[str]  # the finding comes first
    sections: list[Section]


def within(
    prefix: str, tag: str, sections: Iterable[Section], charts: bool = True, in_terminal: bool = False
) -> list[Section]:
    """Another story's sections as part of a larger one. `tag` keeps their charts' files apart."""
    kept = (section for section in sections if charts or section.table is not None)
    return [
        replace(
            section,
            title=f"{prefix}: {section.title}",
            charts=[replace(each, name=each.name + tag) for each in section.charts] * charts,
            in_terminal=in_terminal and section.in_terminal,
            headed=True,
        )
        for section in kept
    ]
