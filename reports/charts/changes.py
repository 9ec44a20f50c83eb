"""Charts of what a change does."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from reports.charts.chart import Panel
from reports.charts.style import (
    SMALL,
    add_legend,
    grid_of,
    label_rows,
    look,
    new_figure,
    round_ticks,
    rows_height,
    whiskers,
    wrapped,
)
from reports.games.palette import BLUE, INK, MUTED, PALE, PAPER
from reports.words import decimals
from sim.common.words import number


def _dots(axes: Axes, panel: Panel, rows: np.ndarray, style: Mapping[str, Any], pale: str) -> None:
    values, marked = panel.values, np.asarray(panel.marked, bool)
    reaches = whiskers(values, panel.lows, panel.highs)
    for chosen, own in ((marked, {}), (~marked, {"color": pale, "markerfacecolor": PAPER})):
        if chosen.any():
            axes.errorbar(values[chosen], rows[chosen], xerr=reaches[:, chosen], linestyle="none", **{**style, **own})


def _about_zero(axes: Axes, labels: Sequence[object], axis: str, ticks: int) -> None:
    axes.axvline(0, color=INK, linewidth=0.8)
    label_rows(axes, labels)
    axes.set_xlabel(wrapped(axis, 8 * ticks))
    axes.xaxis.set_major_locator(round_ticks(ticks))
    axes.margins(x=0.08)
    axes.grid(axis="x")


def _heading(axes: Axes, text: str) -> None:
    """From the figure's left edge, as the axes may begin half way across."""
    place = ("figure fraction", "axes fraction")
    axes.annotate(wrapped(text, 52), (0.01, 1), (0, 5), place, "offset points", va="bottom", fontweight="bold")


def effects(title: str, panels: Sequence[Panel], key: Sequence[str], columns: int = 1) -> Figure:
    """Changes about a zero line. Panels side by side share their labels. `key` names a full and a hollow dot."""
    columns = min(columns, len(panels))
    heights = [0.8 * rows_height(panel.labels) + 0.1 for panel in panels[::columns]]
    figure = new_figure(title, sum(heights) + (0.65 + 0.25 * columns) * len(heights))
    cells = grid_of(figure, len(panels), columns, height_ratios=heights, sharey="row" if columns > 1 else False)
    for axes, panel in zip(cells, panels, strict=True):
        _dots(axes, panel, np.arange(len(panel.labels)), look(0), MUTED)
        _about_zero(axes, panel.labels, panel.axis, 4 if columns == 1 else 3)
        if columns > 1:
            axes.set_title(wrapped(panel.title, 22, 4), fontweight="bold")
            continue
        _heading(axes, panel.title)
        reaches = whiskers(panel.values, panel.lows, panel.highs).sum(axis=0)
        for row, value in enumerate(panel.values):
            text, ink = number(value, decimals(0, reaches[row]), signed=True), INK if panel.marked[row] else MUTED
            axes.text(1.01, row, text, transform=axes.get_yaxis_transform(), va="center", color=ink)
    dots = [Line2D([], [], **look(0)), Line2D([], [], marker="o", color=MUTED, markerfacecolor=PAPER)]
    add_legend(figure, dots[: len(key)], key)
    return figure


def effects_by_style(title: str, panels: Sequence[Panel]) -> Figure:
    """One panel for each style, all drawn on the same rows. A dot that is not marked is hollow."""
    labels = list(dict.fromkeys(label for panel in panels for label in panel.labels))
    figure = new_figure(title, 0.7 + rows_height(labels, 0.12 + 0.09 * len(panels)))
    axes = figure.subplots()
    for index, panel in enumerate(panels):
        rows = np.array([*map(labels.index, panel.labels)]) + 0.75 * ((index + 0.5) / len(panels) - 0.5)
        _dots(axes, panel, rows, look(index), look(index)["color"])
    axes.hlines(np.arange(1, len(labels)) - 0.5, 0, 1, PALE, linewidth=0.4, transform=axes.get_yaxis_transform())
    _about_zero(axes, labels, panels[0].axis, 5)
    add_legend(figure, [Line2D([], [], **look(index)) for index in range(len(panels))], [each.title for each in panels])
    return figure


def before_and_after(title: str, panels: Mapping[str, Sequence[tuple[str, float, float, str, bool]]]) -> Figure:
    """Pairs of bars under each heading. A row is a label, the two values, a text and whether the change is clear."""
    columns = [tuple(zip(*rows, strict=True)) for rows in panels.values()]
    heights = [rows_height(labels, 0.46 if "\n" in texts[0] else 0.32) for labels, _, _, texts, _ in columns]
    figure = new_figure(title, sum(heights) + sum(0.25 + 0.18 * wrapped(each, 52).count("\n") for each in panels) + 0.3)
    cells = grid_of(figure, len(panels), 1, height_ratios=heights)
    for axes, heading, (labels, befores, afters, texts, are_clear) in zip(cells, panels, columns, strict=True):
        places = np.arange(len(labels))
        before = axes.barh(places - 0.19, befores, 0.36, color=PALE)
        after = axes.barh(places + 0.19, afters, 0.36, color=BLUE)
        for place, is_clear in enumerate(are_clear):
            text = axes.text(1.02, place, texts[place], transform=axes.get_yaxis_transform(), va="center", size=SMALL)
            text.set(fontweight="bold" if is_clear else "normal", color=INK if is_clear else MUTED)
        label_rows(axes, labels)
        _heading(axes, heading)
        axes.set_xticks([])
        axes.spines["bottom"].set_visible(False)
    add_legend(figure, [before[0], after[0]], ["before", "after"])
    return figure
