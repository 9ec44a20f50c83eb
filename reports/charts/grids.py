"""Tables of figures, shaded."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import CenteredNorm, Colormap, to_hex
from matplotlib.figure import Figure

from reports.charts.style import SMALL, grid_of, new_figure, width_of, wrapped
from reports.games.palette import MUTED, ink_on
from reports.words import decimals
from sim.common.words import number

_MOST_ROWS, _MOST_WRITTEN = 25, 9


def _shades(known: np.ndarray, par: float | None, noise: float) -> tuple[CenteredNorm, Colormap]:
    # The colours span several times the noise, so that luck does not look like a pattern.
    middle, half = (known.min() + known.max()) / 2, max(np.ptp(known) / 2, 2 * noise, 1e-9)
    if par is not None:  # One hopeless strategy should not wash out the differences among the rest.
        middle, half = par, max(float(np.percentile(np.abs(known - par), 75)), 2 * noise, 1e-9)
    return CenteredNorm(middle, half), colormaps["Blues" if par is None else "PuOr"]


def _is_crowded(table: pd.DataFrame) -> bool:
    return len(table.columns) * (min(max(width_of(str(label)) for label in table.columns), 16) + 2) > 36


def _draw(axes: Axes, table: pd.DataFrame, par: float | None, noise: float, is_unsure: np.ndarray) -> None:
    values = table.to_numpy(float)
    is_known, (rows, columns) = np.isfinite(values), values.shape
    norm, shades = _shades(values[is_known] if is_known.any() else np.zeros(1), par, noise)
    edges = np.arange(columns + 1) - 0.5, np.arange(rows + 1) - 0.5
    axes.pcolormesh(*edges, np.ma.masked_where(is_unsure | ~is_known, values), cmap=shades, norm=norm)
    if columns <= _MOST_WRITTEN and rows <= _MOST_ROWS:
        places = decimals(0, noise) if columns < 7 else int(np.abs(values[is_known]).max(initial=0) < 10)
        for row, column in np.argwhere(is_known):
            value, doubt = values[row, column], bool(is_unsure[row, column])
            ink = MUTED if doubt else ink_on(to_hex(shades(norm(float(value)))))
            text = f"{number(value, places)}?" if doubt else number(value, places)
            axes.text(column, row, text, ha="center", va="center", size=SMALL, color=ink)
    else:
        axes.figure.colorbar(ScalarMappable(norm, shades), ax=axes)
    for axis, labels, most in ((axes.xaxis, table.columns, 12), (axes.yaxis, table.index, _MOST_ROWS)):
        step = -(-len(labels) // most)
        axis.set_ticks(range(0, len(labels), step), [wrapped(each, 16, 1) for each in labels[::step]], parse_math=False)
        axis.set_label_text(wrapped(labels.name, 34 if axis is axes.xaxis else 14 + 3 * rows))
    if _is_crowded(table):
        axes.tick_params(axis="x", labelrotation=90)
    axes.set_ylim(rows - 0.5, -0.5)
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)


def heat_maps(
    title: str,
    tables: Mapping[str, pd.DataFrame],
    noise: Sequence[float],
    par: float | None = None,
    unsure: pd.DataFrame | None = None,
) -> Figure:
    """`noise` is the usual width of each table's ranges. With `par`, purple is above it and orange below.

    Cells that are `unsure` are left unshaded, with a question mark.
    """
    first = next(iter(tables.values()))
    labels = min(max(width_of(str(label)) for label in first.columns), 16) * 0.085 if _is_crowded(first) else 0
    figure = new_figure(title, (0.9 + labels + 0.3 * np.clip(len(first), 4, _MOST_ROWS)) * len(tables))
    for axes, (heading, table), width in zip(grid_of(figure, len(tables), 1), tables.items(), noise, strict=True):
        is_unsure = np.zeros(table.shape, bool) if unsure is None else unsure.to_numpy(bool)
        _draw(axes, table, par, float(np.nan_to_num(width, posinf=0)), is_unsure)
        axes.set_title(wrapped(heading, 38), fontweight="bold")
    return figure
