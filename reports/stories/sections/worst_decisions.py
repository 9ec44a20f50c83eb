"""A review's part for each seat: its worst decision, the position, and a link to that move."""

import pandas as pd

from reports.charts.chart import Chart, chart
from reports.games.standings import cards_text, house_text
from reports.stories.moves import WatchMove
from reports.stories.notes.assumptions import signature
from reports.stories.sections.reviewed import Decision, faultless_seats, is_confirmed, seat_named, worst_by_seat
from reports.stories.sections.shared import doing
from reports.stories.story import Section
from reports.words import upper_first, with_range
from sim.common.words import counted
from sim.games.racing.narrator import in_a_line
from sim.positions.endings import LOSS, WIN
from sim.results.parts import Gift
from sim.results.review import Review, ShownPosition

_LAST_CLAUSES = 3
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


def gift_in_words(gift: Gift, result: Review) -> str:
    chosen, advised = doing(result, gift["chosen"]), doing(result, gift["advised"])
    return (
        f"Seat {gift['seat']} helped the winner in turn {gift['turn']}: it {chosen}, where {result.judge} {advised}. "
        f"That gave the winner {with_range(gift['value'], gift['low'], gift['high'], 'points')}."
    )


def _beside_the_board(result: Review, position: ShownPosition) -> list[str]:
    """What the seat knew that a picture does not show."""
    view, so_far = position["view"], position["so_far"][-_LAST_CLAUSES:]
    if not position["cars"]:
        return [f"Just before: {'; '.join(so_far)}."] if so_far else []
    sentences = [f"Just before: {in_a_line(so_far)}."] if so_far else []
    if view.get("dvs_left"):
        sentences.append(f"The move had {counted(view['dvs_left'], 'DV')} of {view['squares']} to come.")
    if view.get("threat"):
        sentences.append(f"The card played on it was {view['threat']}.")
    if view.get("hand"):
        sentences.append(f"Seat {position['seat']} held {cards_text(view['hand'])}.")
    if "house" in view:  # Its first sentence only counts the rounds.
        sentences += filter(None, house_text(result.setup.rules, view["house"]).split(". ", 1)[1:])
    return sentences


def _board(result: Review, name: str, position: ShownPosition, labels: list[str]) -> Chart:
    return chart(
        f"position-{name}",
        f"Seat {position['seat']} to decide, in turn {position['turn']}",
        "position.draw_decision",
        note=signature(result, f"{counted(position['games'], 'game')} from each option", result.judge),
        rules=result.setup.rules,
        cars=position["cars"],
        symbols=position["symbols"],
        seat=position["seat"],
        marks=position["marks"],
        labels=labels,
    )


def _view(position: ShownPosition) -> pd.DataFrame:
    """The rows of a grid are indented."""
    lines = [line.translate(_AS_WIDE_AS_DIGITS) if line.startswith(" ") else line for line in position["lines"]]
    return pd.DataFrame({f"What seat {position['seat']} saw": lines})


def _shown(result: Review, name: str, title: str, text: str, position: ShownPosition | None, *labels: str) -> Section:
    """`labels` are of the two options. An older review kept no position."""
    if position is None:
        return Section(title, text, leads=True)
    move = position["move"]
    return Section(
        title,
        " ".join([text, *_beside_the_board(result, position)]),
        None if position["cars"] else _view(position),
        [_board(result, name, position, list(labels))] if position["cars"] else [],
        in_terminal=False,
        leads=True,
        watch=[WatchMove(name, f"move {move} of the replay", result, why=text, move=move)],
    )


def _of_worst(result: Review, row: Decision) -> Section:
    seat, told = upper_first(seat_named(result, row.seat)), comparison(row, result)
    if is_confirmed(row):
        title, text, advice = f"{seat}: a {row.grade} in turn {row.turn}", upper_first(told), "Better"
    else:
        title, text = f"{seat}: no clear error", f"Its likeliest error is in turn {row.turn}: {told}"
        advice = "The advice"
    position = next((each for each in result.positions if each["seat"] == row.seat), None)
    labels = f"Played: {row.chosen}", f"{advice}: {row.advised}"
    return _shown(result, f"seat-{row.seat}", title, f"{text}. {cost(row)}", position, *labels)


def _of_gift(result: Review) -> list[Section]:
    """Nothing, if it is already shown as its seat's worst decision."""
    gift, position = result.largest_gift, result.gift_position
    if gift is None or (position and any(_is_same(position, each) for each in result.positions)):
        return []
    title = f"{upper_first(seat_named(result, gift['seat']))} helped the winner"
    labels = f"Played: {gift['chosen']}", f"The advice: {gift['advised']}"
    return [_shown(result, "gift", title, gift_in_words(gift, result), position, *labels)]


def _is_same(one: ShownPosition, other: ShownPosition) -> bool:
    return (one["move"], one["so_far"], one["marks"]) == (other["move"], other["so_far"], other["marks"])


def worst_decisions(result: Review) -> list[Section]:
    faultless = f"In these games none of its choices gave it a lower chance to win than {result.judge}'s would have."
    return [
        *(_of_worst(result, row) for row in worst_by_seat(result).values()),
        *_of_gift(result),
        *(
            Section(f"{upper_first(seat_named(result, seat))}: no error found", faultless, leads=True)
            for seat in faultless_seats(result)
        ),
    ]
