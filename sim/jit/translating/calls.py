"""Calls, and loops over whatever can be looped over."""

import ast
import dataclasses
import inspect
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from enum import EnumType
from types import BuiltinMethodType, FunctionType
from typing import Any

from sim.jit.fingerprint import is_ours
from sim.jit.translating import containers, library
from sim.jit.translating.blocks import Key, Unreachable
from sim.jit.translating.frames import (
    DEFAULT,
    ONLY_ONCE,
    Closure,
    Generator,
    Name,
    Scope,
    Shared,
    captured_in,
    method_of,
    require_settled,
)
from sim.jit.translating.intrinsics import INTRINSICS
from sim.jit.translating.members import Members
from sim.jit.translating.operations import require_whole
from sim.jit.translating.sources import Code, code_of, is_repeated
from sim.jit.translating.values import (
    BOUND,
    CHOICE,
    NONE,
    TUPLE,
    WHOLE,
    Group,
    Known,
    List,
    Mismatch,
    Scalar,
    Value,
    common,
    filled,
    is_named_tuple,
    item_shape,
    items_of,
    lifted,
    registers,
    shape_of,
)
from sim.jit.translating.workspace import DEPTH, MOST_DEPTH, USERS_LINES, Slip

_CONTAINERS = {
    set: containers.Set,
    dict: containers.Dict,
    Counter: containers.Counter,
    defaultdict: containers.DefaultDict,
}
NO_FIXED_ORDER = "A set has no fixed order. Loop over sorted(...) of it, or over a list."
_MOST_CHAINED = 4  # uses of one generator that feed each other, as in evens(evens(items))
_PURE = (
    len,
    range,
    abs,
    int,
    float,
    bool,
    str,
    round,
    min,
    max,
    sum,
    divmod,
    pow,
    tuple,
    frozenset,
    ord,
    chr,
    containers.of_a_constant_set,
)


def _is_pure(function: Any) -> bool:
    """Whether it may be run now, given only constants."""
    owner = function.__self__ if isinstance(function, BuiltinMethodType) else None
    return (
        any(function is each for each in _PURE)
        or owner is math
        or isinstance(owner, str | dict | frozenset)
        or isinstance(function, EnumType)
    )


def _has_one_order(items: Iterable[object]) -> bool:
    """Whether a set of them is in the same order in every process."""
    return all(_has_one_order(each) if type(each) is tuple else type(each) in (int, bool, float) for each in items)


def is_generator(value: Value) -> bool:
    return isinstance(value, Group) and isinstance(value.tag, Generator)


def _built(cls: Any, arguments: Sequence[Value], keywords: dict[str, Value]) -> Value:
    """An instance of a dataclass or a NamedTuple."""
    title, names = cls.__name__, cls.__match_args__
    if not is_ours(cls.__module__) and dataclasses.is_dataclass(cls):
        if hasattr(cls, "__post_init__") or len(dataclasses.fields(cls)) != len(names):
            raise Slip(f"{title} is too elaborate to be made during a game. Make it a NamedTuple.")
        defaults = {
            each.name: each.default for each in dataclasses.fields(cls) if each.default is not dataclasses.MISSING
        }
    else:
        defaults = getattr(cls, "_field_defaults", {})
    parts = (
        {name: Known(each) for name, each in defaults.items()} | dict(zip(names, arguments, strict=False)) | keywords
    )
    if set(parts) != set(names) or len(arguments) + len(keywords) > len(names):
        raise Slip(f"{title} must be given each of: {', '.join(names)}.")
    return Group(cls, tuple(parts[name] for name in names))


def _bound(
    code: Code, defaults: dict[str, Value], arguments: Sequence[Value], keywords: dict[str, Value]
) -> dict[Name, Value]:
    takes = code.node.args
    names = [each.arg for each in (*takes.posonlyargs, *takes.args)]
    given = dict(zip(names, arguments, strict=False))
    wanted = [*names, *(each.arg for each in takes.kwonlyargs)]
    is_wrong = (len(arguments) > len(names) and not takes.vararg) or takes.kwarg
    values = defaults | given | keywords
    if is_wrong or any(key in given or key not in wanted for key in keywords) or any(n not in values for n in wanted):
        shown = ", ".join(name for name in wanted if name != "self")
        hint = " The first is the game, `s`." if names[:1] == ["s"] and "s" not in keywords else ""
        raise Slip(f"This call does not fit {code.name.strip('_')}, which takes ({shown}).{hint}")
    rest = {takes.vararg.arg: Group(TUPLE, tuple(arguments[len(names) :]))} if takes.vararg else {}
    return {(code, name): value for name, value in ({name: values[name] for name in wanted} | rest).items()}


