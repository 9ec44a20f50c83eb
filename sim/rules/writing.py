"""Write rules as TOML."""

import json
import re
from collections.abc import Mapping
from typing import Any

from sim.engine.schema import Rules
from sim.games.registry import game_named
from sim.rules.draft import card_model
from sim.rules.loading import built_in_rules


def toml_key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else toml_value(key)


def toml_value(value: Any) -> str:
    if isinstance(value, Mapping):
        pairs = ", ".join(f"{toml_key(key)} = {toml_value(item)}" for key, item in value.items())
        return f"{{ {pairs} }}" if pairs else "{}"
    # JSON's strings, numbers and flags are TOML's too, but for this one control character.
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


def comment(text: str) -> str:
    return "\n".join(f"# {re.sub(r'[^ -~¡-￿]', ' ', line)}".rstrip() for line in text.splitlines())


def extends_text(rules: Rules, heading: str) -> str:
    """A short file that gives only what differs from the built-in rules."""
    original = built_in_rules(rules.game)
    if list(rules.cards) != [name for name in {**original.cards, **rules.cards} if name in rules.cards]:
        return rules_text(rules, heading)  # `extends` cannot put cards in another order.

    def changed(old: Any, new: Any) -> dict[str, Any]:
        before = old.model_dump() if old else type(new).model_construct().model_dump()
        return {key: value for key, value in new.model_dump().items() if value != before.get(key)}

    cards = {name: {"count": 0} for name in original.cards if name not in rules.cards}
    cards |= {name: keys for name, card in rules.cards.items() if (keys := changed(original.cards.get(name), card))}
    lines = [comment(heading), f"extends = {toml_value(rules.game)}", f"name = {toml_value(rules.name)}"]
    for section, keys in (("rules", changed(original.house, rules.house)), ("cards", cards)):
        if keys:
            lines += ["", f"[{section}]", *(f"{toml_key(key)} = {toml_value(value)}" for key, value in keys.items())]
    if rules.track != original.track:
        lines += ["", "[track]", f"map = '''\n{rules.track.map}'''"]
    return "\n".join([*lines, ""])


def rules_text(rules: Rules, heading: str = "") -> str:
    """A complete rules file, with a comment on every key."""
    game, data = game_named(rules.game), rules.as_dict()
    lines = [comment(heading), ""] if heading else []
    lines += ["# Which game's rules apply.", f"game = {toml_value(rules.game)}"]
    lines += ["# The title of its reports.", f"name = {toml_value(rules.name)}", "", "[rules]"]
    for key, field in type(rules.house).model_fields.items():
        lines += [f"# {field.description}", f"{key} = {toml_value(getattr(rules.house, key))}"]
    lines += ["", '# One line a kind of card. To use a spreadsheet instead, put deck = "cards.csv" at the top']
    lines += ["# of this file and delete this section. The keys of a card:"]
    lines += [f"#   {key}: {field.description}" for key, field in card_model(game).model_fields.items()]
    lines += ["[cards]", *(f"{toml_key(name)} = {toml_value(card)}" for name, card in data["cards"].items())]
    lines += [
        "",
        "[track]",
        comment(game.map_guide),
        '# In place of map, file = "board.csv" or "board.txt" reads it from a file.',
    ]
    return "\n".join([*lines, f"map = '''\n{rules.track.map}'''", ""])
