"""What several kinds of chart are built from."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from reports.charts.style import wrapped
from reports.games.palette import SERIES


def label_rows(axes: Axes, labels: Sequence[object]) -> None:
    axes.set_yticks(range(len(labels)), [*map(wrapped, labels)], parse_math=False)
    axes.set_ylim(len(labels) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)


def round_ticks(most: int, whole: bool = False) -> MaxNLocator:
    return MaxNLocator(most, steps=[1, 2, 5, 10], integer=whole)


def rows_height(labels: Sequence[object], least: float = 0.3) -> float:
    lines = max(wrapped(label).count("\n") + 1 for label in labels)
    return len(labels) * max(least, 0.17 * lines + 0.08)


def whiskers(values: ArrayLike, low: ArrayLike, high: ArrayLike) -> np.ndarray:
    """Their lengths, as Matplotlib takes them."""
    return np.nan_to_num(np.abs([np.subtract(values, low), np.subtract(high, values)]), posinf=0)


def grid_of(figure: Figure, count: int, columns: int, **options: Any) -> list[Axes]:
    cells = figure.subplots(-(-count // columns), columns, squeeze=False, **options).ravel()
    for spare in cells[count:]:
        spare.remove()
    return list(cells[:count])


def look(index: int) -> dict[str, Any]:
    """Shapes as well as colours, for print and for the colour-blind."""
    return {"color": SERIES[index % len(SERIES)], "marker": "osD^vP"[index % 6], "markersize": 4.5}


def add_legend(figure: Figure, handles: Sequence[Artist], names: Sequence[str]) -> None:
    """Under the chart, which grows to hold it."""
    labels = [wrapped(name, 52 if len(names) < 3 else 24, 2) for name in names]
    widest = max(len(line) for label in labels for line in label.splitlines())
    columns = min(max(int(figure.get_figwidth() * 13) // (widest + 7), 1), len(labels))
    columns = -(-len(labels) // -(-len(labels) // columns))  # as even as can be
    lines = -(-len(labels) // columns) * max(label.count("\n") + 1 for label in labels)
    figure.set_figheight(figure.get_figheight() + 0.1 + 0.2 * lines)
    figure.legend(handles, labels, loc="outside lower center", ncols=columns)
