"""Rich display in a notebook. What draws lies above `sim`, so the package's front page hands it down."""

import sys
from collections.abc import Callable
from types import ModuleType

_loaders: list[Callable[[], ModuleType]] = []


def draw_with(load: Callable[[], ModuleType]) -> None:
    """`load` gives a module with `html_of` and `progress_bar`. It is slow, and so waits until it is needed."""
    _loaders.append(load)


def drawing() -> ModuleType:
    return _loaders[-1]()


class Shown:
    """An object that a notebook shows with its tables and pictures."""

    __slots__ = ()

    def _repr_html_(self) -> str:
        return drawing().html_of(self)


def in_a_notebook() -> bool:
    return "IPython" in sys.modules and hasattr(sys.modules["IPython"].get_ipython(), "kernel")
