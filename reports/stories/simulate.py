"""What one line-up's games showed."""

import pandas as pd

from reports.charts.chart import chart
from reports.stories.changes import robust_sections, robust_sentences
from reports.stories.shared import measures_shown, rates_shown, unfinished_sentences
from reports.stories.story import Section, Story
from reports.words import counted, listed, percent, with_range
from sim.runs.result import Result


def _strategy_sentences(result: Result) -> list[str]:
    table, pairs = result.tables["strategies"], result.tables["differences"]
    if len(table) == 1:
        return []
    best = next(table.sort_values("win_rate", ascending=False, kind="stable").itertuples())
    rate = f"{with_range(best.win_rate, best.low, best.high)} of its games, where par is {percent(result.facts['par'])}"
    leads = pairs[pairs["better"] == best.name]
    if leads["separated"].all():
        lead = next(leads.itertuples())
        sentences = [
            f"{best.name} wins most: {rate}. "
            f"That is {100 * lead.difference:.1f} points ahead of {lead.worse}, which is more than luck."
        ]
    else:
        level = listed(leads.loc[~leads["separated"], "worse"], "or")
        sentences = [f"No clear winner: {best.name} wins {rate}, but these games cannot tell it from {level}."]
    if result.setup.fixed_seats:
        sentences.append("Seats were fixed, so a strategy's rate includes its seat's advantage.")
    return sentences


def _advantage_sentences(result: Result, grouping: str, noun: str) -> list[str]:
    measures = result.tables["measures"].set_index("name")
    if f"{grouping}_advantage" not in measures.index or result.setup.players == 1:
        return []
    gap, rates = measures.loc[f"{grouping}_advantage"], result.tables[f"{grouping}s"].dropna()
    ranked = rates.sort_values("win_rate", ascending=False, kind="stable")
    best, worst = ranked.iloc[0], ranked.iloc[-1]
    margin = f"{result.facts['margin']:g} point{'s' * (result.facts['margin'] != 1)}"
    spread = (
        f"{noun} {best[grouping]:.0f} wins {percent(best['win_rate'])} "
        f"and {noun} {worst[grouping]:.0f} wins {percent(worst['win_rate'])}"
    )
    sentences = {
        "fair": f"The {noun}s are fair: each is within {margin} of par.",
        "unfair": f"The {noun}s are unfair: {spread}.",
        "unresolved": (
            f"Whether the {noun}s are fair to within {margin} is unresolved: {spread}. More games may settle it."
        ),
    }
    return [sentences[gap["verdict"]]]


def _length_sentence(result: Result) -> str:
    measures, turns = result.tables["measures"].set_index("name")["value"], result.facts["turns"]
    return (
        f"A finished game takes {turns['mean']:.1f} turns on average, all players' together; "
        f"9 in 10 are over by turn {measures['turns_p90']:.0f}."
    )


def _verdict(result: Result) -> list[str]:
    if result.facts["unfinished"] == result.facts["games"]:
        return []
    return [
        *_strategy_sentences(result),
        *_advantage_sentences(result, "seat", "seat"),
        *_advantage_sentences(result, "start", result.setup.game.start_word),
        _length_sentence(result),
        *robust_sentences(result),
        *unfinished_sentences(result),
    ]


def _rates_section(result: Result, key: str, heading: str, labels: list[str], text: str, shown: bool = True) -> Section:
    table, title = result.tables[key], f"Win rate by {heading[0].lower()}{heading[1:]}"
    picture = chart(key, title, "one_run.win_rates", table=table, labels=labels, par=result.facts["par"], title=title)
    return Section(
        f"Does the {heading.lower()} matter?" if key != "strategies" else "Who wins?",
        text,
        rates_shown(table, heading, labels),
        [picture],
        shown,
    )


def _habits_section(result: Result) -> list[Section]:
    if "habits" not in result.tables:
        return []
    habits = result.tables["habits"]
    cells = habits.assign(share=habits["share"].map(percent))
    shown = pd.DataFrame(
        [(habit, *rows["share"]) for habit, rows in cells.groupby("habit", sort=False)],
        columns=["Habit", *result.setup.names],
    )
    text = f"How often each was seen in the first {counted(result.facts['surveyed_games'], 'game')}."
    return [Section("Habits", f"{text} summary.csv gives the ranges.", shown)]


def tell(result: Result) -> Story:
    setup, tables, start = result.setup, result.tables, result.setup.game.start_word
    seating = (
        "Seats were fixed."
        if setup.fixed_seats
        else "Every strategy sat in every seat equally often, on the same deals."
    )
    sections = [
        _rates_section(
            result, "strategies", "Strategy", setup.names, f"Wins per seat held. {seating}", len(setup.names) > 1
        ),
        _rates_section(result, "seats", "Seat", [f"seat {n}" for n in tables["seats"]["seat"]], "Seat 1 moves first."),
        _rates_section(
            result,
            "starts",
            start.capitalize(),
            [f"start {n}" for n in tables["starts"]["start"]],
            f"The {start}s are dealt at random, and numbered as in the picture of the track.",
        ),
    ][len(setup.names) == 1 :]
    for breakdown in setup.game.breakdowns:
        labels = [str(value) for value in tables[breakdown.column][breakdown.column]]
        sections.append(_rates_section(result, breakdown.column, breakdown.label, labels, "The luck of the deal."))
    if setup.players == 1:  # A time trial has a length, and no rivals to win against.
        sections = []
    if result.facts["unfinished"] < result.facts["games"]:
        lengths = chart(
            "length", "Game length", "one_run.lengths", counts=result.drawing["lengths"], players=setup.players
        )
        sections.append(Section("How long does it take?", "Finished games only.", charts=[lengths], in_terminal=False))
    measures = measures_shown(pd.concat([tables["measures"], tables["counts"]]))
    about = "An advantage is the largest gap between a win rate and par, with this line-up."
    track = chart("track", "The track", "board.draw_board", rules=setup.rules, traffic=result.drawing.get("traffic"))
    sections += [
        Section("How the games went", about, measures, in_terminal=setup.players == 1),
        *_habits_section(result),
        *robust_sections(result),
        Section("The track", "Darker places saw more traffic.", charts=[track], in_terminal=False),
    ]
    return Story(setup.rules.name, _verdict(result), sections)
