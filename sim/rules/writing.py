"""Write rules as TOML."""

import json
import re
from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel

from sim.engine.parts import required
from sim.engine.schema import Rules
from sim.games.registry import game_named, is_own
from sim.house_rules.catalogue import shipped
from sim.rules.draft import card_model
from sim.rules.loading import original_of


def toml_key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else toml_value(key)


def toml_value(value: object) -> str:
    if isinstance(value, Mapping):
        return f"{{ {', '.join(_pairs(value))} }}" if value else "{}"
    if isinstance(value, list):
        return f"[{', '.join(map(toml_value, value))}]"
    # JSON's strings, numbers and flags are TOML's too, but for this one control character.
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


def _pairs(table: Mapping[str, object]) -> list[str]:
    return [f"{toml_key(key)} = {toml_value(value)}" for key, value in table.items()]


def comment(text: str) -> str:
    return "\n".join(f"# {re.sub(r'[^ -~¡-￿]', ' ', line)}".rstrip() for line in text.splitlines())


def _changed(old: BaseModel | None, new: BaseModel) -> dict[str, Any]:
    before = old.model_dump() if old else type(new).model_construct().model_dump()
    changed = {key: value for key, value in new.model_dump().items() if value != before.get(key)}
    # Numbers by seat merge seat by seat, so one that is gone must be set to 0.
    return {
        key: dict.fromkeys(before[key], 0) | value if isinstance(value, dict) else value
        for key, value in changed.items()
    }


def _house_rules(before: Rules, after: Rules, prefix: str = "") -> list[str]:
    """A rule of the user's own is written out, so that the file can travel alone."""
    lines = []
    for name, rule in after.house_rules.items():
        known = before.house_rules.get(name)
        if rule == known:
            continue
        lines += ["", f"[{prefix}house_rules.{toml_key(name)}]", comment(rule.declared.about)]
        lines += [f"{key} = {toml_value(value)}" for key, value in {"on": rule.on, **rule.values}.items()]
        if rule.worth_scale != (known.worth_scale if known else 1):
            lines.append(f"worth_scale = {toml_value(rule.worth_scale)}")
        if rule.source != (known.source if known else shipped(after.game).get(name)):
            lines.append(f"source = {_block(rule.source)}")
    return lines


def _left_out(rules: Rules) -> dict[str, Any]:
    """Cards with a count of 0 are written if a house rule may name them, or the file would be refused."""
    return rules.left_out if rules.house_rules else {}


def _sections(before: Rules, after: Rules, prefix: str = "") -> list[str]:
    """The lines that turn one set of house rules and cards into another."""
    cards = {name: {"count": 0} for name in before.cards if name not in after.cards}
    cards |= {name: keys for name, card in after.cards.items() if (keys := _changed(before.cards.get(name), card))}
    cards |= {name: keys for name, keys in after.set_aside.items() if keys != before.set_aside.get(name)}
    cards |= {name: keys for name, keys in _left_out(after).items() if name not in before.cards | _left_out(before)}
    lines = _house_rules(before, after, prefix)
    for section, keys in (("rules", _changed(before.house, after.house)), ("cards", cards)):
        if keys:
            lines += ["", f"[{prefix}{section}]", *_pairs(keys)]
    return lines


def _sections_by_players(rules: Rules) -> list[str]:
    versions = rules.by_players
    return [
        line for count in versions if count for line in _sections(versions[None], versions[count], f"players.{count}.")
    ]


def _block(text: str) -> str:
    is_plain = "'''" not in text and text.replace("\n", "").replace("\t", "").isprintable()
    return f"'''\n{text}'''" if is_plain else toml_value(text)


