"""The starting point that `insidelane new strategy` writes."""

import keyword
import re
from pathlib import Path

from sim.common.errors import InputError
from sim.engine.schema import Rules
from strategies.catalogue import players_of


def template(game: Rules, path: Path) -> str:
    """A working strategy, named after its file."""
    if (file := players_of(game).template) is None:
        raise InputError(f"{game.game} has no example of a strategy.")
    source = file.read_text("utf-8")
    name = re.sub(r"\W", "_", path.stem, flags=re.ASCII).lower()
    is_usable = name.isidentifier() and not keyword.iskeyword(name) and not re.search(rf"\b{name}\b", source)
    source = source.replace("NAME", name if is_usable else f"my_{name}")
    return source.replace("FILE", re.sub(r"[^\w.-]", "_", path.name))
