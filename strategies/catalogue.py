"""The built-in strategies."""

import functools
from dataclasses import replace
from typing import Any

from sim.engine.schema import Rules
from sim.games.registry import OWN, game_named
from sim.matches.strategy import Strategy
from sim.rules.loading import load_rules
from strategies import chance
from strategies.define import define
from strategies.game_players import GamePlayers

GameSource = Rules | str  # A designer's game has strategies of its own, which its rules name.


def name_of(game: GameSource) -> str:
    return game if isinstance(game, str) else game.game


def key_of(game: GameSource) -> str:
    return game_named(name_of(game)).key


def players_of(game: GameSource) -> GamePlayers:
    if key_of(game) != OWN:
        return _players_of(key_of(game))
    if isinstance(game, str) and game == OWN:
        from strategies.own.simple import RANDOM

        return GamePlayers([RANDOM])
    return _players_under(load_rules(game) if isinstance(game, str) else game)


@functools.lru_cache(maxsize=64)
def _players_under(rules: Any) -> GamePlayers:
    from strategies.own.default_players import players_for

    return players_for(rules)


@functools.cache
def _players_of(game: str) -> GamePlayers:
    """Only those of the game that is played are imported."""
    if game == "fast111":
        from strategies.fast111.default_players import PLAYERS
    elif game == "formula-c":
        from strategies.formula_c.default_players import PLAYERS
    else:
        return GamePlayers([replace(define(game, picks=True)(chance.random), plans=False)])
    return PLAYERS


def built_in(game: GameSource) -> dict[str, Strategy]:
    """A game's built-in strategies by name."""
    return {strategy.name: strategy for strategy in players_of(game).built_in}


def usual_strategy(game: GameSource) -> Strategy:
    return built_in(game)[players_of(game).usual]
