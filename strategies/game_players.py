"""A game's written strategies, and who plays in each study when nobody is named."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from sim.matches.strategy import Strategy


class Habit(NamedTuple):
    """A habit as the `habits` study tries it."""

    name: str
    strengths: dict[str, str]  # its parameters, as after the colon of -s -> the advice in a player's words


class Recipe(NamedTuple):
    """How a player of one game is trained."""

    tables: tuple[tuple[str, ...], ...]  # its opponents at each, of whom the last fills the rest; none for itself
    games: int  # at each table, between two changes of the weights
    usual_games: int  # a few minutes' worth on two cores
    steps: tuple[float, float]  # of the critic and the actor, at first
    damping: float  # Adam's ε. A larger one gives smaller steps to features that are seldom seen.
    patience: float  # λ
    is_open: bool  # whether every seat sees the same


class Learner(NamedTuple):
    think: Callable[..., int]
    decisions: Sequence[int]  # that it takes; its teacher takes the rest
    needs_its_board: bool  # whether its weights mean nothing on another
    recipe: Recipe


@dataclass(frozen=True)
class GamePlayers:
    """A game with no strategies of its own has only `random`."""

    built_in: Sequence[Strategy]
    styles: Sequence[str] = ("random",)
    entrants: Sequence[str] = ("random",)  # of a tournament
    usual: str = "random"  # plays where none is named, and takes the decisions that a user's strategy leaves
    expert: str | None = None  # skill is how it fares alone among the usual ones
    habits: Sequence[Habit] = ()
    combined: Callable[..., float] | None = None  # scores an option by all the habits that are its parts
    learner: Learner | None = None
    template: Path | None = None  # for `insidelane new strategy`
