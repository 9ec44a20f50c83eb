"""Charts of many runs side by side."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import CenteredNorm
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from reports.charts.chart import Panel
from reports.charts.one_run import label_rows, reach, rows_height
from reports.charts.style import new_figure, wrapped
from reports.games.palette import BLUE, INK, MUTED, RED, SERIES, SKY
from reports.words import decimals
from sim.common.errors import setting
from sim.common.words import number


def _grid(figure: Figure, count: int, columns: int, **options: Any) -> list[Axes]:
    cells = figure.subplots(-(-count // columns), columns, squeeze=False, **options).ravel()
    for spare in cells[count:]:
        spare.remove()
    return list(cells[:count])


def _draw_effects(axes: Axes, panel: Panel, figures: bool) -> None:
    whiskers = reach(panel.values, panel.lows, panel.highs)
    for row, (value, marked) in enumerate(zip(panel.values, panel.marked, strict=True)):
        colour = BLUE if marked else MUTED
        axes.errorbar(
            value,
            row,
            xerr=whiskers[:, [row]],
            fmt="o",
            color=colour,
            markerfacecolor=colour if marked else "white",
            markersize=5.5,
        )
        if figures:
            text = number(value, decimals(0, whiskers[:, row].sum()), signed=True)
            axes.text(
                1.01, row, text, transform=axes.get_yaxis_transform(), va="center", color=INK if marked else MUTED
            )
    axes.axvline(0, color=INK, linewidth=0.8)
    label_rows(axes, panel.labels, 38)
    axes.set_title(wrapped(panel.title, 80 if figures else 22), loc="left", fontweight="bold")
    axes.set_xlabel(panel.axis)
    axes.xaxis.set_major_locator(MaxNLocator(6 if figures else 4, steps=[1, 2, 5, 10]))
    axes.margins(x=0.08)
    axes.grid(axis="x")


def effects(title: str, panels: Sequence[Panel], key: tuple[str, str], columns: int = 1, alike: bool = False) -> Figure:
    """Changes about a zero line. Panels side by side share their labels. `key` names a full and a hollow dot.

    Panels that are `alike` share their scale.
    """
    columns = min(columns, len(panels))
    heights = [0.72 * rows_height(panel.labels, 38) + 0.2 for panel in panels[::columns]]
    figure = new_figure(title, 0.9 + sum(heights) + 0.95 * len(heights), 8.0 if columns < 3 else 9.5)
    cells = _grid(
        figure, len(panels), columns, height_ratios=heights, sharey="row" if columns > 1 else False, sharex=alike
    )
    for axes, panel in zip(cells, panels, strict=True):
        _draw_effects(axes, panel, figures=columns == 1)
    dots = [Line2D([], [], marker="o", color=BLUE), Line2D([], [], marker="o", color=MUTED, markerfacecolor="white")]
    figure.legend(dots, key, loc="outside lower center", ncols=2)
    return figure


def _draw_curve(axes: Axes, panel: Panel, key: str) -> None:
    is_numeric = all(isinstance(x, int | float) and not isinstance(x, bool) for x in panel.labels)
    order = np.argsort(panel.labels) if is_numeric else np.arange(len(panel.labels))
    xs = np.asarray(panel.labels)[order] if is_numeric else order
    values, lows, highs = (np.asarray(series, float)[order] for series in (panel.values, panel.lows, panel.highs))
    if is_numeric and len(xs) > 1:
        axes.fill_between(xs, lows, highs, color=SKY, alpha=0.45, linewidth=0)
        axes.plot(xs, values, color=BLUE, marker="o", markersize=3.5)
        axes.xaxis.set_major_locator(
            MaxNLocator("auto", steps=[1, 2, 5, 10], integer=all(isinstance(x, int) for x in panel.labels))
        )
    else:
        axes.errorbar(order, values, reach(values, lows, highs), fmt="o", color=BLUE, capsize=3)
        axes.set_xticks(order, [wrapped(label, 14) for label in panel.labels], parse_math=False)
        axes.set_xlim(-0.5, len(order) - 0.5)
        xs = order
    if panel.par is not None:
        pars = np.asarray(panel.par)[order]
        style: Any = {"color": RED, "linestyle": "--", "linewidth": 1.2, "label": "par"}
        axes.plot(xs if len(xs) > 1 else [-0.5, 0.5], pars if len(xs) > 1 else [pars[0]] * 2, **style)
        axes.legend()
    axes.set_title(wrapped(panel.title, 32), loc="left")
    axes.set(xlabel=wrapped(key, 90), ylabel=panel.axis)
    axes.ticklabel_format(axis="y", useOffset=False)
    axes.grid(axis="y")


def curves(title: str, key: str, panels: Sequence[Panel]) -> Figure:
    """Each panel against the swept key, with its 95% range as a band."""
    columns = min(len(panels), 3)
    rows = -(-len(panels) // columns)
    figure = new_figure(title, 4.2 if len(panels) == 1 else 0.5 + 2.3 * rows, 8.0 if columns == 1 else 9.5)
    for axes, panel in zip(_grid(figure, len(panels), columns), panels, strict=True):
        _draw_curve(axes, panel, key)
    return figure


def _draw_heat(axes: Axes, table: pd.DataFrame, par: float | None, room: float, noise: float) -> None:
    values = table.to_numpy(float)
    known = values[np.isfinite(values)] if np.isfinite(values).any() else np.zeros(1)
    # The colours span several times the noise, so that luck does not look like a pattern.
    middle, half = (known.min() + known.max()) / 2, max(np.ptp(known) / 2, 2 * noise, 1e-9)
    if par is not None:  # One hopeless strategy should not wash out the differences among the rest.
        middle, half = par, max(float(np.percentile(np.abs(known - par), 75)), 2 * noise, 1e-9)
    norm = CenteredNorm(middle, half)
    image = axes.imshow(values, cmap="Blues" if par is None else "PuOr", norm=norm, aspect="auto")
    places = decimals(0, noise)
    if values.shape[1] <= room * 2 and values.shape[0] <= 25:
        for (row, column), value in np.ndenumerate(values):
            is_dark = np.isfinite(value) and sum(image.to_rgba(np.array(value))[:3]) < 1.5
            axes.text(
                column,
                row,
                number(value, places),
                ha="center",
                va="center",
                fontsize=9,
                color="white" if is_dark else INK,
            )
    else:
        axes.figure.colorbar(image, ax=axes)
    for axis, labels in ((axes.xaxis, table.columns), (axes.yaxis, table.index)):
        step = -(-len(labels) // (24 if room > 5 else 8))
        axis.set_ticks(range(0, len(labels), step), [wrapped(label, 26) for label in labels[::step]], parse_math=False)
        axis.set_label_text(wrapped(labels.name, 60))
    if sum(len(str(label)) + 2 for label in table.columns) > 9 * room:
        for label in axes.get_xticklabels():
            label.set(rotation=35, ha="right", rotation_mode="anchor")
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)


def heat_maps(title: str, tables: dict[str, pd.DataFrame], noise: Sequence[float], par: float | None = None) -> Figure:
    """`noise` is the usual width of each table's ranges. With `par`, purple is above it and orange below."""
    columns, rows = min(len(tables), 2), min(max(map(len, tables.values())), 25)
    figure = new_figure(title, 0.5 + (1.7 + 0.36 * rows) * -(-len(tables) // columns), 8.5 if columns == 1 else 9.5)
    for axes, (heading, table), width in zip(_grid(figure, len(tables), columns), tables.items(), noise, strict=True):
        _draw_heat(axes, table, par, room=7 if columns == 1 else 3.5, noise=float(np.nan_to_num(width, posinf=0)))
        axes.set_title(wrapped(heading, 90 // columns), loc="left")
    return figure


def _draw_series(axes: Axes, lines: Sequence[Panel], colours: dict[str, int], key: str) -> None:
    labels = list(dict.fromkeys(label for line in lines for label in line.labels))
    is_numeric = all(type(label) in (int, float) for label in labels)
    labels = sorted(labels) if is_numeric else labels
    places = {label: label if is_numeric else index for index, label in enumerate(labels)}
    room = np.diff(list(places.values())).min() if len(labels) > 1 else 1
    for index, line in enumerate(lines):
        order = np.argsort([places[label] for label in line.labels])
        xs = np.array([places[label] for label in line.labels])[order] + room * 0.4 * ((index + 0.5) / len(lines) - 0.5)
        values, lows, highs = (np.asarray(each, float)[order] for each in (line.values, line.lows, line.highs))
        look: Any = _look(colours[line.title])
        axes.errorbar(
            xs, values, reach(values, lows, highs), linestyle="-" if is_numeric else "none", linewidth=1.2, **look
        )
    if lines[0].par is not None:
        axes.axhline(lines[0].par, color=INK, linestyle="--", linewidth=0.9)
    if not is_numeric or len(labels) <= 8:
        width = 12 if is_numeric else max(int(8 * axes.bbox.width / axes.figure.dpi / len(labels)), 8)
        axes.set_xticks(list(places.values()), [wrapped(setting(label), width) for label in labels], parse_math=False)
    axes.set(xlabel=wrapped(key, 40), ylabel=wrapped(lines[0].axis, 28))
    axes.ticklabel_format(axis="y", useOffset=False)
    axes.grid(axis="y")


def _look(index: int) -> dict[str, Any]:
    """Shapes as well as colours, for print and for the colour-blind."""
    return {"color": SERIES[index % len(SERIES)], "marker": "osD^vP"[index % 6], "markersize": 4.5}


def series(
    title: str,
    key: str,
    panels: dict[str, list[Panel]],
    columns: int = 3,
    shared: bool = False,
    dashes: str = "an equal share",
    spans: Mapping[str, Sequence[float]] | None = None,
) -> Figure:
    """Several lines in each panel, each a Panel under its own title, with whiskers for the 95% range.

    `spans` are figures that a panel's scale must cover too, so that it matches another chart's.
    """
    names = {
        name: index
        for index, name in enumerate(dict.fromkeys(line.title for lines in panels.values() for line in lines))
    }
    columns = min(columns, len(panels))
    figure = new_figure(
        title, 4.2 if len(panels) == 1 else 0.9 + 2.5 * -(-len(panels) // columns), 8.0 if columns == 1 else 9.5
    )
    for axes, (heading, lines) in zip(_grid(figure, len(panels), columns, sharey=shared), panels.items(), strict=True):
        _draw_series(axes, lines, names, key)
        axes.update_datalim([(axes.dataLim.x0, figure) for figure in (spans or {}).get(heading, ())])
        axes.set_title(wrapped(heading, 90 // columns), loc="left", fontweight="bold")
    handles = [Line2D([], [], **_look(index), label=wrapped(name, 24)) for name, index in names.items()]
    if any(lines[0].par is not None for lines in panels.values()):
        handles.append(Line2D([], [], color=INK, linestyle="--", linewidth=0.9, label=dashes))
    handles.append(Line2D([], [], color=MUTED, marker="|", markersize=10, linestyle="none", label="95% range"))
    figure.legend(
        handles=handles,
        loc="outside lower center",
        ncols=min(len(handles), 6 if max(map(len, names)) < 12 else 3),
        columnspacing=1.0,
        handletextpad=0.4,
        fontsize=9.5,
    )
    return figure
