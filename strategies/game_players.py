"""A game's written strategies, and who plays in each study when nobody is named."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from sim.matches.strategy import Strategy

# Opponents in training: the learner as it was a while ago, and the player that it went on from, if there is one.
EARLIER, START = "earlier self", "first self"


class Habit(NamedTuple):
    """A habit as the `habits` study tries it."""

    name: str
    strengths: dict[str, str]  # its parameters, as after the colon of -s -> the advice in a player's words


class Recipe(NamedTuple):
    """How a player of one game is trained."""

    tables: tuple[tuple[str, ...], ...]  # its opponents at each, of whom the last fills the rest; none for itself
    games: int  # at each table, between two changes of the weights
    usual_games: int  # a few minutes' worth on two cores
    learning_rates: tuple[float, float]  # of the critic and the actor, at first
    epsilon: float  # Adam's. A larger one gives smaller steps to features that are seldom seen.
    td_lambda: float
    shared_view: bool  # whether every seat sees the same
    # Where a house rule can refuse a finish, being near it says little. A young critic then teaches the actor to
    # dawdle, so the result itself must count for more.
    td_lambda_if_finish_ruled: float | None = None


class Learner(NamedTuple):
    policy: Callable[..., int]
    decisions: Sequence[int]  # that it takes; `expert` takes the rest
    recipe: Recipe
    needs_its_board: bool  # whether its weights mean nothing on another
    features: int = 2  # the version of their layout; see sim/learning/weights.py
    improves_champion: bool = False  # where it can, as it learns too slowly to begin from nothing
    asks_expert: bool = True  # whether its policy begins from expert's scores
    calls_expert: bool = False  # whether its policy hands some decisions on


def strategies_in(*modules: ModuleType) -> list[Strategy]:
    """Those that have public names there."""
    public = (value for module in modules for name, value in vars(module).items() if not name.startswith("_"))
    return list({each.name: each for each in public if isinstance(each, Strategy)}.values())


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
    older_learners: Sequence[Learner] = ()  # for stored players and runs
    template: Path | None = None  # for `insidelane new strategy`
