"""The `random` strategy, which is the same in every game."""

from typing import Any

from sim.jit.bits import high_product
from sim.jit.kernels import kernel


@kernel
def random(race: Any, params: Any) -> int:
    """Takes each option of every decision with equal chance."""
    return high_product(params.luck, race.option_count)
