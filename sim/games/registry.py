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

GAME_KEYS = ("fast111", "formula-c")  # the built-in ones
_games: dict[str, Game] = {}


def register(game: Game) -> Game:
    """Let rules and runs name a game by its key."""
    _games[game.key] = game
    return game


def game_keys() -> list[str]:
    return list(dict.fromkeys([*GAME_KEYS, *_games]))


def game_named(key: str) -> Game:
    """Only the built-in game that is played is imported."""
    if key in _games:
        return _games[key]
    if key == "fast111":
        from sim.games.fast111.game import GAME
    elif key == "formula-c":
        from sim.games.formula_c.game import GAME
    else:
        raise InputError(f"Unknown game {quoted(key)}. {suggest(key, game_keys())}")
    return register(GAME)


def _module_of(game: str, name: str) -> ModuleType:
    return import_module(f"sim.games.{game.replace('-', '_')}.{name}")


def narrator_of(rules: Rules, state: Any, names: Sequence[str] = (), viewer: int | None = None) -> Narrator:
    return _module_of(rules.game, "narrator").Narrator(rules, game_named(rules.game), state, names, viewer)


def pieces_class(game: str) -> type[Pieces]:
    return _module_of(game, "pieces").Pieces


def pieces_of(rules: Rules, state: Any) -> Pieces:
    return pieces_class(rules.game)(rules, state, narrator_of(rules, state).keeping)
