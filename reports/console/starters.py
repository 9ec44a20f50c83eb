"""The files that `insidelane new` writes."""

from pathlib import Path

from sim.common.files import require_new_file, write_file
from sim.common.words import command_line
from sim.games.registry import game_named
from sim.house_rules.catalogue import starter
from sim.house_rules.loading import rule_spelling
from sim.positions.position import new_game
from sim.rules.loading import load_rules
from sim.rules.writing import rules_text, workbook_text
from strategies.templates import template

_HEADING = (
    "The board and the deck are a reconstruction: the rulebook prints neither.\n"
    "Type in your own, then run `insidelane check` on this file to see what was understood."
)


def _write_workbook(game: str, path: Path) -> str:
    from reports.files.workbook import BOARD, DECK, workbook

    rules, rules_file = load_rules(game), path.with_suffix(".toml")
    require_new_file(rules_file, ".toml")
    write_file(path, workbook(rules.by_players.get(None, rules), _HEADING.replace("this file", rules_file.name)))
    write_file(rules_file, workbook_text(rules, _HEADING, path.name, DECK, BOARD))
    return f"Wrote {path} and {rules_file}. Edit them, then: insidelane check {command_line([rules_file])}"


def write_starter(what: str, game: str, path: Path) -> str:
    """Write "rules", a "house-rule", a "position" or a "strategy", and say what to do next."""
    require_new_file(path, *{"rules": (".toml", ".xlsx"), "position": (".toml",)}.get(what, (".py",)))
    typed = command_line([path])
    if path.suffix.lower() == ".xlsx":
        return _write_workbook(game, path)
    if what == "position":
        named = game_named(game.strip().lower())
        if text := named.position_format.starter:
            write_file(path, text)
        else:
            new_game(named.key, 0).save(path)
        return f"Wrote {path}. Edit it, then: insidelane advise {typed}"
    if what == "house-rule":
        write_file(path, starter(load_rules(game).game))
        change = command_line([f"house_rules.{rule_spelling(path.stem).replace('.', '-')}={path}"])
        return f"Wrote {path}. Edit it, then: insidelane compare {command_line([game])} --change {change}"
    if what == "rules":
        write_file(path, rules_text(load_rules(game), _HEADING))
        return f"Wrote {path}. Edit it, then: insidelane check {typed}"
    write_file(path, template(load_rules(game).game, path))
    return f"Wrote {path}. Play it: insidelane simulate {command_line([game])} -s {typed} -s greedy"
