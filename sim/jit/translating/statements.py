"""Python's statements, and with them a whole function."""

import ast
from collections.abc import Callable, Hashable, Sequence

from sim.jit.translating.blocks import Edge, Unreachable, Unusable, Variables
from sim.jit.translating.calls import result_type
from sim.jit.translating.expressions import Expressions, is_generator
from sim.jit.translating.frames import Loop, Name
from sim.jit.translating.members import OUTSIDE_THE_STATE
from sim.jit.translating.sources import bound_in
from sim.jit.translating.values import (
    NONE,
    WHOLE,
    Known,
    List,
    Scalar,
    Value,
    Widened,
    common,
    filled,
    items_of,
    registers,
    shape_of,
)
from sim.jit.translating.workspace import MOST_LOOPS, Signal, Slip

ENDLESS = f"This loop has gone round {MOST_LOOPS:,} times. See that its condition can become false."
_REFUSED = {
    ast.Global: OUTSIDE_THE_STATE,
    ast.Nonlocal: "An inner function cannot assign to an outer one's variable. Return the value instead.",
    ast.Try: "try cannot be used in a game. Ask first, with `if`.",
    ast.Match: "match cannot be used in a game. Write if and elif.",
    ast.Delete: "del cannot be used in a game. To take an item out of a list, write items.pop(index).",
    ast.Import: "An import belongs at the top of the file.",
    ast.ImportFrom: "An import belongs at the top of the file.",
}


