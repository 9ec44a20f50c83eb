"""Sentences that say which styles show a finding, and tables that set the styles side by side."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

import pandas as pd

from reports.charts.chart import Panel, panel_of
from reports.words import some_of, upper_first
from sim.common.words import listed, percent
from sim.results.result import R
from sim.stats.findings import DEPENDS, EVERY, NONE, SOME, StyleFinding, falls_short_of
from sim.stats.measures import by_importance

OPENINGS = {  # of the lists of findings that are not told in full
    EVERY: "Also changing for every style",
    DEPENDS: "The styles also disagree on",
    SOME: "Clear for some styles only",
}


class Wording(NamedTuple):
    question: str  # "Whether the seats are fair"
    claim: Callable[[int], str]  # from the direction: "the seats are unfair"
    detail: Callable[[str], str]  # from a style's name: its figures


def by_name(result: R) -> dict[str, R]:
    return {each.style: each for each in result.styles}


def sentence(rows: pd.DataFrame, wording: Wording) -> str:
    """`rows` are those of one finding that some style shows."""

    def with_figures(styles: Iterable[str], last: str = "and") -> str:
        return listed((f"{style} ({wording.detail(style)})" for style in styles), last)

    holds_for = rows["holds_for"].iloc[0]
    showing = {sign: list(rows.loc[rows["shows"] == sign, "style"]) for sign in dict.fromkeys(rows["shows"]) if sign}
    if holds_for == EVERY:
        return f"{upper_first(wording.claim(next(iter(showing))))} for every style: {with_figures(rows['style'])}."
    claims = (f"{wording.claim(sign)} for {with_figures(styles)}" for sign, styles in showing.items())
    text = upper_first(", while ".join(claims))
    quiet = [row for row in rows.itertuples() if not row.shows]
    differing = [row.style for row in quiet if any(falls_short_of(shown, row) for shown in rows.itertuples())]
    unclear = [row.style for row in quiet if row.style not in differing]
    text += (f", but not clearly for {with_figures(differing, 'or')}" if differing else "") + "."
    text += f" For {with_figures(unclear)} these games cannot tell." if unclear else ""
    return f"{wording.question} depends on how people play. {text}" if holds_for == DEPENDS else text


def in_order(findings: pd.DataFrame) -> list[pd.DataFrame]:
    """The rows of each finding that some style shows. What only some show, with none against it, comes last."""
    shown = by_importance(findings[findings["holds_for"] != NONE])
    groups = [rows for _, rows in shown.groupby(["name", "subject"], sort=False)]
    return sorted(groups, key=lambda rows: rows["holds_for"].iloc[0] == SOME)


def told(
    groups: Sequence[pd.DataFrame],
    wording_of: Callable[[StyleFinding], Wording],
    label_of: Callable[[StyleFinding], str],
    most: int,
) -> list[str]:
    """The first few findings in full, and the rest by name."""
    heads = [next(rows.itertuples()) for rows in groups]
    sentences = [sentence(rows, wording_of(head)) for rows, head in zip(groups[:most], heads, strict=False)]
    if heads and heads[0].holds_for == SOME:
        sentences.insert(0, "Nothing was found that clearly holds for every style.")
    for holds_for, opening in OPENINGS.items():
        if labels := list(dict.fromkeys(label_of(head) for head in heads[most:] if head.holds_for == holds_for)):
            sentences.append(f"{opening}: {some_of(labels, 4)}.")
    return sentences


def seat_line(title: str, seats: pd.DataFrame, par: float | None) -> Panel:
    rates = 100 * seats[["win_rate", "low", "high"]].astype(float)
    return panel_of(title, "Games won, %", map(int, seats["seat"]), rates, par=par and 100 * par)


def seats_shown(heading: str, rows: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """A row of win rates by seat under each name."""
    cells = [
        {heading: name} | {f"Seat {row.seat}": percent(row.win_rate) for row in seats.itertuples()}
        for name, seats in rows.items()
    ]
    return pd.DataFrame(cells).fillna("")
