"""Give a result that an earlier release stored what reports now ask for.

A fact or table that may simply be absent has a default in kinds.py.
"""

import math
from collections.abc import Collection

import pandas as pd

from sim.results.fields import plain
from sim.results.kinds import Advice, BeforeAndAfter, CardEffects, Changes, Sweep, Tournament, Tuning
from sim.results.result import Result
from sim.results.review import Review, worst_of
from sim.stats.estimates import ALPHA, Estimate, critical
from sim.stats.judging import CHANGED, NOT_COMPARABLE, gain_or_loss, margin_for, outcome_of
from sim.stats.measures import is_comparable

SPAN_COLUMNS = ["name", "label", "unit", "least", "most", "difference", "joint_low", "joint_high", "margin", "outcome"]


def _judge_changes(table: pd.DataFrame, margin: float, counts_differ: Collection[str] = ()) -> None:
    units, baselines = table.get("unit", ["rate"] * len(table)), table.get("baseline", table["difference"])
    table["margin"] = [margin_for(unit, baseline, margin) for unit, baseline in zip(units, baselines, strict=True)]
    table["outcome"] = [
        NOT_COMPARABLE
        if getattr(row, "rules", None) in counts_differ and not is_comparable(row.name, across_counts=True)
        else outcome_of(Estimate(row.difference, row.joint_low, row.joint_high), row.margin)
        for row in table.itertuples()
    ]


def _apart(more: pd.Series, less: pd.Series, alpha: float) -> Estimate:
    """A difference from two 95% ranges, taken as unrelated, which errs wide."""
    stretch, gap = critical(alpha, math.inf) / critical(ALPHA, math.inf), more["value"] - less["value"]
    down = math.hypot(more["value"] - more["low"], less["high"] - less["value"])
    up = math.hypot(more["high"] - more["value"], less["value"] - less["low"])
    return Estimate(gap, gap - stretch * down, gap + stretch * up)


def _upgrade_sweep(sweep: Sweep) -> None:
    points, keys = sweep.points, list(sweep.varied)
    alpha, across_counts = ALPHA / 2 / max(math.comb(len(points), 2), 1), sweep.across_counts
    points["games"] = [sweep.games_each] * len(points)
    measures = sweep.measures.merge(points[keys].assign(point=points.index), on=keys).set_index("point")
    rows = []
    for name, each in measures.dropna(subset="value").groupby("name", sort=False):
        if is_comparable(name, across_counts) and len(each) > 1:
            least, most = (each.loc[point] for point in (each["value"].idxmin(), each["value"].idxmax()))
            joint = _apart(most, least, alpha / measures["name"].nunique())
            allowed = margin_for(least["unit"], least["value"], sweep.margin)
            outcome = outcome_of(joint, allowed)
            rows.append((name, least["label"], least["unit"], least.name, most.name, *joint, allowed, outcome))
    sweep.spans = spans = pd.DataFrame(rows, columns=SPAN_COLUMNS)
    sweep.moved = list(spans.loc[spans["outcome"] == CHANGED, "name"])
    if sweep.best and across_counts:  # It compared raw win rates.
        shares = points.rename(columns={"win_rate": "value"})[["value", "low", "high"]].div(points["par"], axis=0)
        top = shares.loc[[point["values"] for point in sweep.listed_points].index(sweep.best["values"])]
        points["level_with_best"] = [not _apart(top, row, alpha).low > 0 for _, row in shares.iterrows()]
        levels = zip(sweep.listed_points, points["level_with_best"], strict=True)
        sweep.listed_points = plain([{**point, "level_with_best": level} for point, level in levels])


def _add_judgements(result: Changes | Sweep | Tournament | Tuning, games: int) -> None:
    """From the stored intervals of version 0.1.0."""
    result.games_each = games
    result.blocks = games if isinstance(result, Tournament) else result.setup.blocks_for(games)
    match result:
        case BeforeAndAfter():
            recounted = [each["name"] for each in result.variants if any("rules.players" in c for c in each["changes"])]
            _judge_changes(result.differences, result.margin, recounted)
        case CardEffects():
            _judge_changes(result.removed, result.margin)
            if result.dealt is not None:
                _judge_changes(result.dealt, result.margin)
        case Sweep():
            _upgrade_sweep(result)
        case Tuning():
            result.outcome = gain_or_loss(Estimate(*pd.Series(result.gain, dtype=float)))


def upgrade(result: Result, games: int) -> None:
    """`games` is the study's -n."""
    if isinstance(result, Changes | Sweep | Tournament | Tuning) and not result.blocks:
        _add_judgements(result, games)
    if isinstance(result, Advice) and "certain" not in result.options:
        result.options["certain"], result.breaks_ties = None, False
    if isinstance(result, Review) and "chosen_certain" not in result.decisions:
        result.decisions[["chosen_certain", "advised_certain"]] = None
    if isinstance(result, Review) and "worst" not in result.decisions:
        result.decisions[["chosen_chance", "advised_chance"]] = math.nan
        result.decisions["worst"] = worst_of(result.decisions.assign(played_again=False))
