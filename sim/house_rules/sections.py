"""The [house] section of a position file."""

from collections import Counter
from typing import Annotated, Any

from pydantic import BeforeValidator

from sim.common.errors import quoted
from sim.common.limits import MAX_CARDS, MAX_PLAYERS
from sim.engine.schema import FLAG, Section, to_whole, whole
from sim.house_rules.hooks.state import MAX_COUNT

_Seat = Annotated[int, whole(1, MAX_PLAYERS)]
_Number = Annotated[int, whole(-MAX_COUNT, MAX_COUNT)]


def to_cards(value: object) -> list[str]:
    """From a list of names, or a table of counts."""
    if isinstance(value, dict):
        return [name for name, count in value.items() for _ in range(to_whole(count, 0, MAX_CARDS))]
    if isinstance(value, list) and all(isinstance(name, str) for name in value):
        return value
    raise ValueError(f'must name cards, as in ["a", "a", "b"] or {{ a = 2, b = 1 }}, not {quoted(value)}.')


def _to_hand(value: object) -> list[str] | int:
    return to_cards(value) if isinstance(value, list | dict) else to_whole(value, 0, MAX_CARDS)


CardNames = Annotated[list[str], BeforeValidator(to_cards)]


class Shown(Section):
    """Cards in the hand of `seat` that some other seats know of."""

    seat: _Seat
    to: list[_Seat]
    cards: CardNames


class Visit(Section):
    seat: _Seat
    to: str
    lap: Annotated[int, whole(1, MAX_COUNT)]


class HouseSection(Section):
    setting_up: Annotated[bool, FLAG] = False
    round: Annotated[int, whole(1, 10**6)] | None = None
    waiting: list[_Seat] | None = None  # the seats still to play in this round
    is_extra_turn: Annotated[bool, FLAG] = False
    out: list[_Seat] = []  # noqa: RUF012
    finished: list[_Seat] = []  # noqa: RUF012  (in the order of their places)
    order: list[_Number] = []  # noqa: RUF012
    extra_turns: list[_Number] = []  # noqa: RUF012
    lost_turns: list[_Number] = []  # noqa: RUF012
    table: CardNames = []  # noqa: RUF012
    hands: list[Annotated[Any, BeforeValidator(_to_hand)]] = []  # noqa: RUF012
    in_play: list[CardNames] = []  # noqa: RUF012
    open_to: list[list[_Seat]] = []  # noqa: RUF012  (by hand, the seats that see it all the time)
    shown: list[Shown] = []  # noqa: RUF012
    visits: list[Visit] = []  # noqa: RUF012
    counters: dict[str, list[_Number]] = {}  # noqa: RUF012  (by seat, and then for the table)
    symbols: dict[str, Annotated[dict[str, _Number], BeforeValidator(lambda spaces: Counter(spaces))]] = {}  # noqa: RUF012
