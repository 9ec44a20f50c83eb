"""The balance measures. docs/reference/measures.md defines each."""

from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np
import pandas as pd

from sim.engine.game import Statistic
from sim.games.own.schema import OwnRules
from sim.matches.match import Setup
from sim.stats.estimates import ALPHA, Estimate, LargestGap, Measure, Quantile, Ratio
from sim.stats.judging import DEFAULT_MARGIN, fairness, margin_for
from sim.stats.own_tallies import MARGIN, TIED, margin_statistics
from sim.stats.spreads import Percentile
from sim.stats.statistics import FINISHED, SUSPENSE, TURNS, outcome_statistics
from sim.stats.totals import Totals

HEADLINES = (
    *(
        "won",
        "seat_advantage",
        "seat_edge",
        "side_advantage",
        "side_edge",
        "turns",
        "finished",
        "settled_early",
        "skill",
        "draws",
        "shared_wins",
        "all_lost",
        "score",
    ),
    *("start_advantage", "start_edge", "lead_changes", "runaway_50", "comeback_50"),
)
# Each of these rests on par, and has a twin in equal shares for when numbers of players meet.
IN_EQUAL_SHARES = {"seat_advantage": "seat_edge", "start_advantage": "start_edge", "win_rate": "edge"}
IN_EQUAL_SHARES |= {"side_advantage": "side_edge", "side": "side_edge"}
_DETAILS = "side:", "side_edge:", "score_p10", "score_p90", MARGIN, TIED, "count_p99:", "enough:"


@dataclass(frozen=True)
class Named:
    label: str
    unit: str  # "points" (a gap between rates), "rate" or "number"; the first two are held as fractions
    measure: Measure
    per_point: float | None = None  # what a percentage point comes to, if it is a rate in another unit

    def margin(self, points: float) -> float:
        """The largest change that does not matter, in its own unit."""
        if self.per_point:
            return points * self.per_point
        return margin_for(self.unit, self.measure.estimate().value, points)


Measures = dict[str, Named]


def named_statistics(totals: Totals, *statistics: Statistic) -> Measures:
    return {
        each.name: Named(each.label, "rate" if each.is_rate else "number", totals.statistic(each.name, each.is_rate))
        for each in statistics
    }


def _advantages(totals: Totals, grouping: str) -> Measures:
    # Among finished games, or a game that often stalls would show every seat as below par.
    rates, par = totals.win_rates(grouping, among_finished=True), totals.par
    label, unit = f"{grouping.capitalize()} advantage", par or 1  # Nobody may ever win.
    return {
        f"{grouping}_advantage": Named(label, "points", LargestGap(rates, par)),
        f"{grouping}_edge": Named(f"{label} in equal shares", "number", LargestGap(rates, par, unit=unit), 0.01 / unit),
    }


def _side_measures(rules: OwnRules, totals: Totals) -> Measures:
    """Of those that take part. Where one side fills several seats, an equal share is not one seat's."""
    by_side = zip(rules.declared.sides, totals.win_rates("side", among_finished=True), strict=True)
    rates, measures = {side: rate for side, rate in by_side if side in rules.settings["sides"]}, {}
    if len(rates) > 1:
        each, par = list(rates.values()), float(np.mean([rate.value for rate in rates.values()]))
        unit = par if par > 0 else 1
        measures["side_advantage"] = Named("Side advantage", "points", LargestGap(each, par))
        gap = LargestGap(each, par, unit)
        measures["side_edge"] = Named("Side advantage in equal shares", "number", gap, 0.01 / unit)
    for side, rate in rates.items():
        measures[f"side:{side}"] = Named(f"Win rate of the side {side}", "rate", rate)
        measures[f"side_edge:{side}"] = in_equal_shares(totals, rate, f"Wins of the side {side} in equal shares")
    return measures


def _own_measures(setup: Setup, rules: OwnRules, totals: Totals) -> Measures:
    """Of a designer's co-op, scores, counts and piles."""
    declared, measures = rules.declared, {}

    def percentile(label: str, spread: str, share: float) -> Named:
        tries = min(totals.blocks, int(totals.lengths.sum()))
        return Named(
            label, "number", Percentile(totals.tallies.get(spread, Counter()), share, tries, totals.risk_share)
        )

    if rules.is_cooperative and not rules.plays_for_score:
        measures["won"] = Named("Games won", "rate", totals.win_rates("seat")[0])
    if declared.has_score:
        measures["score_p10"] = percentile("Low score (10th percentile)", "score", 0.1)
        measures["score_p90"] = percentile("High score (90th percentile)", "score", 0.9)
    measures |= named_statistics(totals, *margin_statistics(setup), *setup.game.counts)
    for name, count in declared.counts.items():
        measures[f"count_p99:{name}"] = percentile(f"{count.label} (99th percentile)", f"count:{name}", 0.99)
    for name, is_full in declared.piles.items():
        label = f"Most cards {'out of' if is_full else 'in'} {name.replace('_', ' ')} (99th percentile)"
        measures[f"enough:{name}"] = percentile(label, f"enough:{name}", 0.99)
    return measures


