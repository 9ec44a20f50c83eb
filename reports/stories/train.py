"""What a player learned."""

import shlex
from dataclasses import replace

import pandas as pd

from reports.charts.chart import chart
from reports.stories.shared import JOINT_RANGE, RANGE, rates_shown, unfinished_sentences
from reports.stories.story import Section, Story
from reports.words import figure_and_range, with_range
from sim.common.words import counted, listed, percent
from sim.runs.result import Result
from sim.stats.judging import UNRESOLVED
from sim.studies.tools.symptoms import breaking_line

_HEADS = {
    "gain": "The learned player is better than expert",
    "loss": "The learned player is worse than expert",
    UNRESOLVED: "The learned player is no better than expert, as far as these games show",
}


def _verdict(result: Result) -> list[str]:
    facts, against, seats = result.facts, result.tables["against"], result.tables["seats"]
    first, *others = against.itertuples()
    sentences = [
        f"{_HEADS[facts['outcome']]}. After {counted(facts['trained_games'], 'game')} of training, it wins "
        f"{with_range(first.win_rate, first.low, first.high)} alone among experts on fresh seeds, "
        f"where an equal share is {percent(facts['par'])}."
    ]
    if first.low > breaking_line(facts["par"]):
        sentences.append("So large an edge may be a hole in the rules. Watch how it plays.")
    for outcome, words in (("gain", "better"), ("loss", "worse")):
        if names := [row.name for row in others if row.outcome == outcome]:
            sentences.append(f"Among {listed(names)} players it does {words} than expert does.")
    deeds = result.tables["behaviour"].get("text", ())
    sentences.append(
        "Among experts, it differs most in that it:"
        if len(deeds)
        else "No large difference from expert's play shows in what it does."
    )
    sentences += [f"- {text}" for text in deeds]
    rates = listed(percent(rate) for rate in seats["win_rate"])
    sentences.append(f"When every seat plays as it does, they win {rates}, from seat 1 on.")
    sentences += ["More games (-n) may help."] * (facts["outcome"] != "gain")
    sentences += [f"Play it with: -s {shlex.quote(facts['saved'])}"] if facts["saved"] else []
    return sentences + unfinished_sentences(result)[:1]


def tell(result: Result) -> Story:
    against, seats, habits, par = *(result.tables[name] for name in ("against", "seats", "habits")), result.facts["par"]
    rows = [
        (
            row.name,
            *figure_and_range(row.win_rate, row.low, row.high, "rate"),
            percent(row.expert_win_rate),
            *figure_and_range(row.gain, row.joint_low, row.joint_high, "rate", change=True),
        )
        for row in against.itertuples()
    ]
    shown = pd.DataFrame(rows, columns=["Alone among", "It wins", RANGE, "expert wins", "Gain", JOINT_RANGE])
    title, labels = "The learned player, alone among each style", [f"among {name}" for name in against["name"]]
    bars = chart("against", title, "one_run.win_rates", table=against, labels=labels, par=par, title=title)
    shares = habits.assign(share=[percent(share) if share == share else "" for share in habits["share"]])
    shares = shares.pivot(index="habit", columns="name", values="share").loc[
        habits["habit"].unique(), result.setup.names
    ]
    names = [f"seat {seat}" for seat in seats["seat"]]
    return Story(
        f"{result.setup.rules.name}: training a player",
        _verdict(result),
        [
            Section(
                title,
                "",
                shown,
                [
                    replace(
                        bars, note=f"Played by learned and {listed(against['name'])}, under {result.setup.rules.name}."
                    )
                ],
            ),
            Section("Its habits", "Beside expert's, at one table.", shares.rename_axis("Habit").reset_index()),
            Section(
                "Its own table",
                "The learned player in every seat.",
                rates_shown(seats, "Seat", names),
                in_terminal=False,
            ),
        ],
    )
