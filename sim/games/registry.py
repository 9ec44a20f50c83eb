"""The games by key."""

import functools
from dataclasses import replace

from sim.common.errors import InputError, quoted, suggest
from sim.engine.game import Game
from sim.engine.outcome import RESULT_COLUMNS
from sim.engine.schema import Rules
from sim.engine.series_game import as_a_series

GAME_KEYS = ("fast111", "formula-c")  # the racing games
# Each is a text like any designer's, in own/shipped.
SHIPPED_GAMES = (
    *("pig", "snakes-and-ladders", "shut-the-box", "tic-tac-toe", "ur", "kuhn-poker", "goofspiel", "crazy-eights"),
    *("whist", "duel", "wildfire", "harbour"),
)
OWN = "own"  # the key of the one Game that plays them all. Their rules have the game's name, or that of its file.
_games: dict[str, Game] = {}


def register(game: Game) -> Game:
    """Let rules and runs name a game by its key."""
    _games[game.key] = game
    return game


def game_keys() -> list[str]:
    return [key for key in dict.fromkeys([*GAME_KEYS, *SHIPPED_GAMES, *_games]) if key != OWN]


def is_own(key: str) -> bool:
    return key in (OWN, *SHIPPED_GAMES) or key.lower().endswith(".py")


def game_named(key: str) -> Game:
    """Only the game that is played is imported."""
    key = OWN if is_own(key) else key
    if key in _games:
        return _games[key]
    if key == "fast111":
        from sim.games.fast111.game import GAME
    elif key == "formula-c":
        from sim.games.formula_c.game import GAME
    elif key == OWN:
        from sim.games.own.game import GAME
    else:
        raise InputError(f"Unknown game {quoted(key)}. {suggest(key, game_keys())}")
    return register(GAME)


@functools.cache
def _with_results(game: Game) -> Game:
    return replace(game, columns=game.columns + RESULT_COLUMNS)


def race_of(rules: Rules) -> Game:
    """With the parts that one race has under these rules. That of a series must give its places."""
    game = game_named(rules.game)
    game = game.own_text.under(rules) if game.own_text else game
    needs_results = rules.needs_results or rules.series is not None
    return _with_results(game) if needs_results and RESULT_COLUMNS[0] not in game.columns else game


def game_of(rules: Rules) -> Game:
    """With the parts that it has under these rules."""
    return as_a_series(race_of(rules)) if rules.series else race_of(rules)
