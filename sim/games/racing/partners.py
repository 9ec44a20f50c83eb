"""Who plays with the deciding seat, and who against it."""

from typing import Any

from sim.jit.kernels import checked, kernel


@kernel
def is_teammate(race: Any, seat: int) -> bool:
    """Whether a seat is the deciding one or a partner of it."""
    return race.teams[race.me] >> seat & 1 != 0


@checked
def is_partner(race: Any, seat: int) -> bool:
    """Whether another seat is on the deciding seat's team."""
    return (race.teams[seat] >> race.me & 1 != 0) & (seat != race.me)
