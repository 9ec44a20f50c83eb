"""What a review found, for both its story and its answer."""

from typing import Protocol

import pandas as pd

from reports.words import upper_first
from sim.common.words import listed, number
from sim.results.review import BLUNDER, BLUNDER_LOSS, MISTAKE, Review

_LEAST_LUCK, _LITTLE_LUCK = 0.01, 0.1  # of a seat's chance


class Decision(Protocol):
    turn: int
    seat: int
    move: int
    chosen: str
    advised: str
    loss: float
    low: float
    high: float
    grade: str
    chosen_certain: str | None
    advised_certain: str | None


def is_confirmed(decision: Decision) -> bool:
    return decision.grade in (BLUNDER, MISTAKE)


def errors_of(result: Review) -> pd.DataFrame:
    """Those that were confirmed, costliest first."""
    decisions = result.decisions
    return decisions[decisions["grade"].isin([BLUNDER, MISTAKE])].sort_values("loss", ascending=False, kind="stable")


def worst_by_seat(result: Review) -> dict[int, Decision]:
    """Confirmed errors first, and then by cost. A seat is left out if none of its decisions seemed to cost it."""
    rows = result.decisions[result.decisions["worst"]].itertuples()
    return {row.seat: row for row in sorted(rows, key=lambda row: (not is_confirmed(row), -row.loss))}


def faultless_seats(result: Review) -> list[int]:
    """A gift to the winner may cost its giver no chance to win, as when it throws away a draw."""
    named = {*worst_by_seat(result), *([result.largest_gift["seat"]] if result.largest_gift else [])}
    return [seat for seat in result.seats["seat"] if seat not in named]


def seat_named(result: Review, seat: int) -> str:
    return f"seat {seat} ({result.seats['strategy'][seat - 1]})"


def winners_of(result: Review) -> list[int]:
    return list(result.seats.loc[result.seats["won"].astype(bool), "seat"])


def who_won(result: Review) -> str:
    return f"{upper_first(listed(seat_named(result, seat) for seat in winners_of(result)))} won on turn {result.turns}."


def who_was_lucky(result: Review) -> str:
    """A seat is named only if the whole range of its luck lies on one side."""
    seats = result.seats
    is_clear = seats["luck"].abs() - seats["luck_reach"] > _LEAST_LUCK
    lucky, unlucky = (seats[is_clear & (sign * seats["luck"] > 0)] for sign in (1, -1))
    if (seats["luck"].abs() + seats["luck_reach"] < _LITTLE_LUCK).all():
        return "Luck played little part."
    if len(lucky) == 1:
        (seat,) = lucky.itertuples()
        lost = "" if seat.won else ", though it lost"
        return f"Seat {seat.seat} was lucky, by about {number(100 * seat.luck, 0)} points{lost}."
    if len(lucky) > 1:
        return f"Seats {listed(lucky['seat'])} were lucky."
    if unlucky.empty:
        return "This game cannot tell who was lucky."
    named = f"seats {listed(unlucky['seat'])} were" if len(unlucky) > 1 else f"seat {unlucky['seat'].iloc[0]} was"
    return f"This game cannot tell who was lucky, though {named} unlucky."


def grades_defined(result: Review) -> str:
    return (
        f"A blunder is clearly worse than {result.judge}'s choice, and was measured to cost "
        f"{100 * BLUNDER_LOSS:g} points or more of the seat's chance to win. A mistake is clearly worse too, but cost "
        "less. Unclear is any other choice that differed: these games do not show it to be worse."
    )


def drops_of(result: Review) -> pd.DataFrame:
    """Each confirmed error's place within its turn, with the seat's chance after the advice and after its choice.

    An older review did not keep those chances.
    """
    errors = errors_of(result).sort_index()
    by_turn = errors.groupby("turn")["turn"]
    at = errors["turn"] + (by_turn.cumcount() + 1) / (by_turn.transform("size") + 1)
    return errors.assign(at=at)[["at", "seat", "advised_chance", "chosen_chance"]]


def course_of(result: Review) -> pd.DataFrame:
    """Each seat's line in the chart: from before the deal, down each confirmed error, to the result."""
    seats = result.seats
    parts = [
        result.chances,
        pd.DataFrame({"turn": result.turns + 1, "seat": seats["seat"], "chance": seats["won"] * 1.0}),
    ]
    if list(result.chances_by) == [result.judge]:  # Otherwise the table's chances are those of other players.
        before = min(result.chances["turn"].min() - 1, 0)
        parts.append(pd.DataFrame({"turn": before, "seat": seats["seat"], "chance": seats["start"]}))
        drops = drops_of(result).dropna().rename(columns={"at": "turn"})
        for chance in ("advised_chance", "chosen_chance") if len(drops) else ():
            parts.append(drops[["turn", "seat"]].assign(chance=drops[chance]))
    return pd.concat(parts, ignore_index=True).sort_values(["seat", "turn"], kind="stable", ignore_index=True)
