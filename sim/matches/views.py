"""A decision as plain Python sees it: a seat's view, and the options."""

from collections.abc import Callable, Sequence
from typing import Any

from sim.games.racing.narrator import Narrator
from sim.games.racing.pieces import Pieces

Described = Sequence[tuple[str, dict[str, Any]]]


class Option:
    """One answer to a decision: its `index`, its `text` in a replay's words, and the same as `data`."""

    __slots__ = ("_described", "index")

    def __init__(self, index: int, described: Callable[[], Described]) -> None:
        self.index, self._described = index, described  # Words cost more than a step, so they wait to be asked for.

    @property
    def text(self) -> str:
        return self._described()[self.index][0]

    @property
    def data(self) -> dict[str, Any]:
        return dict(self._described()[self.index][1])

    def _is_from(self, described: Callable[[], Described]) -> bool:
        return self._described == described

    def __index__(self) -> int:
        return self.index

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Option) and (self.index, self.text) == (other.index, other.text)

    def __hash__(self) -> int:
        return hash((self.index, self.text))

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"<Option {self.index}: {self.text}>"


def described(narrator: Narrator, pieces: Pieces) -> Described:
    return [(narrator.deed(option), pieces.option_data(option)) for option in narrator.options()]


def view_of(narrator: Narrator, pieces: Pieces, seat: int | None, is_asked: bool = True) -> dict[str, Any]:
    race = narrator.race
    # Where there are hands, another seat's question gives something away, as being asked to cancel does.
    is_asked &= seat in (None, race.me) or not pieces.has_secrets
    asked = {"deciding": race.me, "decision": narrator.decision} if is_asked else {"deciding": None, "decision": None}
    house = {"house": pieces.keeping.view(seat)} if pieces.rules.in_force else {}
    return {"seat": seat, "turn": race.turn, **asked, **pieces.view(seat, race.decision if is_asked else None), **house}
