"""The marks that say how one of our functions is compiled."""

from collections.abc import Callable
from typing import TypeVar

F = TypeVar("F", bound=Callable[..., object])
_UNCHECKED = {"forceinline": True, "error_model": "numpy", "boundscheck": False, "_nrt": False}


def _marker(options: dict[str, object]) -> Callable[[F], F]:
    def mark(function: F) -> F:
        vars(function)["compile_options"] = options
        return function

    return mark


kernel = _marker(_UNCHECKED)
"""Compiled into its caller. It trusts its indexes."""

subroutine = _marker(_UNCHECKED | {"forceinline": False})
"""A kernel that is called, not copied in: for rare or large steps, which would bloat the hot path."""

checked = _marker(_UNCHECKED | {"boundscheck": True})
"""A kernel that a user's strategy may call, so its indexes are checked."""


def variant_only(function: F) -> F:
    """A kernel that gives 0, and costs nothing even to compile, unless its first argument comes from `variant_at`."""
    vars(function)["is_variant_only"] = True
    return kernel(function)
