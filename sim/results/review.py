"""The result of a review of one game."""

from collections.abc import Sequence
from typing import Any, TypedDict

from pandas import DataFrame

from sim.engine.words import Data
from sim.results.fields import drawn, fact, table
from sim.results.parts import Gift
from sim.results.result import Result

BLUNDER, MISTAKE, UNCLEAR, AS_THE_JUDGE = "blunder", "mistake", "unclear", "as the judge"
BLUNDER_LOSS = 0.05  # of a seat's chance


class PlayedGame(TypedDict):
    """Enough to replay it without its run or its strategies."""

    setup: dict[str, Any]  # as a run stores it
    labels: list[str]  # by seat
    choices: list[int]


class ShownPosition(TypedDict):
    """A decision that the report shows, as its seat knew the position. Most of the keys are a `Scene`'s."""

    seat: int  # from 1
    turn: int
    move: int  # of the replay
    games: int  # played out from each of the two options
    so_far: list[str]
    cars: list[Data]
    symbols: list[tuple[int, str]]
    marks: list[tuple[int | None, str | None]]  # of the chosen option, and of the advised one
    view: Data
    lines: list[str]


class Review(Result):
    kind = "review"
    rollouts: int = fact()
    reviewed_game: int = fact()
    reviewed_seed: int = fact()
    turns: int = fact()
    judge: str = fact()
    chances_by: list[str] = fact()  # the judge, except in an older review
    largest_gift: Gift | None = fact()
    seats: DataFrame = table()
    decisions: DataFrame = table()
    chances: DataFrame = table()
    # An older review has none of these.
    chart_games: int = fact(default=0)
    played: PlayedGame | None = drawn(default=None)
    positions: Sequence[ShownPosition] = drawn(default=())  # of each seat's worst decision
    gift_position: ShownPosition | None = drawn(default=None)


def worst_of(decisions: DataFrame) -> list[bool]:
    """Whether each is its seat's worst: its costliest confirmed error, or else its likeliest.

    The largest of many first measurements is inflated by luck, so one that was played again comes before them.
    """
    losing = decisions.assign(confirmed=decisions["grade"].isin([BLUNDER, MISTAKE]))[decisions["loss"] > 0]
    ranked = losing.sort_values(["confirmed", "played_again", "loss"], ascending=False, kind="stable")
    return decisions.index.isin(ranked.drop_duplicates("seat").index).tolist()
