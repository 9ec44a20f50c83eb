"""The house rules that ship with insidelane. They are kept as text, like a user's, and are never imported."""

import functools
from pathlib import Path


def _folder(game: str) -> Path:
    return Path(__file__).with_name("shipped") / game.replace("-", "_")


@functools.cache
def shipped(game: str) -> dict[str, str]:
    """Each one's source, by name."""
    return {path.stem.replace("_", "-"): path.read_text("utf-8") for path in sorted(_folder(game).glob("[a-z]*.py"))}


def starter(game: str) -> str:
    return (_folder(game) / "_starter.py").read_text("utf-8")
