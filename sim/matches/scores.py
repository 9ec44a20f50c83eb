"""What a strategy made of each option, for a replay to show."""

import ctypes
import math
from typing import Any

from sim.engine.players import Player, part_of
from sim.engine.steward.cells import worth_of
from sim.engine.steward_state import QUESTION
from sim.jit.bits import call_strategy
from sim.jit.records import address_of, copy
from sim.matches.compiling import compile_scorer
from sim.matches.strategy import Strategy


def scores_of(strategy: Strategy, state: Any) -> list[float | None] | None:
    """Just after its choice, or None if it picks without scoring. The game is left as it was."""
    race, asked = state.race, state.referee.by_lineup[state.referee.player_in[state.race.me]]
    if race.decision == QUESTION:
        return state.referee.steward.worths[: race.option_count]
    player, kept = Player(), bytes(race)[: type(race).options.offset]
    copy(player, asked)
    while race.decision not in strategy.decisions and strategy.fallback:
        if strategy.fallback in strategy.parts:
            copy(player, part_of(asked, 0))
        strategy = strategy.fallback
    if strategy.picks:
        return None
    scores, code = [], compile_scorer(strategy).address
    for index, option in enumerate(race.options[: race.option_count]):
        call_strategy(code, address_of(race), address_of(player), option)
        scores.append(player.score + worth_of(race, index) if math.isfinite(player.score) else None)
    ctypes.memmove(address_of(race), kept, len(kept))
    return scores
