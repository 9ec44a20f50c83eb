"""From symptoms to a list of problems, worst first, each with the command to run next."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import pandas as pd

from sim.common.words import listed
from sim.engine.schema import Rules
from sim.games.registry import game_named
from sim.matches.strategy import Entrant
from sim.studies.diagnosing.symptoms import Symptom
from sim.studies.running.commands import Word, changes_anything, style_words, suggestion

PROBLEM_COLUMNS = ["text", "measure", "card", "styles", "players", "value", "severity", "title", "command"]
_TITLES = {
    "finished": "Games stall",
    "seat_advantage": "Unfair seats",
    "start_advantage": "Unfair starts",
    "runaway_50": "A runaway leader",
    "turns": "A long game",
    "lost_turns": "Turns sat out",
    "skill": "Too little skill",
    "exploit": "A way of playing breaks the game",
    "idle_card": "{} does nothing",
    "deciding_card": "{} can decide the game",
}


def counts_text(players: Iterable[int]) -> str:
    counts = sorted(set(players))
    if counts == [1]:
        return "1 player"
    is_run = len(counts) > 2 and counts[-1] - counts[0] == len(counts) - 1
    return f"{f'{counts[0]} to {counts[-1]}' if is_run else listed(counts)} players"


def _who(group: Sequence[Symptom], styles: Sequence[str]) -> str:
    """Styles that show it at the same numbers of players are named together."""
    by_counts, shown = defaultdict(list), [each for each in group if each.shows]
    for style in dict.fromkeys(each.style for each in shown):
        by_counts[counts_text(each.players for each in shown if each.style == style)].append(style)
    parts = [
        f"{'every style' if len(names) == len(styles) > 1 else listed(names)} with {counts}"
        for counts, names in by_counts.items()
    ]
    counts = {each.players for each in shown}
    tried = {each.style for each in group if each.players in counts}
    others = [style for style in styles if style in tried and all(each.style != style for each in shown)]
    clear = [style for style in others if all(each.is_ruled_out for each in group if each.style == style)]
    unclear = [style for style in others if style not in clear]
    parts += [f"not for {listed(clear, 'or')}"] if clear else []
    parts += [f"these games cannot tell for {listed(unclear, 'or')}"] if unclear else []
    if untried := [style for style in styles if style not in tried]:
        parts.append(f"not measured there for {listed(untried, 'or')}")
    return f"Seen for {'; '.join(parts)}."


def next_command(worst: Symptom, rules: Rules, source: Word, players: Sequence[Word]) -> str:
    """`source` and `players` are how a command names the rules and the strategies."""
    game, seats = game_named(rules.game), range(2, worst.players + 1)
    starts = ["1=0:6:1"] if worst.worst_seat == 1 else [f"{seat}=0:3:1" for seat in seats]
    varied = [word for each in starts for word in ("--vary", f"rules.head_start.{each}")]
    without_card = f"cards.{worst.card}.count=0"
    changes = {"idle_card": without_card, "deciding_card": without_card}
    if game.progress:
        changes |= {"runaway_50": game.progress.catch_up, "turns": game.progress.shorter}
    elif worst.measure in ("seat_advantage", "turns"):
        return ""  # No setting is known to help.
    if change := changes.get(worst.measure):
        command, options = "compare" if changes_anything(rules, [change]) else None, ["--change", change]
    elif worst.measure == "seat_advantage":
        command, options = "balance", ["--target", "seat_advantage=0", *varied]
    else:
        command = {"lost_turns": "cards", "skill": "habits", "exploit": "train"}.get(worst.measure, "simulate")
        command, options = "tournament" if command == "habits" and game.own_text else command, []
        players = [] if command == "tournament" else players
    count = ["--set", f"rules.players={worst.players}"] if worst.players != rules.players else []
    return suggestion(command, source, *players, *options, *count)


def problems_table(
    symptoms: Sequence[Symptom], styles: Mapping[str, Entrant], rules: Rules, source: Word, folder: Path | None
) -> pd.DataFrame:
    groups, rows = defaultdict(list), []
    for symptom in symptoms:
        groups[symptom.measure, symptom.card].append(symptom)
    for (measure, card), group in groups.items():
        shown = [symptom for symptom in group if symptom.shows]
        if not shown or (measure == "idle_card" and len(shown) < len(group)):  # One style may just neglect a card.
            continue
        worst = max(shown, key=lambda symptom: (symptom.players == rules.players, symptom.weight))
        title, who = _TITLES[measure].format(card), list(dict.fromkeys(symptom.style for symptom in shown))
        if measure == "skill":
            counts = counts_text(each.players for each in shown)
            text = f"{title}: with {worst.players} players, {worst.figure}." + (
                f" Seen with {counts}." if len(group) > 1 else ""
            )
        elif measure == "exploit":
            text = f"{title}: with {worst.players} players, {worst.figure}."
        else:
            text = f"{title}: among {worst.players} {worst.style} players, {worst.figure}. {_who(group, list(styles))}"
        # What only some styles show is less the game's own fault.
        severity = max(each.weight for each in shown) * (1 + len(who) / len({each.style for each in group})) / 2
        players = sorted({symptom.players for symptom in shown})
        played = {each.style for each in symptoms if (each.players, each.measure) == (worst.players, "finished")}
        asked = [name for name in styles if name in played]
        if measure in ("start_advantage", "finished"):  # The pictures and replays of simulate are of its first style.
            asked = [worst.style]
        command = next_command(worst, rules, source, style_words(rules, [styles[name] for name in asked], folder))
        rows.append((text, measure, card, who, players, worst.value, severity, title, command))
    table = pd.DataFrame(rows, columns=PROBLEM_COLUMNS)
    return table.sort_values("severity", ascending=False, kind="stable", ignore_index=True)


def fate_of(measure: str, card: str, before: Sequence[Symptom], after: Sequence[Symptom]) -> str:
    """What became of a problem under other rules: it is cured only where the games rule it out."""

    def own(symptoms: Sequence[Symptom]) -> dict[tuple[str, int], Symptom]:
        return {(s.style, s.players): s for s in symptoms if (s.measure, s.card) == (measure, card)}

    now = own(after)
    if any(symptom.shows for symptom in now.values()):
        return "remains"
    places = [place for place, symptom in own(before).items() if symptom.shows and place in now]
    is_gone = bool(card) and not now
    return "cured" if is_gone or (places and all(now[place].is_ruled_out for place in places)) else "no longer clear"
