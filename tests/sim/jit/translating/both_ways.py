"""Run a designer's functions of two numbers as machine code and as plain Python."""

import ctypes
from collections.abc import Iterable
from functools import partial

from sim.jit.backend.machine_code import addresses_in
from sim.jit.translating.program import Fault, Program, fault_in, fault_of, text_in
from sim.jit.translating.workspace import (
    DEPTH,
    LINE,
    LIST_CELLS,
    LISTS_END,
    NEXT_LIST,
    USERS_LINES,
    Cells,
    address,
    keep_text,
)

_OWN_CELLS = 128
_memory = (ctypes.c_int64 * (_OWN_CELLS + LIST_CELLS))()
_cells = Cells(ctypes.addressof(_memory))


def functions_in(text: str) -> dict:
    names = {"__name__": "builtins", USERS_LINES: text.splitlines(keepends=True)}
    exec(compile(text, "mine.py", "exec"), names)
    return names


def _entry(function):
    def entry(m, a, b):
        keep_text(m, function(a, b))
        return 0

    return entry


def translated(functions: dict) -> str:
    return Program(repr(functions.keys())).translated({name: _entry(f) for name, f in functions.items()}, Cells())


def _run(code: int, a: int, b: int):
    _cells[NEXT_LIST], _cells[LISTS_END] = address(_cells, _OWN_CELLS), address(_cells, len(_memory))
    _cells[DEPTH] = _cells[LINE] = 0
    status = ctypes.CFUNCTYPE(*[ctypes.c_int64] * 5)(code)(0, _cells.address, a, b)
    return fault_in(_cells) if status else text_in(_cells)


def compiled(functions: dict) -> dict:
    """All in one module. Each gives its result, or a Fault."""
    addresses = addresses_in(translated(functions), functions, lambda: None)
    return {name: partial(_run, code) for name, code in addresses.items()}


def differences(function, machine, inputs: Iterable[tuple[int, int]]) -> list:
    """Where Python raises, the machine code must have a fault on the same line."""
    found = []
    for a, b in inputs:
        try:
            wanted = function(a, b)
        except Exception as error:
            wanted = fault_of(error)
        got = machine(a, b)
        if isinstance(wanted, Fault) and isinstance(got, Fault):
            wanted, got = wanted.place, got.place
        if wanted != got:
            found.append((a, b, wanted, got))
    return found
