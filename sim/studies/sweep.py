"""Play one line-up at every value of one or two keys, on shared seeds."""

import logging
from collections.abc import Sequence
from itertools import product
from math import prod
from typing import Any, Unpack

import pandas as pd

from sim.common.errors import InputError
from sim.engine.schema import Rules
from sim.matches.match import Match
from sim.matches.strategy import Strategy
from sim.rules.loading import RulesSource, load_rules
from sim.runs.result import Result
from sim.stats.estimates import ALPHA, Ratio
from sim.stats.measures import measures_of, measures_table
from sim.stats.summary import rate_columns
from sim.studies.tools.options import Options
from sim.studies.tools.study import Study
from sim.studies.tools.varying import Varied, parse_varied

log = logging.getLogger("insidelane")
MOST_POINTS = 500
_STRATEGY = "strategy."


def _match_at(rules: Rules, strategies: Sequence[Strategy], point: dict[str, Any], seed: int) -> Match:
    values = {key.removeprefix(_STRATEGY): value for key, value in point.items() if key.startswith(_STRATEGY)}
    settings = {key: value for key, value in point.items() if not key.startswith(_STRATEGY)}
    return Match(load_rules(rules, settings), [strategies[0].using(**values), *strategies[1:]], seed)


def _is_below(rate: Ratio, best: Ratio, alpha: float) -> bool:
    if rate.blocks == best.blocks:
        return best.minus(rate, alpha).low > 0
    return best.estimate(alpha).low > rate.estimate(alpha).high


def sweep(rules: RulesSource, strategies: Sequence[Strategy], vary: Varied, **options: Unpack[Options]) -> Result:
    """`vary` maps keys such as rules.laps or strategy.rate (of the first strategy) to values. `games` is per point."""
    with Study("sweep", options) as study:
        varied, base = parse_varied(vary), Match(load_rules(rules), strategies, study.seed)
        if len(varied) > 2 or prod(map(len, varied.values())) > MOST_POINTS:
            raise InputError(f"A sweep varies one or two keys, over {MOST_POINTS} points at most.")
        points = [dict(zip(varied, values, strict=True)) for values in product(*varied.values())]
        matches = [_match_at(base.setup.rules, strategies, point, study.seed) for point in points]
        has_field = any(len(match.setup.names) > 1 for match in matches)
        if not has_field and any(key.startswith(_STRATEGY) for key in varied):
            log.warning(
                "Every seat has the varied strategy, so it wins at par. Add a second -s for it to play against."
            )
        study.open(base.setup, {"vary": varied})
        games = study.size(base.setup.game.usual_games // 4, [matches[0], matches[-1]])
        trials = study.play(matches, [match.setup.blocks_for(games) for match in matches])
        rates = [trial.totals.win_rates("strategy")[0] for trial in trials]
        table = pd.DataFrame(
            {**point, **rate_columns(rate), "par": 1 / trial.setup.players, "unfinished": trial.totals.unfinished}
            for point, rate, trial in zip(points, rates, trials, strict=True)
        )
        measures = pd.concat(
            measures_table(measures_of(trial.setup, trial.totals), study.margin).assign(**point)
            for point, trial in zip(points, trials, strict=True)
        )
        facts: dict[str, Any] = {"keys": list(varied), "strategy": strategies[0].label}
        parameters = {_STRATEGY + name: parameter.about for name, parameter in strategies[0].parameters.items()}
        facts["meanings"] = {key: parameters[key] for key in varied if parameters.get(key)}
        if has_field:
            top = int((table["win_rate"] - table["par"]).idxmax())
            # The best was picked from all pairs, so all pairs are allowed for.
            alpha = ALPHA / max(len(points) * (len(points) - 1) / 2, 1)
            table["level_with_best"] = [not _is_below(rate, rates[top], alpha) for rate in rates]
            (again,) = study.play(
                [matches[top].with_seed(study.fresh_seed("confirm"))], trials[top].totals.blocks, "Confirming"
            )
            facts["best"] = {
                "values": points[top],
                **rate_columns(again.totals.win_rates("strategy")[0]),
                "par": table["par"][top],
            }
        rows = table.drop(columns=list(varied)).to_dict("records")
        facts["points"] = [{"values": point, **row} for point, row in zip(points, rows, strict=True)]
        return study.result(facts, {"points": table, "measures": measures.reset_index(drop=True)})
