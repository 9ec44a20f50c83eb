"""What one line-up's games showed."""

import pandas as pd

from reports.charts.chart import chart
from reports.stories.changes import robust_sections, robust_sentences
from reports.stories.shared import among, measures_shown, more_games, rates_shown, unfinished_sentences
from reports.stories.story import Section, Story
from reports.words import counted, listed, number, percent, points, with_range
from sim.runs.result import Result
from sim.stats.judging import UNRESOLVED, games_to_settle


def _strategy_sentences(result: Result) -> list[str]:
    table, pairs = result.tables["strategies"], result.tables["differences"]
    if len(table) == 1:
        return []
    best = next(table.sort_values("win_rate", ascending=False, kind="stable").itertuples())
    rate = f"{with_range(best.win_rate, best.low, best.high)} of its games, where par is {percent(result.facts['par'])}"
    leads = pairs[pairs["better"] == best.name]
    if not leads["separated"].all():
        level = leads[~leads["separated"]]
        reach, margin = ((level["high"] - level["low"]) / 2).max(), result.facts["margin"] / 100
        return [
            f"No clear winner: {best.name} wins {rate}, "
            f"but these games cannot tell it from {listed(level['worse'], 'or')}.",
            *more_games([games_to_settle(result.facts["games"], reach, margin)] * int(reach > margin)),
        ]
    lead = next(leads.itertuples())
    ahead = f"That is {number(100 * lead.difference)} points ahead of {lead.worse}"
    if result.setup.fixed_seats:
        return [
            f"{best.name} wins most from its seat: {rate}. {ahead}, but seats were fixed, "
            "so it may be the seat and not the strategy."
        ]
    return [f"{best.name} wins most: {rate}. {ahead}, which is more than luck."]


def spread_of(result: Result, grouping: str) -> str:
    """The best and the worst seat or start."""
    noun = "seat" if grouping == "seat" else result.setup.game.start_word
    ranked = result.tables[f"{grouping}s"].dropna().sort_values("win_rate", ascending=False, kind="stable")
    return " and ".join(
        f"{noun} {row[grouping]:.0f} wins {percent(row['win_rate'])}" for row in (ranked.iloc[0], ranked.iloc[-1])
    )


def _advantage_sentences(result: Result) -> list[str]:
    measures, margin = result.tables["measures"].set_index("name"), result.facts["margin"]
    sentences, needed = [], []
    for grouping, noun in (("seat", "seats"), ("start", f"{result.setup.game.start_word}s")):
        if f"{grouping}_advantage" not in measures.index or result.setup.players == 1:
            continue
        gap, spread = measures.loc[f"{grouping}_advantage"], spread_of(result, grouping)
        wordings = {
            "fair": f"The {noun} are fair {among(result)}: each is within {points(margin)} of par.",
            "unfair": f"The {noun} are unfair {among(result)}: {spread}.",
            UNRESOLVED: f"Whether the {noun} are fair to within {points(margin)} {among(result)} is "
            f"unresolved: {spread}.",
        }
        sentences.append(wordings[gap["verdict"]])
        if gap["verdict"] == UNRESOLVED:
            needed.append(games_to_settle(result.facts["games"], gap["joint_high"] - gap["value"], margin / 100))
    return sentences + more_games(needed, "that")


def _length_sentence(result: Result) -> str:
    measures, turns = result.tables["measures"].set_index("name")["value"], result.facts["turns"]
    return (
        f"A finished game {among(result)} takes {number(turns['mean'])} turns on average, all players' together; "
        f"9 in 10 are over by turn {measures['turns_p90']:.0f}."
    )


def _verdict(result: Result) -> list[str]:
    if result.facts["unfinished"] == result.facts["games"]:
        return []
    return [
        *_strategy_sentences(result),
        *_advantage_sentences(result),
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
    about = (
        "An advantage is the largest gap between a win rate and par, with this line-up. "
        "Its range is widened for the number of things judged."
    )
    about += " In equal shares it is divided by par, so that it compares across numbers of players."
    track = chart("track", "The track", "board.draw_board", rules=setup.rules, traffic=result.drawing.get("traffic"))
    sections += [
        Section("How the games went", about, measures, in_terminal=setup.players == 1),
        *_habits_section(result),
        *robust_sections(result),
        Section("The track", "Darker places saw more traffic.", charts=[track], in_terminal=False),
    ]
    return Story(setup.rules.name, _verdict(result), sections)
