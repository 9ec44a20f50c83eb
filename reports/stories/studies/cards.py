"""What each card does."""

from collections import defaultdict
from functools import partial

import pandas as pd

from reports.charts.chart import Chart, chart, panel_of
from reports.stories.sections.agreement import Wording, by_name, in_order, told
from reports.stories.sections.changes import (
    CHANGED_KEY,
    change_panel,
    change_phrase,
    change_wording,
    comparable,
    games_for,
    lineups_text,
)
from reports.stories.sections.measure_words import noun_of
from reports.stories.sections.shared import JOINT_RANGE, among, more_games, unfinished_sentences
from reports.stories.sections.strength import strength_sections, strength_sentences
from reports.stories.story import Section, Story
from reports.words import figure_and_range, upper_first, with_range
from sim.common.words import listed, number, percent
from sim.results.kinds import CardEffects
from sim.stats.findings import SOME, StyleFinding
from sim.stats.judging import CHANGED, TOO_SMALL, UNRESOLVED
from sim.stats.measures import by_importance

_MOST_MEASURES, _MOST_CARDS = 3, 6
_AXES = {"turns": "Change in turns", "drama": "Change in steps"}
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
        axis = _AXES.get(str(name), "Change" if unit == "number" else "Change in points")
        panels.append(change_panel(heading, axis, [f"without {card}" for card in rows["card"]], rows, unit))
    title = "The cards that matter most"
    guide = f"Only clear changes are drawn, and the {_MOST_CARDS} largest of each kind."
    picture = chart("removed", title, "changes.effects", panels=panels, key=CHANGED_KEY[:1], guide=guide)
    return [picture] if panels else []


def _removed_section(result: CardEffects) -> Section:
    removed = result.removed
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
    return Section(
        title, text, pd.DataFrame(columns), _what_matters(removed), headed=True, in_terminal=result.strength is None
    )


def _dealt_section(dealt: pd.DataFrame) -> Section:
    rows = []
    for row in dealt.itertuples():
        change = figure_and_range(row.difference, row.joint_low, row.joint_high, "rate", change=True)
        rows.append((row.name, percent(row.holder_wins), *change, row.outcome))
    title = "What a card in the opening deal is worth"
    panel = change_panel("", "Change in win rate, in percentage points", dealt["name"], dealt, "rate")
    picture = chart("dealt", title, "changes.effects", panels=[panel], key=CHANGED_KEY)
    text = "One player always begins with the card, in place of a random one: face up if it is a POWERUP."
    table = pd.DataFrame(rows, columns=["Dealt", "Holder wins", "Change", JOINT_RANGE, "Outcome"])
    return Section(title, text, table, [picture], in_terminal=False)


def _steady_sentences(result: CardEffects) -> list[str]:
    rows = comparable(result.removed)
    by_card = rows.groupby("card", sort=False)["outcome"].agg(set)
    harmless = [card for card, outcomes in by_card.items() if outcomes == {TOO_SMALL}]
    open_ = [card for card, outcomes in by_card.items() if UNRESOLVED in outcomes and CHANGED not in outcomes]
    rows = rows[rows["card"].isin(open_) & (rows["outcome"] == UNRESOLVED)]
    sentences = []
    if harmless:
        sentences.append(f"Taking out {listed(harmless, 'or')} changes nothing that matters {among(result)}.")
    if cards := listed(open_, "or"):
        sentences.append(f"What taking out {cards} does {among(result)} is unresolved, for want of games.")
    return sentences + more_games(games_for(rows.groupby("card").head(1), result.games_each), "that")


def _needed_sentences(result: CardEffects) -> list[str]:
    needed = listed(result.cannot_be_removed)
    return [f"The game cannot be played without {needed}, so that was not tried."] if needed else []


