"""What each card does."""

from functools import partial
from typing import Any

import pandas as pd

from reports.charts.chart import Chart, chart, panel_of
from reports.stories.agreement import Wording, by_name, in_order, told
from reports.stories.changes import (
    CHANGED_KEY,
    change_panel,
    change_phrase,
    comparable,
    games_for,
    lineups_text,
)
from reports.stories.changes_by_style import change_wording
from reports.stories.measure_words import noun_of
from reports.stories.shared import JOINT_RANGE, among, more_games, unfinished_sentences
from reports.stories.story import Section, Story
from reports.words import figure_and_range, upper_first, with_range
from sim.common.words import listed, number, percent
from sim.runs.result import Result
from sim.stats.findings import SOME
from sim.stats.judging import CHANGED, TOO_SMALL, UNRESOLVED
from sim.stats.measures import by_importance

_MOST_MEASURES, _MOST_CARDS = 3, 6
_SHOWN = {
    "turns": "Turns",
    "seat_advantage": "Seat advantage",
    "skill": "Skill",
    "lead_changes": "Lead changes",
    "runaway_50": "Halfway leader wins",
    "drama": "Winner's deficit",
}


def _what_matters(removed: pd.DataFrame) -> list[Chart]:
    """For the measures that some card clearly changes, the cards that change them most."""
    changed, panels = by_importance(removed[(removed["outcome"] == CHANGED) & removed["name"].isin(_SHOWN)]), []
    for name, rows in list(changed.groupby("name", sort=False))[:_MOST_MEASURES]:
        rows = rows.loc[rows["difference"].abs().nlargest(_MOST_CARDS).index].sort_values("difference")
        unit, heading = rows["unit"].iloc[0], upper_first(noun_of(str(name)))
        axis = "Change" + {"turns": " in turns", "drama": " in steps"}.get(
            str(name), " in points" if unit != "number" else ""
        )
        panels.append(change_panel(heading, axis, [f"without {card}" for card in rows["card"]], rows, unit))
    guide = f"Only clear changes are drawn, and the {_MOST_CARDS} largest of each kind."
    title = "The cards that matter most"
    return (
        [chart("removed", title, "changes.effects", panels=panels, key=CHANGED_KEY[:1], guide=guide)] if panels else []
    )


def _removed_section(result: Result) -> Section:
    removed = result.tables["removed"]
    columns = {"Without": list(dict.fromkeys(removed["card"]))}
    for name, heading in _SHOWN.items():
        rows = removed[removed["name"] == name]
        if len(rows) == len(columns["Without"]):
            columns[heading] = [
                figure_and_range(row.difference, row.low, row.high, row.unit, True)[0].removesuffix(" points")
                + (" *" if row.outcome == CHANGED else "  ")
                for row in rows.itertuples()
            ]
    title = "What changes when a card is taken out (* a clear change)"
    text = f"All its copies leave the deck. Rates are in points. {lineups_text(result)}"
    return Section(title, text, pd.DataFrame(columns), _what_matters(removed), headed=True, leads=True)


def _dealt_section(dealt: pd.DataFrame) -> Section:
    rows = [
        (
            row.name,
            percent(row.holder_wins),
            *figure_and_range(row.difference, row.joint_low, row.joint_high, "rate", True),
            row.outcome,
        )
        for row in dealt.itertuples()
    ]
    title, panel = (
        "What a card in the opening deal is worth",
        change_panel("", "Change in win rate, in percentage points", dealt["name"], dealt, "rate"),
    )
    picture = chart("dealt", title, "changes.effects", panels=[panel], key=CHANGED_KEY)
    text = "One player always begins with the card, in place of a random one: face up if it is a POWERUP."
    return Section(
        title,
        text,
        pd.DataFrame(rows, columns=["Dealt", "Holder wins", "Change", JOINT_RANGE, "Outcome"]),
        [picture],
        headed=True,
    )


def _steady_sentences(result: Result) -> list[str]:
    rows = comparable(result.tables["removed"])
    by_card = rows.groupby("card", sort=False)["outcome"].agg(set)
    harmless = [card for card, outcomes in by_card.items() if outcomes == {TOO_SMALL}]
    open_ = [card for card, outcomes in by_card.items() if UNRESOLVED in outcomes and CHANGED not in outcomes]
    rows = rows[rows["card"].isin(open_) & (rows["outcome"] == UNRESOLVED)]
    return [
        *([f"Taking out {listed(harmless, 'or')} changes nothing that matters {among(result)}."] if harmless else []),
        *(
            [f"What taking out {listed(open_, 'or')} does {among(result)} is unresolved, for want of games."]
            if open_
            else []
        ),
        *more_games(games_for(rows.groupby("card").head(1), result.facts["games_each"]), "that"),
    ]


