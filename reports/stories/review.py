"""The review of one game."""

from dataclasses import replace
from typing import Any

import pandas as pd

from reports.charts.chart import chart
from reports.stories.assumptions import signature
from reports.stories.shared import RANGE, unfinished_sentences
from reports.stories.story import Section, Story
from reports.words import figure_and_range, with_range
from sim.common.words import counted, listed, number, percent
from sim.positions.endings import LOSS, WIN
from sim.runs.result import Result
from sim.studies.review import AS_THE_JUDGE, BLUNDER, MISTAKE, UNCLEAR

_MOST_NAMED = 3


def _decisions(result: Result) -> pd.DataFrame:
    """Runs that 0.1 stored do not say what is certain."""
    decisions = result.tables["decisions"]
    return decisions if "chosen_certain" in decisions else decisions.assign(chosen_certain=None, advised_certain=None)


def _with_certainty(deed: str, certain: Any) -> str:
    return f"{deed} (a certain {certain})" if certain in (WIN, LOSS) else deed


def _comparison(row: Any, judge: str) -> str:
    chosen = f"seat {row.seat} {_with_certainty(row.chosen, row.chosen_certain)}"
    if row.advised_certain == WIN:
        return f"{chosen}, where it is certain to win if it {row.advised}"
    if row.chosen_certain == LOSS:
        return f"{chosen}, where it may play on if it {row.advised}"
    return f"{chosen}, where {judge} {row.advised}"


def _unconfirmed_but_certain(result: Result) -> list[str]:
    """A win passed up or a game handed over, where no rollout showed a cost and the seat did not win in that turn."""
    facts, decisions, seats = result.facts, _decisions(result), result.tables["seats"]
    is_certain = (decisions["advised_certain"] == WIN) | (decisions["chosen_certain"] == LOSS)
    won_anyway = (decisions["turn"] == facts["turns"]) & decisions["seat"].isin(
        seats["seat"][seats["won"].astype(bool)]
    )
    return [
        f"In turn {row.turn}, {_comparison(row, facts['judge'])}. These games show no cost in that."
        for row in decisions[is_certain & ~won_anyway & (decisions["grade"] == UNCLEAR)][:_MOST_NAMED].itertuples()
    ]


def _errors(result: Result) -> pd.DataFrame:
    decisions = _decisions(result)
    return decisions[decisions["grade"].isin([BLUNDER, MISTAKE])].sort_values("loss", ascending=False)


def _points(share: float, reach: float) -> str:
    return f"{number(100 * share, 0, signed=True)} ± {number(100 * reach, 0)}"


def _verdict(result: Result) -> list[str]:
    facts, seats, chances, errors = result.facts, result.tables["seats"], result.tables["chances"], _errors(result)
    (winner,) = seats[seats["won"].astype(bool)].itertuples()
    lowest = chances.loc[chances.loc[chances["seat"] == winner.seat, "chance"].idxmin()]
    sentences = [
        f"Seat {winner.seat} ({winner.strategy}) won on turn {facts['turns']}. "
        f"Its chance was at its lowest, about {percent(lowest['chance'], 0)}, in turn {lowest['turn']:.0f}."
    ]
    if gift := facts["largest_gift"]:
        sentences.append(
            f"Seat {gift['seat']} helped it in turn {gift['turn']}: it {gift['chosen']}, where {facts['judge']} "
            f"{gift['advised']}. That gave the winner {with_range(gift['value'], gift['low'], gift['high'], 'points')}."
        )
    if errors.empty:
        sentences.append(f"No decision was confirmed to be worse than what {facts['judge']} would have done.")
    sentences += [
        f"A {row.grade} in turn {row.turn}: {_comparison(row, facts['judge'])}. "
        f"That cost it {with_range(row.loss, row.low, row.high, 'points')} of its chance."
        for row in errors[:_MOST_NAMED].itertuples()
    ]
    sentences += _unconfirmed_but_certain(result)
    clear = [
        f"seat {row.seat} {with_range(row.errors, row.low, row.high, 'points')}"
        for row in seats.itertuples()
        if row.low > 0
    ]
    sentences.append(
        f"In all, errors clearly cost {listed(clear)}." if clear else "No seat's errors clearly add up to a loss."
    )
    sentences.append(
        f"Errors are measured as if {facts['judge']} played on in every seat, so another judge may find others."
    )
    return sentences + unfinished_sentences(result)[:1]


def tell(result: Result) -> Story:
    facts, seats, decisions = result.facts, result.tables["seats"], _decisions(result)
    labels = [f"{row.seat} ({row.strategy})" for row in seats.itertuples()]
    accounts = [
        (
            label,
            percent(row.start, 0),
            _points(-row.errors, row.high - row.errors),
            _points(row.gifts, row.gifts_reach),
            _points(row.luck, row.luck_reach),
            "won" if row.won else "lost",
        )
        for label, row in zip(labels, seats.itertuples(), strict=True)
    ]
    headings = ["Seat", "Chance at first", "Its choices", "Others' choices", "Luck", ""]
    graded = [
        (
            row.turn,
            row.seat,
            _with_certainty(row.chosen, row.chosen_certain),
            _with_certainty(row.advised, row.advised_certain),
            *figure_and_range(row.loss, row.low, row.high, "points"),
            row.grade,
        )
        for row in decisions[decisions["grade"] != AS_THE_JUDGE].itertuples()
    ]
    title, errors = "Each seat's chance as the game went", _errors(result)[["turn", "seat"]].to_numpy().tolist()
    picture = chart(
        "chances",
        title,
        "review.draw_chances",
        chances=result.tables["chances"],
        labels=[f"{label}, who won" if won else label for label, won in zip(labels, seats["won"], strict=True)],
        errors=errors,
    )
    picture = replace(
        picture, note=signature(result, f"{facts['games']:,} games from these positions", listed(facts["chances_by"]))
    )
    alike = int((decisions["grade"] == AS_THE_JUDGE).sum())
    agreed = f"In {counted(alike, 'other decision')} the seat did as {facts['judge']} would, or certainly no worse."
    return Story(
        f"{result.setup.rules.name}: a review of game {facts['reviewed_game']} of seed {facts['reviewed_seed']}",
        _verdict(result),
        [
            Section(title, "", charts=[picture], leads=True),
            Section(
                "Errors and luck",
                f"In points of the chance of winning, if {facts['judge']} played on in every seat, and against its "
                "choices. Each row adds up to 100 for a win and 0 for a loss.",
                pd.DataFrame(accounts, columns=headings),
            ),
            Section(
                "The decisions",
                agreed,
                pd.DataFrame(graded, columns=["Turn", "Seat", "It", "The advice", "Loss", RANGE, "Grade"]),
                in_terminal=False,
            ),
        ],
    )
