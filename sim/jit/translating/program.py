"""Some entry points, translated with all that they call; and what their faults mean."""

import ctypes
import hashlib
import sys
import traceback
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from types import FunctionType
from typing import Any, NamedTuple

from sim.jit.translating.calls import result_type
from sim.jit.translating.frames import Name, Translated
from sim.jit.translating.intrinsics import DECLARATIONS
from sim.jit.translating.sources import Code, code_of
from sim.jit.translating.statements import Function
from sim.jit.translating.values import (
    NONE,
    WHOLE,
    Group,
    Known,
    List,
    Scalar,
    Value,
    Widened,
    in_words,
    lifted,
    rebuilt,
    shape_of,
    unowned,
)
from sim.jit.translating.workspace import (
    ERROR_SLOT,
    FAULT,
    LINE,
    SIGNAL,
    TEXT,
    TEXT_VALUES,
    USERS_LINES,
    VALUES,
    Cells,
    Place,
    Signal,
    Slip,
    place_in,
)

Entry = Callable[[Any, int, int], int]  # (cells, two numbers)
_MOST_NESTED, _MOST_TRIES = 100, 200
_UNSETTLED = "What this list holds cannot be worked out. Keep it to one kind of thing."
_TOO_HARD = "This cannot be compiled. Write it more plainly, one step to a line."
_numbered: dict[int, Any] = {}  # the lines and the texts of every program, by the numbers in its code


class Fault(NamedTuple):
    message: str
    place: Place | None = None

    def __str__(self) -> str:
        return f"{self.place}\n{self.message}" if self.place else self.message


class Refused(Exception):
    """A slip that shows before anything is run. Its argument is the Fault."""


@dataclass
class _Begun:
    code: Code
    parameters: dict[Name, Value]
    assumed: Value | None
    is_recursive: bool = False


@dataclass
class Program:
    identity: str  # of the user's text
    shapes: dict[str, Value] = field(default_factory=dict)
    hint_for: Callable[[str], str] = lambda name: ""  # what to say of a name that is not defined, or a "function()"
    word_kinds: Mapping[str, str] = field(default_factory=dict)  # how to speak of a word of each kind
    place: Place | None = None
    hints: dict[Hashable, Any] = field(default_factory=dict)
    expected: dict[tuple[str, str], Place | None] = field(default_factory=dict)  # (kind, word) -> where
    _numbers: dict[Hashable, int] = field(default_factory=dict)
    _begun: dict[int, _Begun] = field(default_factory=dict)
    _done: dict[int, tuple[Translated, str]] = field(default_factory=dict)
    _constants: dict[tuple[str, ...], int] = field(default_factory=dict)

    def _count(self, thing: Hashable) -> int:
        return self._numbers.setdefault(thing, len(self._numbers) + 1)

    def numbered(self, thing: Hashable) -> int:
        number = int.from_bytes(hashlib.sha256(self.identity.encode()).digest()[:4]) << 24 | self._count(thing)
        _numbered[number] = thing
        return number

    def expect(self, kind: str | None, word: object) -> None:
        if kind and word and isinstance(word, str):
            self.expected.setdefault((kind, word), self.place)

    def described(self, value: Value) -> str:
        return self.word_kinds.get(value.note, in_words(value)) if isinstance(value, Scalar) else in_words(value)

    def constant(self, numbers: Sequence[str]) -> str:
        return f"ptrtoint (ptr @c.{self._constants.setdefault(tuple(numbers), len(self._constants))} to i64)"

    def _up_to_date(self, shape: Value, depth: int) -> Value:
        if depth > _MOST_NESTED:
            raise Slip(_UNSETTLED)
        if isinstance(shape, Group):
            return Group(shape.tag, tuple(self._up_to_date(part, depth + 1) for part in shape.parts))
        if isinstance(shape, List) and (item := self.hints.get(shape.made_at, shape.item)):
            return replace(shape, item=self._up_to_date(item, depth + 1))
        return shape

    def hint(self, key: Hashable) -> Value | None:
        """A shape that had to be widened. The lists within it may have been widened since."""
        return (shape := self.hints.get(key)) and self._up_to_date(shape, 0)

    def as_begun(self, code: Code, parameters: dict[Name, Value]) -> dict[Name, Value]:
        """A function that hands itself a new list would otherwise be translated anew at each depth."""
        wanted = [(name, unowned(shape)) for name, shape in parameters.items()]
        for begun in self._begun.values():
            if begun.code is code and [(name, unowned(shape)) for name, shape in begun.parameters.items()] == wanted:
                return begun.parameters
        return parameters

    def function(self, code: Code, parameters: dict[Name, Value]) -> Translated:
        number = self._count((code, *parameters.items()))
        symbol, result_key = f"@f.{number}", (number, "result")
        if number in self._done:
            return self._done[number][0]
        if begun := self._begun.get(number):
            begun.is_recursive = True
            return Translated(symbol, begun.assumed, True)
        if len(self._begun) > _MOST_NESTED:
            raise Slip(f"{code.name} calls itself with a longer tuple each time. Give it a list.")
        before = set(self._done)
        for _ in range(_MOST_TRIES):
            begun = self._begun[number] = _Begun(code, parameters, self.hint(result_key))
            try:
                function = Function(self, number, code)
                text, result = function.written(symbol, parameters, begun.assumed)
                if begun.is_recursive and result != begun.assumed:
                    raise Widened(number, result_key, result and shape_of(lifted(result)))
            except Widened as widened:
                if widened.owner != number:
                    raise
                self.hints[widened.key] = widened.shape
                if begun.is_recursive:  # What it has called rests on what was assumed of it.
                    self._done = {key: done for key, done in self._done.items() if key in before}
            else:
                self._done[number] = Translated(symbol, result, changes=function.changes > 0), text
                return self._done[number][0]
            finally:
                del self._begun[number]
        raise Slip(_UNSETTLED)

    def _entry(self, name: str, function: FunctionType, cells: Cells) -> str:
        """It is called as a strategy is, with the address of the cells first."""
        code = code_of(function)
        given: list[Value] = [Known(cells), Scalar(WHOLE), Scalar(WHOLE)]
        parameters = {(code, each.arg): value for each, value in zip(code.node.args.args, given, strict=True)}
        symbol, result, *_ = self.function(code, parameters)
        kind = result_type(result)
        answer = f"extractvalue {kind} %r, 1" if isinstance(result, Scalar) else "add i64 0, 0"
        if isinstance(result, Known) and result != NONE:
            answer = f"add i64 0, {int(result.value)}"
        return f"""define i64 @{name}(i64 %slot, ptr %m, i64 %a, i64 %b) nounwind {{
            %cell = getelementptr i64, ptr %m, i64 {ERROR_SLOT}
            store i64 %slot, ptr %cell
            %r = call {kind} {symbol}(ptr %m, i64 %a, i64 %b)
            %status = extractvalue {kind} %r, 0
            %answer = {answer}
            %signal = add i64 %status, {SIGNAL}
            %is_error = icmp slt i64 %status, 0
            %left = select i1 %is_error, i64 %status, i64 %signal
            %is_sound = icmp eq i64 %status, 0
            %result = select i1 %is_sound, i64 %answer, i64 %left
            ret i64 %result
        }}"""

    def _entries(self, entries: Mapping[str, Any], cells: Cells) -> list[str]:
        for _ in range(_MOST_TRIES):
            try:
                return [self._entry(name, function, cells) for name, function in entries.items()]
            except Widened as widened:
                self.hints[widened.key] = widened.shape
                self._done.clear()
        raise Slip(_UNSETTLED)

    def translated(self, entries: Mapping[str, Entry], cells: Cells) -> str:
        """A module in LLVM's language."""
        limit = sys.getrecursionlimit()
        sys.setrecursionlimit(max(limit, 20_000))
        try:
            texts = self._entries(entries, cells)
        except Slip as slip:
            raise Refused(Fault(str(slip), slip.place or self.place)) from None
        except Exception as error:  # A designer can do nothing with the translator's own traceback.
            raise Refused(Fault(_TOO_HARD, self.place)) from error
        finally:
            sys.setrecursionlimit(limit)
        for numbers, index in self._constants.items():
            listed = ", ".join(f"i64 {each}" for each in numbers)
            texts.append(f"@c.{index} = internal constant [{len(numbers)} x i64] [{listed}]")
        rare = '!0 = !{!"branch_weights", i32 1, i32 2000}'
        return "\n".join([*DECLARATIONS, *texts, *(text for _, text in self._done.values()), rare])


