"""A game's compiled engine."""

import functools
from collections.abc import Callable

from sim.engine.parts import required
from sim.games.registry import game_named, is_own
from sim.jit.compiler import Compiled, compiled
from sim.rules.loading import built_in_rules


def engine_source(game: str, with_hooks: bool) -> tuple[Callable[..., int], str]:
    """Its entry point, and what to call it while it is compiled."""
    if with_hooks:
        return required(game_named(game).house_rules).engine, f"{built_in_rules(game).name} for house rules"
    return game_named(game).engine, "the engine for your own games" if is_own(game) else built_in_rules(game).name


@functools.cache
def engine_of(game: str, with_hooks: bool = False) -> Compiled:
    return compiled(*engine_source(game, with_hooks))
