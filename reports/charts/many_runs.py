"""Lines and bars for many runs side by side."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from reports.charts.chart import Panel
from reports.charts.style import add_legend, grid_of, look, new_figure, round_ticks, whiskers, width_of, wrapped
from reports.games.palette import BLUE, INK, PALE, SERIES, SKY
from sim.common.errors import setting

_DASHES: Any = {"color": INK, "linestyle": "--", "linewidth": 0.9}
_EQUAL = "an equal share"


def _panels(title: str, count: int, shared: bool = False) -> tuple[Figure, list[Axes], int]:
    """With the number of letters that fit across each."""
    columns = min(count, 2)
    figure = new_figure(title, 2.7 if count == 1 else 2.15 * -(-count // columns))
    return figure, grid_of(figure, count, columns, sharey=shared), 48 if count == 1 else 21


def _label(axes: Axes, heading: str, across: str, up: str, room: int) -> None:
    axes.set_title(wrapped(heading, room), fontweight="bold")
    axes.set(xlabel=wrapped(across, room + 3), ylabel=wrapped(up, 26 if room > 30 else 18))
    axes.ticklabel_format(axis="y", useOffset=False)
    axes.yaxis.set_major_locator(round_ticks(5))
    axes.grid(axis="y")


def _name_ticks(axes: Axes, places: Sequence[float], labels: Sequence[object], room: int) -> None:
    texts, width = [each if isinstance(each, str) else setting(each) for each in labels], (room + 6) // len(labels)
    is_crowded = any(width_of(word) > width for text in texts for word in text.split())
    shown = [wrapped(text, 14, 1) if is_crowded else wrapped(text, width) for text in texts]
    axes.set_xticks(places, shown, parse_math=False, rotation=90 if is_crowded else 0)


def _draw_curve(axes: Axes, panel: Panel, room: int) -> None:
    is_numeric = all(isinstance(x, int | float) and not isinstance(x, bool) for x in panel.labels)
    order = np.argsort(panel.labels) if is_numeric else np.arange(len(panel.labels))
    xs = np.asarray(panel.labels)[order] if is_numeric else order
    values, lows, highs = panel.values[order], panel.lows[order], panel.highs[order]
    if is_numeric and len(xs) > 1:
        axes.fill_between(xs, lows, highs, color=SKY, alpha=0.45, linewidth=0)
        axes.plot(xs, values, color=BLUE, marker="o", markersize=3.5)
        is_whole = all(isinstance(x, int) for x in panel.labels)
        axes.xaxis.set_major_locator(round_ticks(room // 5, is_whole))
    else:
        axes.errorbar(order, values, whiskers(values, lows, highs), fmt="o", color=BLUE, capsize=3)
        _name_ticks(axes, order.tolist(), panel.labels, room)
        axes.set_xlim(-0.5, len(order) - 0.5)
        xs = order
    # A measure that does not move should look flat, and not fill the panel with its luck.
    if (is_known := np.isfinite(lows + highs)).any():
        middle, width = np.mean(values[is_known]), np.median((highs - lows)[is_known])
        axes.update_datalim([(xs[0], max(middle - 2.5 * width, 0)), (xs[0], middle + 2.5 * width)])
        axes.autoscale_view()
    if panel.par is not None:
        pars = np.asarray(panel.par)[order]
        axes.plot(xs if len(xs) > 1 else [-0.5, 0.5], pars if len(xs) > 1 else [pars[0]] * 2, **_DASHES)


def curves(title: str, key: str, panels: Sequence[Panel]) -> Figure:
    """Each panel against the swept key, with its 95% range as a band."""
    figure, cells, room = _panels(title, len(panels))
    for axes, panel in zip(cells, panels, strict=True):
        _draw_curve(axes, panel, room)
        _label(axes, panel.title, key, panel.axis, room)
    if any(panel.par is not None for panel in panels):
        add_legend(figure, [Line2D([], [], **_DASHES)], [_EQUAL])
    return figure


def _draw_series(axes: Axes, lines: Sequence[Panel], looks: Mapping[str, Any], room: int, as_bars: bool) -> None:
    labels = list(dict.fromkeys(label for line in lines for label in line.labels))
    is_numeric = all(type(label) in (int, float) for label in labels)
    labels = sorted(labels) if is_numeric else labels
    places = {label: label if is_numeric else index for index, label in enumerate(labels)}
    spread = (np.diff(list(places.values())).min() if len(labels) > 1 else 1) * (0.8 if as_bars else 0.2)
    for index, line in enumerate(lines):
        order = np.argsort([places[label] for label in line.labels])
        xs = np.array([places[label] for label in line.labels])[order] + spread * ((index + 0.5) / len(lines) - 0.5)
        values, lows, highs = line.values[order], line.lows[order], line.highs[order]
        colour, reach = looks[line.title]["color"], whiskers(values, lows, highs)
        if as_bars:
            axes.bar(xs, values, spread / len(lines), color=colour)
        else:
            axes.plot(xs, values, linewidth=1.2, **looks[line.title])
        axes.vlines(xs, values - reach[0], values + reach[1], INK if as_bars else colour, linewidth=1)
    if isinstance(lines[0].par, int | float):
        axes.axhline(lines[0].par, **_DASHES)
    if not is_numeric or len(labels) <= 8:
        _name_ticks(axes, list(places.values()), labels, room)


def series(
    title: str,
    key: str,
    panels: dict[str, list[Panel]],
    shared: bool = False,
    as_bars: bool = False,
    spans: Mapping[str, Sequence[float]] | None = None,
) -> Figure:
    """Several lines in each panel, each a Panel under its own title, with whiskers for the 95% range.

    `spans` are figures that a panel's scale must cover too, so that it matches another chart's.
    """
    names = list(dict.fromkeys(line.title for lines in panels.values() for line in lines))
    looks = {name: look(index) for index, name in enumerate(names)}
    if names[0] == "before":
        looks = {name: {"color": colour} for name, colour in zip(names, (PALE, *SERIES * len(names)), strict=False)}
    figure, cells, room = _panels(title, len(panels), shared)
    for index, (axes, (heading, lines)) in enumerate(zip(cells, panels.items(), strict=True)):
        _draw_series(axes, lines, looks, room, as_bars)
        axes.update_datalim([(axes.dataLim.x0, figure) for figure in (spans or {}).get(heading, ())])
        axes.autoscale_view()
        _label(axes, heading, key, "" if shared and index % 2 else lines[0].axis, room)
    handles = [Patch(color=each["color"]) if as_bars else Line2D([], [], **each) for each in looks.values()]
    if any(lines[0].par is not None for lines in panels.values()):
        handles, names = [*handles, Line2D([], [], **_DASHES)], [*names, _EQUAL]
    if len(names) > 1:
        add_legend(figure, handles, names)
    return figure