def text_in(cells: Cells) -> object:
    """What `keep_text` or a fault has left there."""
    if not cells[TEXT]:
        return cells.text
    return rebuilt(_numbered[cells[TEXT]], (cells[VALUES + index] for index in range(TEXT_VALUES)), cells)


def fault_of(error: object) -> Fault:
    """Of a message, or of an error in plain Python."""
    is_plain = isinstance(error, Slip | AssertionError) or not isinstance(error, BaseException)
    message = (str(error) or "This is not so.") if is_plain else f"{type(error).__name__}: {error}"
    frames = traceback.walk_tb(getattr(error, "__traceback__", None))
    own = [place_in(f.f_code.co_filename, line, f.f_globals) for f, line in frames if USERS_LINES in f.f_globals]
    return Fault(message, getattr(error, "place", None) or (own[-1] if own else None))


def fault_in(cells: Cells) -> Fault:
    """After an entry point has given the status FAULT."""
    try:
        fault = fault_of(text_in(cells))
    except Exception as error:  # The user's own message may have a slip in it.
        fault = fault_of(error)
    return Fault(fault.message, fault.place or _numbered.get(cells[LINE]))


def in_plain_python(entry: Entry, cells_at: Callable[[int], Cells]) -> Any:
    """A callback that compiled code can call in place of the translated entry point. Keep it while it is in use."""

    def run(slot: int, address: int, a: int, b: int) -> int:
        cells = cells_at(address)
        cells[ERROR_SLOT] = slot
        try:
            return entry(cells, a, b)
        except Signal as signal:
            return signal.status if signal.status < 0 else SIGNAL + signal.status
        except BaseException as error:  # ctypes would print it and carry on.
            cells.text, cells[TEXT], cells[LINE] = error, 0, 0
            return SIGNAL + FAULT

    return ctypes.CFUNCTYPE(*[ctypes.c_int64] * 5)(run)
