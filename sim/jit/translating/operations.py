"""Arithmetic, comparisons and truth, each as Python has it or else a fault."""

import ast
import operator
from collections.abc import Callable, Sequence
from dataclasses import fields, is_dataclass
from enum import Enum
from functools import partial
from typing import Any

from sim.jit.fingerprint import is_ours
from sim.jit.translating import containers, library
from sim.jit.translating.blocks import Edge
from sim.jit.translating.frames import Frames, method_of
from sim.jit.translating.values import (
    CHOICE,
    FLAG,
    FRACTION,
    MAYBE,
    NONE,
    NUMBERS,
    QUOTIENT,
    TRUTH,
    TUPLE,
    WHOLE,
    WORD,
    Group,
    Known,
    List,
    Scalar,
    Value,
    as_built,
    in_words,
    is_group,
    is_put_together,
    items_of,
    lifted,
    registers,
)
from sim.jit.translating.workspace import Slip

TRUE, FALSE = Known(True), Known(False)
_IN_PYTHON: dict[type, Callable[..., Any]] = {
    **{ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv},
    **{ast.FloorDiv: operator.floordiv, ast.Mod: operator.mod, ast.Pow: operator.pow},
    **{ast.BitAnd: operator.and_, ast.BitOr: operator.or_, ast.BitXor: operator.xor},
    **{ast.LShift: operator.lshift, ast.RShift: operator.rshift},
}
_SUMS = {ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul"}
_BITS = {ast.BitAnd: "and", ast.BitOr: "or", ast.BitXor: "xor"}
_OF_SETS = {ast.BitOr: "union", ast.BitAnd: "intersection", ast.Sub: "difference"}
_TOO_LARGE = "This number is too large: the limit is about 9 million million million."
_NOT_WHOLE = "This needs whole numbers, and has a fraction. To divide, write // in place of /."
_NO_ORDER = "Words have no order in a game. Compare their places in a list of them, as in SUITS.index(card.suit)."


def is_sequence(value: Value) -> bool:
    return isinstance(value, List) or items_of(value) is not None


def is_tuple(value: Value) -> bool:
    if isinstance(value, Known):
        return isinstance(value.value, tuple)
    return value.is_tuple if isinstance(value, List) else items_of(value) is not None


def is_set(value: Value) -> bool:
    return is_group(value, containers.Set) or (isinstance(value, Known) and isinstance(value.value, set | frozenset))


def _is_compared_by_parts(tag: Any) -> bool:
    """Whether it is a dataclass of the user's, with the __eq__ that Python writes for it."""
    if not (isinstance(tag, type) and is_dataclass(tag)) or is_ours(tag.__module__):
        return False
    code = getattr(tag.__eq__, "__code__", None)
    return code is not None and code.co_filename == "<string>" and all(each.compare for each in fields(tag))


def require_whole(index: Value) -> None:
    if (isinstance(index, Scalar) and index.note == QUOTIENT) or (
        isinstance(index, Known) and type(index.value) is float
    ):
        raise Slip(_NOT_WHOLE)


def _require_a_word(value: Value) -> None:
    if isinstance(value, Group) and is_put_together(value):
        raise Slip("A text that is put together or changed can only be told, with say(). Compare whole words.")


def _require_a_value(value: Value) -> None:
    if isinstance(value, Scalar) and value.note == TRUTH:
        raise Slip("This comes from an `and` or an `or` of different kinds of thing. Write it with `if` and `else`.")


class Operations(Frames):
    def test(self, comparison: str) -> Scalar:
        return Scalar(FLAG, self.compute(f"zext i1 {self.compute(comparison)} to i64"))

    def negated(self, flag: Value) -> Value:
        return Known(not flag.value) if isinstance(flag, Known) else self.test(f"icmp eq i64 {registers(flag)[0]}, 0")

    def any_of(self, tests: Sequence[Callable[[], Value]]) -> Value:
        ends: list[Edge] = []
        for test in tests:
            flag = test()
            if flag == TRUE:
                return self.join([*ends, self.edge(TRUE)])
            if flag != FALSE:
                yes, no = self.fork(registers(flag)[0])
                ends.append(yes._replace(value=TRUE))
                self.go_to(no)
        return self.join([*ends, self.edge(FALSE)])

    def truth(self, value: Value) -> Value:
        if isinstance(value, Known):
            return Known(bool(value.value))
        if isinstance(value, Scalar):
            if value.kind == CHOICE:
                return self.spread(value, self.truth)
            if value.kind == FRACTION:
                return self.test(f"fcmp une double {self.double(value)}, 0.0")
            return value if value.kind == FLAG else self.test(f"icmp ne i64 {value.register}, 0")
        if isinstance(value, Group) and value.tag == MAYBE:
            return self.either(value.parts[0], lambda: self.truth(value.parts[1]), lambda: FALSE)
        if (items := items_of(value)) is not None:
            return Known(bool(items))
        _require_a_word(value)
        for name in ("__bool__", "__len__"):
            if method := method_of(value, name):
                return self.truth(self.call(method, [value]))
        return TRUE

    def number(self, value: Value) -> Scalar:
        scalar = lifted(self.present(value))
        if self.scope.code.is_users:
            _require_a_value(scalar)
        if isinstance(scalar, Scalar) and scalar.kind in NUMBERS:
            return scalar
        raise Slip(f"This needs a number, and has {self.program.described(scalar)}.")

    def double(self, number: Scalar) -> str:
        return self.compute(f"{'bitcast' if number.kind == FRACTION else 'sitofp'} i64 {number.register} to double")

    def fraction(self, instruction: str) -> Scalar:
        return Scalar(FRACTION, self.compute(f"bitcast double {self.compute(instruction)} to i64"))

    def whole(self, value: Value) -> Scalar:
        """Rounded towards 0."""
        number = self.number(value)
        if number.kind != FRACTION:
            return Scalar(WHOLE, number.register)
        size = self.compute(f"call double @llvm.fabs.f64(double {self.double(number)})")
        self.fail_if(self.test(f"fcmp uge double {size}, 9.0e18"), _TOO_LARGE)
        return Scalar(WHOLE, self.compute(f"fptosi double {self.double(number)} to i64"))

    def finite(self, number: Scalar) -> Scalar:
        size = self.compute(f"call double @llvm.fabs.f64(double {self.double(number)})")
        self.fail_if(self.test(f"fcmp ugt double {size}, 1.7e308"), "This power is too large, or is no number at all.")
        return number

    def _of_fractions(self, kind: type, a: Scalar, b: Scalar) -> Value:
        x, y = self.double(a), self.double(b)
        if kind in _SUMS:
            return self.fraction(f"f{_SUMS[kind]} double {x}, {y}")
        if kind is ast.Pow:
            return self.finite(self.fraction(f"call double @llvm.pow.f64(double {x}, double {y})"))
        if kind is ast.Div:
            return Scalar(FRACTION, self.fraction(f"fdiv double {x}, {y}").register, QUOTIENT)
        if kind not in (ast.FloorDiv, ast.Mod):
            raise Slip(_NOT_WHOLE)
        # As Python does it, so that 1 // 0.1 is 9 here too.
        rest = self.fraction(f"frem double {x}, {y}")
        is_short = self.less(self._of_fractions(ast.Mult, rest, b), Known(0))
        rest = self.number(self.either(is_short, lambda: self._of_fractions(ast.Add, rest, b), lambda: rest))
        if kind is ast.Mod:
            return rest
        exact = self.compute(f"fdiv double {self.compute(f'fsub double {x}, {self.double(rest)}')}, {y}")
        return self.fraction(f"call double @llvm.round.f64(double {exact})")

    def _divided(self, kind: type, x: str, y: str) -> str:
        """Python rounds down, and the machine towards 0."""
        if self.scope.code.is_users and (y.startswith("%") or y == "-1"):  # The processor would end the process.
            self.fail_if(self.test(f"icmp eq i64 {x}, {-(2**63)}"), _TOO_LARGE)
        rest = self.compute(f"srem i64 {x}, {y}")
        differ = self.compute(f"icmp slt i64 {self.compute(f'xor i64 {rest}, {y}')}, 0")
        is_short = self.compute(f"and i1 {differ}, {self.compute(f'icmp ne i64 {rest}, 0')}")
        if kind is ast.Mod:
            return self.compute(f"add i64 {rest}, {self.compute(f'select i1 {is_short}, i64 {y}, i64 0')}")
        return self.compute(
            f"sub i64 {self.compute(f'sdiv i64 {x}, {y}')}, {self.compute(f'zext i1 {is_short} to i64')}"
        )

    def _shifted(self, kind: type, x: str, y: str) -> str:
        if not self.scope.code.is_users:
            return self.compute(f"{'shl' if kind is ast.LShift else 'ashr'} i64 {x}, {y}")
        self.fail_if(self.test(f"icmp ugt i64 {y}, 63"), "A shift must be by 0 to 63 places.")
        if kind is ast.RShift:
            return self.compute(f"ashr i64 {x}, {y}")
        shifted = self.compute(f"shl i64 {x}, {y}")
        self.fail_if(self.test(f"icmp ne i64 {x}, {self.compute(f'ashr i64 {shifted}, {y}')}"), _TOO_LARGE)
        return shifted

    def _of_whole_numbers(self, kind: type, a: Scalar, b: Scalar, is_checked: bool) -> Value:
        x, y = a.register, b.register
        if kind in _BITS:
            return Scalar(FLAG if a.kind == b.kind == FLAG else WHOLE, self.compute(f"{_BITS[kind]} i64 {x}, {y}"))
        if kind is ast.Pow:
            return self.call(Known(library.power), [a, b])
        if kind not in _SUMS:
            return Scalar(WHOLE, (self._divided if kind in (ast.FloorDiv, ast.Mod) else self._shifted)(kind, x, y))
        if not (is_checked or self.scope.code.is_users):  # Random streams must wrap round.
            return Scalar(WHOLE, self.compute(f"{_SUMS[kind]} i64 {x}, {y}"))
        pair = self.compute(f"call {{i64, i1}} @llvm.s{_SUMS[kind]}.with.overflow.i64(i64 {x}, i64 {y})")
        self.fail_if(self.test(f"extractvalue {{i64, i1}} {pair}, 1"), _TOO_LARGE)
        return Scalar(WHOLE, self.compute(f"extractvalue {{i64, i1}} {pair}, 0"))

    def _of_sequences(self, kind: type, a: Value, b: Value) -> Value:
        if kind is ast.Add and is_sequence(a) and is_sequence(b) and is_tuple(a) == is_tuple(b):
            if is_tuple(a) and (first := items_of(a)) is not None and (second := items_of(b)) is not None:
                return Group(TUPLE, (*first, *second))
            made = self.call(Known(library.joined), [a, b])
        elif kind is ast.Mult:
            a, b = (a, b) if is_sequence(a) else (b, a)
            made = self.call(Known(library.repeated), [a, self.number(b)])
        else:
            raise Slip(f"{in_words(a).capitalize()} and {in_words(b)} cannot be put together in this way.")
        return self.call(Known(library.Machine.as_tuple), [made]) if is_tuple(a) else made

    def _of_sets(self, name: str, a: Value, b: Value) -> Value:
        own = self.call(Known(set), [a]) if isinstance(a, Known) else a
        return self.call(Known(getattr(containers.Set, name)), [own, b])

    def arithmetic(self, kind: type, a: Value, b: Value, is_checked: bool = False) -> Value:
        if kind not in _IN_PYTHON:
            raise Slip("@ cannot be used in a game. To multiply, write *.")
        a, b = self.present(a), self.present(b)
        if is_set(a) and is_set(b) and kind in _OF_SETS:
            return self._of_sets(_OF_SETS[kind], a, b)
        makes_a_list = any(is_sequence(each) and not is_tuple(each) for each in (a, b))
        if isinstance(a, Known) and isinstance(b, Known) and not makes_a_list:
            return self.worked_out(_IN_PYTHON[kind], a.value, b.value)
        if is_sequence(a) or is_sequence(b):
            return self._of_sequences(kind, a, b)
        x, y = self.number(a), self.number(b)
        if kind in (ast.Div, ast.FloorDiv, ast.Mod):
            self.fail_if(self.negated(self.truth(b)), "This divides by 0. Ask first whether the number is 0.")
        is_fraction = kind is ast.Div or FRACTION in (x.kind, y.kind)
        return self._of_fractions(kind, x, y) if is_fraction else self._of_whole_numbers(kind, x, y, is_checked)

    def _compared(self, whole: str, fraction: str, a: Scalar, b: Scalar) -> Scalar:
        if FRACTION in (a.kind, b.kind):
            return self.test(f"fcmp {fraction} double {self.double(a)}, {self.double(b)}")
        return self.test(f"icmp {whole} i64 {a.register}, {b.register}")

    def is_none(self, value: Value) -> Value:
        if isinstance(value, Group) and value.tag == MAYBE:
            return self.negated(value.parts[0])
        if self.scope.code.is_users:
            _require_a_value(value)
        return Known(value == NONE)

    def _all_equal(self, first: Sequence[Value], second: Sequence[Value]) -> Value:
        def differ(a: Value, b: Value) -> Value:
            return self.negated(self.equal(a, b))

        return self.negated(self.any_of([partial(differ, *pair) for pair in zip(first, second, strict=True)]))

    def equal(self, a: Value, b: Value) -> Value:
        if isinstance(a, Known) and isinstance(b, Known):
            for word, written in ((a.value, b.value), (b.value, a.value)):
                self.program.expect(getattr(word, "word_kind", None), written)
            return Known(a.value == b.value)
        for one, other in ((a, b), (b, a)):
            if other == NONE:
                return self.is_none(one)
            if isinstance(one, Group) and one.tag == MAYBE:
                return self.either(one.parts[0], partial(self.equal, one.parts[1], other), partial(self.is_none, other))
            if isinstance(one, Scalar) and one.kind == CHOICE:
                return self.spread(one, partial(self.equal, other))
            _require_a_value(one)
            _require_a_word(one)
            if is_group(one, containers.View):
                raise Slip("The contents of a dict cannot be compared as they are. Compare sorted(...) of them.")
            if isinstance(one, List) and one.may_be_tuple:
                raise Slip("This can be a list or a tuple, and those are never equal. Compare list(...) of it.")
        a, b = as_built(a, b), as_built(b, a)
        if isinstance(a, Group) and isinstance(b, Group) and a.tag == b.tag and _is_compared_by_parts(a.tag):
            return self._all_equal(a.parts, b.parts)
        for one, other in ((a, b), (b, a)):
            if method := method_of(one, "__eq__"):
                return self.truth(self.call(method, [one, other]))
            if isinstance(one, Scalar) and one.kind == WORD and isinstance(other, Known):
                self.program.expect(one.note, other.value)
        if is_sequence(a) and is_sequence(b) and is_tuple(a) == is_tuple(b):
            first, second = items_of(a), items_of(b)
            if first is None or second is None:
                return self.call(Known(library.are_equal), [a, b])
            return self._all_equal(first, second) if len(first) == len(second) else FALSE
        x, y = lifted(a), lifted(b)
        if isinstance(x, Scalar) and isinstance(y, Scalar) and (x.kind == WORD) == (y.kind == WORD):
            return self._compared("eq", "oeq", x, y)
        described = self.program.described
        raise Slip(f"This compares {described(a)} with {described(b)}, and those are never equal.")

    def less(self, a: Value, b: Value, or_equal: bool = False) -> Value:
        a, b = self.present(a), self.present(b)
        if isinstance(a, Known) and isinstance(b, Known):
            return self.worked_out(operator.le if or_equal else operator.lt, a.value, b.value)
        for one, other in ((a, b), (b, a)):
            if isinstance(one, Scalar) and one.kind == CHOICE:
                ordered = partial(self.less, b=other) if one is a else partial(self.less, other)
                return self.spread(one, partial(ordered, or_equal=or_equal))
        if is_set(a) and is_set(b):
            is_smaller = self.less(self.call(Known(len), [a]), self.call(Known(len), [b]), or_equal)
            return self.either(is_smaller, lambda: self._of_sets("issubset", a, b), lambda: FALSE)
        if in_words(a) == in_words(b) == WORD:
            raise Slip(_NO_ORDER)
        if not (is_sequence(a) and is_sequence(b)) and not method_of(a, "__lt__"):
            return self._compared(*(("sle", "ole") if or_equal else ("slt", "olt")), self.number(a), self.number(b))
        if or_equal:
            return self.negated(self.less(b, a))
        if (first := items_of(a)) is None or (second := items_of(b)) is None:
            return self.call(method_of(a, "__lt__") or Known(library.is_less), [a, b])
        if not (first and second):
            return Known(len(first) < len(second))
        rests = Group(TUPLE, tuple(first[1:])), Group(TUPLE, tuple(second[1:]))
        return self.either(
            self.equal(first[0], second[0]), lambda: self.less(*rests), lambda: self.less(first[0], second[0])
        )

    def contains(self, items: Value, item: Value) -> Value:
        items = self.present(items)
        if isinstance(items, Scalar) and items.kind == CHOICE:
            return self.spread(items, lambda each: self.contains(each, item))
        if isinstance(items, Known) and isinstance(item, Known) and not hasattr(item.value, "word_kind"):
            return self.worked_out(operator.contains, items.value, item.value)
        if in_words(items) == WORD:
            raise Slip("A word cannot be searched for a part of it. Compare whole words, or add a column to the sheet.")
        if isinstance(items, Known) and isinstance(items.value, dict | set | frozenset):
            items = Known(tuple(sorted(items.value, key=repr)))
        if (listed := items_of(items)) is not None:
            return self.any_of([partial(self.equal, item, each) for each in listed])
        return self.truth(self.call(method_of(items, "__contains__") or Known(library.contains), [items, item]))

    def identical(self, a: Value, b: Value) -> Value:
        if NONE in (a, b):
            return self.is_none(b if a == NONE else a)
        if isinstance(a, Known) and isinstance(b, Known):
            return Known(a.value is b.value)
        if not self.scope.code.is_users:
            return FALSE
        is_member = any(isinstance(each, Known) and isinstance(each.value, Enum) for each in (a, b))
        if is_member or in_words(a) == in_words(b) == FLAG:
            return self.equal(a, b)
        raise Slip("`is` cannot tell these apart. Compare with == or !=.")

    def compare(self, kind: type, a: Value, b: Value) -> Value:
        if kind in (ast.Lt, ast.LtE, ast.Gt, ast.GtE):
            return self.less(*((a, b) if kind in (ast.Lt, ast.LtE) else (b, a)), or_equal=kind in (ast.LtE, ast.GtE))
        if kind in (ast.In, ast.NotIn):
            flag = self.contains(b, a)
        else:
            flag = self.equal(a, b) if kind in (ast.Eq, ast.NotEq) else self.identical(a, b)
        return self.negated(flag) if kind in (ast.NotIn, ast.NotEq, ast.IsNot) else flag
