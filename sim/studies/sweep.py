"""Play one line-up at every value of one or two keys, on shared seeds."""

import logging
from collections.abc import Sequence
from itertools import product
from math import prod
from typing import Any, Unpack

import pandas as pd

from sim.errors import InputError
from sim.job import Job
from sim.lab import Lab
from sim.measures import measures_of, measures_table
from sim.options import Options
from sim.result import Result
from sim.rules.loading import RulesSource, load_rules
from sim.rules.schema import Rules
from sim.stats import ALPHA, Ratio
from sim.strategy import Strategy
from sim.studies.ranges import Ranges, parse_ranges
from sim.studies.summary import rate_columns

log = logging.getLogger("insidelane")
MOST_POINTS = 500
_STRATEGY = "strategy."


def _job_at(rules: Rules, strategies: Sequence[Strategy], point: dict[str, Any], seed: int) -> Job:
    values = {key.removeprefix(_STRATEGY): value for key, value in point.items() if key.startswith(_STRATEGY)}
    settings = {key: value for key, value in point.items() if not key.startswith(_STRATEGY)}
    return Job(load_rules(rules, settings), [strategies[0].using(**values), *strategies[1:]], seed)


def _is_below(rate: Ratio, best: Ratio, alpha: float) -> bool:
    if rate.blocks == best.blocks:
        return best.minus(rate, alpha).low > 0
    return best.estimate(alpha).low > rate.estimate(alpha).high


def sweep(rules: RulesSource, strategies: Sequence[Strategy], vary: Ranges, **options: Unpack[Options]) -> Result:
    """`vary` maps keys such as rules.laps or strategy.rate (of the first strategy) to values. `games` is per point."""
    with Lab("sweep", options) as lab:
        ranges, base = parse_ranges(vary), Job(load_rules(rules), strategies, lab.seed)
        if len(ranges) > 2 or prod(map(len, ranges.values())) > MOST_POINTS:
            raise InputError(f"A sweep varies one or two keys, over {MOST_POINTS} points at most.")
        points = [dict(zip(ranges, values, strict=True)) for values in product(*ranges.values())]
        jobs = [_job_at(base.setup.rules, strategies, point, lab.seed) for point in points]
        has_field = any(len(job.setup.names) > 1 for job in jobs)
        if not has_field and any(key.startswith(_STRATEGY) for key in ranges):
            log.warning(
                "Every seat has the varied strategy, so it wins at par. Add a second -s for it to play against."
            )
        lab.open(base.setup, {"vary": ranges})
        games = lab.size(base.setup.game.usual_games // 4, [jobs[0], jobs[-1]])
        trials = lab.play(jobs, [job.setup.blocks_for(games) for job in jobs])
        rates = [trial.tally.win_rates("strategy")[0] for trial in trials]
        table = pd.DataFrame(
            {**point, **rate_columns(rate), "par": 1 / trial.setup.players, "unfinished": trial.tally.unfinished}
            for point, rate, trial in zip(points, rates, trials, strict=True)
        )
        measures = pd.concat(
            measures_table(measures_of(trial.setup, trial.tally), lab.margin).assign(**point)
            for point, trial in zip(points, trials, strict=True)
        )
        facts: dict[str, Any] = {"keys": list(ranges), "strategy": strategies[0].label}
        parameters = {_STRATEGY + name: parameter.about for name, parameter in strategies[0].parameters.items()}
        facts["meanings"] = {key: parameters[key] for key in ranges if parameters.get(key)}
        if has_field:
            top = int((table["win_rate"] - table["par"]).idxmax())
            # The best was picked from all pairs, so all pairs are allowed for.
            alpha = ALPHA / max(len(points) * (len(points) - 1) / 2, 1)
            table["level_with_best"] = [not _is_below(rate, rates[top], alpha) for rate in rates]
            (again,) = lab.play(
                [jobs[top].with_seed(lab.fresh_seed("confirm"))], trials[top].tally.blocks, "Confirming"
            )
            facts["best"] = {
                "values": points[top],
                **rate_columns(again.tally.win_rates("strategy")[0]),
                "par": table["par"][top],
            }
        rows = table.drop(columns=list(ranges)).to_dict("records")
        facts["points"] = [{"values": point, **row} for point, row in zip(points, rows, strict=True)]
        return lab.result(facts, {"points": table, "measures": measures.reset_index(drop=True)})
