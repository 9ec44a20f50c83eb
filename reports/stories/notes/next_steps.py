"""What is most alarming in a run's games, and what to try after any study."""

from sim.common.errors import setting
from sim.common.limits import PACE
from sim.matches.strategy import Entrant
from sim.results.kinds import Balance, CardEffects, Checkup, Comparison, Run, Sweep, Tournament
from sim.results.result import Result
from sim.stats.judging import CHANGED
from sim.studies.diagnosing.problems import next_command
from sim.studies.diagnosing.remedies import BY_REMEDY, REMEDIES
from sim.studies.diagnosing.symptoms import Symptom, of_games
from sim.studies.running.commands import (
    Word,
    champion_fits,
    changes_anything,
    player_words,
    rules_word,
    style_words,
    suggestion,
)
from strategies.catalogue import players_of

Step = tuple[str, str]  # in words, and as a command if it is one
_PURPOSES = {
    "seat_advantage": "Search for a head start that evens out the seats",
    "runaway_50": "Try a bonus for whoever is last",
    "turns": "Try a shorter game",
    "lost_turns": "See which cards cost the most turns",
    "skill": "See which habits pay",
    "exploit": "See how that player does it",
    "idle_card": "Try the game without that card",
    "deciding_card": "See the whole deck ranked",
    "weak_card": "See the whole deck ranked",
    "side_advantage": "See which side beats which",
    "start_advantage": "See the win rates drawn on the starts",
    "finished": "Play some more, and watch one that stalls with `replay --pick unfinished`",
    "first_half": "Let an early lead last, with less help for whoever is behind or less luck near the end",
    "kingmaking": "Give a player who cannot win something to play for, such as a place, or less say over a rival",
    "draws": "Add a tie-break, and see what it does to the seats with `insidelane compare`",
    "always_move": "Give that move a cost, or make it automatic, so that every choice is a real one",
    "never_move": "Make that move pay more, or take it out of the rules",
}
_STEPS_AFTER_SIMULATE = "finished", "seat_advantage", "runaway_50", "turns", "lost_turns"
_AT_THE_TABLE = ("Try it with people, who may play otherwise", "")


def purpose_of(measure: str, result: Result, command: str = "") -> str:
    """What to do about a problem, whose command this is."""
    if measure in BY_REMEDY and (words := [REMEDIES[each] for each in command.split() if each in REMEDIES]):
        return words[0]
    if measure == "seat_advantage" and not result.setup.game.progress:  # There is nothing to have a head start in.
        return "Try a change that helps the worst seat, with `insidelane compare`"
    if measure == "skill" and result.setup.game.own_text:
        return "See how the players rank"
    return _PURPOSES.get(measure, "")


def symptoms_of(run: Run) -> list[Symptom]:
    """Where the seats can be judged."""
    return list(of_games(run, PACE)) if run.setup.players > 1 and "seat_edge" in set(run.measures["name"]) else []


def alarms(result: Run) -> list[Symptom]:
    """What some style shows, worst first."""
    found = [symptom for each in result.each_style for symptom in symptoms_of(each) if symptom.shows]
    return sorted(found, key=lambda symptom: -symptom.weight)


def _after_simulate(result: Run, source: Word) -> list[Step]:
    found, steps = alarms(result), []
    for name in [name for name in dict.fromkeys(each.measure for each in found) if name in _STEPS_AFTER_SIMULATE][:2]:
        if name == "finished":
            folder = max(result.each_style, key=lambda each: each.unfinished).folder
            command = suggestion("replay", str(folder) if folder else None, "--pick", "unfinished")
            steps.append(("Watch a game that stalls", command))
        else:
            worst = next(each for each in found if each.measure == name)
            command = next_command(worst, result.setup.rules, source, player_words(result))
            steps.append((purpose_of(name, result), command))
    return steps or [("Look for problems with other styles and numbers of players", suggestion("checkup", source))]


def _after_compare(result: Comparison) -> list[Step]:
    if not any((each.differences["outcome"] == CHANGED).any() for each in result.each_style):
        return [("Try a bolder change, or see what several sizes of it do with `insidelane sweep`", "")]
    if result.other_boards or not result.setup.game.board:
        return [("See whether the game is healthier: give the same change to `insidelane checkup`", ""), _AT_THE_TABLE]
    return [("See whether this holds on other boards: add `--robust 6` to the same command", ""), _AT_THE_TABLE]


