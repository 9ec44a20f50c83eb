"""Write one function in LLVM's language: its blocks, branches and loops, and the variables that flow through them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import reduce
from itertools import count
from typing import Any, NamedTuple, Protocol

from sim.jit.translating.values import (
    CHOICE,
    FLAG,
    FRACTION,
    MAYBE,
    NONE,
    UNSET,
    Group,
    Known,
    List,
    Mismatch,
    Scalar,
    Value,
    Widened,
    as_built,
    bits_of,
    common,
    filled,
    fits,
    is_group,
    items_of,
    lifted,
    registers,
    shape_of,
)

Key = tuple[Any, ...]  # of a variable: the number of its scope, its function and its name
Variables = dict[Key, Value]
_RESULT: Key = (None, None, "result")


class Unreachable(Exception):
    """Nothing comes after the code that has just been written."""


class Constants(Protocol):
    def constant(self, numbers: Sequence[str]) -> str:
        """The address of some numbers that never change."""


@dataclass(eq=False)
class Block:
    label: str
    lines: list[str] = field(default_factory=list)
    is_dropped: bool = False


class Edge(NamedTuple):
    """A block that is still open, on its way to where several meet."""

    block: Block
    variables: Variables
    value: Value = NONE


@dataclass(frozen=True)
class Unusable:
    """What a variable holds if the ways that lead here disagree about it. To read it raises the error."""

    error: Mismatch | Widened


def _is_unusable(value: Value) -> bool:
    return isinstance(value, Known) and isinstance(value.value, Unusable)


def _merged(values: Sequence[Value | None]) -> Value:
    """None is for a variable that has no value."""
    given = [each for each in values if each is not None]
    if unusable := next(filter(_is_unusable, given), None):
        return unusable
    try:
        shape = reduce(common, map(shape_of, given))
    except Mismatch as mismatch:
        return Known(Unusable(mismatch))
    return shape if len(given) == len(values) or is_group(shape, UNSET) else Group(UNSET, (Scalar(FLAG), shape))


class Blocks:
    def __init__(self, constants: Constants) -> None:
        self._constants, self._numbers = constants, count()
        self.slots, self.blocks = list[str](), list[Block]()
        self.block, self.variables = self.new_block(), Variables()

    def new_block(self) -> Block:
        self.blocks.append(Block(f"b{next(self._numbers)}"))
        return self.blocks[-1]

    def write(self, line: str) -> None:
        self.block.lines.append(line)

    def compute(self, instruction: str) -> str:
        self.write(f"{(register := f'%r{next(self._numbers)}')} = {instruction}")
        return register

    def new_slot(self) -> str:
        self.slots.append(f"%s{next(self._numbers)}")
        return self.slots[-1]

    def pointer(self, address: str, offset: int = 0) -> str:
        start = self.compute(f"inttoptr i64 {address} to ptr")
        return self.compute(f"getelementptr i64, ptr {start}, i64 {offset}") if offset else start

    def cell(self, index: int | str) -> str:
        return self.compute(f"getelementptr inbounds i64, ptr %m, i64 {index}")

    def load(self, pointer: str) -> str:
        return self.compute(f"load i64, ptr {pointer}")

    def store(self, register: int | str, pointer: str) -> None:
        self.write(f"store i64 {register}, ptr {pointer}")

    def edge(self, value: Value = NONE) -> Edge:
        return Edge(self.block, dict(self.variables), value)

    def go_to(self, edge: Edge) -> None:
        self.block, self.variables = edge.block, dict(edge.variables)

    def mark(self) -> tuple[Edge, int, int]:
        return self.edge(), len(self.blocks), len(self.block.lines)

    def go_back(self, mark: tuple[Edge, int, int]) -> None:
        """Drop all that has been written since."""
        edge, blocks, lines = mark
        for block in self.blocks[blocks:]:
            block.is_dropped = True
        del self.blocks[blocks:], edge.block.lines[lines:]
        self.go_to(edge)

    def fork(self, condition: str, is_rare: bool = False) -> tuple[Edge, Edge]:
        """Where it goes if the register is not 0, and where if it is."""
        bit, yes, no = self.compute(f"icmp ne i64 {condition}, 0"), self.new_block(), self.new_block()
        self.write(f"br i1 {bit}, label %{yes.label}, label %{no.label}" + (", !prof !0" if is_rare else ""))
        return Edge(yes, self.variables), Edge(no, self.variables)

    def new_list(self, items: Sequence[Value], shape: List) -> str:
        raise NotImplementedError

    def converted(self, value: Value | None, shape: Value) -> list[str]:
        """Its registers, in a shape that can hold it."""
        if isinstance(shape, Known):
            return []
        if isinstance(shape, Group) and shape.tag in (MAYBE, UNSET):
            if value is None or (value == NONE and shape.tag == MAYBE):
                return ["0"] * len(registers(shape))
            if isinstance(value, Group) and value.tag == shape.tag:
                return [*registers(lifted(value.parts[0])), *self.converted(value.parts[1], shape.parts[1])]
            return ["1", *self.converted(value, shape.parts[1])]
        assert value is not None
        if isinstance(shape, Group):
            value = as_built(value, shape)
            parts = value.parts if isinstance(value, Group) else items_of(value) or ()
            return [each for pair in zip(parts, shape.parts, strict=True) for each in self.converted(*pair)]
        if isinstance(shape, List):
            return [self._as_list(value, shape)]
        if shape.kind == CHOICE:
            return [self._as_choice(value, shape)]
        scalar = lifted(value)
        assert isinstance(scalar, Scalar)
        if shape.kind != FRACTION or scalar.kind == FRACTION:
            return [scalar.register]
        if not scalar.register.startswith("%"):
            return [str(bits_of(int(scalar.register)))]
        return [self.compute(f"bitcast double {self.compute(f'sitofp i64 {scalar.register} to double')} to i64")]

    def _as_choice(self, value: Value, shape: Scalar) -> str:
        if isinstance(value, Known):
            return str(shape.note.index(value))
        assert isinstance(value, Scalar)
        register = "0"
        for index, each in enumerate(value.note):
            is_it = self.compute(f"icmp eq i64 {value.register}, {index}")
            register = self.compute(f"select i1 {is_it}, i64 {shape.note.index(each)}, i64 {register}")
        return register

    def _as_list(self, value: Value, shape: List) -> str:
        if isinstance(value, List):
            if value.item and not fits(value.item, shape.item):
                raise Mismatch(value.item, shape.item or NONE)
            return value.register
        items = items_of(value) or ()
        numbers = [each for item in items for each in self.converted(item, shape.item or NONE)]
        if any(each.startswith("%") for each in numbers):
            return self.new_list(items, shape)
        return self._constants.constant([str(len(items)), "-1", self._constants.constant(numbers)])

    def _hand_on(self, edge: Edge, shapes: Variables, slots: dict[Key, list[str]], target: Block) -> None:
        self.go_to(edge)
        for key, shape in shapes.items():
            value = edge.value if key == _RESULT else edge.variables.get(key)
            for register, slot in zip(self.converted(value, shape), slots[key], strict=True):
                self.store(register, slot)
        self.write(f"br label %{target.label}")

    def _meet(self, edges: Sequence[Edge], shapes: Variables) -> tuple[dict[Key, list[str]], Block]:
        slots = {key: [self.new_slot() for _ in registers(shape)] for key, shape in shapes.items()}
        target = self.new_block()
        for edge in edges:
            self._hand_on(edge, shapes, slots, target)
        self.go_to(Edge(target, edges[0].variables))
        for key, shape in shapes.items():
            self.variables[key] = filled(shape, map(self.load, slots[key]).__next__)
        return slots, target

    def join(self, edges: Iterable[Edge]) -> Value:
        """Go on from where they meet, and return their value."""
        edges = [edge for edge in edges if not edge.block.is_dropped]
        if not edges:
            raise Unreachable
        first, shapes = edges[0], Variables()
        if len(edges) == 1:
            self.go_to(first)
            return first.value
        for key in dict.fromkeys(key for edge in edges for key in edge.variables):
            values = [edge.variables.get(key) for edge in edges]
            if any(each is not values[0] and each != values[0] for each in values):
                shapes[key] = _merged(values)
        if any(edge.value != first.value for edge in edges):
            shapes[_RESULT] = reduce(common, (shape_of(edge.value) for edge in edges))
        self._meet(edges, shapes)
        return self.variables.pop(_RESULT, first.value)

    def reached(self, start: Edge, work: Callable[[], Value | None]) -> list[Edge]:
        """The end of some work that begins at an edge, unless it has none."""
        self.go_to(start)
        try:
            value = work()
        except Unreachable:
            return []
        return [self.edge(value or NONE)]

    def either(self, condition: Value, yes: Callable[[], Value | None], no: Callable[[], Value | None]) -> Value:
        """`condition` is true or false already."""
        if isinstance(condition, Known):
            return (yes() if condition.value else no()) or NONE
        first, second = self.fork(registers(condition)[0])
        return self.join([*self.reached(first, yes), *self.reached(second, no)])

    def loop(self, changing: Iterable[Key], carried: Variables, one_round: Callable[[], list[Edge]]) -> None:
        """`one_round` gives the edges that lead to the next. It is written again until the shapes hold them all.

        `carried` has what to put in the place of a variable that is first set within the loop.
        """
        start, mark = self.edge(), self.mark()
        shapes = {key: shape_of(lifted(start.variables[key])) for key in changing if key in start.variables}
        shapes |= carried
        while True:
            slots, head = self._meet([start], shapes)
            before = dict(self.variables)
            ends = [edge for edge in one_round() if not edge.block.is_dropped]
            wider = dict(shapes)
            for key in dict.fromkeys([*before, *changing]) if ends else ():
                values = [edge.variables.get(key) for edge in ends]
                if key in shapes or any(each != before.get(key) for each in values):
                    wider[key] = _merged([shapes.get(key, before.get(key)), *values])
            if wider == shapes:
                for edge in ends:
                    self._hand_on(edge, shapes, slots, head)
                return
            self.go_back(mark)
            shapes = wider
