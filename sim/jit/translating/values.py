"""What the translator knows of a value. With its registers left out, a value is its own shape."""

import struct
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from types import MethodType
from typing import Any

from sim.jit.fingerprint import is_ours
from sim.jit.translating.workspace import Cells, Slip, load, word_code, word_of

FLAG, WHOLE, FRACTION, WORD, CHOICE = "true or false", "a number", "a fraction", "a word", "one of some constants"
NUMBERS = FLAG, WHOLE, FRACTION
SEAT = "seat"
QUOTIENT = "quotient"  # marks a fraction that / has made, and not a whole number that shares a variable with one
TRUTH = "truth"  # marks a flag that stands for an `and` or `or` of different kinds of thing
# Of a Group. MAYBE may be None, and UNSET may have no value yet: both are a flag and the value.
TUPLE, MAYBE, UNSET, BOUND = "tuple", "maybe", "unset", "bound"
TEXT = "a text that is put together"
TWO_FUNCTIONS = "This can be either of two functions. Write one function, with an `if` inside it."


def _key(value: Any) -> Any:
    if isinstance(value, tuple | list):
        return type(value), tuple(map(_key, value))
    if isinstance(value, dict):
        return type(value), value.made_at if isinstance(value, Table) else None, tuple(map(_key, value.items()))
    is_plain = value is None or isinstance(value, int | float | str | range | frozenset | MethodType)
    return (type(value), value) if is_plain else id(value)


@dataclass(frozen=True, eq=False)
class Known:
    """Before the game begins."""

    value: Any

    @cached_property
    def key(self) -> Hashable:
        return _key(self.value)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Known) and self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)


@dataclass(frozen=True)
class Scalar:
    kind: str
    register: str = ""  # of 64 bits, whatever the kind; or a number written out
    note: Any = ""  # SEAT, QUOTIENT, TRUTH, the kind of a word, or the constants of a CHOICE


@dataclass(frozen=True)
class Group:
    """A tuple, an instance of the class in `tag`, or a function with the variables that it has captured."""

    tag: Any
    parts: tuple["Value", ...]


@dataclass(frozen=True)
class List:
    """The register has the address of its length, its room (-1 for a constant) and the address of its items."""

    item: "Value | None"  # None until something is put into it
    made_at: tuple[int, Hashable] | None = None  # the function and the place in it; None for a constant
    is_tuple: bool = False
    register: str = ""
    may_be_tuple: bool = False  # if it was a list on one way here, and a tuple on another


Value = Known | Scalar | Group | List
NONE = Known(None)


class Mismatch(Slip):
    def __init__(self, a: Value, b: Value) -> None:
        one, other = in_words(a), in_words(b)
        if one == other == "a function":
            super().__init__(TWO_FUNCTIONS)
        else:
            other = "something else of that sort" if one == other else other
            super().__init__(f"This can be {one} or {other}. Keep it to one kind of thing, or None.")


class Widened(Exception):
    """What was assumed of something was too narrow, so the function that holds it is translated again."""

    def __init__(self, owner: Hashable, key: Hashable, shape: object) -> None:
        self.owner, self.key, self.shape = owner, key, shape


class Table(dict[Any, Any]):
    """A dict of constants that is written out in a function. It is a constant itself until something changes it."""

    made_at: tuple[int, Hashable]

    def as_changeable(self) -> Widened:
        return Widened(self.made_at[0], self.made_at, True)


def is_group(value: Value, tag: object) -> bool:
    return isinstance(value, Group) and value.tag == tag


def is_put_together(value: Value) -> bool:
    return in_words(value) == TEXT


def is_named_tuple(cls: object) -> bool:
    return isinstance(cls, type) and issubclass(cls, tuple) and hasattr(cls, "_fields")


def in_words(value: Value) -> str:
    value = lifted(value)
    if isinstance(value, Scalar):
        return in_words(value.note[0]) if value.kind == CHOICE else value.kind
    if isinstance(value, List) or is_group(value, TUPLE):
        return "a list" if isinstance(value, List) and not value.is_tuple else "a tuple"
    if isinstance(value, Group):
        noun = f"a {value.tag.__name__}" if isinstance(value.tag, type) else "a function"
        return in_words(value.parts[1]) if value.tag in (MAYBE, UNSET) else getattr(value.tag, "noun", noun)
    for cls, noun in ((list, "a list"), (dict, "a dict"), (set, "a set"), (frozenset, "a set")):
        if isinstance(value.value, cls):
            return noun
    return "None" if value.value is None else "a function" if callable(value.value) else "a constant"


