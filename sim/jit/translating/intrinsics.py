"""The functions that have no text in Python: each is written here in LLVM's language."""

import ast
import math
from collections import Counter, defaultdict
from collections.abc import Callable
from typing import Any

from sim.jit import bits
from sim.jit.translating import containers, library, stored_values, workspace
from sim.jit.translating.blocks import Unreachable
from sim.jit.translating.frames import ONLY_ONCE, Generator, captured_in, class_of, method_of, require_settled
from sim.jit.translating.library import Machine
from sim.jit.translating.members import Members, dict_get
from sim.jit.translating.values import (
    CHOICE,
    FLAG,
    FRACTION,
    MAYBE,
    NONE,
    SEAT,
    TUPLE,
    WHOLE,
    WORD,
    Group,
    Known,
    List,
    Mismatch,
    Scalar,
    Value,
    Widened,
    common,
    filled,
    in_words,
    items_of,
    lifted,
    registers,
    shape_of,
    unowned,
)
from sim.jit.translating.workspace import ERROR_SLOT, SIGNAL, Slip, word_code

DECLARATIONS = [
    *(f"declare {{i64, i1}} @llvm.s{name}.with.overflow.i64(i64, i64)" for name in ("add", "sub", "mul")),
    *(f"declare double @llvm.{name}.f64(double)" for name in ("fabs", "round", "floor", "ceil", "sqrt", "log", "exp")),
    "declare double @llvm.pow.f64(double, double)",
    "declare i64 @llvm.ctpop.i64(i64)",
]
_Writer = Callable[..., Value | None]
INTRINSICS: dict[Any, _Writer] = {}
_STANDS_FOR: dict[type, type] = {
    **{containers.Set: set, containers.Dict: dict, library.Range: range},
    **{containers.Counter: Counter, containers.DefaultDict: defaultdict},
}
_CLASSES = {FLAG: bool, WHOLE: int, FRACTION: float, WORD: str}


def _writes(function: object) -> Callable[[_Writer], _Writer]:
    def note(writer: _Writer) -> _Writer:
        INTRINSICS[function] = writer
        return writer

    return note


def _load(f: Members, at: Value) -> str:
    return f.load(f.pointer(f.whole(at).register))


def _store(f: Members, at: Value, number: Value) -> None:
    f.changes += f.scope.code.globals is not vars(library)
    f.store(f.whole(number).register, f.pointer(f.whole(at).register))


def _of_a_fraction(name: str) -> Callable[[Members, Value], Scalar]:
    return lambda f, number: f.fraction(f"call double @llvm.{name}.f64(double {f.double(f.number(number))})")


def _rounding(name: str) -> Callable[[Members, Value], Scalar]:
    return lambda f, number: f.whole(_of_a_fraction(name)(f, number) if in_words(number) == FRACTION else number)


def _of_a_positive(name: str, or_zero: bool) -> Callable[[Members, Value], Scalar]:
    def write(f: Members, number: Value) -> Scalar:
        f.fail_if(f.less(number, Known(0), or_equal=not or_zero), f"This number has no {name}.")
        return _of_a_fraction(name)(f, number)

    return write


def _cells(f: Members) -> Scalar:
    return Scalar(WHOLE, f.compute("ptrtoint ptr %m to i64"))


INTRINSICS |= {
    int: lambda f, number: f.whole(number),
    float: lambda f, number: Scalar(FRACTION, *f.converted(f.number(number), Scalar(FRACTION))),
    bool: lambda f, value: f.truth(value),
    math.floor: _rounding("floor"),
    math.ceil: _rounding("ceil"),
    math.exp: lambda f, number: f.finite(_of_a_fraction("exp")(f, number)),
    math.sqrt: _of_a_positive("sqrt", or_zero=True),
    math.log: _of_a_positive("log", or_zero=False),
    dict_get: lambda f, table, key, default=NONE: f.look_up(table.value, key, default),
    bits.count_bits: lambda f, word: Scalar(
        WHOLE, f.compute(f"call i64 @llvm.ctpop.i64(i64 {f.whole(word).register})")
    ),
    workspace.load: lambda f, at: Scalar(WHOLE, _load(f, at)),
    workspace.load_fraction: lambda f, at: Scalar(FRACTION, _load(f, at)),
    workspace.address: lambda f, cells, index: f.arithmetic(
        ast.Add, _cells(f), f.arithmetic(ast.Mult, index, Known(8))
    ),
    workspace.word_of: lambda f, code, kind: Scalar(WORD, f.whole(code).register, kind.value),
    workspace.as_seat: lambda f, number: Scalar(WHOLE, f.whole(number).register, SEAT),
    workspace.expect: lambda f, kind, word: f.program.expect(kind.value, getattr(word, "value", None)),
    workspace.keep_text: lambda f, cells, text: f.keep_text(text),
    workspace.store: _store,
    Machine.cells: _cells,
    Machine.checked: lambda f, kind, a, b: f.arithmetic(kind.value, a, b, is_checked=True),
    Machine.is_generator: lambda f, value: Known(isinstance(getattr(value, "tag", None), Generator)),
    Machine.address: lambda f, items: Scalar(WHOLE, items.register),
    Machine.width: lambda f, items: Known(8 * len(registers(items.item or NONE))),
    Machine.as_tuple: lambda f, items: List(items.item, items.made_at, True, items.register),
}


