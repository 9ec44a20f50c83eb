"""Charts of one line-up's games, or of one of them. None knows which game or study it is drawing."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from reports.charts.style import SMALL, add_legend, label_rows, new_figure, round_ticks, rows_height, whiskers
from reports.games.palette import BLUE, INK, MUTED, SKY
from reports.words import equal_share
from sim.common.words import counted, number, percent


def win_rates(title: str, table: pd.DataFrame, labels: Sequence[str], par: float) -> Figure:
    figure = new_figure(title, 0.95 + rows_height(labels))
    axes, rows, rates = figure.subplots(), np.arange(len(table)), table["win_rate"].fillna(0)
    axes.barh(rows, rates, 0.62, color=SKY)
    axes.errorbar(rates, rows, xerr=whiskers(rates, table["low"], table["high"]), fmt="none", ecolor=INK, capsize=3)
    axes.axvline(par, color=MUTED, linestyle="--", linewidth=1.2)
    end = min(max(table["high"].max(), par) * 1.06, 1.02)
    side = "left" if par < end / 3 else "right" if par > end * 2 / 3 else "center"
    axes.text(par, 1.01, equal_share(par), transform=axes.get_xaxis_transform(), ha=side, va="bottom", size=SMALL)
    for row, rate in enumerate(table["win_rate"]):
        # In a column of their own, the figures never run into a whisker or the line.
        axes.text(1.01, row, percent(rate), transform=axes.get_yaxis_transform(), va="center", fontweight="bold")
    label_rows(axes, labels)
    axes.set_xlim(0, end)
    axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.xaxis.set_major_locator(round_ticks(5))
    axes.set_xlabel("Games won, with the 95% range")
    axes.grid(axis="x")
    return figure


def lengths(title: str, counts: Sequence[int], players: int, pace: float) -> Figure:
    """`counts` is the number of games of each length in turns, and `pace` the seconds that a turn takes."""
    games = np.asarray(counts)
    running = np.cumsum(games) / games.sum()
    first, last = int(np.flatnonzero(games)[0]), int(np.searchsorted(running, 0.999))
    # Whole rounds to a bar, or the seats' advantages would show as a saw edge.
    step = players * max(1, -(-(last - first) // (40 * players)))
    edges = np.arange((first - 1) // step * step, last + step, step) + 0.5
    figure = new_figure(title, 2.3)
    axes, shares = figure.subplots(), np.histogram(np.arange(len(games)), edges, weights=games / games.sum())[0]
    axes.stairs(shares, (edges - 0.5) / players, fill=True, color=SKY)
    lines, names = [], []
    for share, name, style in ((0.5, "half are over within", "-"), (0.9, "9 in 10 within", "--")):
        turns = int(np.searchsorted(running, share))
        lines.append(axes.axvline(turns / players, color=BLUE, linestyle=style))
        names.append(f"{name} {counted(-(-turns // players), 'round')} ({number(turns * pace / 60, 0)} minutes)")
    add_legend(figure, lines, names)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.yaxis.set_major_locator(round_ticks(4))
    axes.xaxis.set_major_locator(MaxNLocator(8, integer=True))
    axes.set(xlabel=f"Rounds (the longest game took {-(-(len(games) - 1) // players):,})", ylabel="Share of games")
    axes.grid(axis="y")
    return figure
