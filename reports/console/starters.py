"""The files that `insidelane new` writes."""

import json
import os
import re
from pathlib import Path
from typing import Any

from sim.common.errors import InputError, quoted, suggest
from sim.common.files import require_new_file, write_file
from sim.common.words import command_line, listed
from sim.engine.schema import Rules
from sim.games.registry import SHIPPED_GAMES, game_keys, game_named, is_own
from sim.house_rules.catalogue import starter
from sim.house_rules.loading import rule_spelling
from sim.positions.files import file_text
from sim.positions.position import new_game
from sim.positions.stepper import Stepper
from sim.rules.loading import load_rules, locate
from sim.rules.writing import rules_text, variant_text, workbook_text
from strategies.catalogue import players_of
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


def _write_game(key: str, path: Path) -> str:
    """With a copy of its sheet, if it has one."""
    if key not in SHIPPED_GAMES:
        raise InputError(f"{quoted(key)} is no game that can be copied. {suggest(key, SHIPPED_GAMES)}")
    original, written = locate(key, Path()), [path]
    text = re.sub(r"(?m)^    title = .*\n", "", original.read_text("utf-8"))
    for sheet in (each for each in original.parent.glob(f"{key}.*") if each != original):
        require_new_file(copy := path.with_suffix(sheet.suffix), sheet.suffix)
        write_file(copy, sheet.read_bytes())
        text = text.replace(f'"{sheet.name}"', json.dumps(copy.name, ensure_ascii=False))
        written.append(copy)
    write_file(path, text)
    them = "them" if written[1:] else "it"
    return f"Wrote {listed(written)}. Edit {them}, then: insidelane check {command_line([path])}"


def _typed_position(rules: Rules, source: str) -> str:
    """Without what makes a saved one go on exactly, so that it can be edited freely."""
    form: Any = game_named(rules.game).position_format(Stepper(rules.one_race).views)
    heading = '# Seats count from 1. Leave out what does not matter, and write "?" for a card that you do not know.\n'
    return heading + file_text(source, *form.to_be_edited())


def write_starter(what: str, game: str, path: Path) -> str:
    """Write a "game", "rules", a "house-rule", a "position" or a "strategy", and say what to do next."""
    require_new_file(path, *{"rules": (".toml", ".xlsx"), "position": (".toml",)}.get(what, (".py",)))
    typed = command_line([path])
    if what == "game":
        return _write_game(game.strip().lower(), path)
    if what in ("rules", "house-rule") and is_own((rules := load_rules(game)).game):
        if what == "house-rule" or path.suffix.lower() == ".xlsx":
            raise InputError(f"{game} has its rules in its own file. Change a copy of that, and compare the two.")
        source = game if game.lower() in game_keys() else Path(os.path.relpath(game, path.parent)).as_posix()
        write_file(path, variant_text(rules, source))
        return f"Wrote {path}. Edit it, then: insidelane compare {command_line([game, path])}"
    if path.suffix.lower() == ".xlsx":
        return _write_workbook(game, path)
    if what == "position":
        rules = load_rules(game)
        if text := game_named(rules.game).position_format.starter:
            write_file(path, text)
        elif is_own(rules.game):
            source = game if game.lower() in game_keys() else Path(os.path.relpath(game, path.parent)).as_posix()
            write_file(path, _typed_position(rules, source))
        else:
            new_game(rules, 0).save(path)
        return f"Wrote {path}. Edit it, then: insidelane advise {typed}"
    if what == "house-rule":
        write_file(path, starter(load_rules(game).game))
        change = command_line([f"house_rules.{rule_spelling(path.stem).replace('.', '-')}={path}"])
        return f"Wrote {path}. Edit it, then: insidelane compare {command_line([game])} --change {change}"
    if what == "rules":
        write_file(path, rules_text(load_rules(game), _HEADING))
        return f"Wrote {path}. Edit it, then: insidelane check {typed}"
    rules = load_rules(game)
    write_file(path, template(rules, path))
    return f"Wrote {path}. Play it: insidelane simulate {command_line([game])} -s {typed} -s {players_of(rules).usual}"
