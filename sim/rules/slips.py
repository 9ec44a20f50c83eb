"""The checks of house rules for slips, for rules that name their game."""

from sim.engine.schema import Rules
from sim.games.registry import game_named
from sim.house_rules.source import slips


def left_out_of(rules: Rules) -> dict[str, dict[str, object]]:
    return slips.left_out_of(game_named(rules.game), rules)


def refuse_slips(rules: Rules) -> None:
    slips.refuse_slips(game_named(rules.game), rules)


def for_new_games(rules: Rules) -> Rules:
    return slips.for_new_games(game_named(rules.game), rules)
