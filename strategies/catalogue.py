"""The built-in strategies."""

import functools
from dataclasses import replace

from sim.matches.strategy import Strategy
from strategies import chance
from strategies.define import define
from strategies.game_players import GamePlayers


@functools.cache
def players_of(game: str) -> GamePlayers:
    """Only those of the game that is played are imported."""
    if game == "fast111":
        from strategies.fast111.default_players import PLAYERS
    elif game == "formula-c":
        from strategies.formula_c.default_players import PLAYERS
    else:
        return GamePlayers([replace(define(game, picks=True)(chance.random), plans=False)])
    return PLAYERS


def built_in(game: str) -> dict[str, Strategy]:
    """A game's built-in strategies by name."""
    return {strategy.name: strategy for strategy in players_of(game).built_in}


def usual_strategy(game: str) -> Strategy:
    return built_in(game)[players_of(game).usual]
