"""A game's compiled engine."""

import functools
import sys

from sim.common.cache import recall, remember
from sim.engine.parts import required
from sim.games.registry import game_named, is_own
from sim.jit.compiler import Compiled, compiled
from sim.rules.loading import built_in_rules
from sim.version import __version__


def _note_of(game: str, with_hooks: bool) -> tuple[str, str]:
    return "engines", f"{game} {with_hooks} {__version__} {sys.version}"


def was_compiled(game: str, with_hooks: bool) -> bool:
    """Most likely. To be sure would take Numba, which a mistake in a command should not wait for."""
    return recall(*_note_of(game, with_hooks)) is not None


@functools.cache
def engine_of(game: str, with_hooks: bool = False) -> Compiled:
    if with_hooks:
        entry, title = required(game_named(game).house_rules).engine, f"{built_in_rules(game).name} for house rules"
    else:
        entry = game_named(game).engine
        title = "the engine for your own games" if is_own(game) else built_in_rules(game).name
    engine = compiled(entry, title)
    remember(*_note_of(game, with_hooks))
    return engine
