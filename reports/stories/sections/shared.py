"""The sentences and tables that every kind of story uses."""

from collections.abc import Iterable, Sequence

import pandas as pd

from reports.words import figure_and_range, settings_text, short_count, some_of
from sim.common.words import counted, listed, percent
from sim.results.kinds import ByStyleAndCount, Run, Sweep, WinRates
from sim.results.parts import Settings, Variant
from sim.results.result import R, Result
from strategies.catalogue import players_of
from strategies.learned import CHAMPION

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


def name_of(result: Result) -> str:
    """Of the style, or of the strategy that fills the line-up."""
    return result.style or result.setup.labels[-1]


def skilled_first(result: R) -> list[R]:
    """Each style's own result."""
    best = [CHAMPION, players_of(result.setup.rules).expert]
    return sorted(result.each_style, key=lambda each: best.index(name_of(each)) if name_of(each) in best else len(best))


def doing(result: Result, option: str) -> str:
    """An option after "it". A racing game's is a verb already, and a designer's is a name."""
    return f"takes “{option}”" if result.setup.game.own_text else option


def more_games(games: Iterable[int | None], what: str = "it", every_style: bool = False) -> list[str]:
    """On a fresh seed, because each further look at the same games is another chance of a false alarm."""
    if not (needed := max((count for count in games if count), default=0)):
        return []
    styles = ", and name each style with --style so that it plays them all" if every_style else ""
    size = f"{needed:,} games (-n {short_count(needed)})"
    return [f"To settle {what}, try about {size} on a fresh seed, without --resume{styles}."]


def settings_at(result: Sweep, point: int) -> str:
    return settings_text({key: result.points[key].astype(object)[point] for key in result.varied})


def _unfinished_by_point(result: Sweep) -> list[str]:
    points = result.points
    stalled = points[points["unfinished"] > points["games"] / 100].sort_values("unfinished", ascending=False)
    evens = (stalled["par"] * (1 - stalled["unfinished"] / stalled["games"]).clip(0)).items()
    shares = [f"{percent(even)} with {settings_at(result, point)}" for point, even in evens]
    if not shares:
        return []
    return [f"That lowers the win rates there: an equal share of the wins is {some_of(shares, 3, 'other point')}."]


def even_share(result: Run | WinRates) -> float:
    """Of one line-up's wins. Games that nobody won lower it, once they are enough to show."""
    games, unfinished = result.game_count, result.unfinished
    return result.par * (1 - unfinished / games) if games / 100 < unfinished < games else result.par


def unfinished_sentences(result: Result) -> list[str]:
    games, unfinished = result.game_count, result.unfinished
    if not unfinished:
        return []
    who = "" if isinstance(result, WinRates | ByStyleAndCount) else f" {among(result)}"
    share = "under 0.01%" if unfinished < games / 10_000 else percent(unfinished / games, 2)
    sentences = [
        f"{unfinished:,} of {counted(games, 'game')} ({share}){who} reached max_turns unfinished: "
        "they count as won by nobody, and the balance measures leave them out."
    ]
    if isinstance(result, Sweep):
        return sentences + _unfinished_by_point(result)
    if not isinstance(result, Run | WinRates) or even_share(result) == result.par:
        return sentences
    if isinstance(result, Run):
        return [*sentences, f"That lowers every win rate: an equal share of the wins is {percent(even_share(result))}."]
    # These pool unlike tables, which have no one figure.
    return [*sentences, f"Where games stall, an equal share of the wins is less than {percent(result.par)}."]


def search_sentences(same_games: Sequence[list[Settings]], at_edge: Sequence[str] = ()) -> list[str]:
    """What to be wary of in a sweep or a search."""
    sentences = [
        f"{some_of([*map(settings_text, others)], 3, 'other setting')} played the very same games as "
        f"{settings_text(first)}, so the difference had no effect."
        for first, *others in same_games[:2]
    ]
    if keys := listed(at_edge):
        sentences.append(f"For {keys}, the best value is at the edge of those tried, so a better one may lie beyond.")
    return sentences


def undoing_sentences(variant: Variant) -> list[str]:
    if not (undone := "; ".join(variant.get("undoes", ()))):
        return []
    return [
        f"Careful: {variant['name']} also drops the baseline's own changes ({undone}), "
        "and the figures include that. To keep them, let its file extend the baseline's."
    ]
