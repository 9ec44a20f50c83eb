"""A chart that is described but not yet drawn, which spares a run with no report the import of Matplotlib."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Par = float | Sequence[float] | None  # an equal share: one for all the labels, or one for each


@dataclass(frozen=True)
class Chart:
    name: str  # of its file
    title: str
    painter: str  # "module.function" in this package, which is imported only if the chart is wanted
    arguments: dict[str, object]
    note: str = ""  # who played, under which rules, in how many games
    guide: str = ""  # how to read it

    def draw(self) -> "Figure":
        from reports.charts.style import add_fonts, add_note, styled

        module, _, function = self.painter.rpartition(".")
        paint: Callable[..., Figure] = getattr(import_module(f"reports.charts.{module}"), function)
        with styled():
            figure = paint(title=self.title, **self.arguments)
            add_note(figure, f"{self.guide} {self.note}".strip())
            add_fonts(figure)
        return figure


class Panel(NamedTuple):
    """Figures with their ranges, already in the unit shown."""

    title: str
    axis: str
    labels: Sequence[Any]  # names, or the values of a rules key
    values: np.ndarray
    lows: np.ndarray
    highs: np.ndarray
    marked: Sequence[bool] = ()
    par: Par = None


def chart(name: str, title: str, painter: str, *, note: str = "", guide: str = "", **arguments: object) -> Chart:
    return Chart(name, title, painter, arguments, note, guide)


def panel_of(
    title: str, axis: str, labels: Iterable[object], figures: pd.DataFrame, marked: Iterable[bool] = (), par: Par = None
) -> Panel:
    """The columns of `figures` are the values, the lows and the highs."""
    values, lows, highs = figures.to_numpy(float).T
    return Panel(title, axis, list(labels), values, lows, highs, list(marked), par)
