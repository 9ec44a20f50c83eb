"""Strategies by name. They live in a package above `sim`, which says where its catalogue is when it is imported."""

from collections.abc import Callable, Iterable
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, Union, cast

from sim.common.errors import InputError

if TYPE_CHECKING:
    from sim.matches.strategy import Strategy

StrategySource = Union["Strategy", str, Path, Callable[..., Any]]
_catalogues: list[str] = []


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


class Catalogue(Protocol):
    def find(self, game: str, text: StrategySource) -> "Strategy": ...

    def of_run(self, run: Any) -> list["Strategy"]: ...

    def learned(self, game: str, *weights: Any) -> "Strategy": ...

    def recipe(self, game: str) -> Recipe: ...

    def usual_entrants(self, game: str) -> list[str]: ...

    def usual_styles(self, game: str) -> list[str]: ...

    def habits_to_try(self, game: str) -> list[Habit]: ...


def offer_catalogue(module: str) -> None:
    _catalogues.append(module)


def catalogue() -> Catalogue:
    if not _catalogues:
        from importlib.metadata import entry_points  # Slow to import, and seldom needed.

        for entry in entry_points(group="insidelane.catalogue"):
            entry.load()
    if not _catalogues:
        raise InputError("Strategies cannot be found by name, as insidelane is not installed. Pass them as objects.")
    return cast(Catalogue, import_module(_catalogues[0]))


def found(game: str, given: StrategySource | Iterable[StrategySource] | None) -> list["Strategy"]:
    """Each as it is or, if it is text, as -s would take it. A function is a strategy in plain Python."""
    several = (
        list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given] * (given is not None)
    )
    return [
        catalogue().find(game, each) if isinstance(each, str | Path) or callable(each) else cast("Strategy", each)
        for each in several
    ]
