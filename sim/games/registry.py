"""The games by key."""

from sim.common.errors import InputError, quoted, suggest
from sim.engine.game import Game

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
