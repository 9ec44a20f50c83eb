"""How the sides fare, and which beats which."""

import pandas as pd

from reports.charts.chart import chart, panel_of
from reports.stories.sections.agreement import by_name
from reports.stories.sections.shared import RANGE, among, even_share, rates_shown
from reports.stories.story import Section
from reports.words import figure_and_range
from sim.common.words import listed, percent
from sim.results.kinds import Run

_MOST_PRINTED = 8
_MOST_LISTED = 120  # pairs, which is 16 sides


def _ranked(result: Run) -> pd.DataFrame:
    return result.tables["side"].sort_values("win_rate", ascending=False, kind="stable")


def sides_par(result: Run) -> float:
    """Where one side fills several seats, it is not a seat's equal share."""
    rates = result.tables["side"]["win_rate"]
    is_seats = abs(rates.mean() - even_share(result)) < 0.001
    return even_share(result) if is_seats else float(rates.mean())


def best_and_worst_side(result: Run, joint: str = " and ") -> str:
    ends = _ranked(result).iloc[[0, -1]].itertuples()
    return joint.join(f"{row.side} wins {percent(row.win_rate)}" for row in ends)


def role_sentences(result: Run) -> list[str]:
    """In a co-op the sides are not rivals, so there is no fairness to judge."""
    if "won" not in set(result.measures["name"]) or len(result.tables.get("side", ())) < 2:
        return []
    rates = listed(f"{row.side} {percent(row.win_rate)}" for row in _ranked(result).itertuples())
    return [f"By side, the win rates {among(result)} are {rates}."]


def _matchups_section(matchups: pd.DataFrame, sides: list[str]) -> Section:
    grid = 100 * matchups.pivot(index="side", columns="against", values="share").reindex(index=sides, columns=sides)
    picture = chart(
        "matchups",
        "Which side beats which",
        "grids.heat_maps",
        tables={"Placed above the other, %": grid.rename_axis(index="This side", columns="against this one")},
        noise=[100 * (matchups["high"] - matchups["low"]).median()],
        par=50,
        guide="Purple is above 50%, and orange below.",
    )
    once = matchups[matchups["side"].map(sides.index) < matchups["against"].map(sides.index)]
    rows = [
        (row.side, row.against, *figure_and_range(row.share, row.low, row.high, "rate"), f"{row.games:,}")
        for row in once.itertuples()
    ]
    table = pd.DataFrame(rows, columns=["Side", "Against", "Placed above it", RANGE, "Games"])
    text = "Of the finished games with both sides in them. A level place counts half."
    return Section(
        "Which side beats which?", text, table if len(rows) <= _MOST_LISTED else None, [picture], in_terminal=False
    )


def side_sections(result: Run, leads: bool) -> list[Section]:
    if "side" not in result.tables:
        return []
    table = _ranked(result)
    labels = [str(side) for side in table["side"]]
    text = "Sides are dealt at random, so each sits in every seat about equally often, which evens the seats out."
    picture = chart("side", "Win rate by side", "one_run.win_rates", table=table, labels=labels, par=sides_par(result))
    rates = Section("Does the side matter?", text, rates_shown(table, "Side", labels), [picture], leads=leads)
    return [rates] if result.matchups is None else [rates, _matchups_section(result.matchups, labels)]


def styled_sides_section(result: Run) -> list[Section]:
    if "side" not in result.tables or (result.setup.rules.plays_for_score and result.setup.rules.is_cooperative):
        return []
    rates = pd.DataFrame(
        {name: each.tables["side"].set_index("side")["win_rate"] for name, each in by_name(result).items()}
    )
    table = pd.DataFrame([(side, *map(percent, row)) for side, row in rates.iterrows()], columns=["Side", *rates])
    text = "Win rates. Sides are dealt at random, which evens the seats out."
    panels = []
    for name, each in by_name(result).items():
        sides = _ranked(each)
        gaps = 100 * (sides[["win_rate", "low", "high"]] - sides_par(each))
        is_clear = (gaps["low"] > 0) | (gaps["high"] < 0)
        panels.append(panel_of(name, "Points from an equal share", map(str, sides["side"]), gaps, is_clear))
    title, guide = "Win rate by side, for each style", "A hollow dot's 95% range holds an equal share."
    picture = chart("sides", title, "changes.effects_by_style", panels=panels, guide=guide)
    return [Section("The sides for each style", text, table, [picture], in_terminal=len(table) <= _MOST_PRINTED)]
