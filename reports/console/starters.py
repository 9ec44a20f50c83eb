"""The files that `insidelane new` writes."""

import shlex
from pathlib import Path

from sim.common.files import require_new_file, write_file
from sim.games.registry import game_named, pieces_class
from sim.house_rules.catalogue import starter
from sim.rules.house_rules import rule_spelling
from sim.rules.loading import load_rules
from sim.rules.writing import rules_text
from strategies.templates import template

_HEADING = (
    "The board and the deck below are a reconstruction: the rulebook prints neither.\n"
    "Type in your own, then run `insidelane check` on this file to see what was understood."
)


def write_starter(what: str, game: str, path: Path) -> str:
    """Write "rules", a "house-rule", a "position" or a "strategy", and say what to do next."""
    require_new_file(path, ".py" if what in ("strategy", "house-rule") else ".toml")
    if what == "position":
        key = game_named(game.strip().lower()).key
        write_file(path, pieces_class(key).starter)
        return f"Wrote {path}. Edit it, then: insidelane advise {path}"
    if what == "house-rule":
        key = load_rules(game).game
        write_file(path, starter(key))
        change = shlex.quote(f"house_rules.{rule_spelling(path.stem).replace('.', '-')}={path}")
        return f"Wrote {path}. Edit it, then: insidelane compare {key} --change {change}"
    if what == "rules":
        write_file(path, rules_text(load_rules(game), _HEADING))
        return f"Wrote {path}. Edit it, then: insidelane check {path}"
    write_file(path, template(load_rules(game).game, path))
    return f"Wrote {path}. Play it: insidelane simulate {game} -s {path} -s greedy"
