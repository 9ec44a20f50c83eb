"""Attributes and items: reading them, and assigning to them."""

import inspect
import operator
from collections import Counter, defaultdict
from types import FunctionType, MethodType, ModuleType
from typing import Any, NoReturn

from sim.common.errors import suggest
from sim.jit.translating import containers, library
from sim.jit.translating.blocks import Edge
from sim.jit.translating.frames import class_of, method_of
from sim.jit.translating.operations import Operations, is_sequence, is_tuple, require_whole
from sim.jit.translating.values import (
    BOUND,
    CHOICE,
    NONE,
    TUPLE,
    WHOLE,
    WORD,
    Group,
    Known,
    List,
    Scalar,
    Table,
    Value,
    in_words,
    is_named_tuple,
    item_shape,
    items_of,
)
from sim.jit.translating.workspace import Cells, Slip

OUTSIDE_THE_STATE = (
    "This changes something that is no part of the game's state, and would carry over into the next game. "
    "Declare it in the game's class, as in total = Number()."
)
_CHANGING = set("append extend insert pop popitem remove discard clear sort reverse add update setdefault".split())
_MISSING = object()


def refuse_change(held: object) -> NoReturn:
    raise held.as_changeable() if isinstance(held, Table) else Slip(OUTSIDE_THE_STATE)


def dict_get() -> None:
    """Stands for the method `get` of a constant dict."""


def _is_cells(value: Value) -> bool:
    return isinstance(value, Known) and isinstance(value.value, Cells)


def _lacking(value: Value, name: str) -> Slip:
    cls: Any = class_of(value)
    if hasattr(cls, "_lacks"):
        return Slip(cls._lacks(name))
    if in_words(value) == WORD:
        return Slip(f"A word can only be compared, and has no {name!r}. Give the sheet a column for what you need.")
    owner = value.value if isinstance(value, Known) else cls
    known = [each for each in dir(owner) if not each.startswith("_") and each != "noun"] if owner else []
    return Slip(f"This is {in_words(value)}, and has no {name!r}. {suggest(name, known) if known else ''}".strip())


