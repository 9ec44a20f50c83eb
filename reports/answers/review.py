"""The answer of a review: who won, who was lucky, and each seat's worst decision."""

import textwrap

from reports.answers.answer import MOST_LINES, Answer, Line
from reports.stories.notes.next_steps import Step
from reports.stories.sections.reviewed import (
    Decision,
    faultless_seats,
    is_confirmed,
    who_was_lucky,
    who_won,
    worst_by_seat,
)
from reports.stories.story import Story
from reports.words import short_count
from sim.common.words import number
from sim.results.review import BLUNDER_LOSS, Review

_LETTERS_FOR_MOVES = 270  # of all the lines together, so that the answer fits a small terminal
_LONGEST_MOVE = 60


def _points(change: float) -> str:
    return number(100 * change, 0 if abs(change) >= 0.095 else 1, signed=True, suffix=" points")


def _moves(result: Review, row: Decision) -> str:
    chosen, advised = (textwrap.shorten(each, _LONGEST_MOVE, placeholder="…") for each in (row.chosen, row.advised))
    return f": “{chosen}”; better “{advised}”" if result.setup.game.own_text else f": {chosen}; better: {advised}"


def _seat_lines(result: Review) -> list[Line]:
    """The costliest errors get their two moves. A move that is not shown to be better is not taught."""
    worst, lines, room = worst_by_seat(result), [], _LETTERS_FOR_MOVES
    for seat, row in worst.items():
        if is_confirmed(row):
            moves = _moves(result, row)
            room -= len(moves)
            lines.append(
                Line(f"Seat {seat}, turn {row.turn}{moves if room >= 0 else ''}", _points(-row.loss), row.grade)
            )
        else:
            lines.append(Line(f"Seat {seat}: no error confirmed; see turn {row.turn}"))
    return lines + [Line(f"Seat {seat}: no error found") for seat in faultless_seats(result)]


def _next_step(result: Review) -> Step:
    if all(map(is_confirmed, worst_by_seat(result).values())):
        return "Get a second opinion with `--judge`", ""
    more = int(float(f"{4 * result.rollouts:.1g}"))
    return f"Look harder at what is unclear with `-n {short_count(more)}` and a new seed", ""


def review(result: Review, story: Story) -> Answer:
    gifts = []
    if gift := result.largest_gift:
        claim = f"Seat {gift['seat']} helped the winner in turn {gift['turn']}"
        gifts = [Line(claim, _points(gift["value"]), "to the winner")]
    lines = _seat_lines(result)
    shown = lines[: MOST_LINES - len(gifts)]
    note = (
        f"Each seat's worst decision, in points of its chance to win, judged by {result.judge}. "
        f"A blunder costs {100 * BLUNDER_LOSS:g} or more, and a mistake less."
    )
    note += " The report has the other seats." if len(shown) < len(lines) else ""
    headline = f"{who_won(result)} {who_was_lucky(result)}"
    return Answer(headline, shown + gifts, [note], chart="chances", next_step=_next_step(result))
