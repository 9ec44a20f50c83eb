"""What is said of a series."""

from collections import defaultdict
from dataclasses import replace

import pandas as pd

from reports.charts.chart import chart
from reports.stories.sections.shared import RANGE, among
from reports.stories.story import Section, Story
from reports.words import figure_and_range, with_range
from sim.common.words import counted, listed, number, percent
from sim.engine.parts import required
from sim.engine.schema import Rules
from sim.engine.series import (
    DRAWN,
    FIXED,
    LEADER_FIRST,
    LEADER_LAST,
    MAX_RACES,
    REVERSED,
    ROTATED,
    can_seat,
    races_a_rotation,
)
from sim.games.registry import race_of
from sim.results.kinds import Run
from sim.results.result import Result
from sim.results.series import RacesNeeded, SeatOrder, SeriesFacts
from sim.stats.judging import FEWEST_BLOCKS

_WAYS = {
    FIXED: "fixed",
    ROTATED: "rotated",
    REVERSED: "reversed after each race",
    LEADER_FIRST: "set by the standings, leader first",
    LEADER_LAST: "set by the standings, leader last",
}
_OF_ONE_RACE = {
    "simulate": "Habits and what happens on the board are counted in the first race.",
    "checkup": "Cards, moves, the first half and kingmaking are judged in a single race.",
    "cards": "The strength of a card is its worth in a single race.",
    "train": "The player learned single races, and what it does is counted in the first.",
}


def _what_a_game_is(result: Result) -> list[str]:
    rules = result.setup.rules
    changed = {*result.varied, *(line.partition(":")[0] for each in result.variants for line in each["changes"])}
    keys = {key for key, name in rules.series_keys.items() if f"rules.{name}" in changed}
    if "races" in keys or (keys and rules.series):
        return ["A series counts as one game, with turns and counts added up. A seat is that of the first race."]
    if (series := rules.series) is None:
        return []
    grid = "" if series.grid == DRAWN else f" and the grid {_WAYS[series.grid]}"
    race, points = race_of(rules), "-".join(map(str, series.points))
    text = (
        f"Each game is a series of {series.races} races, scored {points}, with the order of play "
        f"{_WAYS[series.order]}{grid}. A seat {'or a start ' if race.board else ''}is that of the first race."
    )
    text += " Partners' points add up, so a team may win a race and score less in it." if rules.teams else ""
    if result.kind in _OF_ONE_RACE and (race.events or result.kind != "simulate"):
        text += f" {_OF_ONE_RACE[result.kind]}"
    if race.own_text and race.breakdowns:
        text += " Sides are dealt afresh for each race, so judge them in a single race."
    return [text]


def _who(rules: Rules, needed: RacesNeeded) -> str:
    who = f"one {needed['player']} {'among' if rules.players > 2 else 'against'} {listed(needed['among'])}"
    return f"the team of {who}" if rules.teams else who


def _length_sentence(rules: Rules, needed: RacesNeeded) -> str:
    rows, races, who = needed["by_races"], needed["races"], _who(rules, needed)
    own, last = rows[required(rules.series).races - 1], rows[-1]
    now = f"over {own['races']} it wins {with_range(own['win_rate'], own['low'], own['high'])}"
    if races is None:
        doubt = "may not be" if needed["fewest"] else "are not"
        most = "" if last is own else f", and over {last['races']} {percent(last['win_rate'], 0)}"
        return f"Even {last['races']} races {doubt} enough for {who} to win three series in four: {now}{most}."
    span = f"{needed['fewest']} to {needed['most']}" if needed["most"] else f"{needed['fewest']} or more"
    luck = "" if needed["fewest"] == needed["most"] else f" ({span}, allowing for luck)"
    return f"It takes {counted(races, 'race')}{luck} for {who} to win three series in four; {now}."


def _ends(rules: Rules, order: SeatOrder) -> str:
    rates = order["seats"]
    best, worst = rates.index(max(rates)), rates.index(min(rates))
    return f"{rules.name_of(best)} wins {percent(rates[best])} and {rules.name_of(worst)} {percent(rates[worst])}"


def _length_sentences(rules: Rules, tried: list[RacesNeeded]) -> list[str]:
    """The first in full, and the same player among the other styles in short."""
    if not tried:
        return []
    first, *others = tried
    alike = [each for each in others if each["player"] == first["player"]]
    shown = (f"{each['races'] or f'over {MAX_RACES}'} for {listed(each['among'])}" for each in alike)
    rest = [f"Among the other styles, the races needed are {listed(shown)}."] if alike else []
    return [
        _length_sentence(rules, first),
        *rest,
        *(_length_sentence(rules, each) for each in others if each not in alike),
    ]


