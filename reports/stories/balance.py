"""Which rules came nearest to the targets."""

from typing import Any

import pandas as pd

from reports.stories.changes import (
    changes_chart,
    changes_shown,
    comparable,
    lineups_text,
    moved_sentences,
)
from reports.stories.shared import among, search_sentences, unfinished_sentences
from reports.stories.story import Section, Story
from reports.words import figure_and_range, listed, lower_first, number, settings_text, with_range
from sim.common.errors import setting
from sim.runs.result import Result
from sim.stats.judging import NOT_COMPARABLE


def _figure(value: float, unit: str) -> str:
    return figure_and_range(value, value, value, unit)[0]


def _target_sentence(result: Result, row: Any, target: dict[str, float]) -> str:
    value, tolerance = target["value"], target["tolerance"]
    found, before = (
        with_range(row.variant, row.variant_low, row.variant_high, row.unit),
        _figure(row.baseline, row.unit),
    )
    head = f"On fresh seeds, {among(result)}, {lower_first(row.label)}"
    if row.outcome == NOT_COMPARABLE:
        return f"{head} is {found}, with another number of players and so another par."
    if value - tolerance <= row.variant_low and row.variant_high <= value + tolerance:
        outcome = "meets"
    else:
        outcome = (
            "may meet" if row.variant_low <= value + tolerance and value - tolerance <= row.variant_high else "misses"
        )
    margin = _figure(tolerance, "number" if row.unit == "number" else "points")
    aim = f"which {outcome} the target of {_figure(value, row.unit)} give or take {margin}"
    if row.changed:
        return f"{head} goes from {before} to {found}, {aim}."
    return f"{head} is {found}, {aim}. That is no clear change from the {before} of the rules as given."


def tell(result: Result) -> Story:
    facts, changes = result.facts, result.tables["differences"]
    measures = {row.name: row for row in changes.itertuples()}
    # Every search aims for finished games, but that is news only when they do not finish.
    targets = {
        name: aim
        for name, aim in facts["targets"].items()
        if name in measures and not (name == "finished" and measures[name].variant == aim["value"])
    }
    others = changes[~changes["name"].isin(list(targets))]
    verdict = [
        f"The nearest rules found: {settings_text(facts['winner'])}.",
        *(_target_sentence(result, measures[name], target) for name, target in targets.items()),
        *(moved_sentences(result, "these rules", comparable(others))[:1] or ["No other measure clearly changes."]),
        *search_sentences(result, facts["winner"]),
        *[f"They are saved as {facts['saved']}."] * bool(facts["saved"]),
        *unfinished_sentences(result),
    ]
    finalists = pd.DataFrame(
        {key: result.tables["confirmed"][key].map(setting) for key in facts["keys"]}
        | {
            measures[n].label: [_figure(value, measures[n].unit) for value in result.tables["confirmed"][n]]
            for n in targets
        }
        | {"Distance": result.tables["confirmed"]["distance"].map(lambda distance: number(distance, 2))}
    )
    tried = (
        f"{len(result.tables['searched']):,} of {facts['combinations']:,} "
        f"combinations of {listed(facts['keys'])} were tried."
    )
    sections = [
        Section("The finalists", f"{tried} A distance of 1 is one tolerance from the targets.", finalists),
        Section(
            "Before and after",
            lineups_text(result),
            changes_shown(changes),
            [changes_chart("differences", "the balanced rules", changes)],
        ),
    ]
    return Story(f"{result.setup.rules.name}: a search for balance", verdict, sections)
