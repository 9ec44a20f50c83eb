"""Lists of house rules and of strategies, with their parameters."""

import json

from rich.console import Console

import strategies
from reports.console.terminal import console, print_table, say
from sim.common.errors import InputError, setting
from sim.engine.schema import Rules
from sim.engine.words import Data
from sim.games.registry import GAME_KEYS, is_own
from sim.house_rules.catalogue import shipped, shipped_as
from sim.rules.loading import load_rules
from strategies.catalogue import players_of


def _explained(text: str, about: str) -> str:
    return f"{text}: {about}" if about else text


def described(rules: Rules) -> list[Data]:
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


def say_house_rules(out: Console, rules: list[Data]) -> None:
    for rule in rules:
        remarks = ("" if rule["shipped"] else " (not a shipped rule)") + ("" if rule["on"] else " (off)")
        say(out, f"  {rule['name']}{remarks}", "bold")
        say(out, f"      {rule['about'] or 'No description.'}")
        for key, parameter in rule["parameters"].items():
            say(out, _explained(f"      {key} = {setting(parameter['value'])}", parameter["about"]), "dim")


def print_house_rules(source: str | None, as_json: bool) -> None:
    games = [load_rules(source).game] if source else GAME_KEYS
    if is_own(games[0]):
        raise InputError(
            f"{source} has its rules in its own file, and no house rules. Change a copy, and compare the two."
        )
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


def print_strategies(source: str | None) -> None:
    for rules in map(load_rules, [source] if source else GAME_KEYS):
        game, rows = rules.game, []
        champion = [strategies.find(game, "champion")] if players_of(rules).learner else []
        for strategy in (*strategies.built_in(rules).values(), *champion):
            lines = (_explained(f"{name}={each.default:g}", each.about) for name, each in strategy.parameters.items())
            rows.append((strategy.name, strategy.about, "\n".join(lines)))
        print_table(console(), [f"Strategy for {game}", "How it plays", "Parameters"], rows, numbers=False)
