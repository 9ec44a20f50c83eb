"""Which rules came nearest to the targets."""

from typing import Any

import pandas as pd

from reports.stories.changes import change_sentences, changes_chart, changes_shown
from reports.stories.shared import unfinished_sentences
from reports.stories.story import Section, Story
from reports.words import figure_and_range, listed, lower_first, number, settings_text, with_range
from sim.common.errors import setting
from sim.runs.result import Result


def _figure(value: float, unit: str) -> str:
    return figure_and_range(value, value, value, unit)[0]


def _target_sentence(row: Any, target: dict[str, float]) -> str:
    value, tolerance = target["value"], target["tolerance"]
    if value - tolerance <= row.variant_low and row.variant_high <= value + tolerance:
        outcome = "meets"
    else:
        outcome = (
            "may meet" if row.variant_low <= value + tolerance and value - tolerance <= row.variant_high else "misses"
        )
    found = with_range(row.variant, row.variant_low, row.variant_high, row.unit)
    margin = _figure(tolerance, "number" if row.unit == "number" else "points")
    return (
        f"On fresh seeds, {lower_first(row.label)} goes from {_figure(row.baseline, row.unit)} to {found}, "
        f"which {outcome} the target of {_figure(value, row.unit)} give or take {margin}."
    )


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
        *(_target_sentence(measures[name], target) for name, target in targets.items()),
        *(
            change_sentences("these rules", others)[:1]
            if others["changed"].any()
            else ["No other measure clearly changes."]
        ),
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
            "",
            changes_shown(changes),
            [changes_chart("differences", "the balanced rules", changes)],
        ),
    ]
    return Story(f"{result.setup.rules.name}: a search for balance", verdict, sections)
