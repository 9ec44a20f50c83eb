"""What tuning found."""

import pandas as pd

from reports.charts.chart import chart, panel_of
from reports.stories.shared import rates_shown, unfinished_sentences
from reports.stories.story import Section, Story
from reports.words import equal_share, with_range
from sim.common.words import command_line, listed, percent
from sim.runs.result import Result
from sim.stats.judging import UNRESOLVED


def _verdict(result: Result) -> list[str]:
    facts, gain = result.facts, result.facts["gain"]
    old, new = result.tables["confirmation"].itertuples()
    change, given = with_range(gain["value"], gain["low"], gain["high"], change=True), percent(old.win_rate)
    outcome, advice = {
        "gain": (f"That is a real gain of {change} on the {given} that it won as given.", "Play it with: -s {}"),
        "loss": (
            f"That is a loss: {change} from the {given} that it won as given. Keep it as it was.",
            "What the search found is in {}; more --trial-games would give it a better chance.",
        ),
        UNRESOLVED: (
            f"That cannot be told from the {given} that it won as given: {change}.",
            "The tuned values are in {}, but these games give no reason to prefer them.",
        ),
    }[facts["outcome"]]
    rate, edges = with_range(new.win_rate, new.low, new.high), facts.get("at_edge", ())
    return [
        f"Tuned, {facts['strategy']} wins {rate} against {listed(facts['against'])} on fresh seeds, "
        f"beside {equal_share(facts['par'])}.",
        outcome,
        *([f"The search ended at the edge of the values that it could try for {listed(edges)}."] if edges else []),
        *([advice.format(command_line([facts["saved"]]))] if facts["saved"] else []),
        *unfinished_sentences(result),
    ]


def tell(result: Result) -> Story:
    confirmation, history, par = result.tables["confirmation"], result.tables["history"], result.facts["par"]
    rows = [
        (p.name, f"{p.given:g}", f"{p.tuned:g}", f"{p.lowest:g} to {p.highest:g}")
        for p in result.tables["parameters"].itertuples()
    ]
    labels = list(confirmation["name"])
    bars = chart(
        "confirmation",
        "Win rate on fresh seeds",
        "one_run.win_rates",
        table=confirmation,
        labels=labels,
        par=par,
    )
    spread = panel_of(
        "",
        "win rate in per cent",
        history["generation"].tolist(),
        100 * history["win_rate"],
        100 * history["worst"],
        100 * history["best"],
        par=[100 * par] * len(history),
    )
    title = "The search: each generation's mean, best and worst"
    sections = [
        Section("Before and after", "", rates_shown(confirmation, "Strategy", labels), [bars], leads=True),
        Section("The parameters", "", pd.DataFrame(rows, columns=["Parameter", "As given", "Tuned", "Searched"])),
        Section(
            "The search",
            "Each generation had new luck, so the line wavers.",
            charts=[chart("search", title, "many_runs.curves", key="generation", panels=[spread])],
        ),
    ]
    return Story(f"{result.setup.rules.name}: tuning {result.facts['strategy']}", _verdict(result), sections)
