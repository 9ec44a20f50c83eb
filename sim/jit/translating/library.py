"""Python's lists and built-in functions, written in the Python that can be translated. None of this is ever run."""

import ast
import itertools
import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, ClassVar

from sim.jit.translating.containers import NOT_GIVEN, Set, in_any_order
from sim.jit.translating.stored_values import TOO_MANY_LISTS
from sim.jit.translating.workspace import LISTS_END, NEXT_LIST, Slip, load, store

Key = Callable[[Any], Any] | None
_LENGTH, _ROOM, _ITEMS = 0, 8, 16


class Machine:
    """The names of steps that the translator writes itself; see intrinsics.py."""

    cells: ClassVar[Any] = object()  # () -> the address of the workspace
    address: ClassVar[Any] = object()  # (list)
    width: ClassVar[Any] = object()  # (list) -> the bytes of an item
    read: ClassVar[Any] = object()  # (list, address) -> an item
    write: ClassVar[Any] = object()  # (list, address, item)
    as_tuple: ClassVar[Any] = object()  # (list)
    checked: ClassVar[Any] = object()  # (ast.Add or ast.Mult, a, b), with a fault if that is too large
    is_generator: ClassVar[Any] = object()  # (value)


def reserve(size: int) -> int:
    start = load(Machine.cells() + 8 * NEXT_LIST)
    if start + size > load(Machine.cells() + 8 * LISTS_END):
        raise Slip(TOO_MANY_LISTS)
    store(Machine.cells() + 8 * NEXT_LIST, start + size)
    return start


def new_list(length: int, room: int, width: int) -> int:
    at = reserve(24 + room * width)
    store(at + _LENGTH, length)
    store(at + _ROOM, room)
    store(at + _ITEMS, at + 24)
    return at


def _require_changeable(at: int) -> None:
    if load(at + _ROOM) < 0:
        raise Slip("This list stands outside the game's state, and so must not change. Change a copy: list(...).")


def _grown(at: int, width: int) -> int:
    """The address of a new last item."""
    length = load(at + _LENGTH)
    if length >= load(at + _ROOM):
        _require_changeable(at)
        old, new = load(at + _ITEMS), reserve((2 * length + 4) * width)
        for offset in range(0, length * width, 8):
            store(new + offset, load(old + offset))
        store(at + _ROOM, 2 * length + 4)
        store(at + _ITEMS, new)
    store(at + _LENGTH, length + 1)
    return load(at + _ITEMS) + length * width


def _place(at: int, index: int, width: int) -> int:
    length = load(at + _LENGTH)
    if not -length <= index < length or index != int(index):
        raise Slip(f"There is no item {index} in a list of {length}. The first is item 0.")
    return load(at + _ITEMS) + int(index + length if index < 0 else index) * width


def _within(index: int | None, length: int, default: int) -> int:
    return default if index is None else max(index + length, 0) if index < 0 else min(index, length)


def _from_the_end(index: int | None, length: int, default: int) -> int:
    return default if index is None else max(index + length, -1) if index < 0 else min(index, length - 1)


class Sequence:
    """The methods of a list or a tuple."""

    def __len__(self) -> int:
        return load(Machine.address(self) + _LENGTH)

    def __getitem__(self, index: int) -> Any:
        return Machine.read(self, _place(Machine.address(self), index, Machine.width(self)))

    def __iter__(self) -> Iterator[Any]:
        index = 0
        while index < len(self):
            yield Machine.read(self, load(Machine.address(self) + _ITEMS) + index * Machine.width(self))
            index += 1

    def count(self: Any, item: Any) -> int:
        return sum(each == item for each in self)

    def index(self: Any, item: Any) -> int:
        for index, each in enumerate(self):
            if each == item:
                return index
        raise Slip(f"{item!r} is not in the list. Ask first whether it is, with `in`.")