def _own_game_text(rules: Any, heading: str) -> str:
    """It holds the game's text and cards, so that it stays the same game when their files are edited."""
    original, general = original_of(rules), rules.by_players.get(None, rules)
    has_own_sheet = general.columns == rules.declared.columns and list(general.cards)[: len(original.cards)] == list(
        original.cards
    )
    head = {"game": rules.game, "name": rules.name} | ({"columns": rules.declared.columns} if rules.cards else {})
    head |= {} if has_own_sheet else {"sheet_columns": general.columns}
    lines = [
        comment(heading),
        *_pairs(head),
        f"source = {_block(rules.source)}",
        "",
        "[rules]",
        *_pairs(general.settings),
    ]
    cards = general.as_dict()["cards"]
    if changed := {
        name: card for name, card in cards.items() if not has_own_sheet or card != rules.declared.cards.get(name)
    }:
        lines += ["", "[cards]", *_pairs(changed)]
    lines += _sections_by_players(rules)
    return "\n".join([*lines, *(["", "[own_cards]", *_pairs(rules.declared.cards)] if rules.cards else []), ""])


def extends_text(rules: Rules, heading: str) -> str:
    """A short file that gives only what differs from the built-in rules."""
    original, general = original_of(rules), rules.by_players.get(None, rules)
    if is_own(rules.game):
        return _own_game_text(rules, heading)
    if list(general.cards) != [name for name in {**original.cards, **general.cards} if name in general.cards]:
        return rules_text(rules, heading)  # `extends` cannot put cards in another order.
    lines = [comment(heading), *_pairs({"extends": rules.game, "name": rules.name})]
    lines += [*_sections(original, general), *_sections_by_players(rules)]
    if rules.track != original.track:
        lines += ["", "[track]", f"map = '''\n{rules.track.map}'''"]
    return "\n".join([*lines, ""])


def _house_keys(rules: Rules) -> list[str]:
    pairs = (
        (comment(rules.about(key)), f"{key} = {toml_value(value)}") for key, value in rules.house.model_dump().items()
    )
    return ["[rules]", *(line for pair in pairs for line in pair if line)]


def variant_text(rules: Rules, source: str) -> str:
    """The start of a variant of a designer's game, with all its settings."""
    lines = [*_pairs({"extends": source}), "", *_house_keys(rules)]
    if rules.cards:
        name, card = next(iter(rules.cards.items()))
        lines += ["", "[cards]", f"# {_pairs({name: card.model_dump()})[0]}"]
    return "\n".join([*lines, ""])


def workbook_text(rules: Rules, heading: str, file: str, deck_sheet: str, board_sheet: str) -> str:
    """A complete rules file whose deck and board are in a workbook beside it."""
    head = {"game": rules.game, "name": rules.name, "deck": file, "sheet": deck_sheet}
    lines = [comment(heading), "", *_pairs(head), ""]
    lines += [*_house_keys(rules), *_house_rules(original_of(rules), rules), *_sections_by_players(rules)]
    return "\n".join([*lines, "", "[track]", *_pairs({"file": file, "sheet": board_sheet}), ""])


def rules_text(rules: Rules, heading: str = "") -> str:
    """A complete rules file, with a comment on every key."""
    by_players, rules = _sections_by_players(rules), rules.by_players.get(None, rules)
    game = game_named(rules.game)
    lines = [comment(heading), ""] if heading else []
    lines += ["# Which game's rules apply.", f"game = {toml_value(rules.game)}"]
    lines += ["# The title of its reports.", f"name = {toml_value(rules.name)}", "", *_house_keys(rules)]
    lines += ["", '# One line a kind of card. To use a spreadsheet instead, put deck = "cards.csv" at the top']
    lines += ["# of this file and delete this section. The keys of a card:"]
    lines += [f"#   {key}: {field.description}" for key, field in card_model(game).model_fields.items()]
    lines += ["[cards]", *_pairs(rules.as_dict()["cards"] | _left_out(rules))]
    lines += [*_house_rules(original_of(rules), rules), *by_players]
    lines += ["", "[track]", comment(required(game.board).guide)]
    lines += ['# In place of map, file = "board.csv" or "board.txt" reads it from a file.']
    return "\n".join([*lines, f"map = '''\n{rules.track.map}'''", ""])
