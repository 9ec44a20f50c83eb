"""Give a result that version 0.1.0 stored the judgements that reports now ask for, from its stored intervals."""

import math
from collections.abc import Collection
from typing import Any

import pandas as pd

from sim.runs.result import Result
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


def _apart(more: Any, less: Any, alpha: float) -> Estimate:
    """A difference from two 95% ranges, taken as unrelated, which errs wide."""
    stretch, gap = critical(alpha, math.inf) / critical(ALPHA, math.inf), more["value"] - less["value"]
    down = math.hypot(more["value"] - more["low"], less["high"] - less["value"])
    up = math.hypot(more["high"] - more["value"], less["value"] - less["low"])
    return Estimate(gap, gap - stretch * down, gap + stretch * up)


def _upgrade_sweep(facts: dict[str, Any], tables: dict[str, pd.DataFrame]) -> None:
    points, keys = tables["points"], facts["keys"]
    alpha, across_counts = ALPHA / 2 / max(math.comb(len(points), 2), 1), points["par"].nunique() > 1
    points["games"] = [facts["games_each"]] * len(points)
    measures = tables["measures"].merge(points[keys].assign(point=points.index), on=keys).set_index("point")
    rows = []
    for name, each in measures.dropna(subset="value").groupby("name", sort=False):
        if is_comparable(name, across_counts) and len(each) > 1:
            least, most = (each.loc[point] for point in (each["value"].idxmin(), each["value"].idxmax()))
            joint = _apart(most, least, alpha / measures["name"].nunique())
            allowed = margin_for(least["unit"], least["value"], facts["margin"])
            rows.append(
                (name, *least[["label", "unit"]], least.name, most.name, *joint, allowed, outcome_of(joint, allowed))
            )
    tables["spans"] = spans = pd.DataFrame(rows, columns=SPAN_COLUMNS)
    facts["moved"] = list(spans.loc[spans["outcome"] == CHANGED, "name"])
    if "best" in facts and across_counts:  # It compared raw win rates.
        shares = points.rename(columns={"win_rate": "value"})[["value", "low", "high"]].div(points["par"], axis=0)
        top = shares.loc[[point["values"] for point in facts["points"]].index(facts["best"]["values"])]
        points["level_with_best"] = [not _apart(top, row, alpha).low > 0 for _, row in shares.iterrows()]
        for point, level in zip(facts["points"], points["level_with_best"], strict=True):
            point["level_with_best"] = level


def upgrade(result: Result, games: int) -> None:
    """`games` is the study's -n. A result of the present version has `blocks`, and is left as it is."""
    facts, tables = result.facts, result.tables
    if "blocks" in facts:
        return
    facts["games_each"], facts["blocks"] = (
        games,
        games if result.kind == "tournament" else result.setup.blocks_for(games),
    )
    recounted = [
        each["name"] for each in facts.get("variants", ()) if any("rules.players" in c for c in each["changes"])
    ]
    for name in {"differences", "removed", "dealt"} & set(tables):
        _judge_changes(tables[name], facts["margin"], recounted)
    if result.kind == "sweep":
        _upgrade_sweep(facts, tables)
    if result.kind == "tune":
        facts["outcome"] = gain_or_loss(Estimate(*(math.nan if x is None else x for x in facts["gain"].values())))
