"""A function being translated: its scopes and names, its faults, and the lists that it makes."""

import ast
import builtins
import inspect
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from types import FunctionType
from typing import Any, NamedTuple, NoReturn, Protocol

from sim.common.errors import nearest
from sim.jit.translating import library
from sim.jit.translating.blocks import Blocks, Constants, Edge, Key, Unreachable, Unusable
from sim.jit.translating.sources import Code, bound_in, defaults_in, free_in, is_repeated
from sim.jit.translating.values import (
    CHOICE,
    MAYBE,
    NONE,
    TWO_FUNCTIONS,
    UNSET,
    WHOLE,
    Group,
    Known,
    List,
    Scalar,
    Value,
    lifted,
    registers,
    shape_of,
)
from sim.jit.translating.workspace import FAULT, LINE, TEXT, TEXT_VALUES, VALUES, Place, Slip, place_in

Name = tuple[Code, str]  # a variable, with the function that it belongs to
ONLY_ONCE = "This can be looped over only once. Keep a list of it: list(...), or [square brackets]."
CARRIED = "carried"  # in the key of a hint that a variable is read after the round of a loop that set it
DEFAULT = "default of "  # before the name of an inner function's parameter


class Translated(NamedTuple):
    symbol: str
    result: Value | None  # None if it never returns
    is_recursive: bool = False
    changes: bool = True  # the game, or a list of the user's


class Shared(Constants, Protocol):
    """What the functions of one program share; see program.py."""

    hints: dict[Hashable, Any]  # from translations that had to begin again
    shapes: dict[str, Value]  # of stored values
    place: Place | None  # the user's line that is being translated

    def function(self, code: Code, parameters: dict[Name, Value]) -> Translated: ...
    def hint(self, key: Hashable) -> Value | None: ...
    def as_begun(self, code: Code, parameters: dict[Name, Value]) -> dict[Name, Value]: ...
    def numbered(self, thing: Hashable) -> int: ...
    def expect(self, kind: str | None, word: object) -> None: ...
    def described(self, value: Value) -> str: ...
    def hint_for(self, name: str) -> str: ...


@dataclass(frozen=True)
class Closure:
    """The tag of a function with the variables that it has captured."""

    code: Code
    names: tuple[Name, ...]


@dataclass(frozen=True)
class Generator:
    """The tag of a generator that has its arguments. It is written out wherever it is looped over."""

    code: Code
    names: tuple[Name, ...]
    noun = "a generator"


@dataclass
class Loop:
    breaks: list[Edge] = field(default_factory=list)
    continues: list[Edge] = field(default_factory=list)


@dataclass
class Scope:
    """Of the function, or of a generator that is written out within it."""

    number: int
    code: Code
    on_yield: Callable[[Value], None] | None = None
    returns: list[Edge] = field(default_factory=list)
    loops: list[Loop] = field(default_factory=list)


def class_of(value: Value) -> type | None:
    if isinstance(value, List):
        return library.Sequence if value.is_tuple else library.Changeable
    return value.tag if isinstance(value, Group) and isinstance(value.tag, type) else None


def method_of(value: Value, name: str) -> Known | None:
    found = (cls := class_of(value)) and inspect.getattr_static(cls, name, None)
    return Known(found) if isinstance(found, FunctionType) else None


def captured_in(value: Value) -> Iterator[Name]:
    """The user's variables that the functions and generators within it have taken along."""
    if isinstance(value, Group):
        if isinstance(value.tag, Closure | Generator):
            yield from (name for name in value.tag.names if name[0].is_users and name[0] is not value.tag.code)
        for part in value.parts:
            yield from captured_in(part)


def require_settled(names: Iterable[Name]) -> None:
    """A function takes along the values of variables, where Python would look at them afresh."""
    for owner, name in names:
        if is_repeated(owner.node, name, ast.Store):
            raise Slip(
                f"This keeps a function that reads {name!r}, which changes afterwards. "
                f"Give the function its own copy, as in lambda {name}={name}: ..."
            )


