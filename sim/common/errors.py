"""The errors that insidelane raises on purpose, and the wording they share."""

from collections.abc import Iterable
from difflib import get_close_matches


class InsidelaneError(Exception):
    """A failure with a message that is meant for the user."""


class InputError(InsidelaneError):
    """A file, argument or setting cannot be used as it is."""


class StrategyError(InputError):
    """A strategy cannot be compiled, or misbehaved in a game."""


class ToolchainError(InsidelaneError):
    """The compiler failed on code that is known to be sound."""


class ReplayMismatch(InsidelaneError):
    """A game did not come out as its stored row says."""


def nearest(word: str, known: Iterable[str], cutoff: float = 0.6) -> str | None:
    """The known word that `word` is most likely a misspelling of."""
    by_lower = {name.lower(): name for name in known}
    matches = get_close_matches(word[:100].lower(), by_lower, n=1, cutoff=cutoff)
    return by_lower[matches[0]] if matches else None


def suggest(word: str, known: Iterable[str]) -> str:
    """A sentence that follows "unknown ...": the nearest match, or else the choices."""
    choices = list(known)
    if match := nearest(word, choices):
        return f"Did you mean {match!r}?"
    return f"Choose from: {', '.join(choices)}." if choices else "There are none to choose from."


def quoted(value: object) -> str:
    """A user's value, short enough to stand in a message."""
    text = repr(value)
    return text if len(text) <= 60 else text[:57] + "..."


def setting(value: object) -> str:
    """A value as it would be typed."""
    if isinstance(value, float):
        return f"{value:.10g}"
    return str(value).lower() if str(value) in ("True", "False") else str(value)
