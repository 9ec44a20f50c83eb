"""What is most alarming in a run's games, and what to try after any study."""

from sim.common.errors import setting
from sim.common.limits import PACE
from sim.matches.strategy import Entrant
from sim.runs.result import Result
from sim.stats.judging import CHANGED
from sim.studies.tools.commands import Word, changes_anything, player_words, rules_word, style_words, suggestion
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


def _after_simulate(result: Result, source: Word) -> list[Step]:
    found, steps = alarms(result), []
    for name in [name for name in dict.fromkeys(each.measure for each in found) if name != "start_advantage"][:2]:
        if name == "finished":
            folder = max(result.styles or [result], key=lambda each: each.facts["unfinished"]).folder
            command = suggestion("replay", str(folder) if folder else None, "--pick", "unfinished")
            steps.append(("Watch a game that stalls", command))
        else:
            worst = next(each for each in found if each.measure == name)
            steps.append((PURPOSES[name], next_command(worst, result.setup.rules, source, player_words(result))))
    return steps or [("Look for problems with other styles and numbers of players", suggestion("checkup", source))]


def _after_compare(result: Result) -> list[Step]:
    if not any((each.tables["differences"]["outcome"] == CHANGED).any() for each in result.styles or [result]):
        return [("Try a bolder change, or see what several sizes of it do with `insidelane sweep`", "")]
    if result.facts.get("other_boards"):
        return [("See whether the game is healthier: give the same change to `insidelane checkup`", ""), _AT_THE_TABLE]
    return [("See whether this holds on other boards: add `--robust 6` to the same command", ""), _AT_THE_TABLE]


def _after_balance(result: Result, source: Word) -> list[Step]:
    if result.facts.get("recommended") is False or not result.facts["saved"]:
        return [("Search other keys, or wider ranges, with `--vary`", "")]
    styles = [each.setup.entrants[-1] for each in result.styles or [result]]
    players = style_words(result.setup.rules.game, styles, result.folder)
    command = suggestion("checkup", source, result.facts["saved"], *players)
    return [("See whether they bring new problems", command), _AT_THE_TABLE]


def _after_checkup(result: Result, source: Word) -> list[Step]:
    """Each problem that it found has a command of its own."""
    if not result.tables["problems"].empty or "learning" in result.tables:
        return []
    styles = style_words(result.setup.rules.game, [Entrant(**each) for each in result.facts["entrants"]], result.folder)
    files = [result.folder and result.folder / f"variant-{n + 1}.toml" for n in range(len(result.facts["variants"]))]
    variants = [str(file) if file and file.exists() else None for file in files]
    command = suggestion("checkup", source, *variants, *styles, "--learn")
    return [("Let a player that teaches itself look for a hole", command)]


def _after_cards(result: Result, source: Word) -> list[Step]:
    """The card that clearly changes the most measures."""
    removed = result.tables["removed"]
    if removed.empty:
        return []
    card = (removed["outcome"] == CHANGED).groupby(removed["card"], sort=False).sum().idxmax()
    count = result.setup.rules.cards[card].count
    counts = ",".join(map(str, sorted({0, count // 2, count, count + (count + 1) // 2})))
    command = suggestion("sweep", source, *player_words(result), "--vary", f"cards.{card}.count={counts}")
    return [(f"Try {card} at other counts", command)]


def _after_sweep(result: Result, source: Word) -> list[Step]:
    """The last point whose rules are not those that were given."""
    for point in reversed(result.facts["points"]):
        changes = [f"{key}={setting(value)}" for key, value in point["values"].items()]
        if changes_anything(result.setup.rules, changes):
            options = [word for change in changes for word in ("--change", change)]
            return [("See all that one value does", suggestion("compare", source, *player_words(result), *options))]
    return []


def next_steps(result: Result) -> list[Step]:
    source = rules_word(result.setup.rules, result.folder)
    match result.kind:
        case "simulate":
            return _after_simulate(result, source)
        case "compare":
            return _after_compare(result)
        case "balance":
            return _after_balance(result, source)
        case "checkup":
            return _after_checkup(result, source)
        case "cards":
            return _after_cards(result, source)
        case "tournament":
            return [("See whether any way of playing does better still", suggestion("train", source))]
        case "sweep" if not any(key.startswith("strategy.") for key in result.facts["keys"]):
            return _after_sweep(result, source)
    return []
