"""From the totals of one match's games to its result."""

from collections.abc import Iterable
from itertools import combinations

import numpy as np
import pandas as pd

from sim.matches.match import Setup
from sim.results.kinds import Run
from sim.results.parts import Length
from sim.runs.trial import Trial
from sim.stats.estimates import ALPHA, rate_columns
from sim.stats.judging import FEWEST_BLOCKS
from sim.stats.matchups import matchups_table
from sim.stats.measures import measures_of, measures_table, named_statistics
from sim.stats.own_tallies import MARGIN
from sim.stats.seatings import teams_table
from sim.stats.spreads import bars_of
from sim.stats.statistics import DECISIONS, TURNS
from sim.stats.totals import STARTS, Totals


def _rates_table(totals: Totals, grouping: str, column: str, labels: Iterable[object]) -> pd.DataFrame:
    rates = zip(labels, totals.win_rates(grouping), strict=True)
    return pd.DataFrame([{column: label, **rate_columns(rate)} for label, rate in rates])


def _differences_table(setup: Setup, totals: Totals, alpha: float) -> pd.DataFrame:
    """Every pair of strategies, the better first, with intervals that all hold at once."""
    ranked = sorted(zip(setup.names, totals.win_rates("strategy"), strict=True), key=lambda s: -s[1].value)
    pairs = list(combinations(ranked, 2))
    rows = []
    for (better, high_rate), (worse, low_rate) in pairs:
        lead = high_rate.minus(low_rate, alpha / len(pairs))
        clear = lead.excludes_zero and high_rate.amounts.sum() >= 10 and totals.blocks >= FEWEST_BLOCKS
        rows.append((better, worse, *lead, bool(clear)))
    return pd.DataFrame(rows, columns=["better", "worse", "difference", "low", "high", "separated"])


def _scores_table(totals: Totals, grouping: str) -> pd.DataFrame:
    means = totals.mean_scores(grouping) if "seat scores" in totals.sums else []
    return pd.DataFrame([mean.estimate() for mean in means], columns=["mean", "low", "high"])


def _length(totals: Totals) -> Length:
    lengths = totals.lengths
    mean, low, high = totals.statistic(TURNS.name, is_rate=False).estimate()
    squares = float((lengths * (np.arange(len(lengths)) - mean) ** 2).sum())
    sd = (squares / (lengths.sum() - 1)) ** 0.5 if lengths.sum() > 1 else np.nan
    return {"mean": mean, "low": low, "high": high, "sd": sd}


def summarise(trial: Trial, margin: float, alpha: float = ALPHA) -> Run:
    """`alpha` is the risk of a false alarm that the whole verdict may run."""
    setup, totals = trial.setup, trial.totals
    each = alpha / (2 + (len(setup.names) > 1))  # the seats, the starts or sides, and who wins
    counts = measures_table(named_statistics(totals, *setup.game.counts))
    run = Run(
        setup=setup,
        trial=trial,
        game_count=totals.games,
        unfinished=totals.unfinished,
        blocks=totals.blocks,
        par=totals.par,
        margin=margin,
        turns=_length(totals),
        decisions_per_game=totals.statistic(DECISIONS.name, is_rate=False).value,
        draws=int(totals.sums["draws"].sum()) if "draws" in totals.sums else 0,
        scores=_scores_table(totals, "seat").rename_axis("seat").rename(lambda seat: seat + 1).reset_index(),
        strategies=_rates_table(totals, "strategy", "name", setup.names),
        differences=_differences_table(setup, totals, each),
        seats=_rates_table(totals, "seat", "seat", range(1, setup.players + 1)),
        teams=teams_table(setup.rules, totals),
        starts=_rates_table(totals, "start", "start", STARTS.values(setup.rules)) if setup.game.board else None,
        measures=measures_table(measures_of(setup, totals), margin, each),
        counts=counts.drop(columns=["joint_low", "joint_high", "verdict"]).replace(
            {"name": {"^count:": ""}}, regex=True
        ),
        matchups=matchups_table(setup, totals),
        lengths=totals.lengths.tolist(),
    )
    joint = [rate.estimate(each / len(setup.names)) for rate in totals.win_rates("strategy")]
    run.strategies[["joint_low", "joint_high"]] = [estimate[1:] for estimate in joint]
    if len(run.scores):
        run.strategies[["score", "score_low", "score_high"]] = _scores_table(totals, "strategy")
    if setup.game.own_text:
        drawn = ("score", MARGIN, *(count.name for count in setup.game.counts))
        run.spreads = {name: bars_of(totals.tallies[name]) for name in drawn if totals.tallies.get(name)}
    for breakdown in setup.game.breakdowns:
        table = _rates_table(
            totals, breakdown.column, breakdown.column, breakdown.names or breakdown.values(setup.rules)
        )
        run.tables[breakdown.column] = table[table["held"] > 0].reset_index(drop=True)
    return run
