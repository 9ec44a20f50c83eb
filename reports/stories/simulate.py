"""What one line-up's games showed."""

from functools import partial
from typing import Any

import pandas as pd

from reports.charts.chart import chart
from reports.stories.agreement import Wording, by_name, in_order, seat_line, seats_shown, told
from reports.stories.robust import robust_sections, robust_sentences, styled_robust_sentences
from reports.stories.shared import among, measures_shown, more_games, rates_shown, unfinished_sentences
from reports.stories.story import Section, Story
from reports.words import points, with_range
from sim.common.words import counted, listed, number, percent
from sim.runs.result import Result
from sim.stats.findings import LONG_MINUTES, NONE, PACE, SOME, findings_of_games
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
        margin = max(margin, level["difference"].min())  # A wide gap is soon confirmed.
        return [
            f"No clear winner: {best.name} wins {rate}, "
            f"but these games cannot tell it from {listed(level['worse'], 'or')}.",
            *more_games([games_to_settle(result.facts["games"], reach, margin)] * int(reach > margin / 2)),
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


def _runaway_sentences(result: Result) -> list[str]:
    findings = findings_of_games(result.tables, result.facts["par"])
    return [
        f"The leader runs away {among(result)}: whoever leads at halfway wins {percent(each.value, 0)}."
        for each in findings
        if each.name == "runaway_50" and each.shows
    ]


def _verdict(result: Result) -> list[str]:
    if result.facts["unfinished"] == result.facts["games"]:
        return []
    return [
        *_strategy_sentences(result),
        *_advantage_sentences(result),
        *_runaway_sentences(result),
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


def _measure(result: Result, name: str) -> Any:
    return result.tables["measures"].set_index("name").loc[name]


def _wording(result: Result, head: Any) -> Wording:
    styles, name, start = by_name(result), head.name, result.setup.game.start_word
    if name.startswith("win_rate:"):
        who, par = name.partition(":")[2], percent(result.facts["par"])
        return Wording(
            f"Whether {who} beats an equal share ({par})",
            lambda sign: f"the win rate of {who} is {'above' if sign > 0 else 'below'} an equal share",
            lambda style: percent(styles[style].tables["strategies"].set_index("name")["win_rate"][who]),
        )
    question, claim = {
        "seat_advantage": ("Whether the seats are fair", "the seats are unfair"),
        "start_advantage": (f"Whether the {start}s are fair", f"the {start}s are unfair"),
        "runaway_50": ("Whether the leader runs away", "the leader at halfway runs away"),
        "turns": ("Whether the game is long", f"a game takes over {LONG_MINUTES} minutes, at {PACE} seconds a turn,"),
        "finished": ("Whether games stall", "games stall"),
    }[name]

    def detail(style: str) -> str:
        if name.endswith("_advantage"):
            grouping = name.partition("_")[0]
            rates = (
                styles[style].tables[f"{grouping}s"].dropna().sort_values("win_rate", ascending=False, kind="stable")
            )
            return ", ".join(
                f"{percent(row['win_rate'])} from {grouping} {row[grouping]:.0f}"
                for row in (rates.iloc[0], rates.iloc[-1])
            )
        value = _measure(styles[style], name)["value"]
        forms = {"runaway_50": f"wins {percent(value, 0)}", "turns": f"{number(value, 0)} turns"}
        return forms.get(name, f"{percent(1 - value)} unfinished")

    return Wording(question, lambda _: claim, detail)


def _quiet_sentences(result: Result) -> list[str]:
    """What no style shows."""
    findings, sentences, needed = result.tables["findings"], [], []
    for name, rows in findings[findings["holds_for"] == NONE].dropna().groupby("name", sort=False):
        noun = {"seat_advantage": "seats", "start_advantage": f"{result.setup.game.start_word}s"}.get(name)
        if name.startswith("win_rate:"):
            rates = listed(f"{row.style} ({percent(row.value)})" for row in rows.itertuples())
            sentences.append(f"These games cannot tell {name.partition(':')[2]} from an equal share against {rates}.")
        elif noun and 100 * rows["high"].max() <= result.facts["margin"]:
            sentences.append(
                f"The {noun} are fair for every style: each is within {points(result.facts['margin'])} of par."
            )
        elif noun:
            sentences.append(
                f"No style clearly shows unfair {noun}: "
                f"none is more than {number(100 * rows['high'].max())} points from par."
            )
            games = (by_name(result)[style].facts["games"] for style in rows["style"])
            needed += [
                games_to_settle(n, reach, result.facts["margin"] / 100)
                for n, reach in zip(games, rows["high"] - rows["value"], strict=True)
            ]
    return sentences + more_games(needed, f"that to {points(result.facts['margin'])}", every_style=True)


def _styles_section(result: Result) -> Section:
    styles = by_name(result)
    table = seats_shown("Style", {name: each.tables["seats"] for name, each in styles.items()})
    for label in result.setup.names[:-1]:
        table[f"{label} wins"] = [
            percent(each.tables["strategies"].set_index("name")["win_rate"][label]) for each in styles.values()
        ]
    if result.setup.players == 1:
        table = table.drop(columns="Seat 1")
    else:
        table["Halfway leader wins"] = [percent(_measure(each, "runaway_50")["value"]) for each in styles.values()]
    table["Mean length"] = [number(_measure(each, "turns")["value"]) for each in styles.values()]
    table["Games"] = [f"{each.facts['games']:,}" for each in styles.values()]
    lines = [seat_line(name, each.tables["seats"], each.facts["par"]) for name, each in styles.items()]
    title = "Win rate by seat, for each style"
    picture = chart("styles", title, "many_runs.series", title=title, key="Seat", panels={"": lines})
    return Section(
        "The styles side by side",
        "A style is one strategy in every seat that is left.",
        table,
        [picture] * (result.setup.players > 1),
    )


def tell_styles(result: Result) -> tuple[list[str], list[Section]]:
    groups = in_order(result.tables["findings"])
    groups.sort(key=lambda rows: (rows["holds_for"].iloc[0] == SOME, not rows["name"].iloc[0].startswith("win_rate:")))
    lengths = listed(f"{number(each.facts['turns']['mean'], 0)} for {name}" for name, each in by_name(result).items())
    verdict = [*told(groups, partial(_wording, result), str, len(groups)), *_quiet_sentences(result)]
    verdict.append(f"A finished game takes, in turns of all players together, {lengths}.")
    return verdict + styled_robust_sentences(result), [_styles_section(result)]
