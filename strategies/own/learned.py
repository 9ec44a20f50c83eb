"""A learned player of a designer's game, in its seat."""

import functools
from dataclasses import replace
from typing import Any

from sim.common.parameter import Parameter
from sim.engine.players import Player
from sim.games.registry import OWN
from sim.jit.compiler import compiled
from sim.jit.records import address_of
from sim.learning.own.plan import plan_of
from sim.learning.own.policy import Nets, choose
from sim.learning.weights import Weights, aligned_record
from sim.matches.strategy import LEARNED, Strategy

MISTAKES = Parameter(0, 0, 1, "share of its decisions at which it is careless")


@functools.cache
def _code() -> int:
    return compiled(choose, "the learned player", is_strategy=True).address


def has_rivals(state: Any) -> bool:
    return bool(state.seen.teams[0] != (1 << state.seen.players) - 1)


def _install(rules: Any, state: Any, player: Player, strategy: Strategy) -> Nets:
    nets = aligned_record(Nets)
    nets.critic, nets.actor = (table.ctypes.data for table in strategy.weights[0].numbers)
    nets.features.plan, nets.mistakes = plan_of(state.built), strategy.values["mistakes"]
    nets.mixes = has_rivals(state) and bool(state.built.secrets)
    player.code[0], player.network = _code(), address_of(nets)
    return nets


def _learned() -> None:
    """Has taught itself by playing. It mixes its play in a game with secrets, and otherwise takes its best move."""


_LEARNED = Strategy(
    OWN, LEARNED, _learned, frozenset([0]), True, {"mistakes": MISTAKES}, source=LEARNED, install=_install
)


def learned(*weights: Weights) -> Strategy:
    return replace(_LEARNED, weights=weights)