def _after_balance(result: Balance, source: Word) -> list[Step]:
    if not result.recommended or not result.saved:
        return [("Search other keys, or wider ranges, with `--vary`", "")]
    styles = [each.setup.entrants[-1] for each in result.each_style]
    players = style_words(result.setup.rules, styles, result.folder)
    command = suggestion("checkup", source, result.saved, *players)
    return [("See whether they bring new problems", command), _AT_THE_TABLE]


def _after_checkup(result: Checkup, source: Word) -> list[Step]:
    """Each problem that it found has a command of its own."""
    if not result.problems.empty or result.learning is not None or not players_of(result.setup.rules).learner:
        return []
    rules, entrants = result.setup.rules, [Entrant(**each) for each in result.entrants]
    adds_champion = not result.variants and any(champion_fits(rules, count) for count in set(result.cells["players"]))
    styles = style_words(rules, entrants, result.folder, adds_champion)
    files = [result.folder and result.folder / f"variant-{n + 1}.toml" for n in range(len(result.variants))]
    variants = [str(file) if file and file.exists() else None for file in files]
    command = suggestion("checkup", source, *variants, *styles, "--learn")
    return [("Let a player that teaches itself look for a hole", command)]


def _after_cards(result: CardEffects, source: Word) -> list[Step]:
    """Mend a card that stands apart, or else vary the one that clearly changes the most measures."""
    flagged = [] if result.strength is None else result.strength.dropna(subset="flag").itertuples()
    if worst := max(flagged, key=lambda row: abs(row.effect - row.usual), default=None):
        keys = result.setup.rules.cards[worst.card].model_dump()
        numbers = {key: value for key, value in keys.items() if type(value) is int and value and key != "count"}
        key = "cost" if "cost" in numbers else max(numbers, key=lambda each: abs(numbers[each]), default="count")
        value, target = keys[key], f"strength:{worst.card}=0"
        values = f"{value // 2}:{value + max(value // 2, 2)}:{max(value // 8, 1)}"
        if key != "count" and value > 0:
            command = suggestion("balance", source, "--target", target, "--vary", f"cards.{worst.card}.{key}={values}")
            return [(f"Search for the {key} at which {worst.card} is like the other cards", command)]
        command = suggestion("compare", source, *player_words(result), "--change", f"cards.{worst.card}.count=0")
        return [(f"Try the game without {worst.card}", command)]
    removed = result.removed
    if removed.empty:
        return []
    card = (removed["outcome"] == CHANGED).groupby(removed["card"], sort=False).sum().idxmax()
    count = result.setup.rules.cards[card].count
    counts = ",".join(map(str, sorted({0, count // 2, count, count + (count + 1) // 2})))
    command = suggestion("sweep", source, *player_words(result), "--vary", f"cards.{card}.count={counts}")
    return [(f"Try {card} at other counts", command)]


def _after_sweep(result: Sweep, source: Word) -> list[Step]:
    """The last point whose rules are not those that were given."""
    for point in reversed(result.listed_points):
        changes = [f"{key}={setting(value)}" for key, value in point["values"].items()]
        if changes_anything(result.setup.rules, changes):
            options = [word for change in changes for word in ("--change", change)]
            return [("See all that one value does", suggestion("compare", source, *player_words(result), *options))]
    return []


def next_steps(result: Result, for_sharing: bool = False) -> list[Step]:
    source = rules_word(result.setup.rules, result.folder, for_sharing=for_sharing)
    match result:
        case Run():
            return _after_simulate(result, source)
        case Comparison():
            return _after_compare(result)
        case Balance():
            return _after_balance(result, source)
        case Checkup():
            return _after_checkup(result, source)
        case CardEffects():
            return _after_cards(result, source)
        case Tournament() if players_of(result.setup.rules).learner:
            return [("See whether any way of playing does better still", suggestion("train", source))]
        case Sweep() if not any(key.startswith("strategy.") for key in result.varied):
            return _after_sweep(result, source)
    return []
