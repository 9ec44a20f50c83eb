"""Random streams. Each is a function of (seed, block, purpose), so no two share or shift their luck."""

import hashlib

import numpy as np

from sim.jit.bits import high_product, shift_down, signed
from sim.jit.kernels import kernel
from sim.jit.records import LONG, Array, field, record

# What a block's streams are for. The last two are followed by one stream a seat.
SEATING, STARTS, DECK, ATTACK_DICE, RULE_DICE, MOVEMENT_DIE, STRATEGY = 1, 2, 3, 4, 5, 8, 16

_GOLDEN = signed(0x9E3779B97F4A7C15)
_SPLITMIX = signed(0xBF58476D1CE4E5B9), signed(0x94D049BB133111EB)
WYRAND = signed(0xA0761D6478BD642F), signed(0xE7037ED1A0B428DB)


@record
class Stream:
    state: int = field(LONG)
    ready: int = field(LONG)


@kernel
def scramble(word: int) -> int:
    """SplitMix64's finaliser."""
    word = (word ^ shift_down(word, 30)) * _SPLITMIX[0]
    word = (word ^ shift_down(word, 27)) * _SPLITMIX[1]
    return word ^ shift_down(word, 31)


def scrambled(words: np.ndarray) -> np.ndarray:
    """The next word of SplitMix64 after each of an array of unsigned ones."""
    golden, first, second = np.array([_GOLDEN, *_SPLITMIX]).view(np.uint64)
    words = words + golden
    words = (words ^ words >> np.uint64(30)) * first
    words = (words ^ words >> np.uint64(27)) * second
    return words ^ words >> np.uint64(31)


@kernel
def block_luck(seed: int, block: int) -> int:
    return scramble(scramble(seed + _GOLDEN) + block * _GOLDEN)


@kernel
def next_word(stream: Stream) -> int:
    """64 random bits, by wyrand. It works one word ahead, so that nobody waits for the multiplication."""
    word = stream.ready
    stream.state += WYRAND[0]
    other = stream.state ^ WYRAND[1]
    stream.ready = high_product(stream.state, other) ^ (stream.state * other)
    return word


@kernel
def word_after(stream: Stream, skipped: int) -> int:
    """What `next_word` would give after so many others. The stream stays as it is."""
    state = stream.state + skipped * WYRAND[0]
    return high_product(state, state ^ WYRAND[1]) ^ (state * (state ^ WYRAND[1]))


@kernel
def skip_words(stream: Stream, count: int) -> None:
    stream.ready = word_after(stream, count)
    stream.state += count * WYRAND[0]


@kernel
def open_stream(stream: Stream, luck: int, purpose: int) -> None:
    stream.state = scramble(luck + purpose * _GOLDEN)
    next_word(stream)


@kernel
def below(stream: Stream, bound: int) -> int:
    """A number from 0 to bound - 1. The bias is under bound / 2**64."""
    return high_product(next_word(stream), bound)


@kernel
def swap_in(stream: Stream, items: Array, place: int, first: int, end: int) -> None:
    """One step of a shuffle: swap a random one of items[first:end] into `place`."""
    other = first + below(stream, end - first)
    items[place], items[other] = items[other], items[place]


def fresh_seed(seed: int, purpose: str) -> int:
    """A seed that follows from `seed` but shares no luck with it."""
    return int.from_bytes(hashlib.sha256(f"{seed} {purpose}".encode()).digest()[:6])
