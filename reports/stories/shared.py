"""The sentences and tables that every kind of story uses."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from reports.words import figure_and_range, settings_text, short_count, some_of
from sim.common.words import counted, listed, percent
from sim.matches.strategy import Entrant
from sim.rules.differences import differences, provenance
from sim.rules.loading import built_in_rules
from sim.runs.result import Result
from sim.studies.tools.varying import PLAYERS

RANGE, JOINT_RANGE = "95% range", "Range that decides"


def rates_shown(table: pd.DataFrame, heading: str, labels: list[str]) -> pd.DataFrame:
    cells = [figure_and_range(row.win_rate, row.low, row.high, "rate") for row in table.itertuples()]
    rows = [(label, *pair) for label, pair in zip(labels, cells, strict=True)]
    return pd.DataFrame(rows, columns=[heading, "Win rate", RANGE])


def measures_shown(table: pd.DataFrame) -> pd.DataFrame:
    """A measure that is judged shows the range that it is judged by."""
    rows = []
    for row in table.itertuples():
        ends = (row.joint_low, row.joint_high) if row.unit == "points" else (row.low, row.high)
        rows.append((row.label, *figure_and_range(row.value, *ends, row.unit)))
    return pd.DataFrame(rows, columns=["Measure", "Value", RANGE])


def subtitle(result: Result) -> str:
    facts, parts = result.facts, [style for each in result.by_players or [result] for style in each.styles or [each]]
    games = counted(facts["games"], "game") + f" of {facts.get('planned_games', 0):,} planned" * (
        "planned_games" in facts
    )
    if len(result.styles) > 1 and not result.by_players:
        games = (
            f"{games} for {parts[0].facts['name']} and "
            f"{counted(sum(each.facts['games'] for each in parts[1:]), 'game')} for the other styles"
        )
    elif result.by_players:
        games = counted(sum(each.facts["games"] for each in parts), "game")
    unfinished = sum(each.facts["unfinished"] for each in parts) if len(parts) > 1 else facts["unfinished"]
    counts_vary = PLAYERS in facts.get("keys", ()) or result.by_players or result.kind in ("checkup", "habits")
    return (
        f"{games}, {unfinished:,} "
        f"unfinished{'' if counts_vary else ', ' + counted(result.setup.players, 'player')}, seed {result.seed}"
    )


def among(result: Result) -> str:
    """Who played, as part of a sentence."""
    if result.setup.players == 1:
        return f"with {result.setup.names[0]} alone"
    return f"among {listed(result.setup.names)} players"


def more_games(games: Iterable[int | None], what: str = "it", every_style: bool = False) -> list[str]:
    """On a fresh seed, because each further look at the same games is another chance of a false alarm."""
    needed = max((count for count in games if count), default=0)
    sentence = (
        f"To settle {what}, try about {needed:,} games (-n {short_count(needed)}) on a fresh seed, without --resume"
    )
    return [sentence + ", and name each style with --style so that it plays them all" * every_style + "."] * bool(
        needed
    )


def _share(part: int, whole: int) -> str:
    return "under 0.01%" if 0 < part < whole / 10_000 else percent(part / whole, 2)


def _unfinished_by_point(result: Result) -> list[str]:
    points, keys = result.tables["points"], result.facts["keys"]
    stalled = points[points["unfinished"] > points["games"] / 100].sort_values("unfinished", ascending=False)
    shares = [
        f"{percent(row['par'] * max(1 - row['unfinished'] / row['games'], 0))} with "
        f"{settings_text(row[keys].to_dict())}"
        for _, row in stalled.astype(object).iterrows()
    ]
    return [
        f"That lowers the win rates where it happens: an even share of the wins is {some_of(shares, 3, 'other point')}."
    ] * bool(shares)


def unfinished_sentences(result: Result) -> list[str]:
    games, unfinished = result.facts["games"], result.facts["unfinished"]
    if not unfinished:
        return []
    who = f" {among(result)}" * (result.kind not in ("tournament", "checkup", "habits", "train", "tune"))
    sentences = [
        f"{unfinished:,} of {counted(games, 'game')} ({_share(unfinished, games)}){who} reached max_turns unfinished: "
        "they count as won by nobody, and the balance measures leave them out."
    ]
    if result.kind == "sweep":
        return sentences + _unfinished_by_point(result)
    if result.kind == "simulate" and games / 100 < unfinished < games:  # Other studies pool unlike trials.
        even = percent((1 - unfinished / games) / result.setup.players)
        sentences.append(f"That lowers every win rate: an even share of the wins is {even}.")
    return sentences


def _rules_assumed(result: Result) -> str:
    rules, varied = result.setup.rules, result.facts.get("keys", ())
    changes = differences(built_in_rules(rules.game), rules)
    if result.kind == "sweep":  # Its points overrule these.
        changes = [line for line in changes if line.partition(":")[0] not in varied]
    if result.kind in ("compare", "cards", "balance", "checkup"):
        return "The baseline is the built-in rules" + (f", changed in: {'; '.join(changes)}." if changes else ".")
    beside = " beside what is varied" * any(not key.startswith("strategy.") for key in varied)
    return (
        f"Changed from the built-in rules{beside}: {'; '.join(changes)}."
        if changes
        else f"No house rule is in force{beside}."
    )


def assumptions(result: Result) -> list[str]:
    lines = [provenance(result.setup.rules), _rules_assumed(result)]
    lines += [f"{rule['name']}: {rule['about'] or 'No description.'}" for rule in result.facts.get("house_rules", ())]
    entrants = [entrant for each in (result, *result.styles) for entrant in each.setup.entrants]
    entrants += [Entrant(**entrant) for entrant in result.facts.get("entrants", ())]
    for index, entrant in enumerate({entrant.label: entrant for entrant in entrants}.values()):
        values = [
            f"{key} is varied"
            if index == 0 and f"strategy.{key}" in result.facts.get("keys", ())
            else f"{key} = {value:.4g}"
            for key, value in entrant.values.items()
        ]
        before = "as given, " * (index == 0 and result.kind == "tune")
        lines.append(
            f"{entrant.label}: {entrant.about or 'No description.'}" + f" ({before}{', '.join(values)})" * bool(values)
        )
    return [
        *lines,
        "Each range covers the luck of the deal and nothing else: "
        "another board, another deck or human players may give other results.",
    ]


def search_sentences(result: Result, best: dict[str, Any] | None = None) -> list[str]:
    """What to be wary of in a sweep or a search. Given the `best` point, only its twins are named."""
    groups = [group for group in result.facts.get("same_games", ()) if best is None or best in group]
    sentences = [
        f"{some_of([*map(settings_text, others)], 3, 'other setting')} played the very same games as "
        f"{settings_text(first)}, so the difference had no effect."
        for first, *others in groups[:2]
    ]
    if keys := [key for key in result.facts.get("at_edge", ()) if not (best and groups)]:
        sentences.append(
            f"For {listed(keys)}, the best value is at the edge of those tried, so a better one may lie beyond."
        )
    return sentences


def undoing_sentences(variant: dict[str, Any]) -> list[str]:
    return [
        f"Careful: {variant['name']} also drops the baseline's own changes ({'; '.join(variant.get('undoes', ()))}), "
        "and the figures include that. To keep them, let its file extend the baseline's."
    ] * bool(variant.get("undoes"))
