"""Everything that compiling a function would take in: the functions it calls and the constants it reads.

Numba's own cache looks at one file only, and serves stale code after a helper elsewhere is edited.
A fingerprint changes exactly when the machine code would, wherever the edit was made. Runs store the
fingerprints of users' strategies too, so what goes into `code` must never change.
"""

import hashlib
import random
import sys
from collections.abc import Callable, Iterator
from enum import Enum
from types import CodeType, FunctionType, ModuleType
from typing import Any, TypeVar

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


def code_digest(function: object) -> str:
    """Of a function's own code, and nothing that it calls or reads."""
    codes = _codes(function.__code__) if isinstance(function, FunctionType) else ()
    facts = [
        (code.co_code, code.co_names, [c for c in code.co_consts if isinstance(c, int | float | str)]) for code in codes
    ]
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:24]


def is_library(module: str | None) -> bool:
    return (module or "").partition(".")[0] in _LIBRARIES


def is_ours(module: str | None) -> bool:
    """Whether it is in a package that calls itself part of insidelane. A user's file may have any name."""
    return hasattr(sys.modules.get((module or "").partition(".")[0]), "__insidelane__")


E = TypeVar("E", bound=type[Enum])


def first_members(count: int) -> Callable[[E], E]:
    """Mark how many members a public enum was first released with. Later ones are no edit of a plug-in."""

    def mark(enum: E) -> E:
        enum.first_members = list(enum)[:count]  # type: ignore[attr-defined]
        return enum

    return mark


def _is_random(value: object, names: tuple[str, ...]) -> bool:
    if isinstance(value, ModuleType):
        return value in (random, np.random) or (value is np and "random" in names)
    owner = getattr(value, "__self__", None) if callable(value) else None
    return isinstance(owner, random.Random | np.random.RandomState) or (
        callable(value) and getattr(value, "__module__", "") in ("numpy.random", "numpy.random.mtrand")
    )


class Fingerprint:
    def __init__(self, root: object, users_only: bool = False) -> None:
        """With `users_only`, insidelane's own functions count by name alone, so those names must stay."""
        self.functions: list[FunctionType] = []
        self.draws_at_random = False  # from NumPy's or Python's own generator
        self._users_only, self._hash, self._constants = users_only, hashlib.sha256(), list[str]()
        self._visit(root, ())
        self.code = self._hash.hexdigest()[:24]
        self.constants = "\n".join(self._constants)  # in full, those that `code` knows by name or type alone

    def _note(self, *facts: object) -> None:
        self._hash.update(repr(facts).encode())

    def _is_opaque(self, module: str | None) -> bool:
        return is_library(module) or (self._users_only and is_ours(module))

    def _visit(self, value: object, names: tuple[str, ...]) -> None:
        self.draws_at_random |= _is_random(value, names)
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
            self._note(getattr(value, "first_members", list(value)) if self._users_only else list(value))
        elif isinstance(value, frozenset):
            self._note(sorted(map(repr, value)))
        elif value is None or isinstance(value, int | float | complex | str | bytes | np.generic | Enum):
            self._note(value)
        elif isinstance(value, type) and hasattr(value, "layout"):
            self._note(None if self._is_opaque(value.__module__) else value.layout)
        else:
            self._visit_other(value)

    def _visit_other(self, value: Any) -> None:
        self._note(getattr(value, "__name__", type(value).__name__))
        if not hasattr(value, "__name__"):  # a slice, a range or a dtype
            self._constants.append(repr(value))
        elif hasattr(value, "_fields"):  # a class of named tuple
            self._constants.append(repr((value._fields, value._field_defaults)))
        elif isinstance(wrapped := getattr(value, "__wrapped__", None), FunctionType):  # as by numba.vectorize
            if not self._is_opaque(wrapped.__module__):
                inner = Fingerprint(wrapped, self._users_only)
                self._constants.append(inner.code + inner.constants)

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
