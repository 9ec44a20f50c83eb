"""Play one line-up at every value of one or two keys, on shared seeds."""

import logging
import math
from collections.abc import Sequence
from itertools import product
from math import prod
from typing import Any, Unpack

import numpy as np
import pandas as pd

from sim.common.errors import InputError
from sim.engine.schema import Rules
from sim.matches.match import Match
from sim.matches.strategy import Strategy
from sim.rules.loading import RulesSource, load_rules
from sim.runs.result import Result
from sim.runs.upgrading import SPAN_COLUMNS
from sim.stats.estimates import ALPHA
from sim.stats.judging import CHANGED, FEWEST_BLOCKS, outcome_of
from sim.stats.measures import Measures, is_comparable, measures_of, measures_table
from sim.stats.summary import rate_columns
from sim.studies.tools.options import Options
from sim.studies.tools.study import Study
from sim.studies.tools.varying import Varied, at_edge, parse_varied, same_games

log = logging.getLogger("insidelane")
MOST_POINTS = 500
_STRATEGY = "strategy."


def _match_at(
    rules: Rules, strategies: Sequence[Strategy], point: dict[str, Any], seed: int, warn: bool = True
) -> Match:
    values = {key.removeprefix(_STRATEGY): value for key, value in point.items() if key.startswith(_STRATEGY)}
    settings = {key: value for key, value in point.items() if not key.startswith(_STRATEGY)}
    return Match(load_rules(rules, settings, warn=warn), [strategies[0].using(**values), *strategies[1:]], seed)


def _pairs(points: Sequence[object]) -> int:
    return max(math.comb(len(points), 2), 1)


def _spans(measured: Sequence[Measures], across_counts: bool, margin: float, alpha: float) -> pd.DataFrame:
    """For each measure, the change from the point where it is least to that where it is most."""
    names = [name for name in dict.fromkeys(n for each in measured for n in each) if is_comparable(name, across_counts)]
    rows = []
    for name in names:
        values = pd.Series(
            {point: each[name].measure.estimate().value for point, each in enumerate(measured) if name in each}
        ).dropna()
        if len(values) > 1:
            least, most = values.idxmin(), values.drop(values.idxmin()).idxmax()
            named = measured[least][name]
            # The two were picked from all pairs, and that for every measure.
            joint = measured[most][name].measure.minus(named.measure, alpha / len(names) / _pairs(measured))
            allowed = named.margin(margin)
            rows.append((name, named.label, named.unit, least, most, *joint, allowed, outcome_of(joint, allowed)))
    return pd.DataFrame(rows, columns=SPAN_COLUMNS)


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
            {**point, **rate_columns(rate), "par": 1 / trial.setup.players}
            | {"games": trial.totals.games, "unfinished": trial.totals.unfinished}
            for point, rate, trial in zip(points, rates, trials, strict=True)
        )
        alpha, measured = ALPHA / (1 + has_field), [measures_of(trial.setup, trial.totals) for trial in trials]
        measures = pd.concat(
            measures_table(each, study.margin, alpha / 2 / len(points)).assign(**point)
            for point, each in zip(points, measured, strict=True)
        )
        spans = _spans(measured, table["par"].nunique() > 1, study.margin, alpha)
        facts: dict[str, Any] = {"keys": list(varied), "strategy": strategies[0].label}
        facts["blocks"] = min(trial.totals.blocks for trial in trials)
        facts["games_each"] = min(trial.totals.games for trial in trials)
        facts["moved"] = (
            list(spans.loc[spans["outcome"] == CHANGED, "name"]) if facts["blocks"] >= FEWEST_BLOCKS else []
        )
        facts["same_games"] = same_games(points, [trial.totals.signature for trial in trials])
        parameters = {_STRATEGY + name: parameter.about for name, parameter in strategies[0].parameters.items()}
        facts["meanings"] = {key: parameters[key] for key in varied if parameters.get(key)}
        if has_field:
            shares = [rate.in_equal_shares(trial.setup.players) for rate, trial in zip(rates, trials, strict=True)]
            top = int(np.argmax([share.value for share in shares]))
            # The best was picked from all pairs, so all pairs are allowed for.
            table["level_with_best"] = [
                not shares[top].minus(share, alpha / _pairs(points)).low > 0 for share in shares
            ]
            fresh = matches[top].with_seed(study.fresh_seed("confirm"))
            (again,) = study.play([fresh], trials[top].totals.blocks, "Confirming")
            facts["best"] = {"values": points[top], **rate_columns(again.totals.win_rates("strategy")[0])}
            facts["best"]["par"] = table["par"][top]
            facts["at_edge"] = at_edge(
                varied, points[top], lambda point: _match_at(base.setup.rules, strategies, point, 0, warn=False)
            )
        rows = table.drop(columns=list(varied)).to_dict("records")
        facts["points"] = [{"values": point, **row} for point, row in zip(points, rows, strict=True)]
        return study.result(facts, {"points": table, "measures": measures.reset_index(drop=True), "spans": spans})
