"""Refuse rules for new games if a house rule has a slip. Stored rules are not refused, so their games still replay."""

from typing import Any

from sim.common.errors import InputError
from sim.engine.schema import Rules
from sim.games.registry import game_named
from sim.house_rules.catalogue import shipped
from sim.house_rules.declaration import declared_in
from sim.house_rules.slips import first_slip
from sim.rules.text import parse_toml


def left_out_of(rules: Rules) -> dict[str, dict[str, Any]]:
    """Stored rules do not list their cards with a count of 0, so any built-in card that they lack counts as one."""
    if not rules.is_stored:
        return rules.left_out
    path = game_named(rules.game).built_in
    built_in = parse_toml(path.read_text("utf-8"), path)["cards"]
    return {name: keys | {"count": 0} for name, keys in built_in.items() if name not in rules.cards}


def refuse_slips(rules: Rules) -> None:
    if not rules.in_force:
        return
    # A rule may look for what another rule brings, or for a card of another number of players, and find none.
    versions = [rules, *rules.by_players.values()]
    declared = [rule.declared for version in versions for rule in version.house_rules.values()]
    counters = list(dict.fromkeys(name for each in declared for name in (*each.counters, *each.symbols.values())))
    other_cards = [name for version in versions for name in (*version.cards, *version.left_out)]
    other_cards += [
        name for each in (*declared, *map(declared_in, shipped(rules.game).values())) for name in each.cards
    ]
    for name, rule in rules.in_force.items():
        if slip := first_slip(game_named(rules.game), rule.source, rule.values, rules.cards, other_cards, counters):
            raise InputError(f"{rule.file or f'The house rule {name}'}, line {slip.line}: {slip.message}")


def for_new_games(rules: Rules) -> Rules:
    """Other rules than stored ones were checked as they were loaded."""
    if rules.is_stored:
        rules = rules.model_copy(update={"is_stored": False, "left_out": left_out_of(rules)})
        refuse_slips(rules)
    return rules
