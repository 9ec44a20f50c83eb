"""Sets and dicts that are made during a game, written as in library.py. Being short, they are searched in order."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, ClassVar

from sim.jit.translating.workspace import Slip

NOT_GIVEN = object()


def of_a_constant_set(items: Iterable[Any]) -> tuple[Any, ...]:
    """Only this one is run, while translating. The order is fixed so that the code is the same in every process."""
    return tuple(sorted(items, key=repr))


def in_any_order(items: Any) -> Any:
    if isinstance(items, Set):
        return items._items
    return of_a_constant_set(items) if isinstance(items, (set, frozenset)) else items


def no_such_key(key: Any) -> None:
    raise Slip(f"The dict has no {key!r}. Add it, or give a default, as in .get(key, 0).")


@dataclass
class Set:
    """It cannot be looped over, as Python's order could not be matched."""

    noun: ClassVar = "a set"
    _items: list[Any]

    def __repr__(self) -> str:
        return repr(set(self._items))

    def __len__(self) -> int:
        return len(self._items)

    def __contains__(self, item: Any) -> bool:
        return item in self._items

    def __eq__(self, other: Any) -> bool:
        return isinstance(other, (Set, set, frozenset)) and len(self) == len(other) and self.issubset(other)

    def add(self, item: Any) -> None:
        if item not in self._items:
            self._items.append(item)

    def discard(self, item: Any) -> None:
        if item in self._items:
            self._items.remove(item)

    def remove(self, item: Any) -> None:
        self._items.remove(item)

    def clear(self) -> None:
        self._items.clear()

    def update(self, items: Iterable[Any]) -> None:
        for item in in_any_order(items):
            self.add(item)

    def copy(self) -> "Set":
        return Set(self._items.copy())

    def union(self, other: Iterable[Any]) -> "Set":
        made = self.copy()
        made.update(other)
        return made

    def intersection(self, other: Iterable[Any]) -> "Set":
        others = list(in_any_order(other))
        return Set([item for item in self._items if item in others])

    def difference(self, other: Iterable[Any]) -> "Set":
        others = list(in_any_order(other))
        return Set([item for item in self._items if item not in others])

    def issubset(self, other: Any) -> bool:
        return not self.difference(other)

    def issuperset(self, other: Iterable[Any]) -> bool:
        return all(item in self for item in in_any_order(other))

    def isdisjoint(self, other: Iterable[Any]) -> bool:
        return not self.intersection(other)


@dataclass
class Dict:
    noun: ClassVar = "a dict"
    _keys: list[Any]
    _values: list[Any]

    def __repr__(self) -> str:
        return repr(dict(zip(self._keys, self._values, strict=True)))

    def __len__(self) -> int:
        return len(self._keys)

    def __contains__(self, key: Any) -> bool:
        return key in self._keys

    def __eq__(self, other: Any) -> bool:
        return len(self) == len(other) and all(key in self and self[key] == value for key, value in other.items())

    def __iter__(self) -> Iterator[Any]:
        for key, _ in self.items():
            yield key

    def __getitem__(self, key: Any) -> Any:
        if key not in self._keys:
            no_such_key(key)
        return self._values[self._keys.index(key)]

    def __setitem__(self, key: Any, value: Any) -> None:
        if key in self._keys:
            self._values[self._keys.index(key)] = value
        else:
            self._keys.append(key)
            self._values.append(value)

    def keys(self) -> "View":
        return View(self, "keys")

    def values(self) -> "View":
        return View(self, "values")

    def items(self) -> "View":
        return View(self, "items")

    def get(self, key: Any, default: Any = None) -> Any:
        return self._values[self._keys.index(key)] if key in self._keys else default

    def setdefault(self, key: Any, default: Any = None) -> Any:
        if key not in self._keys:
            self[key] = default
        return self[key]

    def pop(self, key: Any, default: Any = NOT_GIVEN) -> Any:
        if key not in self._keys:
            return no_such_key(key) if default is NOT_GIVEN else default
        index = self._keys.index(key)
        self._keys.pop(index)
        return self._values.pop(index)

    def update(self, other: Any) -> None:
        for key, value in other.items() if isinstance(other, (Dict, dict)) else other:
            self[key] = value

    def copy(self) -> "Dict":
        return Dict(self._keys.copy(), self._values.copy())


@dataclass(eq=False)
class View:
    """It follows the changes to its dict."""

    noun: ClassVar = "the contents of a dict"
    _of: Dict
    _part: str

    def __len__(self) -> int:
        return len(self._of)

    def __iter__(self) -> Iterator[Any]:
        length = len(self._of)
        for index in range(length):
            key, value = self._of._keys[index], self._of._values[index]
            yield key if self._part == "keys" else value if self._part == "values" else (key, value)
            if len(self._of) != length:
                raise Slip("This dict gains or loses a key during a loop over it. Loop over list(...) of it.")


@dataclass(eq=False, repr=False)
class Counter(Dict):
    def __getitem__(self, key: Any) -> int:
        return self.get(key, 0)

    def __eq__(self, other: Any) -> bool:
        if isinstance(other, Counter):  # A count of 0 is as good as none.
            return all(self[key] == other[key] for key in self._keys + other._keys)
        return Dict(self._keys, self._values) == other

    def update(self, other: Any) -> None:
        for key in other:
            self[key] += other[key] if isinstance(other, (Dict, dict)) else 1

    def copy(self) -> "Counter":
        return Counter(self._keys.copy(), self._values.copy())

    def total(self) -> int:
        return sum(self._values)

    def most_common(self, n: int | None = None) -> list[tuple[Any, int]]:
        return sorted(self.items(), key=lambda pair: pair[1], reverse=True)[: None if n is None else max(n, 0)]


@dataclass(eq=False, repr=False)
class DefaultDict(Dict):
    _make: Callable[[], Any]

    def __getitem__(self, key: Any) -> Any:
        if key not in self._keys:
            self[key] = self._make()
        return self._values[self._keys.index(key)]

    def copy(self) -> "DefaultDict":
        return DefaultDict(self._keys.copy(), self._values.copy(), self._make)