def tell(result: Result) -> Story:
    removed, sections, verdict = result.tables["removed"], [_removed_section(result)], []
    for _, rows in list(by_importance(removed[removed["outcome"] == CHANGED]).groupby("name", sort=False))[:3]:
        row = next(rows.loc[[rows["difference"].abs().idxmax()]].itertuples())
        verdict.append(
            f"Without {row.card}, {among(result)}, {change_phrase(result, row)}: the largest such change seen."
        )
    if "dealt" in result.tables:
        dealt = result.tables["dealt"]
        best, sections = next(dealt.itertuples()), [*sections, _dealt_section(dealt)]
        if best.outcome == CHANGED and best.difference > 0:
            worth = with_range(best.difference, best.joint_low, best.joint_high, change=True)
            holder = result.setup.labels[-1]
            verdict.append(
                f"In the opening deal, among {holder} players, "
                f"{best.name} changes its holder's win rate by {worth}: the largest gain seen."
            )
    verdict += _steady_sentences(result)
    if needed := result.facts["cannot_be_removed"]:
        verdict.append(f"The game cannot be played without {listed(needed)}, so that was not tried.")
    return Story(f"{result.setup.rules.name}: the cards", verdict + unfinished_sentences(result), sections)


def _wording(result: Result, head: Any) -> Wording:
    if head.name != "dealt":
        return change_wording(result, "removed", "card", f"without {head.subject}", head)
    gains = {
        style: each.tables["dealt"].set_index("name")["difference"][head.subject]
        for style, each in by_name(result).items()
    }
    return Wording(
        f"What {head.subject} is worth in the opening deal",
        lambda sign: (
            f"with {head.subject} in the opening deal, its holder's win rate {'rises' if sign > 0 else 'falls'}"
        ),
        lambda style: number(100 * gains[style], signed=True, suffix=" points"),
    )


def _by_style_section(result: Result, name: str, title: str, scale: int) -> list[Section]:
    findings = result.tables["findings"]
    rows = findings[findings["name"] == name]
    if rows.empty:
        return []
    cells = rows.assign(
        cell=[number(scale * row.value, signed=True) + (" *" if row.shows else "  ") for row in rows.itertuples()]
    )
    table = pd.DataFrame(
        [
            {"Card": card, **dict(zip(each["style"], each["cell"], strict=True))}
            for card, each in cells.groupby("subject", sort=False)
        ]
    )
    largest = rows[rows["shows"] != 0].groupby("subject")["value"].agg(lambda values: values.abs().max())
    drawn = pd.DataFrame({"subject": largest.nlargest(_MOST_CARDS).index}).merge(rows)
    panels = [
        panel_of(
            style,
            "Change in points" if scale > 1 else "Change in turns",
            list(each["subject"]),
            *(scale * each[c].to_numpy(float) for c in ("value", "low", "high")),
            marked=list(each["shows"] != 0),
        )
        for style, each in drawn.groupby("style", sort=False)
    ]
    guide = f"Up to {_MOST_CARDS} cards that matter most. A hollow dot is no clear change."
    picture = chart(f"styles-{name}", title, "changes.effects_by_style", panels=panels, guide=guide)
    return [
        Section(f"{title} (* a clear change)", "", table, [picture] if panels else [], headed=True, leads=bool(panels))
    ]


def tell_styles(result: Result) -> tuple[list[str], list[Section]]:
    labels = {row.name: f"{noun_of(row.name, row.label)} without" for row in result.tables["removed"].itertuples()}
    labels["dealt"] = "the worth of being dealt"
    largest: dict[
        tuple[str, str], pd.DataFrame
    ] = {}  # for each measure, one card that all agree on and one that they do not
    for rows in in_order(result.tables["findings"]):
        key = rows["name"].iloc[0], rows["holds_for"].iloc[0]
        if key not in largest or rows["value"].abs().max() > largest[key]["value"].abs().max():
            largest[key] = rows
    groups = sorted(
        largest.values(), key=lambda rows: (rows["holds_for"].iloc[0] == SOME, rows["name"].iloc[0] != "dealt")
    )
    verdict = told(groups, partial(_wording, result), lambda head: f"{labels[head.name]} {head.subject}", 4)
    verdict = verdict or [f"No card clearly changes the game for {listed(by_name(result), 'or')}."]
    if needed := result.facts["cannot_be_removed"]:
        verdict.append(f"The game cannot be played without {listed(needed)}, so that was not tried.")
    sections = _by_style_section(result, "turns", "Change in turns when a card is taken out", 1)
    return verdict, sections + _by_style_section(result, "dealt", "Change in win rate when a card is dealt", 100)
