"""Compile all that a study will call before it plays. On a first run, a second process takes half of the work."""

import functools
import pickle
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from dataclasses import replace
from functools import partial

from sim.common.cache import cache_folder
from sim.common.context import set_to
from sim.common.cpus import usable_cpus
from sim.common.helper_process import HelperProcess
from sim.engine.schema import Rules
from sim.games.registry import GAME_KEYS, OWN, game_named
from sim.house_rules.compiling import compile_house_rules
from sim.jit.compiler import before_compiling, packed
from sim.matches.engines import engine_of, was_compiled
from sim.matches.event_log import compile_listener
from sim.matches.match import Match
from sim.matches.player_code import is_compiled_by_us, with_parts

Job = Callable[[], object]
_begun = ContextVar[list[HelperProcess] | None]("begun", default=None)  # one that awaits more jobs


def work_through(jobs: bytes) -> bytes:
    for job in pickle.loads(jobs):
        job()
    return b""


def _may_share(game: str) -> bool:
    """Another process would not know a game that a program has registered."""
    return game in (*GAME_KEYS, OWN) and usable_cpus() > 1 and bool(cache_folder())


@contextmanager
def engine_begun(rules: Rules) -> Iterator[bool]:
    """The helper begins on the longest job while a command is still importing. Gives whether there was any need."""
    game = game_named(rules.game).key
    with ExitStack() as exits:
        if _may_share(game) and not was_compiled(game, rules.has_hooks):
            exits.callback((helper := HelperProcess(work_through)).stop)
            helper.give(pickle.dumps([partial(engine_of, game, rules.has_hooks)]), is_last=False)
            exits.enter_context(set_to(_begun, [helper]))
        yield bool(_begun.get())


def _side_by_side(own: Sequence[Job], shared: Sequence[Job]) -> None:
    """Numba compiles on one thread. The two processes begin at opposite ends, and hand code over through the cache.

    So nothing is lost if the helper fails.
    """
    with ExitStack() as exits:

        def share() -> None:
            helper = begun.pop() if (begun := _begun.get()) else HelperProcess(work_through)
            exits.callback(helper.stop)
            helper.give(packed(shared[::-1]))

        share_once: Job = functools.cache(share)
        with set_to(before_compiling, share_once):
            for job in (*own, *shared):
                job()


def compile_all(matches: Iterable[Match], is_logged: bool = False) -> None:
    """So that a strategy that cannot be compiled is refused before any game."""
    first, *_ = matches = list(matches)
    rules, game = first.setup.rules, game_named(first.setup.rules.game)
    strategies = {(each.label, each.function): each for match in matches for each in match.lineup}.values()
    own: list[Job] = [partial(compile_house_rules, match.setup.game, match.setup.rules) for match in matches]
    # A user's code runs in no process but this.
    own += [partial(with_parts, each) for each in strategies if not is_compiled_by_us(each)]
    # The longest jobs come at the two ends, so that neither process waits long for the other. Skilled styles are last.
    shared: list[Job] = [
        partial(with_parts, replace(each, weights=(), teach=None))
        for each in reversed(strategies)
        if is_compiled_by_us(each)
    ]
    if is_logged and game.events:
        shared.append(partial(compile_listener, game.key))
    if game.compile_planner and any(each.plans for each in strategies):
        shared.append(game.compile_planner)
    shared.append(partial(engine_of, game.key, rules.has_hooks))
    if _may_share(game.key):
        _side_by_side(own, shared)
    else:
        for job in (*own, *shared):
            job()