def registers(value: Value) -> list[str]:
    if isinstance(value, Group):
        return [register for part in value.parts for register in registers(part)]
    return [] if isinstance(value, Known) else [value.register]


def filled(shape: Value, next_register: Callable[[], str]) -> Value:
    if isinstance(shape, Group):
        return Group(shape.tag, tuple(filled(part, next_register) for part in shape.parts))
    if isinstance(shape, Scalar):
        return Scalar(shape.kind, next_register(), shape.note)
    return shape if isinstance(shape, Known) else replace(shape, register=next_register())


def shape_of(value: Value) -> Value:
    return filled(value, str)


def unowned(shape: Value) -> Value:
    """Without the places where its lists were made."""
    if isinstance(shape, Group):
        return Group(shape.tag, tuple(map(unowned, shape.parts)))
    return List(shape.item and unowned(shape.item), None, shape.is_tuple) if isinstance(shape, List) else shape


def fits(item: Value | None, shape: Value | None) -> bool:
    """Whether items that were stored in the one shape can be read in the other."""
    if item is None or item == shape:
        return True
    if isinstance(item, Group) and isinstance(shape, Group):
        return item.tag == shape.tag and len(item.parts) == len(shape.parts) and all(map(fits, item.parts, shape.parts))
    if isinstance(item, List) and isinstance(shape, List):
        return fits(item.item, shape.item)
    if not (isinstance(item, Scalar) and isinstance(shape, Scalar)):
        return False
    if item.kind == CHOICE:
        return shape.note[: len(item.note)] == item.note
    return item.kind == shape.kind or (item.kind, shape.kind) == (FLAG, WHOLE)


def bits_of(fraction: float) -> int:
    return struct.unpack("q", struct.pack("d", fraction))[0]


def _is_a_record(tag: object) -> bool:
    """A class of the user's. The engine's own keep their constants, as those choose what code is written."""
    return isinstance(tag, type) and not is_ours(tag.__module__)


def lifted(value: Value, numbers_only: bool = False) -> Value:
    """In registers, as far as it can be, so that it may change."""
    if isinstance(value, Group):
        deep = not numbers_only and (value.tag in (TUPLE, MAYBE, UNSET) or _is_a_record(value.tag))
        return Group(value.tag, tuple(lifted(part, not deep) for part in value.parts))
    if not isinstance(value, Known):
        return value
    if isinstance(held := value.value, bool):
        return value if numbers_only else Scalar(FLAG, str(int(held)))
    if isinstance(held, int):
        if not -(2**63) <= held < 2**63:
            raise Slip("This number is too large: the limit is about 9 million million million.")
        return Scalar(WHOLE, str(int(held)))
    if isinstance(held, float):
        return Scalar(FRACTION, str(bits_of(held)))
    if numbers_only:
        return value
    if isinstance(held, str):
        return Scalar(WORD, str(word_code(held)), None)
    return Group(TUPLE, tuple(lifted(Known(each)) for each in held)) if type(held) is tuple else value


def items_of(value: Value) -> Sequence[Value] | None:
    """Of a tuple or a constant list."""
    if isinstance(value, Known) and isinstance(value.value, tuple | list):
        return [Known(each) for each in value.value]
    return value.parts if isinstance(value, Group) and (value.tag == TUPLE or is_named_tuple(value.tag)) else None


def item_shape(items: Sequence[Value]) -> Value | None:
    return reduce(common, (shape_of(lifted(item)) for item in items)) if items else None


def _as_list(value: Value) -> List | None:
    if isinstance(value, List):
        return value
    if (items := items_of(value)) is None or is_named_tuple(
        value.tag if isinstance(value, Group) else type(getattr(value, "value", None))
    ):
        return None
    return List(item_shape(items), None, not (isinstance(value, Known) and isinstance(value.value, list)))


def _of_scalars(a: Scalar, b: Scalar) -> Scalar:
    if a.kind == b.kind == CHOICE:
        return Scalar(CHOICE, note=tuple(dict.fromkeys(a.note + b.note)))
    if a.kind in NUMBERS and b.kind in NUMBERS:
        return Scalar(max(a.kind, b.kind, key=NUMBERS.index), note=a.note if a.note == b.note else "")
    if a.kind != b.kind:
        raise Mismatch(a, b)
    notes = {a.note, b.note} - {None}  # A word that is written out is of any kind.
    return Scalar(WORD, note=None if not notes else notes.pop() if len(notes) == 1 else "")


