"""A result put into words, tables and charts: the one source for the terminal and the page."""

from dataclasses import dataclass, field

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
