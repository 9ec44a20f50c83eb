"""Operations on 64-bit words, and calls by address. Each has a compiled version in intrinsics.py or calls.py."""

import ctypes
import hashlib

WORD = 2**64 - 1
WATCHER = ctypes.CFUNCTYPE(None, *[ctypes.c_int64] * 4)
_STRATEGY = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p, *[ctypes.c_int64] * 3)  # first, a slot for an error


def signed(word: int) -> int:
    """The same 64 bits as a signed number, which is how kernels hold every integer."""
    return ((word + 2**63) & WORD) - 2**63


def lowest_bit(word: int) -> int:
    """The number of the lowest set bit, or 64."""
    return (word & -word).bit_length() - 1 if word else 64


def count_bits(word: int) -> int:
    return (word & WORD).bit_count()


def shift_down(word: int, places: int) -> int:
    """A shift to the right that brings in zeros."""
    return signed((word & WORD) >> places)


def high_product(a: int, b: int) -> int:
    """The upper half of the unsigned 128-bit product."""
    return signed((a & WORD) * (b & WORD) >> 64)


def name_code(name: str) -> int:
    """A number that stands for a name. In compiled code the name must be written out, and costs nothing."""
    return signed(int.from_bytes(hashlib.sha256(name.strip().casefold().encode(errors="replace")).digest()[:8]))


def rarely(condition: bool) -> bool:
    """The condition, with a hint to keep what it guards out of the hot path."""
    return condition


def either(condition: bool, if_true: int, if_false: int) -> int:
    """A choice between integers with no jump, for conditions that the processor cannot predict."""
    return if_true if condition else if_false


def prefetch(address: int) -> None:
    """A hint that this memory will soon be read. Any address is safe."""


def call_watcher(address: int, event: int, a: int, b: int, c: int) -> None:
    WATCHER(address)(event, a, b, c)


def call_strategy(address: int, view: int, player: int, count: int) -> int:
    """Call a function compiled as a strategy. In compiled code, what it raises passes through to the caller."""
    answer = _STRATEGY(address)(ctypes.byref(ctypes.c_void_p()), view, player, count)
    if answer < 0:
        raise RuntimeError("compiled code failed")
    return answer
