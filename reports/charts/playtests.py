"""Real games as dots, over the spread of the simulated ones."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from reports.charts.style import add_legend, label_rows, new_figure, round_ticks, rows_height
from reports.games.palette import BLUE, INK, RED, SKY

_LOGGED: dict[str, Any] = {
    "color": RED,
    "marker": "o",
    "markersize": 5,
    "linestyle": "none",
    "alpha": 0.8,
    "markeredgewidth": 0,
}
_MOST: dict[str, Any] = {"color": BLUE, "linewidth": 1.5}
_HALF: dict[str, Any] = {"color": SKY, "linewidth": 8, "solid_capstyle": "butt"}
_MIDDLE: dict[str, Any] = {"color": INK, "marker": "|", "markersize": 10, "linestyle": "none"}


def strips(title: str, panels: Mapping[str, tuple[Sequence[float], Mapping[str, Sequence[float]]]]) -> Figure:
    """Each panel has the logged values, and five percentiles for each style."""
    labels = [["your log", *styles] for _, styles in panels.values()]
    heights = [rows_height(each, 0.23) for each in labels]
    figure = new_figure(title, sum(heights) + 0.6 * len(panels))
    all_axes = figure.subplots(len(panels), squeeze=False, height_ratios=heights)[:, 0]
    for axes, names, (heading, (logged, styles)) in zip(all_axes, labels, panels.items(), strict=True):
        # Equal games are piled up, or they would look like one.
        piles = Counter(logged)
        step = min(0.3, 0.8 / max(max(piles.values()) - 1, 1))
        offsets = np.concatenate([step * (np.arange(count) - (count - 1) / 2) for count in piles.values()])
        axes.plot(list(piles.elements()), offsets, **_LOGGED)
        for row, (least, low, middle, high, most) in enumerate(styles.values(), 1):
            axes.plot([least, most], [row, row], **_MOST)
            axes.plot([low, high], [row, row], **_HALF)
            axes.plot([middle], [row], **_MIDDLE)
        label_rows(axes, names)
        axes.set_title(heading)
        left, right = axes.get_xlim()
        axes.set_xlim(left - 0.6, right + 0.6)
        axes.xaxis.set_major_locator(round_ticks(7, whole=True))
        axes.grid(axis="x")
    handles = [Line2D([], [], **look) for look in (_LOGGED, _MIDDLE, _HALF, _MOST)]
    add_legend(figure, handles, ["logged", "simulated median", "the middle half", "9 in 10"])
    return figure
