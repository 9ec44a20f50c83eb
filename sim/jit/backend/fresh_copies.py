"""Fresh copies of a user's functions for the compiler.

Numba remembers what it made of a function, globals and all. In a notebook a global or a helper can change
while the function stays the same object, so each compile gets copies that Numba has never seen.
"""

from collections.abc import Collection
from types import CellType, FunctionType, ModuleType

from sim.jit.fingerprint import is_library, names_used


class FreshCopies:
    def __init__(self, originals: Collection[FunctionType], tag: str) -> None:
        """Only `originals` are copied. `tag` makes their symbols unique among all the machine code loaded."""
        self._originals, self._tag = originals, tag
        self.copies: dict[FunctionType, FunctionType] = {}

    def of(self, value: object, names: tuple[str, ...] = ()) -> object:
        if isinstance(value, ModuleType):
            if is_library(value.__name__):
                return value
            module = ModuleType(value.__name__)
            for name in set(names) & set(vars(value)):
                setattr(module, name, self.of(vars(value)[name], tuple(other for other in names if other != name)))
            return module
        function = getattr(value, "py_func", value)  # A helper under numba.njit gets bounds checks too.
        if isinstance(function, FunctionType) and function in self._originals:
            return self.copies.get(function) or self._copy(function)
        return value

    def _copy(self, function: FunctionType) -> FunctionType:
        names, cells = names_used(function), tuple(CellType() for _ in function.__closure__ or ())
        scope = dict(function.__globals__)
        copy = self.copies[function] = FunctionType(
            function.__code__, scope, function.__name__, function.__defaults__, cells
        )
        copy.__qualname__ = f"{function.__name__}_{self._tag}"
        scope.update({name: self.of(scope[name], names) for name in names if name in scope})
        for cell, original in zip(cells, function.__closure__ or (), strict=True):
            cell.cell_contents = self.of(original.cell_contents, names)
        return copy
