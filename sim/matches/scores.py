"""What a strategy made of each option, for a replay to show."""

import ctypes
import math

from sim.engine.players import Player, part_of
from sim.engine.referee import State
from sim.house_rules.hooks.counts import hooks_of, worth_of
from sim.house_rules.hooks.state import QUESTION
from sim.jit.bits import call_strategy
from sim.jit.records import address_of, copy
from sim.matches.compiling import compile_scorer
from sim.matches.strategy import Strategy


def scores_of(strategy: Strategy, state: State) -> list[float | None] | None:
    """Just after its choice, or None if it picks without scoring. The game is left as it was."""
    view, asked = state.seen, state.referee.by_lineup[state.referee.player_in[state.seen.me]]
    if view.decision == QUESTION:
        return hooks_of(view).worths[: view.option_count]
    player, kept = Player(), bytes(view)[: type(view).options.offset]
    copy(player, asked)
    while view.decision not in strategy.decisions and strategy.fallback:
        if strategy.fallback in strategy.parts:
            copy(player, part_of(asked, 0))
        strategy = strategy.fallback
    if strategy.picks:
        return None
    scores, code = [], compile_scorer(strategy, strategy).address
    for index, option in enumerate(view.options[: view.option_count]):
        call_strategy(code, address_of(view), address_of(player), option)
        worth = worth_of(view, index) if hasattr(state, "hooks") else 0
        scores.append(player.score + worth if math.isfinite(player.score) else None)
    ctypes.memmove(address_of(view), kept, len(kept))
    return scores
