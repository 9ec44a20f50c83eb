"""The revision of the players' play. A run stores no moves, so its games need the revision that first played them."""

from collections.abc import Mapping
from contextlib import AbstractContextManager
from contextvars import ContextVar
from typing import Any

from sim.common.context import set_to

# In revision 1 a learned player took the first of equal options, and went by seat numbers, so it favoured some seats.
# Up to revision 2, `champion` and `train` in Formula C Minus gave players for whom `expert` steered.
TIES_BY_ORDER, TIES_BY_LOT, LEARNED_STEERING = 1, 2, 3
LATEST = LEARNED_STEERING

_in_use = ContextVar("revision", default=LATEST)


def revision_of(stored: Mapping[str, Any]) -> int:
    """Of a run.json."""
    return stored.get("revision", TIES_BY_ORDER)


def revision_in_use() -> int:
    return _in_use.get()


def using_revision(revision: int) -> AbstractContextManager[None]:
    return set_to(_in_use, revision)


def revision_as_begun(stored: Mapping[str, Any] | None) -> AbstractContextManager[None]:
    """For every match that a study makes, so that one that is resumed never mixes two ways of playing."""
    return using_revision(LATEST if stored is None else revision_of(stored))
