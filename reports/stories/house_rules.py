"""What every report says of the house rules that were in force."""

from typing import Any

from sim.common.words import counted, listed, number, percent
from sim.games.registry import pieces_class
from sim.runs.result import Result
from sim.studies.tools.rule_use import BLIND, SEEN, TOLD

_KNOWN = {
    BLIND: "The built-in players were blind to it: they neither sought nor avoided it, as people would.",
    SEEN: "The players saw it in the options that they were given, but did not plan for it.",
    TOLD: "The built-in players went by the rule's own rough figures for what it is worth.",
}
_PLAIN_BOARD = "They plan their driving on the plain board, and mind its symbols only for the next DV."


def _of_rule(rule: dict[str, Any], plans: bool) -> str:
    name, games = f"The house rule {rule['name']}", counted(rule["games"], "game")
    if not rule["share_of_games"]:
        missing = f" The map has no {listed(rule['missing_symbols'], 'or')}." * bool(rule["missing_symbols"])
        never = f"{name} never came into play in the {games} that were counted"
        return f"{never}, so this says little or nothing about it.{missing}"
    share, turns = rule["share_of_games"], rule["turns_a_game"] / rule["share_of_games"]
    often = "every one" if share == 1 else percent(share, 0 if 0.05 < share < 0.95 else 1)
    use = f"{name} came into play in {often} of {games} that were counted, for {number(turns, 1)} turns of such a game."
    return " ".join(
        [use, _KNOWN[rule["players"]], *[_PLAIN_BOARD] * (plans and rule["players"] == TOLD and rule["has_symbols"])]
    )


def house_rule_sentences(result: Result) -> list[str]:
    plans = bool(pieces_class(result.setup.rules.game).move_decisions)
    return [_of_rule(rule, plans) for rule in result.facts.get("house_rules", ())]
