"""Python's statements, and with them a whole function."""

import ast
from collections.abc import Callable, Sequence
from functools import partial

from sim.jit.translating import containers
from sim.jit.translating.blocks import Edge, Key, Unreachable, Unusable, Variables
from sim.jit.translating.calls import is_generator, result_type
from sim.jit.translating.expressions import Expressions
from sim.jit.translating.frames import CARRIED, ONLY_ONCE, Loop, Name, captured_in, require_settled
from sim.jit.translating.members import OUTSIDE_THE_STATE
from sim.jit.translating.operations import FALSE, TRUE, is_set
from sim.jit.translating.sources import bound_in
from sim.jit.translating.values import (
    CHOICE,
    NONE,
    TUPLE,
    WHOLE,
    Group,
    Known,
    List,
    Scalar,
    Value,
    Widened,
    common,
    filled,
    in_words,
    is_group,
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
        if isinstance(value := self.present(value), Scalar) and value.kind == CHOICE:
            value = self.spread(value, lambda each: Group(TUPLE, tuple(self._unpacked(each, count))))
        if (items := items_of(value)) is not None:
            self.fail_if(Known(len(items) != count), wrong)
            return items
        listed = value if isinstance(value, List) else self.call(Known(list), [value])
        self.fail_unless(self.equal(self.call(Known(len), [listed]), Known(count)), wrong)
        return [self.item(listed, Known(index)) for index in range(count)]

    def _with_a_rest(self, value: Value, before: int, after: int) -> Sequence[Value]:
        """For `first, *rest = value`."""
        wrong = f"This has fewer than the {before + after} items that it is to be split into."
        if (items := items_of(value := self.present(value))) is not None:
            self.fail_if(Known(len(items) < before + after), wrong)
            end = len(items) - after
            return [*items[:before], self.call(Known(list), [Group(TUPLE, tuple(items[before:end]))]), *items[end:]]
        listed = self.call(Known(list), [value])
        self.fail_if(self.less(self.call(Known(len), [listed]), Known(before + after)), wrong)
        ends = [self.item(listed, Known(index)) for index in (*range(before), *range(-after, 0))]
        return [*ends[:before], self.slice(listed, Known(before), Known(-after or None), NONE), *ends[before:]]

    def assign(self, target: ast.expr, value: Value) -> None:
        if isinstance(target, ast.Name):
            if self.scope.code.is_users and is_generator(value):
                raise Slip(ONLY_ONCE)
            require_settled(name for name in captured_in(value) if self.scope.code.owner_of(name[1]) is name[0])
            self.variables[self.key_of(target.id)] = value
        elif isinstance(target, ast.Attribute):
            self.set_attribute(self.value(target.value), target.attr, value)
        elif isinstance(target, ast.Subscript) and not isinstance(target.slice, ast.Slice):
            self.set_item(self.value(target.value), self.value(target.slice), value)
        elif isinstance(target, ast.Tuple | ast.List):
            count = len(target.elts)
            star = next((index for index, each in enumerate(target.elts) if isinstance(each, ast.Starred)), None)
            items = self._unpacked(value, count) if star is None else self._with_a_rest(value, star, count - 1 - star)
            for each, item in zip(target.elts, items, strict=True):
                self.assign(each.value if isinstance(each, ast.Starred) else each, item)
        else:
            raise Slip("A slice cannot be assigned to. Set one item at a time, or make a new list.")

    def _Assign(self, node: ast.Assign) -> None:
        # A named function reads the variables as they are when it is called.
        is_named = all(isinstance(each, ast.Name) for each in node.targets)
        value = (
            Known(self.defined(node.value))
            if isinstance(node.value, ast.Lambda) and is_named
            else self.value(node.value)
        )
        for target in node.targets:
            self.assign(target, value)

    def _AnnAssign(self, node: ast.AnnAssign) -> None:
        if node.value:
            self.assign(node.target, self.value(node.value))

    def _changed(self, old: Value, node: ast.AugAssign) -> Value:
        """A list or a set is changed in place, as other names may stand for it too."""
        old, other = self.present(old), self.value(node.value)
        is_list = in_words(old) == "a list"
        if is_list and isinstance(node.op, ast.Add):
            self.call(self.attribute(old, "extend"), [other])
            return old
        new = self.arithmetic(type(node.op), old, other)
        if is_list or is_set(old):
            self.call(self.attribute(old, "clear"), [])
            self.call(self.attribute(old, "extend" if is_list else "update"), [new])
            return old
        return new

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
        if node.decorator_list:
            raise Slip("A function within a function cannot have an @ line above it. Take that line out.")
        self.variables[self.key_of(node.name)] = Known(self.defined(node))

    def _Delete(self, node: ast.Delete) -> None:
        for target in node.targets:
            if not isinstance(target, ast.Subscript) or isinstance(target.slice, ast.Slice):
                raise Slip("del can only take one item out of a list or a dict, as in del items[0].")
            owner = self.value(target.value)
            is_a_counter = is_group(owner, containers.Counter)  # It lets a missing key pass.
            self.call(self.attribute(owner, "pop"), [self.value(target.slice), *([Known(0)] if is_a_counter else [])])

    def _matches(self, pattern: ast.pattern, value: Value) -> Value:
        def fails(pattern: ast.pattern, value: Value) -> Value:
            return self.negated(self._matches(pattern, value))

        if isinstance(pattern, ast.MatchValue):
            return self.equal(value, self.value(pattern.value))
        if isinstance(pattern, ast.MatchSingleton):
            return self.identical(value, Known(pattern.value))
        if isinstance(pattern, ast.MatchOr):
            return self.any_of([partial(self._matches, each, value) for each in pattern.patterns])
        if isinstance(pattern, ast.MatchAs) and not pattern.pattern:
            if pattern.name:
                self.assign(ast.Name(pattern.name, ast.Store()), value)
            return TRUE
        if isinstance(pattern, ast.MatchSequence) and len(items := items_of(value) or ()) == len(pattern.patterns) > 0:
            return self.negated(
                self.any_of([partial(fails, *pair) for pair in zip(pattern.patterns, items, strict=True)])
            )
        raise Slip("A case can only be a word, a number or a tuple of those. For more, write if and elif.")

    def _Match(self, node: ast.Match) -> None:
        subject = self.value(node.subject)

        def from_case(index: int) -> None:
            if index < len(node.cases):
                case = node.cases[index]
                self.at(case.pattern)
                fits = self._matches(case.pattern, subject)
                if guard := case.guard:
                    fits = self.either(fits, lambda: self.condition(guard), lambda: FALSE)
                self.either(fits, lambda: self.run(case.body), lambda: from_case(index + 1))

        from_case(0)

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

    def _assigned_in(self, node: ast.stmt) -> list[Key]:
        return [self.key_of(name) for name in bound_in(node)]

    def _For(self, node: ast.For) -> None:
        items, loop, around = self.looped_over(node.iter), Loop(), self.changing
        for owner, name in captured_in(items):
            if self.scope.code.owner_of(name) is owner and name in bound_in(node):
                raise Slip(
                    f"This loop changes {name!r}, which decides what it goes over. Ask with `if`, inside the loop."
                )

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

    def _not_carried(self, changing: Sequence[Key]) -> Variables:
        """Most variables that a loop is the first to set are never read in the next round or afterwards."""
        waiting = Variables()
        for key in changing:
            hint = self.identity, CARRIED, key[1:]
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
