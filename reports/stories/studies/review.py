"""The review of one game."""

from itertools import starmap

import pandas as pd

from reports.charts.chart import Chart, chart
from reports.stories.notes.assumptions import signature
from reports.stories.sections.reviewed import (
    course_of,
    drops_of,
    errors_of,
    grades_defined,
    is_confirmed,
    who_was_lucky,
    who_won,
    winners_of,
    worst_by_seat,
)
from reports.stories.sections.shared import RANGE, unfinished_sentences
from reports.stories.sections.worst_decisions import comparison, cost, gift_in_words, with_certainty, worst_decisions
from reports.stories.story import Section, Story
from reports.words import figure_and_range, with_range
from sim.common.words import counted, listed, number, percent
from sim.positions.endings import LOSS, WIN
from sim.results.review import AS_THE_JUDGE, UNCLEAR, Review

_MOST_NAMED = 3


def _unconfirmed_but_certain(result: Review) -> list[str]:
    """A win passed up or a game handed over, where no rollout showed a cost and the seat did not win in that turn."""
    decisions = result.decisions
    is_certain = (decisions["advised_certain"] == WIN) | (decisions["chosen_certain"] == LOSS)
    won_anyway = (decisions["turn"] == result.turns) & decisions["seat"].isin(winners_of(result))
    unnamed = (decisions["grade"] == UNCLEAR) & ~decisions["worst"]
    return [
        f"In turn {row.turn}, {comparison(row, result)}. These games show no cost in that."
        for row in decisions[is_certain & ~won_anyway & unnamed][:_MOST_NAMED].itertuples()
    ]


def _points(share: float, reach: float) -> str:
    return f"{number(100 * share, 0, signed=True)} ± {number(100 * reach, 0)}"


def _lowest_chance(result: Review) -> str:
    """Read from the chart's own line."""
    (winner, *others), course = winners_of(result), course_of(result)
    lowest = course.loc[course.loc[course["seat"] == winner, "chance"].idxmin()]
    when = f"in turn {int(lowest['turn'])}" if lowest["turn"] >= 1 else "before the first turn"
    among = "" if list(result.chances_by) == [result.judge] else f", if {listed(result.chances_by)} played on"
    whose = f"Seat {winner}'s" if others else "Its"
    return f"{whose} chance was at its lowest, about {percent(lowest['chance'], 0)}, {when}{among}."


def _named_errors(result: Review) -> list[str]:
    """Each seat's worst, and the costliest few of all."""
    errors = errors_of(result)
    named = errors[errors["worst"] | errors.index.isin(errors.index[:_MOST_NAMED])].itertuples()
    sentences = [f"A {row.grade} in turn {row.turn}: {comparison(row, result)}. {cost(row)}" for row in named]
    if errors.empty:
        sentences.append(f"No decision was confirmed to be worse than what {result.judge} would have done.")
    return sentences + [
        f"Seat {row.seat}'s likeliest error is in turn {row.turn}: {comparison(row, result)}. {cost(row)}"
        for row in worst_by_seat(result).values()
        if not is_confirmed(row)
    ]


def _verdict(result: Review) -> list[str]:
    seats, sentences = result.seats, [f"{who_won(result)} {_lowest_chance(result)}", who_was_lucky(result)]
    if gift := result.largest_gift:
        sentences.append(gift_in_words(gift, result))
    sentences += _named_errors(result) + _unconfirmed_but_certain(result)
    costly = seats[seats["low"] > 0].itertuples()
    costs = listed(f"seat {row.seat} {with_range(row.errors, row.low, row.high, 'points')}" for row in costly)
    unsure = "No seat's choices clearly add up to a loss: a sum of many is less sure than one that was played again."
    measured = "Chances and errors" if list(result.chances_by) == [result.judge] else "Errors"
    sentences += [f"In all, errors clearly cost {costs}."] if costs else [] if errors_of(result).empty else [unsure]
    sentences.append(
        f"{measured} are measured as if {result.judge} played on in every seat, so another judge may find others."
    )
    return sentences + unfinished_sentences(result)[:1]


def _chart(result: Review, labels: list[str]) -> Chart:
    positions = counted(result.chances["turn"].nunique(), "position")
    games = f"{counted(result.chart_games, 'game')} in all" if result.chart_games else f"games from {positions}"
    is_judges = list(result.chances_by) == [result.judge]
    guide = "The lines end at the result."
    if not is_judges:
        guide += f" This older review has its errors and its table from {result.judge}, so they may not match."
    return chart(
        "chances",
        "Each seat's chance as the game went",
        "chances.draw_chances",
        note=signature(result, games, listed(result.chances_by)),
        guide=guide,
        course=course_of(result),
        labels=labels,
        drops=drops_of(result),
    )


def _errors_and_luck(result: Review) -> Section:
    labels = [f"{row.seat} ({row.strategy}){', who won' if row.won else ''}" for row in result.seats.itertuples()]
    accounts = []
    for label, row in zip(labels, result.seats.itertuples(), strict=True):
        causes = (-row.errors, row.high - row.errors), (row.gifts, row.gifts_reach), (row.luck, row.luck_reach)
        accounts.append((label, percent(row.start, 0), *starmap(_points, causes)))
    table = pd.DataFrame(accounts, columns=["Seat", "Chance at first", "Its choices", "Others' choices", "Luck"])
    text = (
        f"{who_was_lucky(result)} The figures are points of the chance of winning, if {result.judge} played on in "
        "every seat, and choices are measured against its own. Luck is the rest of the way to the result, so each row "
        "adds up to 100 for a win and 0 for a loss. A winner has usually had some."
    )
    return Section("Errors and luck", text, table, [_chart(result, labels)], leads=True)


def _decisions(result: Review) -> Section:
    decisions, rows = result.decisions, []
    for row in decisions[decisions["grade"] != AS_THE_JUDGE].itertuples():
        deeds = with_certainty(row.chosen, row.chosen_certain), with_certainty(row.advised, row.advised_certain)
        when = f"{row.turn} (move {row.move})" if result.played else row.turn
        rows.append((when, row.seat, *deeds, *figure_and_range(row.loss, row.low, row.high, "points"), row.grade))
    alike = counted(len(decisions) - len(rows), "other decision")
    text = f"In {alike} the seat did as {result.judge} would, or certainly no worse."
    table = pd.DataFrame(rows, columns=["Turn", "Seat", "It", "The advice", "Loss", RANGE, "Grade"])
    return Section("The decisions", text, table if rows else None, in_terminal=False)


def tell(result: Review) -> Story:
    method = " Only each seat's likeliest error and a few more are played again, and only that can confirm one."
    grades = Section("The grades", grades_defined(result) + (method if result.played else ""), leads=True)
    sections = [*worst_decisions(result), _errors_and_luck(result), grades, _decisions(result)]
    game = f"game {result.reviewed_game} of seed {result.reviewed_seed}"
    return Story(f"{result.setup.rules.name}: a review of {game}", _verdict(result), sections)
