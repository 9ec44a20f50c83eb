"""What each card does."""

import pandas as pd

from reports.charts.chart import chart
from reports.stories.changes import CHANGED_KEY, UNIT_NAMES, change_panel, change_phrase
from reports.stories.shared import RANGE, unfinished_sentences
from reports.stories.story import Section, Story
from reports.words import figure_and_range, listed, percent
from sim.runs.result import Result
from sim.stats.measures import by_importance

_SHOWN = {
    "turns": "Turns",
    "seat_advantage": "Seat advantage",
    "skill": "Skill",
    "lead_changes": "Lead changes",
    "runaway_50": "Halfway leader wins",
    "drama": "Winner's deficit",
}


def _removed_section(removed: pd.DataFrame) -> Section:
    columns, panels = {"Without": list(dict.fromkeys(removed["card"]))}, []
    for name, heading in _SHOWN.items():
        rows = removed[removed["name"] == name]
        if len(rows) == len(columns["Without"]):
            unit = rows["unit"].iloc[0]
            cells = (
                figure_and_range(row.difference, row.low, row.high, unit, True)[0].removesuffix(" points")
                for row in rows.itertuples()
            )
            columns[heading] = [
                cell + (" *" if changed else "  ") for cell, changed in zip(cells, rows["changed"], strict=True)
            ]
            panels.append(
                change_panel(
                    rows["label"].iloc[0], f"Change {UNIT_NAMES[unit] and 'in points'}", rows["card"], rows, unit
                )
            )
    title = "What changes when a card is taken out (* beyond luck)"
    picture = chart(
        "removed",
        title,
        "many_runs.effects",
        title=title.partition(" (")[0],
        panels=panels,
        key=CHANGED_KEY,
        columns=3,
    )
    text = "The change when all copies leave the deck; rates are in points. summary.csv has every measure, with ranges."
    return Section(title, text, pd.DataFrame(columns), [picture], headed=True)


def _dealt_section(dealt: pd.DataFrame) -> Section:
    rows = [
        (row.name, percent(row.holder_wins), *figure_and_range(row.difference, row.low, row.high, "rate", True))
        for row in dealt.itertuples()
    ]
    title, panel = (
        "What a card in the opening deal is worth",
        change_panel("", "Change in win rate, in percentage points", dealt["name"], dealt, "rate"),
    )
    picture = chart("dealt", title, "many_runs.effects", title=title, panels=[panel], key=CHANGED_KEY)
    text = "One player always begins with the card, in place of a random one: face up if it is a POWERUP."
    return Section(
        title, text, pd.DataFrame(rows, columns=["Dealt", "Holder wins", "Change", RANGE]), [picture], headed=True
    )


def tell(result: Result) -> Story:
    removed = result.tables["removed"]
    changed, sections = by_importance(removed[removed["changed"]]), [_removed_section(removed)]
    verdict = []
    for _, rows in list(changed.groupby("name", sort=False))[:3]:
        row = next(rows.loc[[rows["difference"].abs().idxmax()]].itertuples())
        verdict.append(f"Without {row.card}, {change_phrase(row)}; no other card moves that more.")
    if idle := [card for card in dict.fromkeys(removed["card"]) if card not in set(changed["card"])]:
        verdict.append(f"Taking out {listed(idle, 'or')} changes nothing that these games can tell from luck.")
    if "dealt" in result.tables:
        dealt = result.tables["dealt"]
        best, sections = next(dealt.itertuples()), [*sections, _dealt_section(dealt)]
        worth = figure_and_range(best.difference, best.low, best.high, "rate", True)[0]
        if best.changed and best.difference > 0:
            verdict.append(f"In the opening deal, {best.name} did most for its holder's win rate: {worth}.")
    if needed := result.facts["cannot_be_removed"]:
        verdict.append(f"The game cannot be played without {listed(needed)}, so that was not tried.")
    return Story(f"{result.setup.rules.name}: the cards", verdict + unfinished_sentences(result), sections)
