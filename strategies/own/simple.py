"""The players of a designer's game that need no training: ours, and the designer's own."""

import math
from dataclasses import replace
from pathlib import Path

from sim.common.errors import StrategyError
from sim.common.parameter import Parameter
from sim.games.own.definition import declared_strategy
from sim.games.own.schema import Declared, DeclaredStrategy
from sim.games.own.strategies import WrittenStrategy, strategies_in
from sim.games.own.texts import names_in
from sim.games.registry import OWN
from sim.jit.translating.program import fault_of
from sim.jit.translating.workspace import Slip
from sim.matches.strategy import Strategy
from strategies import chance
from strategies.define import define
from strategies.own import perfect, search

RANDOM = replace(define(OWN, picks=True)(chance.random), plans=False)


def _search() -> None:
    """Plays each decision out many times at random, with the hidden cards dealt afresh, and takes what fares best."""


def _perfect() -> None:
    """Has solved the game, and never makes a mistake. It needs a small game that hides nothing."""


_ANY_DECISION = frozenset([0])
SEARCH = Strategy(
    OWN, "search", _search, _ANY_DECISION, True, {"playouts": search.PLAYOUTS}, source="search", install=search.install
)
PERFECT = Strategy(OWN, "perfect", _perfect, _ANY_DECISION, True, source="perfect", install=perfect.install)


def written(code: WrittenStrategy, declared: DeclaredStrategy, source: str) -> Strategy:
    """It runs nothing of the designer's until it is to play."""

    def stand_in() -> None:
        pass

    stand_in.__doc__ = declared.about
    parameters = {
        name: Parameter(default, -math.inf if low is None else low, math.inf if high is None else high, about)
        for name, (default, low, high, about) in declared.parameters.items()
    }
    return Strategy(
        OWN, code.name, stand_in, frozenset([0]), True, parameters, source=source, plans=False, install=code
    )


def written_for(declared: Declared) -> list[Strategy]:
    """Those in the game's own file."""
    return [written(WrittenStrategy(name), each, name) for name, each in declared.strategies.items()]


def written_in(text: str, path: Path) -> Strategy:
    """The one strategy of a file."""
    found = strategies_in(names_in(text, path.name))
    if len(found) != 1:
        has = f"several strategies ({', '.join(found)})" if found else "no strategy outside a class"
        raise StrategyError(f"{path} defines {has}. Keep one to a file. One in the game's own file goes by its name.")
    ((name, function),) = found.items()
    try:
        return written(WrittenStrategy(name, text, path.name), declared_strategy(function), str(path))
    except Slip as slip:
        raise StrategyError(str(fault_of(slip))) from None