@_writes(len)
def _length(f: Members, items: Value) -> Value:
    items = f.present(items)
    if isinstance(items, Scalar) and items.kind == CHOICE:
        return f.spread(items, lambda each: f.call(Known(len), [each]))
    if (listed := items_of(items)) is not None:
        return Known(len(listed))
    if method := method_of(items, "__len__"):
        return f.call(method, [items])
    hint = " To count what it gives, write sum(1 for ...)." if in_words(items) == "a generator" else ""
    raise Slip(f"This is {f.program.described(items)}, and has no length.{hint}")


@_writes(isinstance)
def _is_instance(f: Members, value: Value, classes: Known) -> Value:
    """The engine's own code has ruled None out, and counts on an answer that is known beforehand."""
    if f.scope.code.is_users and isinstance(value, Group) and value.tag == MAYBE:
        is_set, held = value.parts
        return f.either(is_set, lambda: _is_instance(f, held, classes), lambda: _is_instance(f, NONE, classes))
    value = f.present(value)
    if f.scope.code.is_users and isinstance(value, Scalar) and value.kind == CHOICE:
        return f.spread(value, lambda each: _is_instance(f, each, classes))
    if isinstance(value, Known):
        cls: type = type(value.value)
    elif isinstance(value, Scalar):
        cls = _CLASSES.get(value.kind, object)
    elif isinstance(value, List):
        cls = tuple if value.is_tuple else list
    else:
        cls = tuple if value.tag == TUPLE else class_of(value) or object
    return Known(issubclass(cls, classes.value) or issubclass(_STANDS_FOR.get(cls, cls), classes.value))


@_writes(word_code)
def _word_code(f: Members, word: Value) -> Value:
    if in_words(word := f.present(word)) != WORD:
        raise Slip(f"This needs a word, and has {f.program.described(word)}.")
    return Scalar(WHOLE, registers(lifted(word))[0])


@_writes(bits.high_product)
def _high_product(f: Members, a: Value, b: Value) -> Value:
    x, y = (f.compute(f"zext i64 {f.whole(each).register} to i128") for each in (a, b))
    high = f.compute(f"lshr i128 {f.compute(f'mul i128 {x}, {y}')}, 64")
    return Scalar(WHOLE, f.compute(f"trunc i128 {high} to i64"))


@_writes(workspace.call)
def _call(f: Members, cells: Value, code: Value, *given: Value) -> Value:
    f.changes += 1
    numbers = [f.load(f.cell(ERROR_SLOT)), *(f.whole(each).register for each in given)]
    target = f.pointer(f.whole(code).register)
    answer = f.compute(f"call i64 {target}({', '.join(f'i64 {each}' for each in numbers)})")
    is_error, signal = f.compute(f"icmp slt i64 {answer}, 0"), f.compute(f"sub i64 {answer}, {SIGNAL}")
    status = f.compute(f"select i1 {is_error}, i64 {answer}, i64 {signal}")
    f.leave_if(f.test(f"icmp uge i64 {answer}, {SIGNAL}").register, status)
    return Scalar(WHOLE, answer)


def _read(f: Members, shape: Value | None, address: Value) -> Value:
    if shape is None:  # Nothing is ever put there.
        f.write("unreachable")
        raise Unreachable
    places = (f.load(f.pointer(f.whole(address).register, index)) for index in range(len(registers(shape))))
    return filled(shape, places.__next__)


def _write(f: Members, value: Value, shape: Value, address: Value) -> None:
    for index, register in enumerate(f.converted(value, shape)):
        f.store(register, f.pointer(f.whole(address).register, index))


INTRINSICS[Machine.read] = lambda f, items, address: _read(f, items.item, address)


@_writes(Machine.write)
def _write_item(f: Members, items: List, address: Value, item: Value) -> None:
    if isinstance(item, Group) and isinstance(item.tag, Generator):
        raise Slip(ONLY_ONCE)
    require_settled(captured_in(item))
    shape = shape_of(lifted(item))
    shape = common(items.item, shape) if items.item else shape
    if shape != items.item and items.made_at:
        raise Widened(items.made_at[0], items.made_at, shape)
    _write(f, item, shape, address)


def _key(key: Value) -> str:
    if not (isinstance(key, Known) and isinstance(key.value, str)):
        raise Slip("A question must be a plain text in quotes, with no {braces}.")
    return key.value


@_writes(stored_values.store_value)
def _store_value(f: Members, cells: Value, at: Value, key: Value, value: Value) -> None:
    shapes, name, shape = f.program.shapes, _key(key), unowned(shape_of(lifted(value)))
    try:
        wider = common(shapes.setdefault(name, shape), shape)
    except Mismatch:
        raise Slip(
            f"The question {name!r} is asked elsewhere about another kind of thing. Word it differently."
        ) from None
    if wider != shapes[name]:
        shapes[name] = wider
        raise Widened(None, name, wider)
    if len(registers(wider)) >= stored_values.STORED_CELLS:
        raise Slip(f"One option holds too much: the limit is {stored_values.STORED_CELLS - 1} numbers or cards.")
    first = f.whole(at).register
    for index, register in enumerate([str(word_code(name)), *f.converted(value, wider)]):
        f.store(register, f.cell(f.compute(f"add i64 {first}, {index}")))


@_writes(stored_values.load_value)
def _load_value(f: Members, cells: Value, at: Value, key: Value) -> Value:
    first = Scalar(WHOLE, f.compute(f"ptrtoint ptr {f.cell(f.compute(f'add i64 {f.whole(at).register}, 1'))} to i64"))
    return _read(f, f.program.shapes.get(_key(key)), first)
