"""What every report says of the house rules that were in force."""

from sim.common.words import counted, listed, number, percent
from sim.games.registry import game_named
from sim.house_rules.catalogue import shipped
from sim.results.kinds import Advice, Checkup, Run
from sim.results.parts import RuleUse
from sim.results.result import Result
from sim.studies.running.rule_use import BLIND, SEEN, SENT, SHOWN, TOLD

_KNOWN = {
    BLIND: "The built-in players were blind to {}: unlike people, they played as if it were not there.",
    SEEN: "The built-in players saw {} in the options that they were given, but did not plan ahead.",
    TOLD: "For {}, the built-in players went by a rule's own rough figures for what a choice is worth.",
    SENT: "Under {}, the built-in players headed for where they were sent, on the last lap that would do.",
    SHOWN: "Of the cards shown under {}, the built-in players made little use: only Formula C Minus's expert acts "
    "on one, a card that cancels.",
}
_PLAIN_BOARD = "They plan their driving on the plain board, and mind a symbol only within the next DV."


def _how_often(rule: RuleUse, game: str) -> str:
    name, games, share = f"The house rule {rule['name']}", counted(rule["games"], game), rule["share_of_games"]
    if not share:
        missing = f" The map has no {listed(rule['missing_symbols'], 'or')}." if rule["missing_symbols"] else ""
        return f"{name} never came into play in a sample of {games}, so this says little or nothing of it.{missing}"
    often = "every one" if share == 1 else percent(share, 0 if 0.05 < share < 0.95 else 1)
    turns = number(rule["turns_a_game"], 1 if rule["turns_a_game"] > 0.1 else 3)
    return f"{name} came into play in {often} of a sample of {games}, in {turns} turns a {game} on average."


def namesakes(result: Result) -> list[str]:
    """The users' own rules that have the name of a shipped one."""
    own = [rule["name"] for rule in result.house_rules if not rule.get("shipped", True)]
    return [name for name in own if name in shipped(result.setup.rules.game)]


def house_rule_sentences(result: Result) -> list[str]:
    if not (rules := result.house_rules):
        return []
    counted_in = "race" if result.setup.rules.series else "game"
    # How often a rule acts is counted in whole games, which says nothing of one position.
    sentences = [] if isinstance(result, Advice) else [_how_often(rule, counted_in) for rule in rules]
    used = [rule for rule in rules if rule["share_of_games"]]
    sentences += [f"Careful: {name} here is not the shipped rule of that name." for name in namesakes(result)]
    for known, sentence in _KNOWN.items():
        if names := [rule["name"] for rule in used if rule["players"] == known]:
            sentences.append(sentence.format(listed(names)))
    plans = game_named(result.setup.rules.game).words.move_decisions
    if any(plans and rule["has_symbols"] and rule["players"] == TOLD for rule in used):
        sentences.append(_PLAIN_BOARD)
    return sentences


def given_starts_sentences(result: Result) -> list[str]:
    if not (isinstance(result, Run | Checkup) and result.setup.game.board and result.setup.rules.house.start):
        return []
    return ["Some starts are given by seat, so the win rate of such a start includes its seat's edge, and the reverse."]
