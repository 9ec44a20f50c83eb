"""The games by key."""

from importlib import import_module

from sim.errors import InputError, quoted, suggest
from sim.game import Game

_PACKAGES = {"fast111": "sim.fast111", "formula-c": "sim.formula_c"}
GAME_KEYS = tuple(_PACKAGES)


def game_named(key: str) -> Game:
    if key not in _PACKAGES:
        raise InputError(f"Unknown game {quoted(key)}. {suggest(key, _PACKAGES)}")
    return import_module(f"{_PACKAGES[key]}.description").GAME
