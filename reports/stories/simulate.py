"""What one line-up's games showed."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd

from reports.charts.chart import chart
from reports.stories.agreement import Wording, by_name, in_order, seat_line, seats_shown, told
from reports.stories.causes import board_sections, early_hits_section, leaders_section, targets_section, typical_game
from reports.stories.next_steps import alarms
from reports.stories.robust import robust_sections, robust_sentences, styled_robust_sentences
from reports.stories.shared import among, even_share, measures_shown, more_games, rates_shown, unfinished_sentences
from reports.stories.story import Section, Story, watch
from reports.words import equal_share, lower_first, points, rounds_and_minutes, with_range
from sim.common.limits import PACE
from sim.common.words import counted, listed, number, percent
from sim.engine.parts import required
from sim.runs.result import Result
from sim.stats.findings import LONG_MINUTES, NONE, SOME, findings_of_games
from sim.stats.judging import UNRESOLVED, games_to_settle


def _strategy_sentences(result: Result) -> list[str]:
    table, pairs = result.tables["strategies"], result.tables["differences"]
    if len(table) == 1:
        return []
    best = next(table.sort_values("win_rate", ascending=False, kind="stable").itertuples())
    rate = f"{with_range(best.win_rate, best.low, best.high)} of its games, against {equal_share(even_share(result))}"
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
    noun = "seat" if grouping == "seat" else required(result.setup.game.board).start_word
    ranked = result.tables[f"{grouping}s"].dropna().sort_values("win_rate", ascending=False, kind="stable")
    return " and ".join(
        f"{noun} {row[grouping]:.0f} wins {percent(row['win_rate'])}" for row in (ranked.iloc[0], ranked.iloc[-1])
    )


def _advantage_sentences(result: Result, order: Callable[[str], int]) -> dict[str, list[str]]:
    """By measure. What would settle those that are unresolved follows the last of them."""
    measures, margin = result.tables["measures"].set_index("name"), result.facts["margin"]
    sentences, needed, share = {}, {}, equal_share(even_share(result))
    for grouping, noun in (("seat", "seats"), ("start", f"{required(result.setup.game.board).start_word}s")):
        if (name := f"{grouping}_advantage") not in measures.index or result.setup.players == 1:
            continue
        gap, spread = measures.loc[name], spread_of(result, grouping)
        by_verdict = {
            "fair": f"The {noun} are fair {among(result)}: each is within {points(margin)} of {share}.",
            "unfair": f"The {noun} are unfair {among(result)}: {spread}, against {share}.",
            UNRESOLVED: f"Whether the {noun} are fair to within {points(margin)} {among(result)} is "
            f"unresolved: {spread}.",
        }
        sentences[name] = [by_verdict[gap["verdict"]]]
        if gap["verdict"] == UNRESOLVED:
            needed[name] = games_to_settle(result.facts["games"], gap["joint_high"] - gap["value"], margin / 100)
    if needed:
        sentences[sorted(needed, key=order)[-1]] += more_games([*needed.values()], "that")
    return sentences


def _length_sentence(result: Result) -> str:
    longest, players = _measure(result, "turns_p90")["value"], result.setup.players
    return (
        f"A finished game {among(result)} takes {rounds_and_minutes(result.facts['turns']['mean'], players)}; "
        f"9 in 10 are over within {counted(math.ceil(longest / players), 'round')}."
    )


def _runaway_sentences(result: Result) -> dict[str, str]:
    return {
        each.name: f"The leader runs away {among(result)}: whoever leads at halfway wins {percent(each.value, 0)}."
        for each in findings_of_games(result.tables, result.facts["par"])
        if each.name == "runaway_50" and each.shows
    }


def _alarm_order(result: Result) -> Callable[[str], int]:
    """A measure's place: the worst comes first, and those that give no alarm last."""
    names = [symptom.measure for symptom in alarms(result)]
    return lambda name: names.index(name) if name in names else len(names)


