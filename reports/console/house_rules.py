"""House rules on a terminal."""

import json
from typing import Any

from rich.console import Console

from reports.console.terminal import console, say
from sim.common.errors import setting
from sim.engine.schema import Rules
from sim.games.registry import GAME_KEYS
from sim.house_rules.catalogue import shipped, shipped_as
from sim.rules.loading import load_rules


def described(rules: Rules) -> list[dict[str, Any]]:
    return [
        {"name": name, "on": rule.on, "about": rule.declared.about, "cards": list(rule.declared.cards)}
        | {"symbols": rule.declared.symbols, "shipped": shipped_as(rules.game, rule.source) == name}
        | {
            "parameters": {
                key: {"value": value, "about": rule.declared.parameters[key].about}
                for key, value in rule.values.items()
            }
        }
        for name, rule in rules.house_rules.items()
    ]


def say_house_rules(out: Console, rules: list[dict[str, Any]]) -> None:
    for rule in rules:
        remarks = ("" if rule["shipped"] else " (not a shipped rule)") + ("" if rule["on"] else " (off)")
        say(out, f"  {rule['name']}{remarks}", "bold")
        say(out, f"      {rule['about'] or 'No description.'}")
        for key, parameter in rule["parameters"].items():
            say(
                out,
                f"      {key} = {setting(parameter['value'])}"
                + (f": {parameter['about']}" if parameter["about"] else ""),
                "dim",
            )


def print_house_rules(source: str | None, as_json: bool) -> None:
    games = [load_rules(source).game] if source else GAME_KEYS
    listed = {
        game: described(load_rules(game, {f"house_rules.{name}": True for name in shipped(game)}, warn=False))
        for game in games
    }
    if as_json:
        print(json.dumps(listed, indent=1))
        return
    out = console()
    for game, rules in listed.items():
        say(out, f"{game}:", "bold")
        say_house_rules(out, rules)
        say(out)
    say(out, f"To try one: insidelane compare {game} --change house_rules.{rules[-1]['name']}=true")
