"""The games by key."""

from collections.abc import Sequence
from importlib import import_module
from types import ModuleType
from typing import Any

from sim.common.errors import InputError, quoted, suggest
from sim.engine.game import Game
from sim.engine.schema import Rules
from sim.games.racing.narrator import Narrator
from sim.games.racing.pieces import Pieces

GAME_KEYS = ("fast111", "formula-c")


def module_of(game: str, pattern: str) -> ModuleType:
    """A game's own module, such as "sim.games.{}.description". Only the game that is played is imported."""
    if game not in GAME_KEYS:
        raise InputError(f"Unknown game {quoted(game)}. {suggest(game, GAME_KEYS)}")
    return import_module(pattern.format(game.replace("-", "_")))


def game_named(key: str) -> Game:
    return module_of(key, "sim.games.{}.description").GAME


def narrator_of(rules: Rules, state: Any, names: Sequence[str] = (), viewer: int | None = None) -> Narrator:
    return module_of(rules.game, "sim.games.{}.narrator").Narrator(rules, game_named(rules.game), state, names, viewer)


def pieces_class(game: str) -> type[Pieces]:
    return module_of(game, "sim.games.{}.pieces").Pieces


def pieces_of(rules: Rules, state: Any) -> Pieces:
    return pieces_class(rules.game)(rules, state, narrator_of(rules, state).keeping)
