"""The better player's share of series, by their length."""

from collections.abc import Mapping

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from reports.charts.style import add_legend, new_figure, round_ticks
from reports.games.palette import INK, SERIES


def wins_by_races(title: str, rates: Mapping[str, pd.DataFrame]) -> Figure:
    """A line for each player, with its 95% range as a band."""
    figure, lines = new_figure(title, 3), list[Line2D]()
    axes = figure.add_subplot()
    for index, table in enumerate(rates.values()):
        colour = SERIES[index % len(SERIES)]
        axes.fill_between(table["races"], 100 * table["low"], 100 * table["high"], color=colour, alpha=0.2, linewidth=0)
        lines += axes.plot(table["races"], 100 * table["win_rate"], color=colour, marker="o", markersize=3.5)
    lines.append(axes.axhline(75, color=INK, linestyle="--", linewidth=0.9))
    axes.set(xlabel="Races in the series", ylabel="Series won, %", ylim=(0, 102))
    axes.xaxis.set_major_locator(round_ticks(8, True))
    axes.grid(axis="y")
    add_legend(figure, lines, [*rates, "three in four"])
    return figure