def _verdict(result: Result) -> list[str]:
    if result.facts["unfinished"] == result.facts["games"]:
        return []
    order = _alarm_order(result)
    sentences = _advantage_sentences(result, order)
    sentences |= {name: [each] for name, each in _runaway_sentences(result).items()}
    sentences |= {"turns": [_length_sentence(result)], "robust": robust_sentences(result)}
    sentences["finished"] = unfinished_sentences(result)
    in_order = sorted(sentences, key=order)
    return [*_strategy_sentences(result), *(sentence for name in in_order for sentence in sentences[name])]


def _rates_section(result: Result, key: str, heading: str, labels: list[str], text: str, **how: Any) -> Section:
    table, title = result.tables[key], f"Win rate by {lower_first(heading)}"
    picture = chart(key, title, "one_run.win_rates", table=table, labels=labels, par=even_share(result))
    question = f"Does the {lower_first(heading)} matter?" if key != "strategies" else "Who wins?"
    return Section(question, text, rates_shown(table, heading, labels), [picture], **how)


def _starts_section(result: Result) -> Section:
    start, table = required(result.setup.game.board).start_word, result.tables["starts"]
    labels, rates = [f"start {n}" for n in table["start"]], table["win_rate"].tolist()
    guide = f"Compare each with {equal_share(even_share(result))}."
    picture = chart(
        "starts", f"Win rate from each {start}", "board.draw_starts", rules=result.setup.rules, rates=rates, guide=guide
    )
    shown = rates_shown(table, start.capitalize(), labels)
    return Section(
        f"Does the {start} matter?", f"The {start}s are dealt at random.", shown, [picture], watch=typical_game(result)
    )


def _is_worst_seat_hit_most(result: Result) -> bool:
    if "early_hits" not in result.tables or not any(
        each.measure == "seat_advantage" for each in alarms(replace(result, styles=[]))
    ):
        return False
    return result.tables["early_hits"]["value"].argmax() == result.tables["seats"]["win_rate"].argmin()


def _race_sections(result: Result) -> list[Section]:
    """Those that explain an alarm are shown at once."""
    results = [each for each in result.styles or [result] if each.facts["unfinished"] < each.facts["games"]]
    if result.setup.players == 1 or not results:
        return []
    measures = {each.facts.get("name", ""): each.tables["measures"] for each in results}
    comeback = watch(results[0], "biggest-comeback", "the biggest comeback", "biggest-comeback")
    alarming = {symptom.measure for symptom in alarms(result)}
    hits_explain_it = "seat_advantage" in alarming and any(map(_is_worst_seat_hit_most, results))
    return [
        replace(leaders_section(measures, result.facts["par"], comeback), leads="runaway_50" in alarming),
        *(replace(each, leads=hits_explain_it) for each in early_hits_section(result)),
    ]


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
    return [Section("Habits", text, shown)]


def tell(result: Result) -> Story:
    setup, tables, is_mixed = result.setup, result.tables, len(result.setup.names) > 1
    seating = (
        "Seats were fixed."
        if setup.fixed_seats
        else "Every strategy sat in every seat equally often, on the same deals."
    )
    seats, typical = [f"seat {n}" for n in tables["seats"]["seat"]], typical_game(result)
    alarming = {symptom.measure for symptom in alarms(result)}
    sections = [
        _rates_section(result, "strategies", "Strategy", setup.names, seating, leads=True, watch=typical),
        _rates_section(
            result, "seats", "Seat", seats, "", leads=not is_mixed or "seat_advantage" in alarming, watch=typical
        ),
        *_race_sections(result),
        replace(_starts_section(result), leads="start_advantage" in alarming),
        *targets_section(result),
    ][not is_mixed :]
    for breakdown in setup.game.breakdowns:
        labels = [str(value) for value in tables[breakdown.column][breakdown.column]]
        sections.append(_rates_section(result, breakdown.column, breakdown.label, labels, "The luck of the deal."))
    if setup.players == 1:  # A time trial has a length, and no rivals to win against.
        sections = []
    if result.facts["unfinished"] < result.facts["games"]:
        counts = result.drawing["lengths"]
        title = "Game length, of finished games" if result.facts["unfinished"] else "Game length"
        lengths = chart("length", title, "one_run.lengths", counts=counts, players=setup.players, pace=PACE)
        sections.append(Section("How long does it take?", "Finished games only.", charts=[lengths], watch=typical))
    measures = measures_shown(pd.concat([tables["measures"], tables["counts"]]))
    about = "The range of an advantage allows for the number of things judged. Turns are all players' together."
    sections += [
        *robust_sections(result),
        *board_sections(result),
        *_habits_section(result),
        Section("Every measure", about, measures, in_terminal=setup.players == 1),
    ]
    return Story(setup.rules.name, _verdict(result), sections)


