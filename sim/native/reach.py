"""Everything that compiling a function would take in: the functions it calls and the constants it reads.

Numba's own cache looks at one file only, and serves stale code after a helper elsewhere is edited.
A digest of the reach changes exactly when the machine code would, wherever the edit was made.
"""

import hashlib
import sys
from collections.abc import Iterator
from enum import Enum
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

# Numba brings its own versions of these libraries' functions.
_LIBRARIES = sys.stdlib_module_names - {"__main__"} | {"numba", "numpy", "scipy", "pandas"}


def _codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _codes(constant)


def names_used(function: FunctionType) -> tuple[str, ...]:
    """The globals and attributes that it reads."""
    return tuple(dict.fromkeys(name for code in _codes(function.__code__) for name in code.co_names))


def is_library(module: str | None) -> bool:
    return (module or "").partition(".")[0] in _LIBRARIES


class Reach:
    def __init__(self, root: Any, skip: frozenset[str] = frozenset()) -> None:
        """Functions of the top-level packages in `skip` count by name alone."""
        self.functions: list[FunctionType] = []
        self._skip = skip
        self._hash = hashlib.sha256()
        self._visit(root, ())
        self.digest = self._hash.hexdigest()[:24]

    def _note(self, *facts: object) -> None:
        self._hash.update(repr(facts).encode())

    def _is_opaque(self, module: str | None) -> bool:
        return is_library(module) or (module or "").partition(".")[0] in self._skip

    def _visit(self, value: Any, names: tuple[str, ...]) -> None:
        if isinstance(value, FunctionType) and not self._is_opaque(value.__module__):
            self._visit_function(value)
        elif isinstance(value, ModuleType):
            self._note(value.__name__)
            if not self._is_opaque(value.__name__):
                for name in names:
                    if name in vars(value):
                        self._visit(vars(value)[name], tuple(other for other in names if other != name))
        elif hasattr(value, "py_func"):  # already wrapped in numba.njit
            self._note(sorted(getattr(value, "targetoptions", {}).items()))
            self._visit(value.py_func, names)
        elif isinstance(value, np.ndarray):
            self._note(value.dtype, value.shape, value.tobytes())
        elif isinstance(value, tuple):
            self._note(len(value), getattr(value, "_fields", ()))
            for item in value:
                self._visit(item, names)
        elif isinstance(value, type) and issubclass(value, Enum):
            self._note(list(value))
        elif isinstance(value, frozenset):
            self._note(sorted(map(repr, value)))
        elif value is None or isinstance(value, int | float | complex | str | bytes | np.generic | Enum):
            self._note(value)
        elif isinstance(value, type) and hasattr(value, "layout"):
            self._note(None if self._is_opaque(value.__module__) else value.layout)
        else:
            self._note(getattr(value, "__name__", type(value).__name__))

    def _visit_function(self, function: FunctionType) -> None:
        if function in self.functions:
            self._note(self.functions.index(function))
            return
        self.functions.append(function)
        self._note(getattr(function, "compile_options", None))
        for code in _codes(function.__code__):
            self._note(code.co_code, code.co_names, code.co_argcount, code.co_exceptiontable)
            self._visit(tuple(c for c in code.co_consts if not isinstance(c, CodeType)), ())
        used = names_used(function)
        self._visit(function.__defaults__, used)
        self._visit(tuple(cell.cell_contents for cell in function.__closure__ or ()), used)
        self._visit(tuple(function.__globals__[name] for name in used if name in function.__globals__), used)