class Frames(Blocks):
    def __init__(self, program: Shared, number: int, code: Code) -> None:
        super().__init__(program)
        self.program, self.identity, self.scope_numbers = program, number, count()
        self.scope = Scope(next(self.scope_numbers), code)
        self.users_line = 0  # the number of the innermost place in the user's code, within this function
        self.changes = 0  # how many steps have been written that change the game, or a list of the user's

    def call(self, function: Value, arguments: Sequence[Value], keywords: dict[str, Value] | None = None) -> Value:
        raise NotImplementedError

    def at(self, node: ast.stmt | ast.expr | ast.pattern) -> None:
        if self.scope.code.is_users:
            self.program.place = place_in(self.scope.code.file, node.lineno, self.scope.code.globals)
            self.users_line = self.program.numbered(self.program.place)

    def key_of(self, name: str) -> Key:
        return self.scope.number, self.scope.code.owner_of(name), name

    def captured_by(self, node: ast.AST, around: Code) -> dict[Name, Value]:
        """The variables that it reads, and those of the inner functions that it calls."""
        captured: dict[Name, Value] = {}
        waiting = [(node, around)]
        while waiting:
            node, around = waiting.pop()
            for name in defaults_in(around.node) if node is around.node else ():
                if default := self.variables.get((self.scope.number, around, DEFAULT + name)):
                    captured[around, DEFAULT + name] = default
            for name in around.outer_names if node is around.node else free_in(node):
                owner = around.owner_of(name)
                value = self.variables.get((self.scope.number, owner, name))
                if isinstance(value, Known) and isinstance(value.value, Unusable):
                    raise value.value.error
                if owner and value and (owner, name) not in captured:
                    captured[owner, name] = value
                    if isinstance(value, Known) and isinstance(inner := value.value, Code):
                        waiting.append((inner.node, inner))
        return captured

    def closure_of(self, code: Code) -> Value:
        captured = self.captured_by(code.node, code)
        return Group(Closure(code, tuple(captured)), tuple(captured.values()))

    def named(self, name: str) -> Value:
        code = self.scope.code
        if code.owner_of(name) is None:
            for known in (code.constants, code.globals, vars(builtins)):
                if name in known:
                    return Known(known[name])
            match = nearest(name, [*bound_in(code.node), *code.globals], 0.75)
            hint = self.program.hint_for(name) or (f"Did you mean {match!r}?" if match else "")
            raise Slip(f"{name!r} is not defined. {hint}".strip())
        value, unset = self.variables.get(self.key_of(name)), f"{name!r} has no value yet. Give it one further up."
        if value is None and (self.identity, CARRIED, self.key_of(name)[1:]) in self.program.hints:
            self.fail(Known(unset))  # So far, only the first round of its loop has been written.
        if value is None:
            raise Slip(unset + (" A game's state belongs in its class." if name in code.globals else ""))
        if isinstance(value, Group) and value.tag == UNSET:
            self.fail_unless(value.parts[0], unset)
            return value.parts[1]
        if isinstance(value, Known) and isinstance(value.value, Unusable):
            raise value.value.error
        if isinstance(value, Scalar) and value.kind == CHOICE and isinstance(value.note[0].value, Code):
            raise Slip(TWO_FUNCTIONS)
        return self.closure_of(value.value) if isinstance(value, Known) and isinstance(value.value, Code) else value

    def keep_text(self, text: Value) -> None:
        if len(own := registers(text)) > TEXT_VALUES:
            raise Slip("This text is made of too many values. Split it into two.")
        for index, register in enumerate(own):
            self.store(register, self.cell(VALUES + index))
        self.store(self.program.numbered(shape_of(text)), self.cell(TEXT))

    def leave(self, status: int | str) -> None:
        """The innermost of the user's lines is the first to be noted."""
        if self.users_line:
            noted = self.load(self.cell(LINE))
            is_first = self.compute(f"icmp eq i64 {noted}, 0")
            self.store(self.compute(f"select i1 {is_first}, i64 {self.users_line}, i64 {noted}"), self.cell(LINE))
        self.store(status, "%status")
        self.write("br label %leave")

    def fail(self, error: Value) -> NoReturn:
        self.keep_text(error)
        self.store(0, self.cell(LINE))
        self.leave(FAULT)
        raise Unreachable

    def fail_if(self, condition: Value, message: str) -> None:
        if not isinstance(condition, Known):
            failing, sound = self.fork(registers(condition)[0], is_rare=True)
            self.reached(failing, lambda: self.fail(Known(message)))
            self.go_to(sound)
        elif condition.value:
            self.fail(Known(message))

    def fail_unless(self, condition: Value, message: str) -> None:
        self.fail_if(Scalar(WHOLE, self.compute(f"xor i64 {registers(lifted(condition))[0]}, 1")), message)

    def leave_if(self, condition: str, status: str) -> None:
        leaving, staying = self.fork(condition, is_rare=True)
        self.go_to(leaving)
        self.leave(status)
        self.go_to(staying)

    def present(self, value: Value) -> Value:
        """Where None cannot be used."""
        if not (isinstance(value, Group) and value.tag == MAYBE):
            return value
        wanted = self.program.described(value.parts[1])
        self.fail_unless(value.parts[0], f"This needs {wanted}, and has None. Ask first whether it `is None`.")
        return value.parts[1]

    def spread(self, choice: Scalar, work: Callable[[Value], Value | None]) -> Value:
        """Do something with whichever of its constants it is."""
        ends = []
        for index, each in enumerate(choice.note[:-1]):
            other, this = self.fork(self.compute(f"xor i64 {choice.register}, {index}"))
            ends += self.reached(this, partial(work, each))
            self.go_to(other)
        return self.join([*ends, *self.reached(self.edge(), lambda: work(choice.note[-1]))])

    def worked_out(self, function: Callable[..., object], *arguments: object, **keywords: object) -> Value:
        """In Python, now. What that raises is a fault only if the game comes here."""
        try:
            return Known(function(*arguments, **keywords))
        except ZeroDivisionError:
            self.fail(Known("This divides by 0. Ask first whether the number is 0."))
        except KeyError as error:
            self.fail(Known(f"There is no {error} in this table. Add it, or give a default, as in .get(key, 0)."))
        except (ArithmeticError, LookupError, ValueError) as error:
            self.fail(Known(f"This cannot be worked out: {error}."))
        except TypeError as error:
            raise Slip(f"This cannot be worked out: {error}.") from None

    def new_list(self, items: Sequence[Value], shape: List) -> str:
        numbers = [each for item in items for each in self.converted(item, shape.item or NONE)]
        width = 8 * len(registers(shape.item or NONE))
        sizes = [Known(len(items)), Known(len(items) or 8), Known(width)]
        (address,) = registers(self.call(Known(library.new_list), sizes))
        for index, register in enumerate(numbers):
            self.store(register, self.pointer(address, 3 + index))
        return address
