"""Read `so_far`, in which a position file tells the turn in a replay's words."""

import re
from collections.abc import Mapping, Sequence
from typing import ClassVar

from sim.engine.views import Views


def plain_words(text: str) -> str:
    """As they are compared: people vary capitals, commas, hyphens and blanks."""
    return " ".join(re.sub(r"[,_-]", " ", text.casefold()).split()).rstrip(".")


class TurnReader:
    """By default a turn is told by its choices alone, and its luck is part of the state."""

    luck_events: ClassVar[Mapping[int, str]] = {}  # event -> what it is, as in "a draw". If any is here, all must be.
    secret_draw: ClassVar[int | None] = None  # the event of a card that goes into a hand
    steering: ClassVar[str] = ""  # a decision that comes many times in a move, and is often left out

    def __init__(self, views: Views) -> None:
        self.words = views.words

    def as_compared(self, clause: str, seat: int) -> str:
        return re.sub(rf"^(turn \d+ )?seat {seat + 1}:? ", "", plain_words(clause))

    def items_of(self, so_far: Sequence[str], seat: int) -> list[str]:
        """One clause each, so that whole lines can be pasted from a replay."""
        return [item for line in so_far for each in line.split(";") if (item := self.as_compared(each, seat))]

    def as_told(self, option: object) -> str:
        """The clause in which a replay may tell of a choice."""
        return self.words.deed(option)

    def luck_in(self, item: str, event: int) -> int | None:
        """The card or roll that an item gives for one of the `luck_events`."""
        return None

    def why_impossible(self, event: int) -> str:
        """Of luck that was named and did not come."""
        return "That cannot come up."