def rotation_claim(rules: Rules, fixed: SeatOrder, rotated: SeatOrder, margin: float) -> tuple[str, str]:
    """A claim, and the figures behind it."""
    series, cycle = required(rules.series), races_a_rotation(rules.players, rules.teams)
    is_even = cycle is not None and series.races % cycle == 0
    hint = f" All have each seat equally often only in a multiple of {cycle} races." if cycle and not is_even else ""
    figures = f"with the order fixed, {_ends(rules, fixed)}; rotated, {_ends(rules, rotated)}."
    if 100 * rotated["low"] > margin:
        does = "lessens, but does not cure," if rotated["high"] < fixed["low"] else "does not cure"
        return f"Rotating the seats {does} their advantage", figures + hint
    if fixed["low"] == rotated["low"] == 0:
        reach = f"with the order fixed, no seat is more than {number(100 * fixed['high'])} points from an equal share."
        return "These games show no advantage for rotating the seats to cure", reach
    # Where all have each seat equally often, and no start is carried over, their chances are the same.
    if 100 * rotated["high"] <= margin or (is_even and series.grid == DRAWN):
        return "Rotating the seats cures their advantage", figures
    left = f" Up to {number(100 * rotated['high'])} points may be left."
    return "These games cannot tell whether rotating the seats makes them fair", figures + left + hint


def _rotation_sentences(rules: Rules, styles: list[SeriesFacts], margin: float) -> list[str]:
    """One for each claim, with the figures of the style whose seats may be the least fair."""
    if not can_seat(ROTATED, rules.players, rules.teams):
        return ["The seats cannot be rotated, as that would part partners."]
    by_claim = defaultdict[str, dict[str, str]](dict)
    measured = (each for each in styles if len(each["seat_orders"]) == 2)
    for facts in sorted(measured, key=lambda each: -each["seat_orders"][0]["high"]):
        fixed, rotated = facts["seat_orders"]
        claim, figures = rotation_claim(rules, fixed, rotated, margin)
        by_claim[claim][facts["seats_by"]] = figures
    sentences = []
    for claim, by_style in by_claim.items():
        (worst, figures), *others = by_style.items()
        sentences.append(f"{claim} among {listed(by_style)} players: {f'for {worst}, ' if others else ''}{figures}")
    return sentences


def _judged(result: Result) -> list[tuple[Run, SeriesFacts]]:
    runs = (each for each in result.each_style if isinstance(each, Run) and each.blocks >= FEWEST_BLOCKS)
    return [(run, run.series) for run in runs if run.series and run.unfinished < run.game_count]


def _tried(result: Result) -> dict[str, RacesNeeded]:
    """By who played. Several styles may share one."""
    tried = (facts["races_needed"] for _, facts in _judged(result))
    return {_who(result.setup.rules, needed): needed for needed in tried if needed}


def _verdict(result: Result) -> list[str]:
    rules, judged = result.setup.rules, _judged(result)
    if not judged:
        return []
    (first, facts), *others = judged
    settled = f"The last race can no longer change the winner in {with_range(**facts['settled_early'])} of series"
    shares = [f"{percent(each['settled_early']['value'])} for {run.style}" for run, each in others]
    return [
        *_length_sentences(rules, [*_tried(result).values()]),
        *_rotation_sentences(rules, [each for _, each in judged], result.margin),
        f"{settled} {among(first)}{f'; it is {listed(shares)}' if shares else ''}.",
    ]


def _length_section(tried: dict[str, RacesNeeded]) -> Section:
    rows = [
        (who, row["races"], *figure_and_range(row["win_rate"], row["low"], row["high"], "rate"))
        for who, needed in tried.items()
        for row in needed["by_races"]
    ]
    table = pd.DataFrame(rows, columns=["Better player", "Races", "Wins", RANGE]).astype(str)
    rates = {who: pd.DataFrame(needed["by_races"]) for who, needed in tried.items()}
    note = f"Each line is from {min(needed['games'] for needed in tried.values()):,} series or more."
    picture = chart("races", "Series won by the better player", "series.wins_by_races", note=note, rates=rates)
    text = "A drawn series is not a win, so one more race can lower the figure."
    return Section("How many races does it take?", text, table, [picture], in_terminal=False)


def series_sections(result: Result) -> list[Section]:
    rules, judged = result.setup.rules, [facts for _, facts in _judged(result)]
    sections = [_length_section(tried)] if (tried := _tried(result)) else []
    rows = [
        (facts["seats_by"], each["order"], *map(percent, each["seats"]), f"{each['games']:,}")
        for facts in judged
        for each in facts["seat_orders"]
    ]
    if rows:
        seats = [f"Seat {seat + 1}" for seat in range(rules.players)]
        table = pd.DataFrame(dict.fromkeys(rows), columns=["Players", "Order", *seats, "Series"])
        text = "The share of finished series won, by the seat in the first race."
        sections.append(Section("Does rotating the seats help?", text, table, in_terminal=False))
    return sections


def with_series(result: Result, story: Story) -> Story:
    """Who wins stays first, where the user has set strategies against each other."""
    first = len(result.setup.names) > 1
    verdict = [*story.verdict[:first], *_verdict(result), *story.verdict[first:], *_what_a_game_is(result)]
    return replace(story, verdict=verdict)
