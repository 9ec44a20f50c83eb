"""Strategies that are not compiled: the engine calls back into Python at each of their decisions."""

import ctypes
import functools
import inspect
import operator
import threading
from collections.abc import Callable
from contextlib import nullcontext

from sim.common.errors import quoted
from sim.engine.players import Player, params_record
from sim.engine.referee import State
from sim.engine.schema import Rules
from sim.games.registry import game_named
from sim.jit.bits import WATCHER, call_watcher
from sim.jit.compiler import Compiled, compiled
from sim.jit.fingerprint import names_used
from sim.jit.records import address_of, record_at
from sim.matches.compiling import draw_chance
from sim.matches.fixed_luck import fixed_luck
from sim.matches.options import Option, described
from sim.matches.strategy import Strategy

_FAILED = -1
_ONE_AT_A_TIME = threading.RLock()  # A model need not be safe for threads, and `random` is shared by all of them.


def _ask_python(view_address: int, player_address: int, count: int) -> int:
    player = record_at(Player, player_address)
    draw_chance(player)
    call_watcher(player.callback, count, 0, 0, 0)
    if player.answer == _FAILED:
        raise RuntimeError("it failed in Python")
    return player.answer


@functools.cache
def link_to_python() -> Compiled:
    return compiled(_ask_python, "the link to Python", is_strategy=True)


class Callback:
    """A strategy's function, bound to one player of one state."""

    def __init__(self, strategy: Strategy, rules: Rules, state: State, player: Player) -> None:
        self._function, self._player = strategy.function, player
        self._views = game_named(rules.game).views_of(rules, state)
        params = record_at(params_record(tuple(strategy.parameters)), address_of(player.params))
        self._params = (params,) if takes_params(strategy.function) else ()
        self._uses_random = inspect.isfunction(strategy.function) and "random" in names_used(strategy.function)
        self.failure: BaseException | None = None
        self._pointer = WATCHER(self._answer)
        player.callback = ctypes.cast(self._pointer, ctypes.c_void_p).value or 0

    def _choose(self, count: int) -> int:
        view = self._views.view
        view.option_count = count
        texts = described(self._views.words)
        options = [Option(index, lambda: texts) for index in range(count)]
        seen = self._views.of(view.me)
        with _ONE_AT_A_TIME, fixed_luck(self._player.params.luck & 0xFFFFFFFF) if self._uses_random else nullcontext():
            chosen = self._function(seen, options, *self._params)
        if isinstance(chosen, bool) or not hasattr(chosen, "__index__") or not 0 <= operator.index(chosen) < count:
            raise ValueError(f"it returned {quoted(chosen)}, and must return an option or its index, 0 to {count - 1}")
        return operator.index(chosen)

    def _answer(self, count: int, *_: int) -> None:
        try:
            self._player.answer = self._choose(count)
        except BaseException as failure:  # ctypes would print it and carry on.
            self.failure, self._player.answer = failure, _FAILED


def takes_params(function: Callable[..., object]) -> bool:
    """Beside the view and the options."""
    return sum(each.default is each.empty for each in inspect.signature(function).parameters.values()) > 2
