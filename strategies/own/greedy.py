"""The player that goes by the score."""

from sim.engine.players import Params
from sim.engine.streams import scramble
from sim.games.own.cells import OVER, View
from sim.games.own.kernels import lead_of, require_no_fault, state_of
from sim.games.own.lookahead import imagine, lookahead_of, prepare_tries, scratch_of, try_out
from sim.games.registry import OWN
from sim.jit.bits import high_product
from sim.jit.kernels import kernel
from strategies.define import define

_TRIES = 6  # of a move whose outcome rests on luck or on what is hidden
_A_WIN = 1 << 40  # in points of the score


@kernel
def _worth(view: View, seat: int) -> int:
    if view.stage != OVER or view.plays_for_score:
        return lead_of(view, seat)
    return _A_WIN if view.winners >> seat & 1 else 0 if view.drawn >> seat & 1 else -_A_WIN


@define(OWN, picks=True)
@kernel
def greedy(seen: View, params: Params) -> int:
    """Takes the move that leaves its score furthest ahead, and looks no further."""
    view, lookahead = state_of(seen).seen, lookahead_of(seen)
    after, totals = scratch_of(lookahead), state_of(seen).option_totals
    prepare_tries(lookahead, lookahead.answer_at_random, 0, params.luck)
    for tried in range(_TRIES):
        imagined, is_certain = imagine(view, scramble(params.luck + tried)), not lookahead.hides_something
        for option in range(view.option_count):
            require_no_fault(after, try_out(view, option, 1))
            totals[option] = _worth(after, view.me) + (totals[option] if tried else 0)
            is_certain &= after.dice == imagined.dice and not lookahead.has_met_a_question
        if is_certain and not tried:
            break
    best, level = 0, 1
    for option in range(1, view.option_count):
        level = 1 if totals[option] > totals[best] else level + (totals[option] == totals[best])
        if totals[option] >= totals[best] and high_product(scramble(params.luck - option), level) == 0:
            best = option
    return best
