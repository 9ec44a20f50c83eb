"""A game's compiled engine. On a first run, a second process compiles it while this one compiles the strategies."""

import functools
import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from subprocess import DEVNULL

from sim.common.context import set_to
from sim.common.cpus import usable_cpus
from sim.engine.parts import required
from sim.engine.schema import Rules
from sim.games.registry import GAME_KEYS, OWN, game_named, is_own
from sim.jit.compiler import Compiled, awaits_the_cache, before_compiling, compiled
from sim.rules.loading import built_in_rules


@functools.cache
def engine_of(game: str, with_hooks: bool = False) -> Compiled:
    if with_hooks:
        return compiled(required(game_named(game).house_rules).engine, f"{built_in_rules(game).name} for house rules")
    return compiled(
        game_named(game).engine, "the engine for your own games" if is_own(game) else built_in_rules(game).name
    )


@contextmanager
def engine_meanwhile(rules: Rules) -> Iterator[None]:
    """Numba compiles on one thread. The helper only fills the cache, so nothing is lost if it fails."""
    game, helpers = game_named(rules.game), []

    def start() -> None:
        engine = required(game.house_rules).engine if rules.has_hooks else game.engine
        if usable_cpus() > 1 and game.key in (*GAME_KEYS, OWN) and awaits_the_cache(engine):
            script = f"from {__name__} import engine_of; engine_of({game.key!r}, {rules.has_hooks})"
            line = [sys.executable, "-P", "-c", script]
            found_in = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])}
            with suppress(OSError):
                helpers.append(subprocess.Popen(line, env=found_in, stdin=DEVNULL, stdout=DEVNULL, stderr=DEVNULL))

    start_once: Callable[[], object] = functools.cache(start)
    try:
        with set_to(before_compiling, start_once):
            yield
    except BaseException:
        for helper in helpers:
            helper.kill()
        raise
    finally:
        for helper in helpers:
            helper.wait()
