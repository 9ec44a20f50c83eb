"""A game's compiled engine."""

import functools

from sim.engine.parts import required
from sim.games.registry import game_named, is_own
from sim.jit.compiler import Compiled, compiled
from sim.rules.loading import built_in_rules


@functools.cache
def engine_of(game: str, with_hooks: bool = False) -> Compiled:
    if with_hooks:
        return compiled(required(game_named(game).house_rules).engine, f"{built_in_rules(game).name} for house rules")
    return compiled(
        game_named(game).engine, "the engine for your own games" if is_own(game) else built_in_rules(game).name
    )
