"""Which rules came nearest to the targets."""

from functools import partial
from typing import Any

import pandas as pd

from reports.stories.agreement import by_name, in_order, sentence
from reports.stories.changes import (
    before_and_after_section,
    changes_chart,
    changes_shown,
    comparable,
    lineups_text,
    moved_sentences,
)
from reports.stories.changes_by_style import change_wording, seats_section, styles_section
from reports.stories.measure_words import LENGTHS, noun_of
from reports.stories.shared import among, search_sentences, unfinished_sentences
from reports.stories.story import Section, Story
from reports.words import figure_and_range, settings_text, with_range
from sim.common.errors import setting
from sim.common.words import listed, number
from sim.runs.result import Result
from sim.stats.findings import Finding, falls_short_of
from sim.stats.judging import NOT_COMPARABLE


def _figure(value: float, unit: str) -> str:
    return figure_and_range(value, value, value, unit)[0]


def _target_sentence(result: Result, row: Any, target: dict[str, float]) -> str:
    value, tolerance = target["value"], target["tolerance"]
    found, before = (
        with_range(row.variant, row.variant_low, row.variant_high, row.unit),
        _figure(row.baseline, row.unit),
    )
    head = f"On fresh seeds, {among(result)}, {noun_of(row.name, row.label)}" + (
        ", in turns," if row.name in LENGTHS else ""
    )
    if row.outcome == NOT_COMPARABLE:
        return f"{head} is {found}, with another number of players and so another equal share."
    if value - tolerance <= row.variant_low and row.variant_high <= value + tolerance:
        outcome = "meets"
    else:
        outcome = (
            "may meet" if row.variant_low <= value + tolerance and value - tolerance <= row.variant_high else "misses"
        )
    margin = _figure(tolerance, "number" if row.unit == "number" else "points")
    aim = f"which {outcome} the target of {_figure(value, row.unit)} give or take {margin}"
    if row.changed or row.name in result.facts.get("further_off", ()):
        return f"{head} goes from {before} to {found}, {aim}."
    return f"{head} is {found}, {aim}. That is no clear change from the {before} of the rules as given."


def _targets(result: Result) -> dict[str, Any]:
    """The rows of the targets. Every search aims for finished games, but that is news only when they do not finish."""
    rows, aims = result.tables["differences"].itertuples(), result.facts["targets"]
    return {
        row.name: row
        for row in rows
        if row.name in aims and not (row.name == "finished" and row.variant == aims[row.name]["value"])
    }


def _target_sentences(result: Result) -> list[str]:
    return [_target_sentence(result, row, result.facts["targets"][name]) for name, row in _targets(result).items()]


def _headline(result: Result) -> list[str]:
    found, harmed = (
        settings_text(result.facts["winner"]) or "no change",
        [each.setup.labels[-1] for each in result.styles or [result] if each.facts.get("further_off")],
    )
    led_by = f" for {result.setup.labels[-1]} players, who led the search" if len(result.styles) > 1 else ""
    if not harmed and result.facts.get("recommended") is False:
        return [
            f"These games give no reason to change your rules. The nearest found{led_by}, {found}, show no clear gain."
        ]
    if not harmed:
        safe = " They leave no style clearly worse off." if len(result.styles) > 1 else ""
        return [f"The nearest rules found{led_by}: {found}.{safe}"]
    if len(harmed) == max(len(result.styles), 1):
        return [
            f"No rules are recommended. The nearest found, {found}, leave {listed(harmed)} players clearly worse off."
        ]
    return [
        "No rules are recommended: the gap comes from how people play, and not from the rules alone.",
        f"The nearest rules found for {result.setup.labels[-1]} players, {found}, "
        f"leave {listed(harmed)} players clearly worse off.",
    ]


def saved_sentences(result: Result) -> list[str]:
    anyway = " all the same" if result.facts.get("recommended") is False else ""
    return [f"They are saved{anyway} as {result.facts['saved']}."] if result.facts["saved"] else []


def _finalists_section(result: Result) -> Section:
    facts, confirmed = result.facts, result.tables["confirmed"]
    finalists = pd.DataFrame(
        {key: confirmed[key].map(setting) for key in facts["keys"]}
        | {row.label: [_figure(value, row.unit) for value in confirmed[name]] for name, row in _targets(result).items()}
        | {"Distance": confirmed["distance"].map(lambda distance: number(distance, 2))}
    )
    tried = (
        f"{len(result.tables['searched']):,} of {facts['combinations']:,} combinations of "
        f"{listed(facts['keys'])} were tried {among(result)}."
    )
    return Section("The finalists", f"{tried} A distance of 1 is one tolerance from the targets.", finalists)


def tell(result: Result) -> Story:
    changes = result.tables["differences"]
    others = comparable(changes[~changes["name"].isin(list(_targets(result)))])
    verdict = [
        *_headline(result),
        *_target_sentences(result),
        *(moved_sentences(result, "these rules", others)[:1] or [f"No other measure clearly changes {among(result)}."]),
        *search_sentences(result, result.facts["winner"]),
        *saved_sentences(result),
        *unfinished_sentences(result),
    ]
    picture = changes_chart("differences", "the balanced rules", changes)
    sections = [
        before_and_after_section([result], changes["rules"].iloc[0], "the balanced rules", "before-after"),
        _finalists_section(result),
        Section("Every measure", lineups_text(result), changes_shown(changes), [picture]),
        *seats_section([result]),
    ]
    return Story(f"{result.setup.rules.name}: a search for balance", verdict, sections)


def _whose_gap_sentences(result: Result) -> list[str]:
    """Where the rules as given miss a target for some styles, and others are clearly nearer to it."""
    for name in _targets(result):
        aim, by_style = result.facts["targets"][name], {}
        for style, each in by_name(result).items():
            row = next(row for row in each.tables["differences"].itertuples() if row.name == name)
            shows = int(row.baseline_low > aim["value"] + aim["tolerance"]) - int(
                row.baseline_high < aim["value"] - aim["tolerance"]
            )
            by_style[style] = Finding("", name, row.baseline, row.baseline_low, row.baseline_high, shows)
        missing = [style for style, each in by_style.items() if each.shows]
        nearer = [
            style
            for style, each in by_style.items()
            if not each.shows and any(falls_short_of(by_style[m], each) for m in missing)
        ]
        if nearer:
            return [
                "Under the rules as given, "
                f"{noun_of(row.name, row.label)} clearly misses its target for {listed(missing)} but not "
                f"for {listed(nearer, 'or')}, so the gap rests on how people play."
            ]
    return []


def tell_styles(result: Result) -> tuple[list[str], list[Section]]:
    subject = result.tables["differences"]["rules"].iloc[0]
    findings = result.tables["findings"]
    others = in_order(findings[~findings["name"].isin(list(result.facts["targets"]))])[:1]
    wording = partial(change_wording, result, "differences", "rules", "with these rules")
    verdict = [
        *_headline(result),
        *_whose_gap_sentences(result),
        *(line for each in result.styles for line in _target_sentences(each)),
    ]
    verdict += [sentence(rows, wording(next(rows.itertuples()))) for rows in others] or [
        "No other measure clearly changes for any style."
    ]
    verdict += [*search_sentences(result, result.facts["winner"]), *saved_sentences(result)]
    return verdict, [
        before_and_after_section(result.styles, subject, "the balanced rules", "before-after"),
        *seats_section(result.styles),
        styles_section(result, subject, "the balanced rules"),
    ]