def measures_of(setup: Setup, totals: Totals) -> Measures:
    """Those that a match's own rows give."""
    turns = totals.statistic(TURNS.name, is_rate=False)
    seats_are_strategies = setup.fixed_seats and len(setup.names) > 1
    suspense = SUSPENSE if setup.game.progress and setup.players > 1 else ()  # A game for one has none.
    own = setup.rules if isinstance(setup.rules, OwnRules) else None
    # Partners always win jointly.
    endings = [each for each in outcome_statistics(setup.game) if each.name != "shared_wins" or not setup.rules.teams]
    return {
        **({} if seats_are_strategies else _advantages(totals, "seat")),
        **(_advantages(totals, "start") if setup.game.board else {}),
        **(_side_measures(own, totals) if own and setup.game.breakdowns else {}),
        **named_statistics(totals, TURNS),
        "turns_median": Named("Median length in turns", "number", Quantile(totals.lengths, 0.5, turns)),
        "turns_p90": Named("Long game (90th percentile) in turns", "number", Quantile(totals.lengths, 0.9, turns)),
        **named_statistics(totals, FINISHED, *endings, *suspense, *setup.game.measures),
        **(_own_measures(setup, own, totals) if own else {}),
    }


def in_equal_shares(totals: Totals, rate: Ratio, label: str = "") -> Named:
    """A win rate as a multiple of par, which compares across numbers of players."""
    return Named(
        label, "number", totals.ratio(rate.amounts * totals.shares, rate.trials, is_rate=False), 0.01 * totals.shares
    )


def strategy_measures(setup: Setup, totals: Totals) -> Measures:
    """How each strategy of a mixed line-up fares."""
    measures = {}
    for name, rate in zip(setup.names, totals.win_rates("strategy"), strict=True) if len(setup.names) > 1 else ():
        measures[f"win_rate:{name}"] = Named(f"Win rate of {name}", "rate", rate)
        measures[f"edge:{name}"] = in_equal_shares(totals, rate, f"Wins of {name} in equal shares")
    return measures


def values_of(measures: Measures) -> dict[str, float]:
    return {name: named.measure.estimate().value for name, named in measures.items()}


def is_comparable(name: str, across_counts: bool) -> bool:
    """Whether a measure is the one of its pair to judge by, with one number of players or across several."""
    return name.partition(":")[0] not in (IN_EQUAL_SHARES if across_counts else IN_EQUAL_SHARES.values())


def is_detail(name: str) -> bool:
    """A game may have dozens of these, so a verdict or the terminal tells of one only if it has clearly changed."""
    return name.startswith(_DETAILS)


def skill(totals: Totals) -> Named:
    """From a match whose first strategy is the lone expert: 0 if it wins an equal share, 1 if it always wins."""
    wins = totals.win_rates("strategy", among_finished=True)[0]
    scaled = totals.ratio(wins.amounts * totals.shares - wins.trials, wins.trials * (totals.shares - 1), is_rate=False)
    return Named("Skill on a scale of 0 to 1", "number", scaled)


def units_of(setup: Setup, with_skill: bool) -> dict[str, str]:
    """The unit of every measure that `compare` and `balance` know for a line-up."""
    # A measure is worked out only when it is asked for, so the totals of no games serve to list them.
    no_games = Totals(sums=defaultdict(lambda: np.zeros((0, len(setup.names)))))
    for each in setup.game.breakdowns:
        none = np.zeros((0, len(each.values(setup.rules))))
        no_games.sums |= {f"{each.column} {what}": none for what in ("wins", "held", "unfinished")}
    own = measures_of(setup, no_games) | strategy_measures(setup, no_games)
    return {name: named.unit for name, named in own.items()} | ({"skill": "number"} if with_skill else {})


def _is_minor(name: str) -> bool:
    if name.startswith(("side:", "side_edge:", "count:")):
        return False
    return is_detail(name) or name.endswith(("_25", "_75", "median", "p90"))


def by_importance(rows: pd.DataFrame) -> pd.DataFrame:
    """Headline measures first; the other marks and quantiles tell much the same story."""
    rank = [HEADLINES.index(n) if n in HEADLINES else len(HEADLINES) + _is_minor(n) for n in rows["name"]]
    return rows.assign(rank=rank).sort_values("rank", kind="stable")


def measures_table(measures: Measures, margin: float = DEFAULT_MARGIN, alpha: float = ALPHA) -> pd.DataFrame:
    """`alpha` is the risk that each verdict may run. The joint interval is the one that decides."""
    rows = []
    for name, named in measures.items():
        joint = named.measure.estimate(alpha)
        verdict = fairness(joint, margin / 100) if named.unit == "points" else ""
        rows.append((name, named.label, named.unit, *named.measure.estimate(), joint.low, joint.high, verdict))
    columns = ["name", "label", "unit", *Estimate._fields, "joint_low", "joint_high", "verdict"]
    return pd.DataFrame(rows, columns=columns)
