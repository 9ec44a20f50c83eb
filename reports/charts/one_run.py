"""The kinds of chart. None knows which game or study it is drawing."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from reports.charts.style import new_figure, wrapped
from reports.games.palette import BLUE, INK, MUTED, SKY
from sim.common.words import percent

WHISKERS = "whiskers show the 95% range"


def label_rows(axes: Axes, labels: Sequence[str], width: int = 30) -> None:
    axes.set_yticks(range(len(labels)), [wrapped(label, width) for label in labels], parse_math=False)
    axes.set_ylim(len(labels) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)


def rows_height(labels: Sequence[str], width: int = 30) -> float:
    lines = max(wrapped(label, width).count("\n") for label in labels)
    return len(labels) * max(0.38, 0.19 * (lines + 1) + 0.08)


def reach(values: Any, low: Any, high: Any) -> np.ndarray:
    """Whisker lengths, as Matplotlib takes them."""
    return np.nan_to_num(np.abs([np.subtract(values, low), np.subtract(high, values)]), posinf=0)


def win_rates(table: pd.DataFrame, labels: Sequence[str], par: float, title: str) -> Figure:
    figure = new_figure(title, 1.35 + rows_height(labels))
    axes, rows, rates = figure.subplots(), np.arange(len(table)), table["win_rate"].fillna(0)
    axes.barh(rows, rates, 0.62, color=SKY)
    axes.errorbar(rates, rows, xerr=reach(rates, table["low"], table["high"]), fmt="none", ecolor=INK, capsize=3)
    axes.axvline(par, color=MUTED, linestyle="--", linewidth=1.2)
    axes.annotate(
        f"par {percent(par)}",
        (par, 1),
        (0, 3),
        xycoords=axes.get_xaxis_transform(),
        textcoords="offset points",
        ha="center",
    )
    for row, rate in enumerate(table["win_rate"]):
        # In a column of their own, the figures never run into a whisker or the par line.
        axes.text(1.01, row, percent(rate), transform=axes.get_yaxis_transform(), va="center", fontweight="bold")
    label_rows(axes, labels)
    axes.set_xlim(0, min(max(table["high"].max(), par) * 1.06, 1.02))
    axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.xaxis.set_major_locator(MaxNLocator(steps=[1, 2, 5, 10]))
    axes.set_xlabel(f"Share of games won ({WHISKERS})")
    axes.grid(axis="x")
    return figure


def lengths(counts: Sequence[int], players: int) -> Figure:
    """`counts` is the number of games of each length."""
    games = np.asarray(counts)
    running = np.cumsum(games) / games.sum()
    first, last = int(np.flatnonzero(games)[0]), int(np.searchsorted(running, 0.999))
    # Whole rounds to a bar, or the seats' advantages would show as a saw edge.
    step = players * max(1, -(-(last - first) // (60 * players)))
    edges = np.arange((first - 1) // step * step, last + step, step) + 0.5
    figure = new_figure("Game length", 3.3)
    axes = figure.subplots()
    axes.hist(
        np.arange(len(games)), edges.tolist(), weights=games / games.sum(), color=SKY, edgecolor="white", linewidth=0.5
    )
    for share, name, style in ((0.5, "half are over by", "-"), (0.9, "9 in 10 by", "--")):
        turns = int(np.searchsorted(running, share))
        axes.axvline(turns, color=BLUE, linestyle=style, label=f"{name} turn {turns}")
    figure.legend(loc="outside lower center", ncols=2)  # Inside, the lines may run through it.
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set(
        xlabel=f"Turns, all players' together ({step} to a bar; the longest took {len(games) - 1})",
        ylabel="Share of games",
    )
    axes.grid(axis="y")
    return figure
