"""What is said of a series."""

from dataclasses import replace

import pandas as pd

from reports.charts.chart import chart
from reports.stories.sections.shared import RANGE, among
from reports.stories.story import Section, Story
from reports.words import figure_and_range, with_range
from sim.common.words import counted, listed, number, percent
from sim.engine.parts import required
from sim.engine.schema import Rules
from sim.engine.series import DRAWN, FIXED, LEADER_FIRST, LEADER_LAST, REVERSED, ROTATED, can_seat, races_a_rotation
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


def _rotation_sentence(rules: Rules, facts: SeriesFacts, margin: float) -> list[str]:
    orders, series = {each["order"]: each for each in facts["seat_orders"]}, required(rules.series)
    if not can_seat(ROTATED, rules.players, rules.teams):
        return ["The seats cannot be rotated, as that would part partners."]
    if len(orders) < 2:
        return []
    fixed, rotated, who = orders[FIXED], orders[ROTATED], f"among {facts['seats_by']} players"
    cycle = races_a_rotation(rules.players, rules.teams)
    is_even = cycle is not None and series.races % cycle == 0
    hint = f" All have each seat equally often only in a multiple of {cycle} races." if cycle and not is_even else ""
    figures = f"with the order fixed, {_ends(rules, fixed)}; rotated, {_ends(rules, rotated)}"
    if rotated["low"] > 0:
        does = "lessens, but does not cure," if rotated["high"] < fixed["low"] else "does not cure"
        return [f"Rotating the seats {does} their advantage {who}: {figures}.{hint}"]
    if fixed["low"] == 0:
        reach = number(100 * fixed["high"])
        return [
            f"These games show no advantage for rotating the seats to cure {who}: with the order fixed, "
            f"no seat is more than {reach} points from an equal share."
        ]
    # Where all have each seat equally often, and no start is carried over, their chances are the same.
    if 100 * rotated["high"] <= margin or (is_even and series.grid == DRAWN):
        return [f"Rotating the seats cures their advantage {who}: {figures}."]
    left = f"Up to {number(100 * rotated['high'])} points may be left."
    return [f"Rotating the seats leaves no clear advantage {who}: {figures}. {left}{hint}"]


def _judged(result: Result) -> list[tuple[Run, SeriesFacts]]:
    runs = (each for each in result.each_style if isinstance(each, Run) and each.blocks >= FEWEST_BLOCKS)
    return [(run, run.series) for run in runs if run.series and run.unfinished < run.game_count]


def _verdict(result: Result) -> list[str]:
    rules, judged = result.setup.rules, _judged(result)
    if not judged:
        return []
    sentences = [_length_sentence(rules, facts["races_needed"]) for _, facts in judged if facts["races_needed"]]
    sentences += [each for _, facts in judged for each in _rotation_sentence(rules, facts, result.margin)]
    shares = (f"{with_range(**facts['settled_early'])} of series {among(run)}" for run, facts in judged)
    return [*dict.fromkeys(sentences), f"The last race can no longer change the winner in {listed(shares)}."]


def _length_section(tried: dict[str, RacesNeeded]) -> Section:
    rows = [
        (who, row["races"], *figure_and_range(row["win_rate"], row["low"], row["high"], "rate"))
        for who, needed in tried.items()
        for row in needed["by_races"]
    ]
    table = pd.DataFrame(rows, columns=["Better player", "Races", "Wins", RANGE]).astype(str)
    rates = {who: pd.DataFrame(needed["by_races"]) for who, needed in tried.items()}
    picture = chart("races", "Series won by the better player", "series.wins_by_races", rates=rates)
    text = "A drawn series is not a win, so one more race can lower the figure."
    return Section("How many races does it take?", text, table, [picture], in_terminal=False)


def series_sections(result: Result) -> list[Section]:
    rules, judged = result.setup.rules, [facts for _, facts in _judged(result)]
    tried = {_who(rules, needed): needed for facts in judged if (needed := facts["races_needed"])}
    sections = [_length_section(tried)] if tried else []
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