def tell(result: CardEffects) -> Story:
    title, removed = f"{result.setup.rules.name}: the cards", result.removed
    verdict, sections = strength_sentences(result), strength_sections(result)
    if removed.empty:
        return Story(title, verdict + unfinished_sentences(result), sections)
    sections.append(_removed_section(result))
    for _, rows in list(by_importance(removed[removed["outcome"] == CHANGED]).groupby("name", sort=False))[:3]:
        row = next(rows.loc[[rows["difference"].abs().idxmax()]].itertuples())
        change = change_phrase(result, row)
        verdict.append(f"Without {row.card}, {among(result)}, {change}: the largest such change seen.")
    if (dealt := result.dealt) is not None:
        best, sections = next(dealt.itertuples()), [*sections, _dealt_section(dealt)]
        if best.outcome == CHANGED and best.difference > 0:
            worth = with_range(best.difference, best.joint_low, best.joint_high, change=True)
            gain = f"{best.name} changes its holder's win rate by {worth}: the largest gain seen"
            verdict.append(f"In the opening deal, among {result.setup.labels[-1]} players, {gain}.")
    verdict += _steady_sentences(result) + _needed_sentences(result)
    return Story(title, verdict + unfinished_sentences(result), sections)


def _wording(result: CardEffects, head: StyleFinding) -> Wording:
    card = head.subject
    if head.name != "dealt":
        return change_wording(result, f"without {card}", head)
    dealt = {each.style: each.dealt.set_index("name") for each in result.styles if each.dealt is not None}
    return Wording(
        f"What {card} is worth in the opening deal",
        lambda sign: f"with {card} in the opening deal, its holder's win rate {'rises' if sign > 0 else 'falls'}",
        lambda style: number(100 * dealt[style]["difference"][card], signed=True, suffix=" points"),
    )


def _by_style_section(result: CardEffects, name: str, title: str, scale: int) -> list[Section]:
    rows = result.findings[result.findings["name"] == name]
    if rows.empty:
        return []
    cells = defaultdict[str, dict[str, str]](dict)
    for row in rows.itertuples():
        cells[row.subject][row.style] = number(scale * row.value, signed=True) + (" *" if row.shows else "  ")
    table = pd.DataFrame([{"Card": card, **by_style} for card, by_style in cells.items()])
    largest = rows[rows["shows"] != 0].groupby("subject")["value"].agg(lambda values: values.abs().max())
    drawn = pd.DataFrame({"subject": largest.nlargest(_MOST_CARDS).index}).merge(rows)
    panels, axis = [], "Change in points" if scale > 1 else "Change in turns"
    for style, each in drawn.groupby("style", sort=False):
        figures = scale * each[["value", "low", "high"]]
        panels.append(panel_of(style, axis, each["subject"], figures, marked=each["shows"] != 0))
    guide = f"Up to {_MOST_CARDS} cards that matter most. A hollow dot is no clear change."
    picture = chart(f"styles-{name}", title, "changes.effects_by_style", panels=panels, guide=guide)
    charts = [picture] if panels else []
    return [Section(f"{title} (* a clear change)", "", table, charts, headed=True, in_terminal=result.strength is None)]


def tell_styles(result: CardEffects) -> tuple[list[str], list[Section]]:
    labels = {row.name: f"{noun_of(row.name, row.label)} without" for row in result.removed.itertuples()}
    labels["dealt"] = "the worth of being dealt"
    # For each measure, one card that all agree on and one that they do not.
    largest: dict[tuple[str, str], pd.DataFrame] = {}
    for rows in in_order(result.findings):
        key = rows["name"].iloc[0], rows["holds_for"].iloc[0]
        if key not in largest or rows["value"].abs().max() > largest[key]["value"].abs().max():
            largest[key] = rows
    groups = list(largest.values())
    groups.sort(key=lambda rows: (rows["holds_for"].iloc[0] == SOME, rows["name"].iloc[0] != "dealt"))
    verdict = told(groups, partial(_wording, result), lambda head: f"{labels[head.name]} {head.subject}", 2)
    verdict = verdict or [f"No card clearly changes the game for {listed(by_name(result), 'or')}."]
    verdict = strength_sentences(result) + verdict + _needed_sentences(result)
    sections = strength_sections(result) + _by_style_section(
        result, "turns", "Change in turns when a card is taken out", 1
    )
    return verdict, sections + _by_style_section(result, "dealt", "Change in win rate when a card is dealt", 100)
