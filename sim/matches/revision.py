"""The revision of the players' play. A run stores no moves, so its games need the revision that first played them."""

from collections.abc import Mapping
from contextlib import AbstractContextManager
from contextvars import ContextVar
from typing import Any

from sim.common.context import set_to

# In revision 1 a learned player took the first of equal options, and went by seat numbers, so it favoured some seats.
TIES_BY_ORDER, TIES_BY_LOT = 1, 2
LATEST = TIES_BY_LOT

_in_use = ContextVar("revision", default=LATEST)


def revision_of(stored: Mapping[str, Any]) -> int:
    """Of a run.json."""
    return stored.get("revision", TIES_BY_ORDER)


def revision_in_use() -> int:
    return _in_use.get()


def revision_as_begun(stored: Mapping[str, Any] | None) -> AbstractContextManager[None]:
    """For every match that a study makes, so that one that is resumed never mixes two ways of playing."""
    return set_to(_in_use, LATEST if stored is None else revision_of(stored))