def _defaults_of(function: FunctionType) -> dict[str, Value]:
    parameters = inspect.signature(function, follow_wrapped=False).parameters.values()
    return {each.name: Known(each.default) for each in parameters if each.default is not each.empty}


def _has_a_choice(shape: Value | None) -> bool:
    if isinstance(shape, Group):
        return any(map(_has_a_choice, shape.parts))
    return isinstance(shape, Scalar) and shape.kind == CHOICE


def _is_one_shape(items: Sequence[Value]) -> bool:
    """Whether one loop can serve for all. If not, its body is written out for each."""
    try:
        shape = item_shape(items)
    except Mismatch:
        return False
    return len(items) > 1 and not _has_a_choice(shape)


class Calls(Members):
    def __init__(self, program: Shared, number: int, code: Code) -> None:
        super().__init__(program, number, code)
        self.changing: list[Key] = []  # the variables that the bodies of the loops around this place assign to
        self._yielding: tuple[Code, ...] = ()  # the generators that are being written out, one for another

    def run(self, statements: Sequence[ast.stmt]) -> None:
        raise NotImplementedError

    def list_of(self, site: Hashable, items: Sequence[Value]) -> List:
        made_at = self.identity, site
        for each in items:
            if is_generator(each):
                raise Slip(ONLY_ONCE)
            require_settled(captured_in(each))
        item, hint = item_shape(items), self.program.hint(made_at)
        shape = List(common(item, hint) if item and hint else item or hint, made_at)
        return List(shape.item, made_at, False, self.new_list(items, shape))

    def new_container(self, cls: Any, arguments: Sequence[Value], site: Hashable) -> Value:
        """A set or some kind of dict. Its lists belong to this site, so that each may hold its own kind of thing."""
        parts: list[Value] = [self.list_of((site, index), []) for index in range(1 if cls is set else 2)]
        if cls is defaultdict:
            parts, arguments = [*parts, arguments[0]], arguments[1:]
        made = Group(_CONTAINERS[cls], tuple(parts))
        if arguments:
            self.call(method_of(made, "update") or NONE, [made, *arguments])
        return made

    def _enter(self, code: Code, variables: dict[Name, Value]) -> Value:
        for (owner, name), value in variables.items():
            if owner is code and code.is_users and is_generator(value) and is_repeated(code.node, name, ast.Load):
                raise Slip(
                    f"{code.name} is given something that can be looped over only once. Give it list(...) of it."
                )
        if code.is_generator:
            return Group(Generator(code, tuple(variables)), tuple(variables.values()))
        given = {name: lifted(value, numbers_only=True) for name, value in variables.items()}
        place = self.program.place
        shapes = self.program.as_begun(code, {name: shape_of(value) for name, value in given.items()})
        symbol, result, is_recursive, changes = self.program.function(code, shapes)
        self.changes += changes
        self.program.place = place
        if is_recursive:
            depth = self.load(self.cell(DEPTH))
            too_deep = f"{code.name} has called itself {MOST_DEPTH} times over. Give it a way to stop, or use a loop."
            self.fail_if(self.test(f"icmp sge i64 {depth}, {MOST_DEPTH}"), too_deep)
            self.store(self.compute(f"add i64 {depth}, 1"), self.cell(DEPTH))
        kind = result_type(result)
        numbers = "".join(f", i64 {each}" for value in given.values() for each in registers(value))
        answer = self.compute(f"call {kind} {symbol}(ptr %m{numbers})")
        if is_recursive:
            self.store(depth, self.cell(DEPTH))
        status = self.compute(f"extractvalue {kind} {answer}, 0")
        if result is None:
            self.leave(status)
            raise Unreachable
        self.leave_if(status, status)
        parts = (self.compute(f"extractvalue {kind} {answer}, {1 + index}") for index in range(len(registers(result))))
        return filled(result, parts.__next__)

    def _of_a_constant_function(self, function: Any, arguments: Sequence[Value], keywords: dict[str, Value]) -> Value:
        if _is_pure(function) and all(isinstance(each, Known) for each in (*arguments, *keywords.values())):
            given: Any = arguments, keywords.items()
            known = self.worked_out(function, *(each.value for each in given[0]), **{k: v.value for k, v in given[1]})
            is_a_view = getattr(function, "__name__", "") in ("keys", "values", "items")
            return Known(tuple(known.value)) if is_a_view and isinstance(known, Known) else known
        name = getattr(function, "__name__", "This")
        for each in arguments if function is range else ():
            require_whole(each)
        if isinstance(function, Hashable) and function in INTRINSICS:
            try:
                inspect.signature(INTRINSICS[function]).bind(self, *arguments, **keywords)
            except TypeError:
                raise Slip(f"{name}() is given the wrong number of things.") from None
            return INTRINSICS[function](self, *arguments, **keywords) or NONE
        if is_named_tuple(function) or (isinstance(function, type) and dataclasses.is_dataclass(function)):
            return _built(function, arguments, keywords)
        if isinstance(function, EnumType) and len(arguments) == 1:
            members: Any = function
            return self.look_up({each.value: each for each in members}, arguments[0], None)
        if function is sorted and not keywords and len(arguments) == 1 and isinstance(arguments[0], Known):
            return self.call(Known(list), [self.worked_out(sorted, arguments[0].value)])
        if function in (dict, Counter, defaultdict) and not keywords:
            return self.new_container(function, arguments, function)
        function = library.STAND_INS.get(function, function) if isinstance(function, Hashable) else function
        if isinstance(function, FunctionType) and (USERS_LINES in function.__globals__ or is_ours(function.__module__)):
            return self._enter(code := code_of(function), _bound(code, _defaults_of(function), arguments, keywords))
        if not callable(function):
            raise Slip(f"This is {self.program.described(Known(function))}, and takes no (brackets).")
        raise Slip(f"{name}() cannot be used in a game. {self.program.hint_for(name + '()')}")

    def call(self, function: Value, arguments: Sequence[Value], keywords: dict[str, Value] | None = None) -> Value:
        function, keywords = self.present(function), keywords or {}
        if isinstance(function, Known):
            return self._of_a_constant_function(function.value, arguments, keywords)
        if isinstance(function, Scalar) and function.kind == CHOICE:
            return self.spread(function, lambda each: self.call(each, arguments, keywords))
        if isinstance(function, Group) and function.tag == BOUND:
            return self.call(function.parts[0], [function.parts[1], *arguments], keywords)
        if not (isinstance(function, Group) and isinstance(function.tag, Closure)):
            raise Slip(f"This is {self.program.described(function)}, and takes no (brackets).")
        code, captured = function.tag.code, dict(zip(function.tag.names, function.parts, strict=True))
        own = {name: value for (owner, name), value in captured.items() if owner is code}
        defaults = {name.removeprefix(DEFAULT): value for name, value in own.items()}
        return self._enter(code, captured | _bound(code, defaults, arguments, keywords))

    def _write_out(self, generator: Group, body: Callable[[Value], None]) -> None:
        outer, line, place = self.scope, self.users_line, self.program.place
        if generator.tag.code.is_users and self._yielding.count(generator.tag.code) > _MOST_CHAINED:
            raise Slip(f"{generator.tag.code.name} both yields and calls itself. Have it return a list.")
        around = self._yielding

        def on_yield(value: Value) -> None:
            own_line, self.scope, self.users_line = self.users_line, outer, line
            self._yielding, self.program.place = around, place
            try:
                body(value)
            finally:
                self.scope, self.users_line, self._yielding = inner, own_line, (*around, inner.code)

        inner = self.scope = Scope(next(self.scope_numbers), generator.tag.code, on_yield)
        self._yielding = (*around, inner.code)
        for name, value in zip(generator.tag.names, generator.parts, strict=True):
            self.variables[inner.number, *name] = value
        try:
            ends = self.reached(self.edge(), lambda: self.run(inner.code.body))
        finally:
            self.scope, self.users_line, self._yielding = outer, line, around
        self.program.place = place
        self.join([*ends, *inner.returns])
        self.variables = {key: value for key, value in self.variables.items() if key[0] != inner.number}

    def each(self, items: Value, body: Callable[[Value], None]) -> None:
        """Write a loop."""
        items = self.present(items)
        if isinstance(items, Known):
            held = items.value
            if isinstance(held, range):
                items = Group(library.Range, tuple(map(Known, (held.start, held.stop, held.step))))
            elif isinstance(held, dict | str | EnumType) or (
                isinstance(held, set | frozenset) and _has_one_order(held)
            ):
                items = Known(tuple(held))
        if isinstance(items, Scalar) and items.kind == CHOICE:
            self.spread(items, lambda one: self.each(one, body))
        elif (listed := items_of(items)) is not None:
            if _is_one_shape(listed):
                self.each(self.as_list(items), body)
            else:
                for item in listed:
                    body(item)
        elif isinstance(items, Group) and isinstance(items.tag, Generator):
            self._write_out(items, body)
        elif method := method_of(items, "__iter__"):
            self.each(self.call(method, [items]), body)
        elif (what := self.program.described(items)) == "a set":
            raise Slip(NO_FIXED_ORDER)
        else:
            hint = " To count up to it, write range(...)." if isinstance(items, Scalar) and items.kind == WHOLE else ""
            raise Slip(f"This is {what}, and cannot be looped over.{hint}")


def result_type(result: Value | None) -> str:
    """A status, and then the result's registers."""
    return f"{{i64{', i64' * len(registers(result or NONE))}}}"
