"""Translated code does what Python does, or is refused on the designer's own line."""

from itertools import product
from pathlib import Path

import pytest

from sim.jit.translating import statements
from sim.jit.translating.program import Refused
from tests.sim.jit.translating.both_ways import compiled, differences, functions_in, translated
from tests.sim.jit.translating.random_programs import program

BATCHES = 12  # A list that is widened late has its whole module translated again, so small ones are quicker.
INPUTS = list(product(range(-3, 5), repeat=2))


def differences_in(text, batch=slice(None)):
    cases = dict([pair for pair in functions_in(text).items() if pair[0].startswith("case_")][batch])
    machines = compiled(cases)
    return {name: found[0] for name in cases if (found := differences(cases[name], machines[name], INPUTS))}


@pytest.mark.parametrize("batch", range(BATCHES))
@pytest.mark.one_in(6)
def test_what_designers_write(batch):
    assert differences_in(Path(__file__).with_name("cases.txt").read_text("utf-8"), slice(batch, None, BATCHES)) == {}


def test_random_programs():
    assert differences_in("".join(program(f"case_{seed}", seed) for seed in range(7))) == {}


def function_of(body):
    """Each line of the body ends at a semicolon, and the one that is to blame is marked with #."""
    return functions_in("def f(a, b):\n" + "".join(f"    {line}\n" for line in body.split("; ")))["f"]


@pytest.mark.parametrize(
    ("body", "remedy"),
    [
        ("x = 0; fs = [lambda: i for i in range(a)]  #", "i=i"),
        ("f = lambda: a; g = f  #; a = 1; return g()", "a=a"),
        ("for x in (y for y in range(9) if y > a):  #;     a = x + 1", "inside the loop"),
        ("hit = 0; any((hit := x) > 2 for x in range(a))  #; return hit", "`for` loop"),
        ("for x in {3, a, 1}:  #;     b += x", "sorted"),
        ("def twice(xs): return sum(xs) + sum(xs); return twice(x for x in range(a))  #", "list(...)"),
        ("def down(n):;     if n: yield from down(n - 1)  #; return list(down(a))", "return a list"),
        ("x = [a] or 5; return x + 1  #", "`if` and `else`"),
        ("w = 'ice' if a else 'fire'; return w < 'g'  #", "no order"),
        ("x = 'ice'; if a: x = 1; return x  #", "one kind of thing"),
        ("xs = [a]; print(str(xs.pop()) if b else str(b))  #", "line of its own"),
        ("return f'{a} {missing}'  #", "not defined"),
        ("return [1, 2][a / 2]  #", "write //"),
        ("row = (1, 2) if b else [a, 2]; return row == [1, 2]  #", "list(...)"),
        ("f = lambda: 1; if a: f = lambda: 2; return f()  #", "one function"),
        ("return {'name': 'ice', 'cost': a}  #", "in a tuple"),
        ("xs = []; return any(xs.append(x) for x in {a, b})  #", "sorted"),
        ("pair = (x for x in range(a)), 1  #", "only once"),
        ("return ('ice' if a else 'fire').upper() == 'ICE'  #", "whole words"),
        ("def show(xs):;     xs.pop();     return hash(a)  #; print(show([a]))", "cannot be used"),
        ("match a:;     case int():  #;         pass", "if and elif"),
    ],
)
def test_a_refusal_names_its_line_and_a_remedy(body, remedy):
    with pytest.raises(Refused) as refused:
        translated({"f": function_of(body)})
    (fault,) = refused.value.args
    assert fault.place.text.endswith("#") and remedy in fault.message


def test_a_fault_that_python_lacks_names_its_line():
    bodies = {
        "too large": "x = 2**62; return sum([x, x, a])  #",
        "limit": "x = -(2**63) + a - 1; return x // -b  #",
        "gone round": "while a:  #;     b += 1",
        "called itself": "def down(n):;     return down(n + 1) + 1 if n else 0  #; return down(a)",
        "million items": "xs = []; for i in range(10**7):;     xs.append(i)  #",
    }
    machines = compiled({f"f{index}": function_of(body) for index, body in enumerate(bodies.values())})
    for words, machine in zip(bodies, machines.values(), strict=True):
        fault = machine(1, 1)
        assert fault.place.text.endswith("#") and words in fault.message


def test_the_translators_own_error_is_a_refusal(monkeypatch):
    monkeypatch.setattr(statements.Function, "_Pass", lambda self, node: 1 / 0)
    with pytest.raises(Refused) as refused:
        translated({"f": function_of("a = 1; pass")})
    (fault,) = refused.value.args
    assert fault.place.line == 3 and "more plainly" in fault.message
