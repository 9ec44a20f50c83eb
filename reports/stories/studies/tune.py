"""What tuning found."""

import pandas as pd

from reports.charts.chart import chart, panel_of
from reports.stories.sections.shared import rates_shown, unfinished_sentences
from reports.stories.story import Section, Story
from reports.words import equal_share, with_range
from sim.common.words import command_line, listed, percent
from sim.results.kinds import Tuning
from sim.stats.judging import UNRESOLVED


def _verdict(result: Tuning) -> list[str]:
    gain = result.gain
    old, new = result.confirmation.itertuples()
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
    }[result.outcome]
    rate, rivals = with_range(new.win_rate, new.low, new.high), listed(result.against)
    head = f"Tuned, {result.strategy} wins {rate} against {rivals} on fresh seeds, beside {equal_share(result.par)}."
    sentences = [head, outcome]
    if result.at_edge:
        sentences.append(f"The search ended at the edge of the values that it could try for {listed(result.at_edge)}.")
    if result.saved:
        sentences.append(advice.format(command_line([result.saved])))
    return sentences + unfinished_sentences(result)


def tell(result: Tuning) -> Story:
    confirmation, history, par = result.confirmation, result.history, result.par
    parameters = result.parameters.itertuples()
    rows = [(p.name, f"{p.given:g}", f"{p.tuned:g}", f"{p.lowest:g} to {p.highest:g}") for p in parameters]
    labels = list(confirmation["name"])
    title = "Win rate on fresh seeds"
    bars = chart("confirmation", title, "one_run.win_rates", table=confirmation, labels=labels, par=par)
    rates = 100 * history[["win_rate", "worst", "best"]]
    spread = panel_of("", "win rate in per cent", history["generation"], rates, par=[100 * par] * len(history))
    title = "The search: each generation's mean, best and worst"
    search = chart("search", title, "many_runs.curves", key="generation", panels=[spread])
    sections = [
        Section("Before and after", "", rates_shown(confirmation, "Strategy", labels), [bars], leads=True),
        Section("The parameters", "", pd.DataFrame(rows, columns=["Parameter", "As given", "Tuned", "Searched"])),
        Section("The search", "Each generation had new luck, so the line wavers.", charts=[search]),
    ]
    return Story(f"{result.setup.rules.name}: tuning {result.strategy}", _verdict(result), sections)
