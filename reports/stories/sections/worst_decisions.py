"""A review's part for each seat: its worst decision, the position, and a link to that move."""

import pandas as pd

from reports.charts.chart import Chart, chart
from reports.games.standings import cards_text, house_text
from reports.stories.moves import WatchMove
from reports.stories.notes.assumptions import signature
from reports.stories.sections.reviewed import Decision, is_confirmed, seat_named, worst_by_seat
from reports.stories.sections.shared import doing
from reports.stories.story import Section
from reports.words import upper_first, with_range
from sim.common.words import counted
from sim.games.racing.narrator import in_a_line
from sim.positions.endings import LOSS, WIN
from sim.results.review import Review, WorstPosition

# A table's letters differ in width, and these two are as wide as a digit.
_AS_WIDE_AS_DIGITS = str.maketrans({" ": "\u2007", ".": "\u2012"})


def with_certainty(deed: str, certain: str | None) -> str:
    return f"{deed} (a certain {certain})" if certain in (WIN, LOSS) else deed


def comparison(row: Decision, result: Review) -> str:
    advised = doing(result, row.advised)
    chosen = f"seat {row.seat} {with_certainty(doing(result, row.chosen), row.chosen_certain)}"
    if row.advised_certain == WIN:
        return f"{chosen}, where it is certain to win if it {advised}"
    if row.chosen_certain == LOSS:
        return f"{chosen}, where it may play on if it {advised}"
    return f"{chosen}, where {result.judge} {advised}"


def cost(row: Decision) -> str:
    figure = with_range(row.loss, row.low, row.high, "points")
    if is_confirmed(row):
        return f"That cost it {figure} of its chance."
    return f"That may have cost it {figure}, but these games do not confirm it."


def _beside_the_board(result: Review, position: WorstPosition) -> list[str]:
    """What the seat knew that a picture does not show."""
    view, so_far, seat = position["view"], position["so_far"], position["seat"]
    if not position["cars"]:
        return [f"This move so far: {'; '.join(so_far)}."] if so_far else []
    sentences = [f"The turn so far: {in_a_line(so_far)}."] if so_far else []
    sentences += [f"Seat {seat} held {cards_text(view['hand'])}."] if view.get("hand") else []
    return sentences + ([house_text(result.setup.rules, view["house"])] if "house" in view else [])


def _board(result: Review, row: Decision, position: WorstPosition) -> Chart:
    advice = "Better" if is_confirmed(row) else f"{result.judge}'s choice"
    return chart(
        f"worst-of-seat-{row.seat}",
        f"Seat {row.seat} to decide, in turn {row.turn}",
        "position.draw_decision",
        note=signature(result, f"{counted(position['games'], 'game')} from each option", result.judge),
        rules=result.setup.rules,
        cars=position["cars"],
        symbols=position["symbols"],
        seat=row.seat,
        marks=position["marks"],
        labels=[f"Played: {row.chosen}", f"{advice}: {row.advised}"],
    )


def _view(position: WorstPosition) -> pd.DataFrame:
    """The rows of a grid are indented."""
    lines = [line.translate(_AS_WIDE_AS_DIGITS) if line.startswith(" ") else line for line in position["lines"]]
    return pd.DataFrame({f"What seat {position['seat']} saw": lines})


def _section(result: Review, row: Decision) -> Section:
    what = f"a {row.grade} in turn {row.turn}" if is_confirmed(row) else "no clear error"
    title = f"{upper_first(seat_named(result, row.seat))}: {what}"
    told = comparison(row, result)
    told = f"{upper_first(told)}." if is_confirmed(row) else f"The likeliest is in turn {row.turn}: {told}."
    position = next((each for each in result.positions if each["seat"] == row.seat), None)
    if position is None:
        return Section(title, f"{told} {cost(row)}", leads=True)
    why = f"In move {row.move}, {comparison(row, result)}."
    return Section(
        title,
        " ".join([told, cost(row), *_beside_the_board(result, position)]),
        None if position["cars"] else _view(position),
        [_board(result, row, position)] if position["cars"] else [],
        in_terminal=False,
        leads=True,
        watch=[WatchMove(f"seat-{row.seat}", f"move {row.move} of the replay", result, why=why, move=row.move)],
    )


def worst_decisions(result: Review) -> list[Section]:
    worst = worst_by_seat(result)
    faultless = f"None of its decisions did worse than {result.judge}'s choice in these games."
    return [_section(result, row) for row in worst.values()] + [
        Section(f"{upper_first(seat_named(result, seat))}: no error found", faultless, leads=True)
        for seat in result.seats["seat"]
        if seat not in worst
    ]
