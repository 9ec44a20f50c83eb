"""Which Python may run: a file that the user has named, a text that has run before, or one that they agree to now."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from contextvars import ContextVar

from sim.common.cache import recall, remember
from sim.common.context import set_to
from sim.common.errors import InputError, quoted

Ask = Callable[[str, str], bool]  # (what it is, its text) -> whether it may run

_NOTES = "trusted"
_trusted: set[str] = set()  # for every thread, and for when the cache cannot be written
_ask = ContextVar[Ask | None]("ask", default=None)
_is_forbidden = ContextVar("is_forbidden", default=False)


class UntrustedCode(InputError):
    """Python that nobody has agreed to run."""


def trust_text(text: str) -> None:
    if text not in _trusted:
        _trusted.add(text)
        remember(_NOTES, text)


def require_trust(what: str, text: str) -> None:
    """Before a text runs. `what` names it in a sentence, as in "the house rule oil"."""
    if _is_forbidden.get():
        raise UntrustedCode(f"It needs {what}, which is not run here.")
    ask = _ask.get()
    if text in _trusted or recall(_NOTES, text) is not None or (ask and ask(what, text)):
        trust_text(text)
        return
    raise UntrustedCode(
        f"This would run {what}, which is Python that you have not run before. It could do anything on this computer, "
        "so nothing of it was run. If you trust it, add --trust, or trust=True from Python."
    )


def asking(ask: Ask | None) -> AbstractContextManager[None]:
    return set_to(_ask, ask)


def is_trusted(trust: object) -> bool:
    """A user's `trust=`, of which "no" must not count as yes."""
    if trust not in (None, True, False):
        raise InputError(f"trust must be True or False, not {quoted(trust)}.")
    return bool(trust)


def trusting(trust: bool | None) -> AbstractContextManager[None]:
    """With `trust`, agree to all that is run meanwhile."""
    return asking((lambda what, text: True) if is_trusted(trust) else _ask.get())


def forbidding_code(forbid: bool = True) -> AbstractContextManager[None]:
    """Run none of a user's code meanwhile, trusted or not."""
    return set_to(_is_forbidden, forbid)
