"""The course of one game."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from reports.charts.style import new_figure, wrapped
from reports.games.palette import INK, SEATS


def draw_chances(title: str, chances: pd.DataFrame, labels: Sequence[str], errors: Sequence[Sequence[int]]) -> Figure:
    """`errors` are the turn and seat of each that was confirmed. Bands are the 95% ranges."""
    figure = new_figure(title, 4.4)
    axes = figure.subplots()
    for (seat, rows), label, colour in zip(chances.groupby("seat"), labels, SEATS, strict=False):
        axes.fill_between(rows["turn"], rows["low"], rows["high"], color=colour, alpha=0.15, linewidth=0)
        axes.plot(rows["turn"], rows["chance"], color=colour, label=wrapped(f"seat {label}", 22))
        turns = [turn for turn, by in errors if by == seat]
        axes.plot(turns, np.interp(turns, rows["turn"], rows["chance"]), "X", color=colour, markersize=10, mec=INK)
    if errors:
        axes.plot([], [], "X", color="white", markersize=10, mec=INK, label="a confirmed error")
    axes.set(xlabel="Turn", ylabel="Chance of winning", ylim=(0, 1))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.grid(axis="y")
    figure.legend(loc="outside lower center", ncols=min(len(labels) + bool(errors), 5), fontsize=9)
    return figure