def _of_lists(a: List, b: List) -> List:
    item = common(a.item, b.item) if a.item and b.item else a.item or b.item
    for each in (a, b):
        if each.made_at and each.item != item:
            raise Widened(each.made_at[0], each.made_at, item)
    is_either = a.is_tuple != b.is_tuple or a.may_be_tuple or b.may_be_tuple
    return List(item, a.made_at or b.made_at, a.is_tuple and b.is_tuple, may_be_tuple=is_either)


def as_built(value: Value, like: Value) -> Value:
    """A constant of the user's class, in parts as `like` is, if that was built during the game."""
    if isinstance(value, Known) and isinstance(like, Group) and type(value.value) is like.tag:
        return Group(like.tag, tuple(Known(getattr(value.value, name)) for name in like.tag.__match_args__))
    return value


def common(a: Value, b: Value) -> Value:
    """The shape that can hold both."""
    if a == b:
        return a
    for tag in (UNSET, MAYBE):
        if is_group(a, tag) or is_group(b, tag) or (tag == MAYBE and NONE in (a, b)):
            inner = [each.parts[1] if isinstance(each, Group) and each.tag == tag else each for each in (a, b)]
            inner = [shape_of(lifted(each)) for each in inner if tag == UNSET or each != NONE]
            return Group(tag, (Scalar(FLAG), reduce(common, inner)))
    a, b = shape_of(lifted(as_built(a, b))), shape_of(lifted(as_built(b, a)))
    if isinstance(a, Group) and isinstance(b, Group) and a.tag == b.tag and len(a.parts) == len(b.parts):
        return Group(a.tag, tuple(map(common, a.parts, b.parts)))
    if (first := _as_list(a)) and (second := _as_list(b)):
        return _of_lists(first, second)
    for one, other in ((a, b), (b, a)):
        if isinstance(other, Group) and in_words(other) == "a dict":
            for each in one.note if isinstance(one, Scalar) and one.kind == CHOICE else [one]:
                if isinstance(each, Known) and isinstance(each.value, Table):
                    raise each.value.as_changeable()
    a, b = (Scalar(CHOICE, note=(each,)) if isinstance(each, Known) else each for each in (a, b))
    if isinstance(a, Scalar) and isinstance(b, Scalar):
        return _of_scalars(a, b)
    raise Mismatch(a, b)


def rebuilt(shape: Value, numbers: Iterator[int], cells: Cells) -> Any:
    """The Python object that some registers stand for."""
    if isinstance(shape, Known):
        return cells.like(shape.value) if isinstance(shape.value, Cells) else shape.value
    if isinstance(shape, Group):
        if shape.tag in (MAYBE, UNSET):
            is_set, own = next(numbers), [next(numbers) for _ in registers(shape.parts[1])]
            return rebuilt(shape.parts[1], iter(own), cells) if is_set else None
        parts = [rebuilt(part, numbers, cells) for part in shape.parts]
        return shape.tag(*parts) if callable(shape.tag) else tuple(parts)
    number = next(numbers)
    if isinstance(shape, List):
        stored = map(load, range(load(number + 16), 1 << 63, 8))
        items = [rebuilt(shape.item or NONE, stored, cells) for _ in range(load(number))]
        return tuple(items) if shape.is_tuple else items
    if shape.kind == FRACTION:
        return struct.unpack("d", struct.pack("q", number))[0]
    if shape.kind == CHOICE:
        return shape.note[number].value
    return word_of(number) if shape.kind == WORD else bool(number) if shape.kind == FLAG else number


def flattened(value: Any, shape: Value, keep: Callable[[list[int]], int]) -> list[int]:
    """The reverse. `keep` stores some numbers and gives their address."""
    if isinstance(shape, Known):
        return []
    if isinstance(shape, Group):
        if shape.tag == MAYBE:
            return [0] * len(registers(shape)) if value is None else [1, *flattened(value, shape.parts[1], keep)]
        parts = value if shape.tag == TUPLE else [getattr(value, name) for name in shape.tag.__match_args__]
        return [each for part, inner in zip(parts, shape.parts, strict=True) for each in flattened(part, inner, keep)]
    if isinstance(shape, List):
        items = [number for item in value for number in flattened(item, shape.item or NONE, keep)]
        return [keep([len(value), -1, keep(items)])]
    if shape.kind == CHOICE:
        return [shape.note.index(Known(value))]
    return [bits_of(value) if shape.kind == FRACTION else word_code(value) if shape.kind == WORD else int(value)]
