"""Luck, from the streams in a game's cells."""

from sim.engine.streams import WYRAND
from sim.games.own.cells import LUCK_AT, TRAIL, GameCells, require_playing
from sim.jit.bits import high_product
from sim.jit.translating.workspace import address, call


def random_bits(state: int) -> int:
    return high_product(state, state ^ WYRAND[1]) ^ (state * (state ^ WYRAND[1]))


def add_to_trail(m: GameCells, number: int) -> None:
    m[TRAIL] = m[TRAIL] * WYRAND[1] + number + 1


def below(m: GameCells, stream: int, bound: int) -> int:
    """A number from 0 to bound - 1."""
    require_playing(m)
    if m[LUCK_AT]:
        number = call(m, m[LUCK_AT], address(m, 0), stream, bound)
    else:
        m[stream] += WYRAND[0]
        number = high_product(random_bits(m[stream]), bound)
    add_to_trail(m, number)
    return number
