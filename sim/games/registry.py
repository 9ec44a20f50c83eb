"""The games by key."""

from importlib import import_module
from types import ModuleType

from sim.common.errors import InputError, quoted, suggest
from sim.engine.game import Game

GAME_KEYS = ("fast111", "formula-c")


def module_of(game: str, pattern: str) -> ModuleType:
    """A game's own module, such as "sim.games.{}.description". Only the game that is played is imported."""
    if game not in GAME_KEYS:
        raise InputError(f"Unknown game {quoted(game)}. {suggest(game, GAME_KEYS)}")
    return import_module(pattern.format(game.replace("-", "_")))


def game_named(key: str) -> Game:
    return module_of(key, "sim.games.{}.description").GAME
