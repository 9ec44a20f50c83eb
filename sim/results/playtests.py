"""What a checkup says of a log of playtests. docs/reference/json.md says what the fields mean."""

from typing import TypedDict


class Compared(TypedDict):
    measure: str  # "rounds", "seat", "draws", "won" or "score"
    seat: int | None
    games: int
    logged: float  # a mean, or a share of the games
    simulated: float
    p: float  # allowing for all that was compared for this style
    differs: bool


class StyleFit(TypedDict):
    style: str
    games: int
    alike: bool
    distance: float
    compared: list[Compared]


class Unseen(TypedDict):
    """A difference from the nearest style that so many games would miss half the time. None: one of any size."""

    measure: str
    simulated: float
    could_be: float | None


class Pace(TypedDict):
    seconds: float
    games: int
    style: str | None  # whose length stood in for the rounds
    used: bool


class Playtests(TypedDict):
    games: int
    left_out: dict[str, int]  # games, by their number of players or "unknown"
    read: dict[str, str]
    passed_over: list[str]
    lines_passed_over: list[int]
    assumed_players: int | None
    alike: bool | None
    nearest: list[str]
    styles: list[StyleFit]
    unseen: list[Unseen]
    turns_may_be_rounds: bool
    pace: Pace | None


class Strip(TypedDict):
    """One panel of the chart."""

    measure: str
    players: int | None
    games: int
    logged: list[float]
    simulated: dict[str, list[float]]  # by style: the 5th, 25th, 50th, 75th and 95th percentiles
