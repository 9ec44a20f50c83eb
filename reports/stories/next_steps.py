"""What is most alarming in a run's games, and what to try after any study."""

from sim.common.limits import PACE
from sim.common.words import command_line
from sim.rules.loading import built_in_rules
from sim.runs.result import Result
from sim.stats.judging import CHANGED
from sim.studies.tools.problems import next_command
from sim.studies.tools.symptoms import Symptom, of_games

Step = tuple[str, str]
PURPOSES = {
    "seat_advantage": "Search for a head start that evens out the seats",
    "runaway_50": "Try a bonus for whoever is last",
    "turns": "Try a shorter game",
    "lost_turns": "See which cards cost the most turns",
    "skill": "See which habits pay",
    "exploit": "See how that player does it",
    "idle_card": "Try the game without that card",
    "deciding_card": "Try the game without that card",
    "start_advantage": "See the win rates drawn on the starts",
    "finished": "Play some more, and watch one that stalls with `replay --pick unfinished`",
}
_AT_THE_TABLE = ("Try it with people, who may play otherwise", "")


def alarms(result: Result) -> list[Symptom]:
    """What some style of a `simulate` shows, worst first."""
    found = [
        symptom
        for each in result.styles or [result]
        if each.setup.players > 1 and "seat_edge" in set(each.tables["measures"]["name"])
        for symptom in of_games(each.setup, each.tables, each.facts["margin"], PACE)
        if symptom.shows
    ]
    return sorted(found, key=lambda symptom: -symptom.weight)


def _source(result: Result) -> str:
    rules = result.setup.rules
    return rules.game if rules == built_in_rules(rules.game) else "RULES"


def _after_simulate(result: Result) -> list[Step]:
    found = alarms(result)
    worst = {symptom.measure: symptom for symptom in reversed(found)}
    names = [name for name in dict.fromkeys(each.measure for each in found) if name != "start_advantage"]
    steps = [
        (
            "Watch a game that stalls",
            command_line(["insidelane", "replay", result.folder or "RUN", "--pick", "unfinished"]),
        )
        if name == "finished"
        else (PURPOSES[name], next_command(worst[name], result.setup.rules, _source(result)))
        for name in names[:2]
    ]
    return steps or [
        ("Look for problems with other styles and numbers of players", f"insidelane checkup {_source(result)}")
    ]


def _after_compare(result: Result) -> list[Step]:
    if not any((each.tables["differences"]["outcome"] == CHANGED).any() for each in result.styles or [result]):
        return [("Try a bolder change, or see what several sizes of it do with `insidelane sweep`", "")]
    if result.facts.get("other_boards"):
        return [("See whether the game is healthier: give the same change to `insidelane checkup`", ""), _AT_THE_TABLE]
    return [("See whether this holds on other boards: add `--robust 6` to the same command", ""), _AT_THE_TABLE]


def _after_balance(result: Result) -> list[Step]:
    if result.facts.get("recommended") is False or not result.facts["saved"]:
        return [("Search other keys, or wider ranges, with `--vary`", "")]
    command = command_line(["insidelane", "checkup", _source(result), result.facts["saved"]])
    return [("See whether they bring new problems", command), _AT_THE_TABLE]


def _after(result: Result) -> list[Step]:
    source = _source(result)
    match result.kind:
        case "simulate":
            return _after_simulate(result)
        case "compare":
            return _after_compare(result)
        case "balance":
            return _after_balance(result)
        case "checkup" if result.tables["problems"].empty and "learning" not in result.tables:
            return [("Let a player that teaches itself look for a hole", f"insidelane checkup {source} --learn")]
        case "cards":
            return [("Try a card at other counts", f"insidelane sweep {source} --vary cards.NAME.count=0:6:2")]
        case "tournament":
            return [("See whether any way of playing does better still", f"insidelane train {source}")]
        case "sweep" if not any(key.startswith("strategy.") for key in result.facts["keys"]):
            return [
                ("See all that one value does", f"insidelane compare {source} --change {result.facts['keys'][0]}=VALUE")
            ]
    return []


def next_steps(result: Result) -> list[Step]:
    return [
        (words + ", with your own rules for RULES" * (" RULES" in command), command)
        for words, command in _after(result)
    ]
