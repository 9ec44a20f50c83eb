"""A checkup's figures against the line that makes a problem of them."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from reports.charts.style import add_legend, grid_of, label_rows, look, new_figure, round_ticks, rows_height, wrapped
from reports.games.palette import INK, PAPER, RED

_DASHES: Any = {"color": INK, "linestyle": "--", "linewidth": 1.1}
_SHADE: Any = {"color": RED, "alpha": 0.13, "linewidth": 0}


def _scale(tables: Mapping[str, pd.DataFrame]) -> tuple[float, float]:
    """One for all the panels, which holds every range and every line."""
    figures = pd.concat(tables.values())[["value", "low", "high", "line", "far_line"]].to_numpy(float)
    least, most = (pick(figures[np.isfinite(figures)]) for pick in (np.min, np.max))
    room = 0.12 * ((most - least) or abs(most) or 1)
    return (max(least - room, -room / 4) if least >= 0 else least - room), most + room


def _draw_line(axes: Axes, places: Sequence[int], rows: pd.DataFrame, edge: float, is_upright: bool) -> None:
    """A step for each place, as the line may move with the players or the card. It is shaded as far as `edge`."""
    ends = np.ravel([(place - 0.5, place + 0.5) for place in places])
    line, far_line = (np.repeat(rows[column].to_numpy(float), 2) for column in ("line", "far_line"))
    (axes.fill_betweenx if is_upright else axes.fill_between)(ends, line, np.nan_to_num(far_line, nan=edge), **_SHADE)
    for each in (line, far_line):
        axes.plot(*((each, ends) if is_upright else (ends, each)), **_DASHES)


def _draw_dots(axes: Axes, places: np.ndarray, rows: pd.DataFrame, style: dict[str, Any], is_upright: bool) -> None:
    """Only a problem's dot is filled."""
    (axes.hlines if is_upright else axes.vlines)(places, rows["low"], rows["high"], style["color"], linewidth=1.2)
    values, is_problem = rows["value"].to_numpy(float), rows["is_problem"].to_numpy(bool)
    for chosen, face in ((is_problem, style["color"]), (~is_problem, PAPER)):
        points = (values[chosen], places[chosen]) if is_upright else (places[chosen], values[chosen])
        axes.plot(*points, linestyle="none", markersize=6, mfc=face, color=style["color"], marker=style["marker"])


def _add_key(figure: Figure, styles: Mapping[str, Artist]) -> None:
    key = [("the line", Line2D([], [], **_DASHES)), ("past it", Patch(**_SHADE)), *styles.items()]
    add_legend(figure, [handle for _, handle in key], [name for name, _ in key])


def by_players(title: str, tables: Mapping[str, pd.DataFrame], axis: str, is_bad_below: bool) -> Figure:
    """A panel for each set of rules. A table has a row for each style and number of players."""
    every, (least, most) = pd.concat(tables.values()), _scale(tables)
    styles, counts = list(dict.fromkeys(every["style"])), sorted(set(every["players"]))
    columns = min(len(tables), 2)
    figure = new_figure(title, 2.7 * -(-len(tables) // columns))
    cells = grid_of(figure, len(tables), columns, sharey=True)
    for panel, (axes, (heading, table)) in enumerate(zip(cells, tables.items(), strict=True)):
        lines = table.dropna(subset="line").drop_duplicates("players").sort_values("players")
        _draw_line(axes, [*map(counts.index, lines["players"])], lines, least if is_bad_below else most, False)
        for index, style in enumerate(styles):
            own = table[table["style"] == style]
            places = np.array([*map(counts.index, own["players"])]) + 0.7 * ((index + 0.5) / len(styles) - 0.5)
            _draw_dots(axes, places, own, look(index), False)
        axes.set_xticks(range(len(counts)), [*map(str, counts)])
        axes.set(xlim=(-0.5, len(counts) - 0.5), ylim=(least, most), xlabel="Players")
        axes.set_ylabel("" if panel % columns else wrapped(axis, 26))
        axes.set_title(wrapped(heading, 42 // columns, 2), fontweight="bold")
        axes.ticklabel_format(axis="y", useOffset=False)
        axes.yaxis.set_major_locator(round_ticks(6))
        axes.grid(axis="y")
    _add_key(figure, {style: Line2D([], [], linestyle="none", **look(index)) for index, style in enumerate(styles)})
    return figure


def by_row(title: str, tables: Mapping[str, pd.DataFrame], axis: str, is_bad_below: bool) -> Figure:
    """A panel for each set of rules. A table has a `label` for each row: who played, or a card."""
    heights, (least, most) = [rows_height(table["label"]) + 0.1 for table in tables.values()], _scale(tables)
    figure = new_figure(title, sum(heights) + 0.75 + 0.45 * sum(map(bool, tables)))
    cells = grid_of(figure, len(tables), 1, height_ratios=heights, sharex=True)
    for axes, (heading, table) in zip(cells, tables.items(), strict=True):
        _draw_line(axes, range(len(table)), table, least if is_bad_below else most, True)
        _draw_dots(axes, np.arange(len(table)), table, look(0), True)
        label_rows(axes, list(table["label"]))
        axes.set(xlim=(least, most), ylim=(len(table) - 0.5, -0.5))
        axes.set_title(wrapped(heading, 28, 2), fontweight="bold")
        axes.ticklabel_format(axis="x", useOffset=False)
        axes.xaxis.set_major_locator(round_ticks(5))
        axes.grid(axis="x")
    cells[-1].set_xlabel(wrapped(axis, 36))
    _add_key(figure, {})
    return figure
