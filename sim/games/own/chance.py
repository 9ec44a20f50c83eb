"""Luck, from the streams in a game's cells."""

from sim.engine.streams import WYRAND
from sim.games.own.cells import GameCells, require_playing
from sim.jit.bits import high_product


def random_bits(state: int) -> int:
    return high_product(state, state ^ WYRAND[1]) ^ (state * (state ^ WYRAND[1]))


def below(m: GameCells, stream: int, bound: int) -> int:
    """A number from 0 to bound - 1."""
    require_playing(m)
    m[stream] += WYRAND[0]
    return high_product(random_bits(m[stream]), bound)
