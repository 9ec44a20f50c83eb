"""A game's decisions and options in words."""

import re
from collections.abc import Callable
from enum import IntEnum
from typing import Any, ClassVar, Generic, TypeVar

from sim.engine.referee import State
from sim.engine.schema import Rules

Data = dict[str, Any]  # as JSON or TOML can hold it
Option = TypeVar("Option")


def name_in_words(name: str) -> str:
    return name.lower().replace("_", " ")


def plain_words(text: str) -> str:
    """As they are compared: people vary capitals, commas, hyphens and blanks."""
    return " ".join(re.sub(r"[,_-]", " ", text.casefold()).split()).rstrip(".")


class Words(Generic[Option]):
    """Of the decision at which a state stands. A game must give `deed`, and may leave the rest."""

    hand_decisions: ClassVar[frozenset[int]] = frozenset()  # those whose options come from a hand
    move_decisions: ClassVar[frozenset[int]] = frozenset()  # those that add up to one move

    def __init__(self, rules: Rules, state: State, decisions: type[IntEnum], unpack: Callable[[int], Option]) -> None:
        self.rules, self.state, self.view = rules, state, state.seen
        self._decisions, self._unpack = decisions, unpack

    @property
    def decision(self) -> str:
        return name_in_words(self._decisions(self.view.decision).name)

    def options(self) -> list[Option]:
        return [self._unpack(packed) for packed in self.view.options[: self.view.option_count]]

    def deed(self, option: Option) -> str:
        """What a player who takes it does, as in "discards nitro"."""
        raise NotImplementedError

    def label(self, option: Option) -> tuple[str, int | None]:
        """Its name in a list of the options, and the cell of a board that it points to."""
        return self.deed(option), None

    def data(self, option: Option) -> Data:
        return option._asdict() if hasattr(option, "_asdict") else {"option": option}

    def is_idle(self, option: Option) -> bool:
        """Whether it does nothing, so that a position file may leave it out."""
        return False

    def idle_option(self) -> int | None:
        return next((index for index, option in enumerate(self.options()) if self.is_idle(option)), None)
