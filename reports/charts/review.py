"""The course of one game."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from reports.charts.parts import add_legend
from reports.charts.style import new_figure
from reports.games.palette import INK, PAPER, SEATS


def draw_chances(title: str, chances: pd.DataFrame, labels: Sequence[str], errors: Sequence[Sequence[int]]) -> Figure:
    """`errors` are the turn and seat of each that was confirmed. Bands are the 95% ranges."""
    figure = new_figure(title, 2.9)
    axes = figure.subplots()
    for (seat, rows), label, colour in zip(chances.groupby("seat"), labels, SEATS, strict=False):
        axes.fill_between(rows["turn"], rows["low"], rows["high"], color=colour, alpha=0.15, linewidth=0)
        axes.plot(rows["turn"], rows["chance"], color=colour, label=f"seat {label}")
        turns = [turn for turn, by in errors if by == seat]
        axes.plot(turns, np.interp(turns, rows["turn"], rows["chance"]), "X", color=colour, markersize=10, mec=INK)
    if errors:
        axes.plot([], [], "X", color=PAPER, markersize=10, mec=INK, label="a confirmed error")
    axes.set(xlabel="Turn", ylabel="Chance of winning", ylim=(0, 1))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.grid(axis="y")
    add_legend(figure, *axes.get_legend_handles_labels())
    return figure
