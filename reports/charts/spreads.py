"""How often each score or count came up."""

from collections.abc import Mapping

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter, StrMethodFormatter

from reports.charts.style import add_legend, new_figure, round_ticks, wrapped
from reports.games.palette import BLUE, SKY
from sim.common.words import number
from sim.stats.spreads import Bars


def histogram(title: str, bars: Bars, axis: str, of: str, marks: Mapping[str, float]) -> Figure:
    """`marks` are up to three lines, by their words. `of` is what the bars are shares of."""
    figure, step = new_figure(title, 2.3), bars["step"]
    axes, starts = figure.subplots(), bars["first"] + step * np.arange(len(bars["shares"]))
    axes.bar(starts + (step - bars["unit"]) / 2, bars["shares"], 0.9 * step, color=SKY)
    styles = zip(marks.values(), ("-", "--", ":"), strict=False)
    add_legend(figure, [axes.axvline(value, color=BLUE, linestyle=style) for value, style in styles], list(marks))
    axes.set_xlim(min(axes.get_xlim()[0], starts[0] - step), max(axes.get_xlim()[1], starts[-1] + step))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.yaxis.set_major_locator(round_ticks(4))
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    axes.xaxis.set_major_locator(round_ticks(8 if np.abs(starts).max() < 1000 else 3, whole=True))
    ends = f"least {number(bars['least'], 0)}, most {number(bars['most'], 0)}"
    axes.set(xlabel=wrapped(f"{axis} ({ends})", 52), ylabel=f"Share of {of}")
    axes.grid(axis="y")
    return figure
