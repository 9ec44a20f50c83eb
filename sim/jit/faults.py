"""Turn what the compiler says of a user's function into a file, a line and a hint."""

import dis
import linecache
import re
from collections.abc import Callable, Sequence
from pathlib import Path

from sim.jit.fingerprint import Fingerprint

_HINTS = (
    (
        r"'(\w+)' is read-only",
        "A strategy may not change the position: '{}' is read-only. Keep notes in params.memory.",
    ),
    (
        r"setitem\(readonly array|Cannot modify readonly array",
        "A global array, like a slice of the position, cannot be changed in compiled code. "
        "Keep notes in params.memory.",
    ),
    (
        r"Untyped global name '(\w+)':[^\n]*strategy.Strategy",
        "'{0}' is a whole strategy, and cannot be called. To build on a built-in one, give its name to the decorator, "
        'as in base="expert", and call base_score(race, option, params).',
    ),
    (r"(\w+ has no '[^\n]*)", "{}"),
    (r"name '(\w+)' is not defined", "'{}' is not defined. Is it misspelt, or missing from the imports?"),
    (
        r"Untyped global name '(\w+)'",
        "'{}' cannot be used in compiled code. For fixed data use numbers, tuples or NumPy arrays.",
    ),
    (r"Unknown attribute '(\w+)'", "There is no '{}' here that compiled code can use."),
    (
        r"float\((?:none|Optional|unicode|Literal\[str)|(?:int|eq)\b[^\n]*\(none",
        "It must return a number on every path.",
    ),
    (r"(missing a required argument: '\w+'|too many positional arguments)", "A call does not fit its function: {}."),
    (r"getiter|IterableType|iter\(", "Loop by index, as in: for car in range(race.players)."),
    (r"Cannot unify|Can't unify", "A variable or result is of two different types, depending on the path."),
    (r"getitem\(\w+, float", "An index must be a whole number: wrap it in int()."),
)


def place_in_code(file: str, line: int) -> str:
    source = linecache.getline(file, line).strip()
    return f"{file}, line {line}" + (f":\n    {source}" if source else "")


def compile_fault(
    function: Callable[..., object], error: Exception, subset: str, hints: Sequence[tuple[str, str]] = ()
) -> str:
    """The place and a hint. `hints` go before the usual ones, and `subset` is for when none fits."""
    functions = Fingerprint(function, users_only=True).functions
    text = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
    code = function.__code__
    file, line = code.co_filename, code.co_firstlineno
    own = {Path(each.__code__.co_filename).name: each.__code__.co_filename for each in functions}
    # Numba names the innermost failure first.
    for match in re.finditer(r'File "([^"]+)", line (\d+)|at (\S+) \((\d+)\)', text):
        name = Path(match[1] or match[3]).name
        if name in own:
            file, line = own[name], int(match[2] or match[4])
            break
    if missing := re.search(r"name '(\w+)' is not defined", text):  # Numba gives no line for this one.
        codes = (each.__code__ for each in functions)
        uses = (
            (c, use) for c in codes for use in dis.get_instructions(c) if use.argval == missing[1] and use.positions
        )
        file, line = next(((c.co_filename, use.positions.lineno) for c, use in uses), (file, line))  # type: ignore
    hint = subset
    for pattern, wording in (*hints, *_HINTS):
        if found := re.search(pattern, text):
            hint = wording.format(*found.groups())
            break
    return f"See {place_in_code(file, line)}\n{hint}"
