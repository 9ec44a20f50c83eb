"""The facts and tables of one match's games."""

from collections.abc import Iterable
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from sim.matches.match import Setup
from sim.stats.estimates import ALPHA, Ratio
from sim.stats.judging import FEWEST_BLOCKS
from sim.stats.measures import measures_of, measures_table, named_statistics
from sim.stats.statistics import DECISIONS, TURNS
from sim.stats.totals import STARTS, Totals


def rate_columns(rate: Ratio) -> dict[str, Any]:
    value, low, high = rate.estimate()
    return {
        "wins": int(rate.amounts.sum()),
        "held": int(rate.trials.sum()),
        "win_rate": value,
        "low": low,
        "high": high,
    }


def _rates_table(setup: Setup, totals: Totals, grouping: str, column: str, labels: Iterable[Any]) -> pd.DataFrame:
    rates = zip(labels, totals.win_rates(grouping), strict=True)
    return pd.DataFrame([{column: label, **rate_columns(rate)} for label, rate in rates])


def differences_table(setup: Setup, totals: Totals, alpha: float) -> pd.DataFrame:
    """Every pair of strategies, the better first, with intervals that all hold at once."""
    ranked = sorted(zip(setup.names, totals.win_rates("strategy"), strict=True), key=lambda s: -s[1].value)
    pairs = list(combinations(ranked, 2))
    rows = []
    for (better, high_rate), (worse, low_rate) in pairs:
        lead = high_rate.minus(low_rate, alpha / len(pairs))
        clear = lead.excludes_zero and high_rate.amounts.sum() >= 10 and totals.blocks >= FEWEST_BLOCKS
        rows.append((better, worse, *lead, bool(clear)))
    return pd.DataFrame(rows, columns=["better", "worse", "difference", "low", "high", "separated"])


def _length_facts(totals: Totals) -> dict[str, float]:
    lengths = totals.lengths
    mean, low, high = totals.statistic(TURNS.name, is_rate=False).estimate()
    squares = float((lengths * (np.arange(len(lengths)) - mean) ** 2).sum())
    sd = (squares / (lengths.sum() - 1)) ** 0.5 if lengths.sum() > 1 else np.nan
    return {"mean": mean, "low": low, "high": high, "sd": sd}


def summarise(
    setup: Setup, totals: Totals, margin: float, alpha: float = ALPHA
) -> tuple[dict[str, Any], dict[str, pd.DataFrame]]:
    """`alpha` is the risk of a false alarm that the whole verdict may run."""
    each = alpha / (2 + (len(setup.names) > 1))  # the seats, the starts and who wins
    facts = {
        "games": totals.games,
        "unfinished": totals.unfinished,
        "blocks": totals.blocks,
        "par": totals.par,
        "margin": margin,
        "turns": _length_facts(totals),
        "decisions_per_game": totals.statistic(DECISIONS.name, is_rate=False).value,
    }
    tables = {
        "strategies": _rates_table(setup, totals, "strategy", "name", setup.names),
        "differences": differences_table(setup, totals, each),
        "seats": _rates_table(setup, totals, "seat", "seat", range(1, setup.players + 1)),
        **(
            {"starts": _rates_table(setup, totals, "start", "start", STARTS.values(setup.rules))}
            if setup.game.board
            else {}
        ),
        "measures": measures_table(measures_of(setup, totals), margin, each),
        "counts": measures_table(named_statistics(totals, *setup.game.counts)).drop(
            columns=["joint_low", "joint_high", "verdict"]
        ),
    }
    joint = [rate.estimate(each / len(setup.names)) for rate in totals.win_rates("strategy")]
    tables["strategies"][["joint_low", "joint_high"]] = [estimate[1:] for estimate in joint]
    for breakdown in setup.game.breakdowns:
        table = _rates_table(setup, totals, breakdown.column, breakdown.column, breakdown.values(setup.rules))
        tables[breakdown.column] = table[table["held"] > 0].reset_index(drop=True)
    return facts, tables
