"""The review of one game."""

from itertools import starmap
from typing import Protocol

import pandas as pd

from reports.charts.chart import chart
from reports.stories.notes.assumptions import signature
from reports.stories.sections.shared import RANGE, doing, unfinished_sentences
from reports.stories.story import Section, Story
from reports.words import figure_and_range, upper_first, with_range
from sim.common.words import counted, listed, number, percent
from sim.positions.endings import LOSS, WIN
from sim.results.kinds import Review
from sim.studies.review import AS_THE_JUDGE, BLUNDER, MISTAKE, UNCLEAR

_MOST_NAMED = 3


class _Decision(Protocol):
    seat: int
    chosen: str
    advised: str
    chosen_certain: str | None
    advised_certain: str | None


def _with_certainty(deed: str, certain: str | None) -> str:
    return f"{deed} (a certain {certain})" if certain in (WIN, LOSS) else deed


def _comparison(row: _Decision, result: Review) -> str:
    advised = doing(result, row.advised)
    chosen = f"seat {row.seat} {_with_certainty(doing(result, row.chosen), row.chosen_certain)}"
    if row.advised_certain == WIN:
        return f"{chosen}, where it is certain to win if it {advised}"
    if row.chosen_certain == LOSS:
        return f"{chosen}, where it may play on if it {advised}"
    return f"{chosen}, where {result.judge} {advised}"


def _unconfirmed_but_certain(result: Review) -> list[str]:
    """A win passed up or a game handed over, where no rollout showed a cost and the seat did not win in that turn."""
    decisions, seats = result.decisions, result.seats
    is_certain = (decisions["advised_certain"] == WIN) | (decisions["chosen_certain"] == LOSS)
    won_anyway = (decisions["turn"] == result.turns) & decisions["seat"].isin(seats.loc[seats["won"], "seat"])
    return [
        f"In turn {row.turn}, {_comparison(row, result)}. These games show no cost in that."
        for row in decisions[is_certain & ~won_anyway & (decisions["grade"] == UNCLEAR)][:_MOST_NAMED].itertuples()
    ]


def _errors(result: Review) -> pd.DataFrame:
    decisions = result.decisions
    return decisions[decisions["grade"].isin([BLUNDER, MISTAKE])].sort_values("loss", ascending=False)


def _points(share: float, reach: float) -> str:
    return f"{number(100 * share, 0, signed=True)} ± {number(100 * reach, 0)}"


def _verdict(result: Review) -> list[str]:
    seats, chances, errors = result.seats, result.chances, _errors(result)
    winner, *others = winners = list(seats[seats["won"].astype(bool)].itertuples())
    names = upper_first(listed(f"seat {each.seat} ({each.strategy})" for each in winners))
    lowest = chances.loc[chances.loc[chances["seat"] == winner.seat, "chance"].idxmin()]
    whose = f"Seat {winner.seat}'s" if others else "Its"
    sentences = [
        f"{names} won on turn {result.turns}. "
        f"{whose} chance after the deal was at its lowest, "
        f"about {percent(lowest['chance'], 0)}, in turn {lowest['turn']:.0f}."
    ]
    if gift := result.largest_gift:
        sentences.append(
            f"Seat {gift['seat']} helped it in turn {gift['turn']}: it {gift['chosen']}, where {result.judge} "
            f"{gift['advised']}. That gave the winner {with_range(gift['value'], gift['low'], gift['high'], 'points')}."
        )
    if errors.empty:
        sentences.append(f"No decision was confirmed to be worse than what {result.judge} would have done.")
    sentences += [
        f"A {row.grade} in turn {row.turn}: {_comparison(row, result)}. "
        f"That cost it {with_range(row.loss, row.low, row.high, 'points')} of its chance."
        for row in errors[:_MOST_NAMED].itertuples()
    ]
    sentences += _unconfirmed_but_certain(result)
    costly = seats[seats["low"] > 0].itertuples()
    costs = listed(f"seat {row.seat} {with_range(row.errors, row.low, row.high, 'points')}" for row in costly)
    measured = "Chances and errors" if list(result.chances_by) == [result.judge] else "Errors"
    sentences += [
        f"In all, errors clearly cost {costs}." if costs else "No seat's errors clearly add up to a loss.",
        f"{measured} are measured as if {result.judge} played on in every seat, so another judge may find others.",
    ]
    return sentences + unfinished_sentences(result)[:1]


def tell(result: Review) -> Story:
    seats, decisions = result.seats, result.decisions
    labels = [f"{row.seat} ({row.strategy})" for row in seats.itertuples()]
    accounts, graded = [], []
    for label, row in zip(labels, seats.itertuples(), strict=True):
        causes = (-row.errors, row.high - row.errors), (row.gifts, row.gifts_reach), (row.luck, row.luck_reach)
        accounts.append((label, percent(row.start, 0), *starmap(_points, causes), "won" if row.won else "lost"))
    headings = ["Seat", "Chance at first", "Its choices", "Others' choices", "Luck", ""]
    for row in decisions[decisions["grade"] != AS_THE_JUDGE].itertuples():
        deeds = _with_certainty(row.chosen, row.chosen_certain), _with_certainty(row.advised, row.advised_certain)
        graded.append((row.turn, row.seat, *deeds, *figure_and_range(row.loss, row.low, row.high, "points"), row.grade))
    title, errors = "Each seat's chance as the game went", _errors(result)[["turn", "seat"]].to_numpy().tolist()
    lines = [f"{label}, who won" if won else label for label, won in zip(labels, seats["won"], strict=True)]
    note = signature(result, f"{result.game_count:,} games from these positions", listed(result.chances_by))
    drawn = {"chances": result.chances, "labels": lines, "errors": errors}
    picture = chart("chances", title, "one_run.draw_chances", note=note, **drawn)
    alike = int((decisions["grade"] == AS_THE_JUDGE).sum())
    agreed = f"In {counted(alike, 'other decision')} the seat did as {result.judge} would, or certainly no worse."
    units = (
        f"In points of the chance of winning, if {result.judge} played on in every seat, and against its "
        "choices. Each row adds up to 100 for a win and 0 for a loss."
    )
    shown = pd.DataFrame(graded, columns=["Turn", "Seat", "It", "The advice", "Loss", RANGE, "Grade"])
    sections = [
        Section(title, "", charts=[picture], leads=True),
        Section("Errors and luck", units, pd.DataFrame(accounts, columns=headings)),
        Section("The decisions", agreed, shown, in_terminal=False),
    ]
    game = f"game {result.reviewed_game} of seed {result.reviewed_seed}"
    return Story(f"{result.setup.rules.name}: a review of {game}", _verdict(result), sections)