class Members(Operations):
    def _of_a_constant(self, owner: Known, name: str) -> Value:
        held = owner.value
        if isinstance(held, list | dict | set) and name in _CHANGING:
            refuse_change(held)
        if isinstance(held, dict | set) and name == "copy":
            return Group(BOUND, (Known(dict if isinstance(held, dict) else set), owner))
        if isinstance(held, set | frozenset) and not name.startswith("_") and hasattr(containers.Set, name):
            return self.attribute(self.call(Known(set), [owner]), name)
        if isinstance(held, dict) and name == "get":
            return Group(BOUND, (Known(dict_get), owner))
        if isinstance(held, list | tuple) and name in ("index", "count", "copy"):
            return Group(BOUND, (Known(getattr(library.Changeable, name)), owner))
        if (found := getattr(held, name, _MISSING)) is _MISSING:
            raise _lacking(owner, name)
        if isinstance(found, MethodType) and not isinstance(held, ModuleType):
            return Group(BOUND, (Known(found.__func__), Known(found.__self__)))
        return Known(found)

    def attribute(self, owner: Value, name: str) -> Value:
        owner = self.present(owner)
        if isinstance(owner, Known):
            return self._of_a_constant(owner, name)
        if isinstance(owner, Scalar) and owner.kind == CHOICE:
            return self.spread(owner, lambda each: self.attribute(each, name))
        if self.scope.code.is_users and name in _CHANGING:
            self.changes += 1
        cls = class_of(owner)
        if items_of(owner) is not None and not (is_named_tuple(cls) and name in {*dir(cls)} - {"count", "index"}):
            cls = library.Sequence
        if isinstance(owner, Group) and name in (names := getattr(cls, "__match_args__", ())):
            return owner.parts[names.index(name)]
        found = inspect.getattr_static(cls, name, _MISSING) if cls else _MISSING
        if found is _MISSING:
            raise _lacking(owner, name)
        if isinstance(found, FunctionType):
            return Group(BOUND, (Known(found), owner))
        if isinstance(found, property):
            return self.call(Known(found.fget), [owner])
        if isinstance(getter := getattr(type(found), "__get__", None), FunctionType):
            return self.call(Known(getter), [Known(found), owner, Known(cls)])
        return Known(getattr(cls, name))

    def set_attribute(self, owner: Value, name: str, value: Value) -> None:
        owner = self.present(owner)
        if (cls := class_of(owner)) is None:
            raise Slip(OUTSIDE_THE_STATE)
        found = inspect.getattr_static(cls, name, _MISSING)
        if hasattr(found, "why_fixed"):
            raise Slip(found.why_fixed)
        if isinstance(setter := getattr(type(found), "__set__", None), FunctionType):
            self.call(Known(setter), [Known(found), owner, value])
        elif found is _MISSING and name not in getattr(cls, "__match_args__", ()):
            raise _lacking(owner, name)
        else:
            raise Slip(f"{name!r} cannot be changed. What changes in a game is declared in its class.")

    def as_list(self, items: Value) -> List:
        if (listed := items_of(items)) is None:
            assert isinstance(items, List)
            return items
        shape = List(item_shape(listed), None, is_tuple(items))
        return List(shape.item, None, shape.is_tuple, self.converted(items, shape)[0])

    def look_up(self, table: dict[Any, Any], key: Value, default: Value | None) -> Value:
        ends: list[Edge] = []
        for each, held in table.items():
            is_it = self.equal(key, Known(each))
            if is_it == Known(True):
                return self.join([*ends, self.edge(Known(held))])
            if isinstance(is_it, Scalar):
                this, other = self.fork(is_it.register)
                ends.append(this._replace(value=Known(held)))
                self.go_to(other)
        rest = self.reached(self.edge(), lambda: default or self.call(Known(containers.no_such_key), [key]))
        return self.join([*ends, *rest])

    def item(self, owner: Value, index: Value) -> Value:
        owner = self.present(owner)
        if _is_cells(owner):
            return Scalar(WHOLE, self.load(self.cell(self.whole(index).register)))
        if isinstance(owner, Scalar) and owner.kind == CHOICE:
            return self.spread(owner, lambda each: self.item(each, index))
        if isinstance(owner, Known) and isinstance(owner.value, defaultdict):
            raise Slip("Even to read a defaultdict can change it. Make it a plain dict, and write .get(key, 0).")
        if is_sequence(owner):
            require_whole(index)
        if isinstance(owner, Known) and isinstance(index, Known):
            return self.worked_out(operator.getitem, owner.value, index.value)
        if isinstance(owner, Known) and isinstance(owner.value, dict):
            return self.look_up(owner.value, index, Known(0) if isinstance(owner.value, Counter) else None)
        if isinstance(owner, Known) and isinstance(owner.value, str | range):
            owner = Known(tuple(owner.value))
        if (items := items_of(owner)) is not None:
            if isinstance(index, Known) and index.value in range(-len(items), len(items)):
                return items[index.value]
            owner = self.as_list(owner)
        if method := method_of(owner, "__getitem__"):
            return self.call(method, [owner, self.number(index) if isinstance(owner, List) else index])
        raise Slip(f"This is {self.program.described(owner)}, and takes no [index].")

    def slice(self, owner: Value, start: Value, stop: Value, step: Value) -> Value:
        owner, bounds = self.present(owner), (start, stop, step)
        if isinstance(owner, Scalar) and owner.kind == CHOICE:
            return self.spread(owner, lambda each: self.slice(each, *bounds))
        if len(known := [each.value for each in bounds if isinstance(each, Known)]) == len(bounds) and known[2] != 0:
            if isinstance(owner, Known) and isinstance(owner.value, str | range):
                return self.worked_out(operator.getitem, owner.value, slice(*known))
            if is_tuple(owner) and (items := items_of(owner)) is not None:
                return Group(TUPLE, tuple(items[slice(*known)]))
        for each in bounds:
            require_whole(each)
        if in_words(owner) in (WORD, "a dict"):
            raise Slip(f"This is {in_words(owner)}, and cannot be cut into parts. Keep the parts in a list.")
        made = self.call(Known(library.sliced), [owner, start, stop, Known(1) if step == NONE else step])
        return self.call(Known(library.Machine.as_tuple), [made]) if is_tuple(owner) else made

    def set_item(self, owner: Value, index: Value, value: Value) -> None:
        owner = self.present(owner)
        if is_sequence(owner):
            require_whole(index)
        self.changes += _is_cells(owner) or self.scope.code.is_users
        if _is_cells(owner):
            self.store(self.whole(value).register, self.cell(self.whole(index).register))
        elif method := method_of(owner, "__setitem__"):
            self.call(method, [owner, index, value])
        elif isinstance(owner, Known) and not is_tuple(owner):
            refuse_change(owner.value)
        elif isinstance(owner, Scalar) and owner.kind == CHOICE:
            self.spread(owner, lambda each: self.set_item(each, index, value))
        else:
            raise Slip(f"This is {self.program.described(owner)}, whose items cannot be set.")
