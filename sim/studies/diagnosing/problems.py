"""From symptoms to a list of problems, worst first, each with the command to run next."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from pathlib import Path

import pandas as pd

from sim.common.words import listed, number, percent
from sim.engine.schema import Rules
from sim.engine.series import ROTATED, can_seat
from sim.games.registry import game_named
from sim.matches.strategy import Entrant
from sim.studies.diagnosing.causes import CAUSE
from sim.studies.diagnosing.remedies import BY_REMEDY, remedy_for
from sim.studies.diagnosing.symptoms import Symptom
from sim.studies.running.commands import Word, changes_anything, style_words, suggestion
from strategies.catalogue import players_of
from strategies.learned import CHAMPION

PROBLEM_COLUMNS = ["text", "measure", "card", "subject", "styles", "players", "value", "severity", "title", "command"]
PROBLEM_COLUMNS += ["brief", "among", "cause"]
TITLES = {
    "finished": "Games stall",
    "seat_advantage": "Unfair seats",
    "start_advantage": "Unfair starts",
    "runaway_50": "A runaway leader",
    "turns": "A long game",
    "lost_turns": "Turns sat out",
    "skill": "Too little skill",
    "exploit": "A way of playing breaks the game",
    "idle_card": "{} does nothing",
    "deciding_card": "{} is too strong",
    "weak_card": "{} is too weak",
    "side_advantage": "Unfair sides",
    "always_move": "“{}” is always right",
    "never_move": "“{}” is never right",
    "draws": "Too many draws",
    "kingmaking": "Kingmaking",
    "first_half": "A first half that does not matter",
}


TOPICS = {
    **{"finished": "games end", "turns": "length", "lost_turns": "waiting", "skill": "skill", "draws": "draws"},
    **{f"{thing}_advantage": f"the {thing}s" for thing in ("seat", "start", "side")},
    **{"runaway_50": "the leader's hold", "first_half": "the first half", "kingmaking": "kingmaking"},
    "exploit": "holes in the rules",
}


def brief_of(symptom: Symptom) -> str:
    """Its one figure, in a few words."""
    share = percent(symptom.value, 0)
    match symptom.measure:
        case "seat_advantage" | "start_advantage" | "side_advantage":
            return (
                symptom.figure.partition("% and ")[0].replace("start space", "start").replace("start square", "start")
                + "%"
            )
        case "runaway_50" | "first_half":
            return f"leader wins {share}"
        case "finished":
            return f"{percent(1 - symptom.value)} of games"
        case "draws" | "kingmaking":
            return f"{share} of games"
        case "lost_turns":
            return f"{symptom.figure.split()[0]} of turns"
        case "turns":
            return symptom.figure.rpartition("about ")[2]
        case "skill":
            return f"{number(symptom.value, 2)} out of 1"
        case "exploit":
            return f"it wins {share}"
        case "deciding_card" | "weak_card":
            return symptom.brief
    return f"{'used' if symptom.measure == 'idle_card' else 'made'} {share} of times"


def title_of(symptom: Symptom) -> str:
    return TITLES[symptom.measure].format(symptom.subject)


def by_problem(symptoms: Iterable[Symptom]) -> dict[tuple[str, str], list[Symptom]]:
    groups = defaultdict(list)
    for symptom in symptoms:
        groups[symptom.measure, symptom.subject].append(symptom)
    return groups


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
    clear, unclear = list[str](), list[str]()
    for style in others:
        own = [each for each in group if each.style == style]
        open_ = [each.players for each in own if not each.is_ruled_out]
        if len(open_) in (0, len(own)):
            (unclear if open_ else clear).append(style)
        else:
            clear.append(f"{style} with {counts_text(each.players for each in own if each.is_ruled_out)}")
            unclear.append(f"{style} with {counts_text(open_)}")
    parts += [f"not for {listed(clear, 'or')}"] if clear else []
    parts += [f"these games cannot tell for {listed(unclear, 'or')}"] if unclear else []
    if untried := [style for style in styles if style not in tried]:
        parts.append(f"not measured there for {listed(untried, 'or')}")
    return f"Seen for {'; '.join(parts)}."


def _helps_a_series(rules: Rules) -> dict[str, str]:
    """A setting to try, by measure."""
    if (series := rules.series) is None:
        return {}
    changes = {"turns": f"rules.{rules.series_keys['races']}={series.races - 1}"}
    if series.order != ROTATED and can_seat(ROTATED, rules.players, rules.teams):
        changes["seat_advantage"] = f"rules.{rules.series_keys['order']}={ROTATED}"
    return changes


def next_command(worst: Symptom, rules: Rules, source: Word, players: Sequence[Word]) -> str:
    """`source` and `players` are how a command names the rules and the strategies."""
    game, seats = game_named(rules.game), range(2, worst.players + 1)
    starts = ["1=0:6:1"] if worst.worst_seat == 1 else [f"{seat}=0:3:1" for seat in seats]
    if rules.teams:
        starts = [f"{seat + 1}=0:4:1" for seat in rules.team_of(max(worst.worst_seat, 1) - 1)[:2]]
    varied = [word for each in starts for word in ("--vary", f"rules.head_start.{each}")]
    changes = {"idle_card": f"cards.{worst.subject}.count=0"}
    if worst.measure in BY_REMEDY:
        if not (remedy := remedy_for(worst.measure, worst.subject, rules)):
            return ""  # Only the designer knows what might help.
        changes[worst.measure] = remedy
    if game.progress:
        changes |= {"runaway_50": game.progress.catch_up, "turns": game.progress.shorter}
    changes |= _helps_a_series(rules)
    if not game.progress and worst.measure in {"seat_advantage", "turns"} - set(changes):
        return ""  # No setting is known to help.
    if change := changes.get(worst.measure):
        command, options = "compare" if changes_anything(rules, [change]) else None, ["--change", change]
    elif worst.measure == "seat_advantage":
        command, options = "balance", ["--target", "seat_advantage=0", *varied]
    else:
        command = {
            "lost_turns": "cards",
            "deciding_card": "cards",
            "weak_card": "cards",
            "skill": "habits",
            "exploit": "train",
        }.get(worst.measure, "simulate")
        command, options = "tournament" if command == "habits" and game.own_text else command, []
        players = [] if command == "tournament" or worst.subject else players
    count = ["--set", f"rules.players={worst.players}"] if worst.players != rules.players else []
    return suggestion(command, source, *players, *options, *count)


def _severity(symptom: Symptom, players: int, skilled: Collection[str]) -> float:
    """It counts in full at the rules' own number of players, among skilled ones."""
    is_skilled = symptom.style in skilled or symptom.measure in ("skill", "exploit", "idle_card")
    return symptom.weight * (1 if symptom.players == players else 0.25) * (1 if is_skilled else 0.5)


