"""Calls, and loops over whatever can be looped over."""

import ast
import dataclasses
import inspect
import math
from collections.abc import Callable, Hashable, Sequence
from types import BuiltinMethodType, FunctionType
from typing import Any

from sim.jit.fingerprint import is_ours
from sim.jit.translating import library
from sim.jit.translating.blocks import Unreachable
from sim.jit.translating.frames import Closure, Generator, Name, Scope, Shared, method_of
from sim.jit.translating.intrinsics import INTRINSICS
from sim.jit.translating.members import Members
from sim.jit.translating.sources import Code, code_of
from sim.jit.translating.values import (
    BOUND,
    CHOICE,
    NONE,
    TUPLE,
    WHOLE,
    Group,
    Known,
    Mismatch,
    Scalar,
    Value,
    filled,
    item_shape,
    items_of,
    lifted,
    registers,
    shape_of,
)
from sim.jit.translating.workspace import DEPTH, MOST_DEPTH, USERS_LINES, Slip

_PURE = (len, range, abs, int, float, bool, str, round, min, max, sum, divmod, pow, tuple, frozenset, ord, chr)


def _is_pure(function: Any) -> bool:
    """Whether it may be run now, given only constants."""
    owner = function.__self__ if isinstance(function, BuiltinMethodType) else None
    return any(function is each for each in _PURE) or owner is math or isinstance(owner, str | dict | frozenset)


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
        self.changing: list[Hashable] = []  # the variables that the bodies of the loops around this place assign to

    def run(self, statements: Sequence[ast.stmt]) -> None:
        raise NotImplementedError

    def _enter(self, code: Code, variables: dict[Name, Value]) -> Value:
        if code.is_generator:
            return Group(Generator(code, tuple(variables)), tuple(variables.values()))
        given = {name: lifted(value, numbers_only=True) for name, value in variables.items()}
        place = self.program.place
        symbol, result, is_recursive = self.program.function(code, {n: shape_of(v) for n, v in given.items()})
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
        if isinstance(function, Hashable) and function in INTRINSICS:
            try:
                inspect.signature(INTRINSICS[function]).bind(self, *arguments, **keywords)
            except TypeError:
                raise Slip(f"{function.__name__}() is given the wrong number of things.") from None
            return INTRINSICS[function](self, *arguments, **keywords) or NONE
        if isinstance(function, type) and dataclasses.is_dataclass(function):
            names = function.__match_args__  # type: ignore[attr-defined]
            parts = dict(zip(names, arguments, strict=False)) | keywords
            if set(parts) != set(names):
                raise Slip(f"{function.__name__} must be given each of: {', '.join(names)}.")
            return Group(function, tuple(parts[name] for name in names))
        function = library.STAND_INS.get(function, function) if isinstance(function, Hashable) else function
        if isinstance(function, FunctionType) and (USERS_LINES in function.__globals__ or is_ours(function.__module__)):
            return self._enter(code := code_of(function), _bound(code, _defaults_of(function), arguments, keywords))
        if not callable(function):
            raise Slip(f"This is {self.program.described(Known(function))}, and takes no (brackets).")
        name = getattr(function, "__name__", "This")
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
        takes = code.node.args
        if not all(isinstance(each, ast.Constant) for each in takes.defaults):
            raise Slip("A default within a function must be a plain number or word. Use the variable itself.")
        pairs: Any = zip(reversed(takes.args), reversed(takes.defaults), strict=False)
        defaults: dict[str, Value] = {each.arg: Known(default.value) for each, default in pairs}
        return self._enter(code, captured | _bound(code, defaults, arguments, keywords))

    def _write_out(self, generator: Group, body: Callable[[Value], None]) -> None:
        outer, line = self.scope, self.users_line

        def on_yield(value: Value) -> None:
            own_line, self.scope, self.users_line = self.users_line, outer, line
            try:
                body(value)
            finally:
                self.scope, self.users_line = inner, own_line

        inner = self.scope = Scope(next(self.scope_numbers), generator.tag.code, on_yield)
        for name, value in zip(generator.tag.names, generator.parts, strict=True):
            self.variables[inner.number, *name] = value
        try:
            ends = self.reached(self.edge(), lambda: self.run(inner.code.body))
        finally:
            self.scope, self.users_line = outer, line
        self.join([*ends, *inner.returns])
        self.variables = {key: value for key, value in self.variables.items() if key[0] != inner.number}  # type: ignore[index]

    def each(self, items: Value, body: Callable[[Value], None]) -> None:
        """Write a loop."""
        items = self.present(items)
        if isinstance(items, Known):
            held = items.value
            if isinstance(held, range):
                items = Group(library.Range, tuple(map(Known, (held.start, held.stop, held.step))))
            elif isinstance(held, dict | str) or (isinstance(held, set | frozenset) and "'" not in repr(held)):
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
            raise Slip("A set has no fixed order. Loop over sorted(...) of it, or over a list.")
        else:
            hint = " To count up to it, write range(...)." if isinstance(items, Scalar) and items.kind == WHOLE else ""
            raise Slip(f"This is {what}, and cannot be looped over.{hint}")


def result_type(result: Value | None) -> str:
    """A status, and then the result's registers."""
    return f"{{i64{', i64' * len(registers(result or NONE))}}}"
