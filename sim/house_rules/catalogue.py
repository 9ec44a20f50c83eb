"""The house rules that ship with insidelane. They are kept as text, like a user's, and are never imported."""

import functools
import hashlib
from pathlib import Path

from sim.common.trust import require_trust
from sim.engine.schema import Rules


def _folder(game: str) -> Path:
    return Path(__file__).with_name("shipped") / game.replace("-", "_")


@functools.cache
def shipped(game: str) -> dict[str, str]:
    """Each one's source, by name."""
    return {path.stem.replace("_", "-"): path.read_text("utf-8") for path in sorted(_folder(game).glob("[a-z]*.py"))}


@functools.cache
def _released() -> frozenset[tuple[str, ...]]:
    lines = (Path(__file__).with_name("shipped") / "released.txt").read_text("utf-8").splitlines()
    return frozenset(tuple(line.split()) for line in lines if not line.startswith("#"))


@functools.lru_cache(maxsize=256)
def shipped_as(game: str, source: str) -> str | None:
    """The name under which some release has shipped this very text."""
    digest = hashlib.sha256(source.encode(errors="backslashreplace")).hexdigest()
    return next((name for key, name, known in _released() if (key, known) == (game, digest)), None)


def imitates_shipped(game: str, name: str, source: str) -> bool:
    """Whether a rule has the name of a shipped one, and another text."""
    return name in shipped(game) and shipped_as(game, source) != name


def require_trusted_rules(rules: Rules) -> None:
    """Before any of them runs."""
    for name, rule in rules.in_force.items():
        if not shipped_as(rules.game, rule.source):
            own = " (not the shipped rule of that name)" if name in shipped(rules.game) else ""
            require_trust(f"the house rule {name}{own}", rule.source)


def starter(game: str) -> str:
    return (_folder(game) / "_starter.py").read_text("utf-8")
