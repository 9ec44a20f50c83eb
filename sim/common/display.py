"""Rich display in a notebook. The package that draws lies above `sim`, and is found as a plug-in is."""

import functools
import sys
from collections.abc import Callable
from typing import Any, Protocol


class Display(Protocol):
    def html_of(self, shown: Any) -> str: ...

    def progress_bar(self) -> Callable[[Any], None]: ...


@functools.cache
def display() -> Display:
    from importlib.metadata import entry_points  # Slow to import, and seldom needed.

    for entry in entry_points(group="insidelane.display"):
        return entry.load()
    raise NotImplementedError("insidelane is not installed")  # IPython then shows the plain repr.


def in_a_notebook() -> bool:
    return "IPython" in sys.modules and hasattr(sys.modules["IPython"].get_ipython(), "kernel")
