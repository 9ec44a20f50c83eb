"""The sentences and tables that every kind of story uses."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from reports.words import figure_and_range, settings_text, short_count, some_of
from sim.common.words import counted, listed, percent
from sim.runs.result import Result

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
    return (
        [sentence + (", and name each style with --style so that it plays them all" if every_style else "") + "."]
        if needed
        else []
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
    return (
        [f"That lowers the win rates there: an equal share of the wins is {some_of(shares, 3, 'other point')}."]
        if shares
        else []
    )


def even_share(result: Result) -> float:
    """Of one line-up's wins. Games that nobody won lower it, once they are enough to show."""
    games, unfinished = result.facts["games"], result.facts["unfinished"]
    return result.facts["par"] * (1 - unfinished / games * (games / 100 < unfinished < games))


def unfinished_sentences(result: Result) -> list[str]:
    games, unfinished = result.facts["games"], result.facts["unfinished"]
    if not unfinished:
        return []
    who = f" {among(result)}" if result.kind not in ("tournament", "checkup", "habits", "train", "tune") else ""
    sentences = [
        f"{unfinished:,} of {counted(games, 'game')} ({_share(unfinished, games)}){who} reached max_turns unfinished: "
        "they count as won by nobody, and the balance measures leave them out."
    ]
    if result.kind == "sweep":
        return sentences + _unfinished_by_point(result)
    if result.kind not in ("simulate", "tournament", "tune", "train") or even_share(result) == result.facts["par"]:
        return sentences
    if result.kind == "simulate":
        return [*sentences, f"That lowers every win rate: an equal share of the wins is {percent(even_share(result))}."]
    # These pool unlike tables, which have no one figure.
    return [*sentences, f"Where games stall, an equal share of the wins is less than {percent(result.facts['par'])}."]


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
    return (
        [
            f"Careful: {variant['name']} also drops the baseline's own changes ({'; '.join(variant.get('undoes', ()))}), "
            "and the figures include that. To keep them, let its file extend the baseline's."
        ]
        if variant.get("undoes")
        else []
    )