def problems_table(
    symptoms: Sequence[Symptom],
    styles: Mapping[str, Entrant],
    rules: Rules,
    source: Word,
    folder: Path | None,
    cause_of: Callable[[Sequence[Symptom]], str],
) -> pd.DataFrame:
    """`cause_of` is given the symptoms that show a problem, worst first, and may give a sentence."""
    skilled = [name for name in styles if name in (players_of(rules).expert, CHAMPION)] or styles
    idle, rows = set(), []
    for (measure, subject), group in by_problem(symptoms).items():
        shown = [symptom for symptom in group if symptom.shows]
        if not shown or (measure == "idle_card" and len(shown) < len(group)):  # One style may just neglect a card.
            continue
        if measure == "weak_card" and subject in idle:
            continue
        idle |= {subject} if measure == "idle_card" else set()
        ranked = sorted(shown, key=lambda symptom: -_severity(symptom, rules.players, skilled))
        worst, card = ranked[0], subject if measure.endswith("_card") else ""
        title, who = title_of(worst), list(dict.fromkeys(symptom.style for symptom in shown))
        cause = ""
        if measure == "skill":
            counts = counts_text(each.players for each in shown)
            text = f"{title}: with {worst.players} players, {worst.figure}." + (
                f" Seen with {counts}." if len(group) > 1 else ""
            )
        elif measure == "exploit":
            text = f"{title}: with {worst.players} players, {worst.figure}."
        else:
            seen = _who(group, list(styles)) if len(group) > 1 else ""
            cause = cause_of(ranked)
            sentences = f"{title}: among {worst.players} {worst.style} players, {worst.figure}.", cause, seen
            text = " ".join(filter(None, sentences))
        severity = _severity(worst, rules.players, skilled)
        players = sorted({symptom.players for symptom in shown})
        played = {each.style for each in symptoms if (each.players, each.measure) == (worst.players, "finished")}
        asked = [name for name in styles if name in played]
        if measure in ("start_advantage", "finished"):  # The pictures and replays of simulate are of its first style.
            asked = [worst.style]
        command = next_command(worst, rules, source, style_words(rules, [styles[name] for name in asked], folder))
        in_short = (
            brief_of(worst),
            f"{worst.players} {worst.style}",
            cause.removeprefix(CAUSE).partition(": without")[0],
        )
        rows.append((text, measure, card, subject, who, players, worst.value, severity, title, command, *in_short))
    table = pd.DataFrame(rows, columns=PROBLEM_COLUMNS)
    return table.sort_values("severity", ascending=False, kind="stable", ignore_index=True)


def fate_of(measure: str, subject: str, before: Sequence[Symptom], after: Sequence[Symptom]) -> str:
    """What became of a problem under other rules: it is cured only where the games rule it out."""

    def own(symptoms: Sequence[Symptom]) -> dict[tuple[str, int], Symptom]:
        return {(s.style, s.players): s for s in symptoms if (s.measure, s.subject) == (measure, subject)}

    now = own(after)
    if any(symptom.shows for symptom in now.values()):
        return "remains"
    places = [place for place, symptom in own(before).items() if symptom.shows and place in now]
    is_gone = bool(subject) and not now
    return "cured" if is_gone or (places and all(now[place].is_ruled_out for place in places)) else "no longer clear"
