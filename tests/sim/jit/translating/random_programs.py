"""Random functions of two numbers, with loops, lists and variables that may have no value yet."""

import random

_NUMBERS = [
    *("({n} + {n})", "({n} - {n})", "({n} * {n} % 11)", "({n} // ({n} or 2))", "int({n} / 2)", "min({n}, {n})"),
    *("({n} if {c} else {n})", "({n} and {n})", "sum({l})", "len({l})", "max({l}, default={n})", "(maybe or {n})"),
    *("xs[{n}]", "(lambda k: k + {n})({n})"),
]
_CONDITIONS = ["{n} < {n}", "{n} <= {n} < {n}", "{n} in {l}", "(not {c} or {c})", "maybe is None", "{l} < {l}"]
_LISTS = ["[{n}, {n}]", "{l}[{n}:]", "sorted({l})", "[k + {n} for k in {l} if k != {n}]", "list(range({n} % 4))"]
_STATEMENTS = [
    *("a = {n} % 50", "b -= {n} % 5", "late = {n} % 9", "a, b = b, a", "a += late", "maybe = {n} % 7", "maybe = None"),
    *("xs = {l}", "ys = xs", "ys.append({n} % 9)", "xs.reverse()"),
]


class _Parts:
    """Fills each gap of a pattern afresh."""

    def __init__(self, chance: random.Random, depth: int) -> None:
        self.chance, self.depth = chance, depth

    def __getitem__(self, kind: str) -> str:
        plain, patterns = {
            "n": (["a", "b", "1", "-2", "3"], _NUMBERS),
            "c": (["a > b", "b", "xs"], _CONDITIONS),
            "l": (["xs", "ys"], _LISTS),
        }[kind]
        is_plain = self.depth == 0 or self.chance.random() < 0.4
        return self.chance.choice(plain if is_plain else patterns).format_map(_Parts(self.chance, self.depth - 1))


def _block(chance: random.Random, depth: int, is_in_loop: bool) -> list[str]:
    lines = []
    for _ in range(chance.randint(1, 3)):
        head = chance.choice(["if {c}:", "for b in list({l})[:3]:", "while (fuel := fuel - 1) > 0 and {c}:", "", ""])
        if head and depth:
            lines += [head, *_block(chance, depth - 1, is_in_loop or not head.startswith("if"))]
            if chance.random() < 0.4:
                lines += ["else:", *_block(chance, depth - 1, is_in_loop)]
        elif chance.random() < 0.25:
            lines.append(
                "if {c}: " + chance.choice(["break", "continue"] if is_in_loop else ["return a, b, xs, ys, 0"])
            )
        else:
            lines.append(chance.choice(_STATEMENTS))
    return [f"    {line}" for line in lines]


def program(name: str, seed: int) -> str:
    chance = random.Random(seed)
    body = [line.format_map(_Parts(chance, 2)) for line in _block(chance, 2, False)]
    start = ["    xs, ys, maybe, fuel = [a, b, 2], [], None, 6", "    if a != 3: late = 1"]
    return "\n".join([f"def {name}(a, b):", *start, *body, "    return a, b, xs, ys, maybe", ""])
