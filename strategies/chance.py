"""Chance in play, which is the same in every game: the `random` strategy, and misjudging."""

from sim.common.parameter import Parameter
from sim.engine.players import Params
from sim.engine.referee import View
from sim.engine.streams import scramble
from sim.jit.bits import high_product
from sim.jit.kernels import kernel


@kernel
def random(view: View, params: Params) -> int:
    """Takes each option of every decision with equal chance."""
    return high_product(params.luck, view.option_count)


@kernel
def slip(params: Params, option: int) -> float:
    """From -1 to 1 for each option, at the share `params.misjudge` of the decisions; otherwise 0."""
    return (params.chance < params.misjudge) * scramble(params.luck + option) * 2.0**-63


MISJUDGE = Parameter(0.25, 0, 1, "share of its decisions at which it misjudges a little")
