"""Who plays a designer's game."""

import math
from dataclasses import replace
from pathlib import Path

from sim.common.errors import StrategyError
from sim.common.parameter import Parameter
from sim.engine.players import Params
from sim.engine.streams import scramble
from sim.games.own.cells import OVER, View
from sim.games.own.definition import declared_strategy
from sim.games.own.kernels import lead_of, state_of, try_out
from sim.games.own.schema import Declared, DeclaredStrategy
from sim.games.own.strategies import WrittenStrategy, strategies_in
from sim.games.own.texts import names_in
from sim.games.registry import OWN
from sim.jit.bits import high_product
from sim.jit.kernels import kernel
from sim.jit.translating.program import fault_of
from sim.jit.translating.workspace import Slip
from sim.matches.strategy import Strategy
from strategies import chance
from strategies.define import define
from strategies.game_players import GamePlayers

_TRIES = 6  # of a move whose outcome rests on luck or on what is hidden
_A_WIN = 1 << 40  # in points of the score

random = replace(define(OWN, picks=True)(chance.random), plans=False)


@kernel
def _worth(view: View, seat: int, for_score: bool) -> int:
    if view.stage != OVER or for_score:
        return lead_of(view, seat)
    return _A_WIN if view.winners >> seat & 1 else 0 if view.drawn >> seat & 1 else -_A_WIN


def _greedy(for_score: bool) -> Strategy:
    @kernel
    def greedy(seen: View, params: Params) -> int:
        """Takes the move that leaves its score furthest ahead, and looks no further."""
        state = state_of(seen)
        view, best, highest, level = state.seen, 0, -(1 << 62), 0
        hides_nothing = view.first_pile == view.end and len(state.hidden) == 0 and view.chosen == 0
        for option in range(view.option_count):
            total = 0
            for tried in range(_TRIES):
                after = try_out(view, option, scramble(params.luck + tried))
                if hides_nothing and not tried and not state.has_met_luck:
                    total = _TRIES * _worth(after, view.me, for_score)
                    break
                total += _worth(after, view.me, for_score)
            level = 1 if total > highest else level + (total == highest)
            if total >= highest and high_product(scramble(params.luck - option - 1), level) == 0:
                best, highest = option, total
        return best

    return define(OWN, picks=True)(greedy)


_GREEDY = {for_score: _greedy(for_score) for for_score in (False, True)}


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
        OWN, code.name, stand_in, frozenset([0]), True, parameters, source=source, plans=False, written=code
    )


def players_for(declared: Declared) -> GamePlayers:
    own = [written(WrittenStrategy(name), each, name) for name, each in declared.strategies.items()]
    simple = [_GREEDY[declared.plays_for_score], random] if declared.has_score else [random]
    names = [each.name for each in (*own, *simple)]
    return GamePlayers(
        [*simple, *own],
        styles=names[:4],
        entrants=names,
        usual=names[0],
        template=Path(__file__).with_name("own_template.txt"),
    )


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