class Changeable(Sequence):
    """The further methods of a list."""

    def __setitem__(self, index: int, item: Any) -> None:
        _require_changeable(Machine.address(self))
        Machine.write(self, _place(Machine.address(self), index, Machine.width(self)), item)

    def append(self, item: Any) -> None:
        Machine.write(self, _grown(Machine.address(self), Machine.width(self)), item)

    def extend(self, items: Iterable[Any]) -> None:
        for item in list(items):
            self.append(item)

    def insert(self, index: int, item: Any) -> None:
        first = _within(index, len(self), 0)
        self.append(item)
        for place in range(len(self) - 1, first, -1):
            self[place] = self[place - 1]
        self[first] = item

    def pop(self, index: int = -1) -> Any:
        item = self[index]
        _require_changeable(Machine.address(self))
        for place in range(_within(index, len(self), 0), len(self) - 1):
            self[place] = self[place + 1]
        store(Machine.address(self) + _LENGTH, len(self) - 1)
        return item

    def remove(self, item: Any) -> None:
        self.pop(self.index(item))

    def clear(self) -> None:
        _require_changeable(Machine.address(self))
        store(Machine.address(self) + _LENGTH, 0)

    def copy(self) -> list[Any]:
        return list(self)

    def reverse(self) -> None:
        for index in range(len(self) // 2):
            self[index], self[-1 - index] = self[-1 - index], self[index]

    def sort(self, key: Key = None, reverse: bool = False) -> None:
        """By insertion, which keeps equal items in their order and is quick for the lists of a game."""
        keys = [item if key is None else key(item) for item in self]
        for index in range(1, len(self)):
            item, own, place = self[index], keys[index], index
            while place > 0 and (keys[place - 1] < own if reverse else own < keys[place - 1]):
                self[place], keys[place] = self[place - 1], keys[place - 1]
                place -= 1
            self[place], keys[place] = item, own


@dataclass
class Range:
    noun: ClassVar = "a range"
    start: int
    stop: int
    step: int

    def __len__(self) -> int:
        return max(0, -((self.start - self.stop) // self.step))

    def __iter__(self) -> Iterator[int]:
        number = self.start
        while number < self.stop if self.step > 0 else number > self.stop:
            yield number
            number += self.step

    def __getitem__(self, index: int) -> int:
        return list(self)[index]

    def __contains__(self, number: Any) -> bool:
        if number is None:
            return False
        is_within = self.start <= number < self.stop if self.step > 0 else self.stop < number <= self.start
        return is_within and (number - self.start) % self.step == 0

    def __eq__(self, other: Any) -> bool:
        return isinstance(other, (Range, range)) and list(self) == list(other)


def contains(items: Iterable[Any], item: Any) -> bool:
    return any(each == item for each in items)


def are_equal(a: Any, b: Any) -> bool:
    return len(a) == len(b) and all(a[index] == b[index] for index in range(len(a)))


def is_less(a: Any, b: Any) -> bool:
    for index in range(min(len(a), len(b))):
        if a[index] != b[index]:
            return a[index] < b[index]
    return len(a) < len(b)


def sliced(items: Any, start: int | None, stop: int | None, step: int) -> list[Any]:
    length = len(items)
    if step < 0:
        places = range(_from_the_end(start, length, length - 1), _from_the_end(stop, length, -1), step)
    else:
        places = range(_within(start, length, 0), _within(stop, length, length), step)
    return [items[index] for index in places]


def transposed(rows: Any) -> Iterator[tuple[Any, ...]]:
    """zip(*rows)"""
    pools = [list(row) for row in rows]
    for index in range(min((len(pool) for pool in pools), default=0)):
        yield tuple(pool[index] for pool in pools)


def joined(a: Any, b: Any) -> list[Any]:
    items = list(a)
    items.extend(b)
    return items


def repeated(items: Any, times: int) -> list[Any]:
    return [item for _ in range(times) for item in items]


def power(base: int, exponent: int) -> int:
    if exponent < 0:
        raise Slip("A whole number to a negative power is a fraction. Write the number as one, as in 2.0 ** -1.")
    if abs(float(base)) ** float(exponent) >= 2.0**63:
        raise Slip("This number is too large.")
    result = 1
    for _ in range(min(exponent, 64 + exponent % 2)):  # Only 0, 1 and -1 can have a higher one.
        result *= base
    return result


def _range(first: int, stop: int | None = None, step: int = 1) -> Range:
    if step == 0 or first != int(first) or (stop is not None and stop != int(stop)):
        raise Slip("range() takes whole numbers, and a step other than 0. To divide, write // in place of /.")
    return Range(0, int(first), 1) if stop is None else Range(int(first), int(stop), step)


def _list(items: Iterable[Any] = ()) -> list[Any]:
    made = []
    for item in items:
        made.append(item)
    return made


def _set(items: Iterable[Any] = ()) -> Set:
    made = Set([])
    for item in in_any_order(items):
        made.add(item)
    return made


def _sorted(items: Iterable[Any], key: Key = None, reverse: bool = False) -> list[Any]:
    made = list(in_any_order(items) if key is None else items)
    made.sort(key=key, reverse=reverse)
    return made


def _sum(items: Iterable[Any], start: Any = 0) -> Any:
    for item in in_any_order(items):
        start = Machine.checked(ast.Add, start, item)
    return start


def _prod(items: Iterable[Any], start: Any = 1) -> Any:
    for item in in_any_order(items):
        start = Machine.checked(ast.Mult, start, item)
    return start


def _any(items: Iterable[Any]) -> bool:
    for item in items:
        if item:
            return True
    return False


def _all(items: Iterable[Any]) -> bool:
    for item in items:
        if not item:
            return False
    return True


def _extreme(items: Any, key: Key, default: Any, is_highest: bool) -> Any:
    best: Any = None
    for item in in_any_order(items) if key is None else items:
        own = item if key is None else key(item)
        if best is None or (best[1] < own if is_highest else own < best[1]):
            best = item, own
    if best is not None:
        return best[0]
    if default is NOT_GIVEN:
        raise Slip("There is nothing to take the highest or lowest of. Say what to give then, as in default=0.")
    return default


def _max(*items: Any, key: Key = None, default: Any = NOT_GIVEN) -> Any:
    if len(items) == 2 and key is None:
        return items[1] if items[0] < items[1] else items[0]
    return _extreme(items[0] if len(items) == 1 else items, key, default, True)


def _min(*items: Any, key: Key = None, default: Any = NOT_GIVEN) -> Any:
    if len(items) == 2 and key is None:
        return items[1] if items[1] < items[0] else items[0]
    return _extreme(items[0] if len(items) == 1 else items, key, default, False)


def _next(items: Iterable[Any], default: Any = NOT_GIVEN) -> Any:
    if not Machine.is_generator(items):
        raise Slip("next() cannot take a list. Write items[0], or next(x for x in items if ...).")
    for item in items:
        return item
    if default is NOT_GIVEN:
        raise Slip("next() has found nothing. Say what to give then, as in next((...), None).")
    return default


def _enumerate(items: Iterable[Any], start: int = 0) -> Iterator[tuple[int, Any]]:
    for item in items:
        yield start, item
        start += 1


def _as_lists(*several: Any) -> tuple[Any, ...]:
    """A list is not copied, so that a loop sees the changes that it makes to it."""
    if not several:
        return ()
    return several[0] if isinstance(several[0], list) else list(several[0]), *_as_lists(*several[1:])


def _across(index: int, *pools: Any) -> tuple[Any, ...]:
    return (pools[0][index], *_across(index, *pools[1:])) if pools else ()


def _have(index: int, *pools: Any) -> int:
    """How many of them have such an item."""
    return (index < len(pools[0])) + _have(index, *pools[1:]) if pools else 0


def _zip(first: Any, *others: Any, strict: bool = False) -> Iterator[tuple[Any, ...]]:
    pools, index, is_longer = _as_lists(*others), 0, False
    for item in first:
        if is_longer := _have(index, *pools) < len(pools):
            break
        yield item, *_across(index, *pools)
        index += 1
    if strict and (is_longer or _have(index, *pools)):
        raise Slip("The lists that are given to zip() differ in length.")


def _joinings(first: Any, *others: Any) -> Iterator[tuple[Any, ...]]:
    pool = list(first)
    rests = list(_joinings(*others)) if others else [()]
    for item in pool:
        for rest in rests:
            yield item, *rest


def _product(*several: Any, repeat: int | None = None) -> Iterator[tuple[Any, ...]]:
    if repeat is None:
        yield from _joinings(*several)
    else:
        rounds = [list(each) for each in _joinings(*several)]
        made: list[list[Any]] = [[]]
        for _ in range(repeat):
            made = [each + more for each in made for more in rounds]
        for each in made:
            yield tuple(each)


def _reversed(items: Any) -> Iterator[Any]:
    if isinstance(items, Set) or Machine.is_generator(items):
        raise Slip("reversed() needs a list. Write reversed(list(...)).")
    (pool,) = _as_lists(items)
    index = len(pool) - 1
    while 0 <= index < len(pool):
        yield pool[index]
        index -= 1


def _map(function: Callable[..., Any], *several: Any) -> Iterator[Any]:
    for items in _zip(*several):
        yield function(*items)


def _combinations(items: Iterable[Any], size: int) -> Iterator[tuple[Any, ...]]:
    if size < 0:
        raise Slip(f"combinations() cannot take {size} things at a time.")
    pool, places = list(items), list(range(size))
    while size <= len(pool):
        yield tuple(pool[place] for place in places)
        last = size - 1
        while last >= 0 and places[last] == len(pool) - size + last:
            last -= 1
        if last < 0:
            return
        places[last] += 1
        for later in range(last + 1, size):
            places[later] = places[later - 1] + 1


def _round(number: float, digits: int | None = None) -> float:
    if digits is not None:
        raise Slip("round() to some digits cannot be used. Keep whole numbers, such as hundredths.")
    low = int(number // 1)
    return low + (number - low > 0.5 or (number - low == 0.5 and low % 2 == 1))


def _pairwise(items: Iterable[Any]) -> Iterator[tuple[Any, ...]]:
    pool = list(items)
    return _zip(pool, pool[1:])


STAND_INS: dict[Any, Callable[..., Any]] = {
    abs: lambda number: Machine.checked(ast.Mult, number, -1) if number < 0 else number + 0,
    divmod: lambda a, b: (a // b, a % b),
    pow: lambda a, b: a**b,
    iter: lambda items: (item for item in items),
    filter: lambda function, items: (item for item in items if (item if function is None else function(item))),
    tuple: lambda items=(): Machine.as_tuple(list(items)),
    **{range: _range, list: _list, set: _set, frozenset: _set, sorted: _sorted, sum: _sum, any: _any, all: _all},
    **{max: _max, min: _min, next: _next, enumerate: _enumerate, zip: _zip, round: _round},
    **{map: _map, reversed: _reversed, math.prod: _prod},
    **{itertools.product: _product, itertools.combinations: _combinations, itertools.pairwise: _pairwise},
}
