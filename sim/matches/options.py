"""The options of a decision, as plain Python sees them."""

from collections.abc import Callable, Sequence

from sim.engine.words import Data, Words

Described = Sequence[tuple[str, Data]]


class Option:
    """One answer to a decision: its `index`, its `text` in a replay's words, and the same as `data`."""

    __slots__ = ("_described", "index")

    def __init__(self, index: int, described: Callable[[], Described]) -> None:
        self.index, self._described = index, described  # Words cost more than a step, so they wait to be asked for.

    @property
    def text(self) -> str:
        return self._described()[self.index][0]

    @property
    def data(self) -> Data:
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


def described(words: Words) -> Described:
    return [(words.deed(option), words.data(option)) for option in words.options()]