def _measure(result: Result, name: str) -> Any:
    return result.tables["measures"].set_index("name").loc[name]


def _common_share(result: Result) -> float | None:
    """None where games that stall give the styles different ones."""
    shares = {even_share(each) for each in result.styles}
    return shares.pop() if len(shares) == 1 else None


def _share_for_all(result: Result) -> str:
    return equal_share(share) if (share := _common_share(result)) else "an equal share"


def _wording(result: Result, head: Any) -> Wording:
    styles, name, start = by_name(result), head.name, required(result.setup.game.board).start_word
    if name.startswith("win_rate:"):
        who = name.partition(":")[2]
        return Wording(
            f"Whether {who} beats {_share_for_all(result)}",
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
        forms = {"runaway_50": f"wins {percent(value, 0)}", "turns": rounds_and_minutes(value, result.setup.players)}
        return forms.get(name, f"{percent(1 - value)} unfinished")

    return Wording(question, lambda _: claim, detail)


def _quiet_sentences(result: Result) -> list[str]:
    """What no style shows."""
    findings, sentences, needed = result.tables["findings"], [], []
    share = _share_for_all(result)
    for name, rows in findings[findings["holds_for"] == NONE].dropna().groupby("name", sort=False):
        noun = {"seat_advantage": "seats", "start_advantage": f"{required(result.setup.game.board).start_word}s"}.get(
            name
        )
        if name.startswith("win_rate:"):
            rates = listed(f"{row.style} ({percent(row.value)})" for row in rows.itertuples())
            sentences.append(f"These games cannot tell {name.partition(':')[2]} from an equal share against {rates}.")
        elif noun and 100 * rows["high"].max() <= result.facts["margin"]:
            sentences.append(
                f"The {noun} are fair for every style: each is within {points(result.facts['margin'])} of {share}."
            )
        elif noun:
            sentences.append(
                f"No style clearly shows unfair {noun}: "
                f"none is more than {number(100 * rows['high'].max())} points from {share}."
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
    turns = [each.facts["turns"]["mean"] or math.nan for each in styles.values()]
    table["Rounds"] = [number(each / result.setup.players) for each in turns]
    table["Minutes"] = [number(each * PACE / 60, 0) for each in turns]
    table["Games"] = [f"{each.facts['games']:,}" for each in styles.values()]
    lines = [seat_line(name, each.tables["seats"], _common_share(result)) for name, each in styles.items()]
    title = "Win rate by seat, for each style"
    picture = chart("styles", title, "many_runs.series", key="Seat", panels={"": lines})
    return Section(
        "The styles side by side",
        "",
        table,
        [picture] if result.setup.players > 1 else [],
        leads=True,
        watch=typical_game(result),
    )


def tell_styles(result: Result) -> tuple[list[str], list[Section]]:
    groups, place = in_order(result.tables["findings"]), _alarm_order(result)

    def order(head: Any) -> tuple[bool, bool, int]:
        return head["holds_for"] == SOME, not head["name"].startswith("win_rate:"), place(head["name"])

    groups.sort(key=lambda rows: order(rows.iloc[0]))
    verdict = [*told(groups, partial(_wording, result), str, len(groups)), *_quiet_sentences(result)]
    means = {name: each.facts["turns"]["mean"] for name, each in by_name(result).items() if each.facts["turns"]["mean"]}
    lengths = "; ".join(f"{rounds_and_minutes(mean, result.setup.players)} for {name}" for name, mean in means.items())
    verdict.append(f"A finished game takes {lengths}.")
    return verdict + styled_robust_sentences(result), [_styles_section(result), *_race_sections(result)]