class Function(Expressions):
    def run(self, statements: Sequence[ast.stmt]) -> None:
        for node in statements:
            self.at(node)
            if (write := getattr(self, f"_{type(node).__name__}", None)) is None:
                raise Slip(_REFUSED.get(type(node), "This kind of Python cannot be used in a game."))
            write(node)

    def _unpacked(self, value: Value, count: int) -> Sequence[Value]:
        wrong = f"This does not have the {count} items that it is to be split into."
        if (items := items_of(value := self.present(value))) is not None:
            self.fail_if(Known(len(items) != count), wrong)
            return items
        listed = value if isinstance(value, List) else self.call(Known(list), [value])
        self.fail_unless(self.equal(self.call(Known(len), [listed]), Known(count)), wrong)
        return [self.item(listed, Known(index)) for index in range(count)]

    def assign(self, target: ast.expr, value: Value) -> None:
        if isinstance(target, ast.Name):
            if self.scope.code.is_users and is_generator(value):
                raise Slip("This can be looped over only once. Keep a list of it: list(...), or [square brackets].")
            self.variables[self.key_of(target.id)] = value
        elif isinstance(target, ast.Attribute):
            self.set_attribute(self.value(target.value), target.attr, value)
        elif isinstance(target, ast.Subscript) and not isinstance(target.slice, ast.Slice):
            self.set_item(self.value(target.value), self.value(target.slice), value)
        elif isinstance(target, ast.Tuple | ast.List) and not any(isinstance(e, ast.Starred) for e in target.elts):
            for each, item in zip(target.elts, self._unpacked(value, len(target.elts)), strict=True):
                self.assign(each, item)
        else:
            raise Slip("Assign to one item or name at a time, with no * or slice.")

    def _Assign(self, node: ast.Assign) -> None:
        # A named function reads the variables as they are when it is called.
        is_named = isinstance(node.value, ast.Lambda) and isinstance(node.targets[0], ast.Name)
        value = Known(self.scope.code.inner(node.value)) if is_named else self.value(node.value)
        for target in node.targets:
            self.assign(target, value)

    def _AnnAssign(self, node: ast.AnnAssign) -> None:
        if node.value:
            self.assign(node.target, self.value(node.value))

    def _changed(self, old: Value, node: ast.AugAssign) -> Value:
        other = self.value(node.value)
        is_list = isinstance(old, List) and not old.is_tuple
        if isinstance(node.op, ast.Add) and (is_list or (isinstance(old, Known) and isinstance(old.value, list))):
            self.call(self.attribute(old, "extend"), [other])
            return old
        return self.arithmetic(type(node.op), old, other)

    def _AugAssign(self, node: ast.AugAssign) -> None:
        if isinstance(target := node.target, ast.Name):
            self.assign(target, self._changed(self.named(target.id), node))
        elif isinstance(target, ast.Attribute):
            owner = self.value(target.value)
            self.set_attribute(owner, target.attr, self._changed(self.attribute(owner, target.attr), node))
        else:
            owner, index = self.value(target.value), self.value(target.slice)
            self.set_item(owner, index, self._changed(self.item(owner, index), node))

    def _Expr(self, node: ast.Expr) -> None:
        if self.scope.code.is_users and isinstance(node.value, ast.Compare | ast.Name | ast.Attribute | ast.BinOp):
            raise Slip("This line does nothing. To assign, write = or +=; to call a function, add (brackets).")
        self.value(node.value)

    def _Pass(self, node: ast.Pass) -> None:
        pass

    def _FunctionDef(self, node: ast.FunctionDef) -> None:
        self.variables[self.key_of(node.name)] = Known(self.scope.code.inner(node))

    def _If(self, node: ast.If) -> None:
        self.either(self.condition(node.test), lambda: self.run(node.body), lambda: self.run(node.orelse))

    def _jump(self, edges: list[Edge], value: Value = NONE) -> None:
        edges.append(self.edge(value))
        raise Unreachable

    def _Return(self, node: ast.Return) -> None:
        self._jump(self.scope.returns, self.value(node.value))

    def _Break(self, node: ast.Break) -> None:
        self._jump(self.scope.loops[-1].breaks)

    def _Continue(self, node: ast.Continue) -> None:
        self._jump(self.scope.loops[-1].continues)

    def _Raise(self, node: ast.Raise) -> None:
        if isinstance(node.exc, ast.Name) and isinstance(named := self.named(node.exc.id), Known):
            if issubclass(named.value, Signal):
                self.leave(named.value.status)
                raise Unreachable
        self.fail(self.text_of(node.exc) if node.exc else Known("This raises an error."))

    def _Assert(self, node: ast.Assert) -> None:
        def failing() -> None:
            self.fail(self.text_of(node.msg) if node.msg else Known("This is not so."))

        self.either(self.condition(node.test), lambda: None, failing)

    def _body(self, loop: Loop, work: Callable[[], None]) -> list[Edge]:
        """The edges that lead to the next round."""
        loops, loop.continues = self.scope.loops, []
        loops.append(loop)
        try:
            return [*self.reached(self.edge(), work), *loop.continues]
        finally:
            loops.pop()

    def _assigned_in(self, node: ast.stmt) -> list[Hashable]:
        return [self.key_of(name) for name in bound_in(node)]

    def _For(self, node: ast.For) -> None:
        items, loop, around = self.looped_over(node.iter), Loop(), self.changing

        def one_round(item: Value) -> None:
            def work() -> None:
                self.assign(node.target, item)
                self.run(node.body)

            self.join(self._body(loop, work))

        self.changing = [*around, *self._assigned_in(node)]
        try:
            ends = self.reached(self.edge(), lambda: self.each(items, one_round))
        finally:
            self.changing = around
        self.join([*(end for edge in ends for end in self.reached(edge, lambda: self.run(node.orelse))), *loop.breaks])

    def _not_carried(self, changing: Sequence[Hashable]) -> Variables:
        """Most variables that a loop is the first to set are never read in the next round or afterwards."""
        waiting = Variables()
        for key in changing:
            hint = self.identity, "carried", key[1:]  # type: ignore[index]
            if key not in self.variables and hint not in self.program.hints:
                waiting[key] = Known(Unusable(Widened(self.identity, hint, True)))
        return waiting

    def _While(self, node: ast.While) -> None:
        loop, ends, rounds = Loop(), list[Edge](), (self.scope.number, node, "rounds")
        changing = self._assigned_in(node) + (self.changing if self.scope.on_yield else [])
        if self.scope.code.is_users:
            self.variables[rounds] = Known(0)
            changing.append(rounds)

        def test_and_run() -> None:
            if self.scope.code.is_users:
                self.at(node)
                done = self.compute(f"add i64 {registers(self.variables[rounds])[0]}, 1")
                self.variables[rounds] = Scalar(WHOLE, done)
                self.fail_if(self.test(f"icmp sgt i64 {done}, {MOST_LOOPS}"), ENDLESS)
            self.either(self.condition(node.test), lambda: self.run(node.body), lambda: self._jump(ends))

        self.loop(changing, self._not_carried(changing), lambda: self._body(loop, test_and_run))
        ends = [edge for edge in ends if not edge.block.is_dropped]
        self.join([*(end for edge in ends for end in self.reached(edge, lambda: self.run(node.orelse))), *loop.breaks])

    def written(self, symbol: str, parameters: dict[Name, Value], assumed: Value | None) -> tuple[str, Value | None]:
        """Its text, and the shape of its result. That can hold what was `assumed` of it."""
        taken: list[str] = []

        def next_parameter() -> str:
            taken.append(f"%p{len(taken)}")
            return taken[-1]

        self.variables = {(self.scope.number, *name): filled(each, next_parameter) for name, each in parameters.items()}
        ends = [*self.reached(self.edge(), lambda: self.run(self.scope.code.body)), *self.scope.returns]
        ends, result = [edge for edge in ends if not edge.block.is_dropped], assumed
        for edge in ends:
            result = shape_of(edge.value) if result is None else common(result, shape_of(edge.value))
        kind = result_type(result)
        for edge in ends:
            self.go_to(edge)
            answer = "zeroinitializer"
            for index, register in enumerate(self.converted(edge.value, result or NONE), 1):
                answer = self.compute(f"insertvalue {kind} {answer}, i64 {register}, {index}")
            self.write(f"ret {kind} {answer}")
        lines = [f"define internal {kind} {symbol}(ptr %m{''.join(f', i64 {each}' for each in taken)}) nounwind {{"]
        lines += [*(f"{slot} = alloca i64" for slot in ("%status", *self.slots)), f"br label %{self.blocks[0].label}"]
        lines += [line for block in self.blocks for line in (f"{block.label}:", *block.lines)]
        lines += ["leave:", "%left = load i64, ptr %status", f"%answer = insertvalue {kind} undef, i64 %left, 0"]
        return "\n".join([*lines, f"ret {kind} %answer", "}"]), result
