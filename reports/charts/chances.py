"""Each seat's chance through one game."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from reports.charts.style import add_legend, new_figure
from reports.games.palette import BLACK, INK, MUTED, SEATS


def draw_chances(title: str, course: pd.DataFrame, labels: Sequence[str], drops: pd.DataFrame) -> Figure:
    """`drops` are the confirmed errors. Bands are the 95% ranges."""
    figure = new_figure(title, 2.9)
    axes = figure.subplots()
    colours = [INK if colour == BLACK else colour for colour in SEATS]  # A dark page turns INK light.
    for (seat, rows), label, colour in zip(course.groupby("seat"), labels, colours, strict=False):
        ranged = rows.dropna()
        axes.fill_between(ranged["turn"], ranged["low"], ranged["high"], color=colour, alpha=0.15, linewidth=0)
        axes.plot(rows["turn"], rows["chance"], color=colour, label=f"seat {label}", clip_on=False)
        for drop in drops[drops["seat"] == seat].itertuples():
            after = drop.chosen_chance
            if np.isnan(after):
                after = np.interp(drop.at, rows["turn"], rows["chance"])
            else:
                axes.plot([drop.at] * 2, [drop.advised_chance, after], color=colour, linewidth=4, solid_capstyle="butt")
            axes.plot(drop.at, after, "v", color=colour, markersize=8, mec=INK, clip_on=False, zorder=4)
    if not drops.empty:
        axes.plot([], [], "v", color=MUTED, markersize=8, mec=INK, label="a confirmed error")
    axes.set(xlabel="Turn", ylabel="Chance of winning", ylim=(0, 1))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.grid(axis="y")
    add_legend(figure, *axes.get_legend_handles_labels())
    return figure
