"""Play one line-up at every value of one or two keys, on shared seeds."""

import logging
import math
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import product
from typing import Any, Unpack

import numpy as np
import pandas as pd

from sim.common.errors import InputError
from sim.engine.schema import PLAYERS, Rules
from sim.matches.compiling_ahead import compile_all
from sim.matches.match import Match
from sim.matches.strategy import Strategy
from sim.results.fields import plain
from sim.results.kinds import Sweep
from sim.results.upgrading import SPAN_COLUMNS
from sim.rules.loading import RulesSource, load_rules
from sim.stats.estimates import rate_columns
from sim.stats.findings import Finding
from sim.stats.judging import CHANGED, FEWEST_BLOCKS, outcome_of
from sim.stats.measures import Measures, in_equal_shares, is_comparable, measures_of, measures_table, values_of
from sim.stats.outcomes import has_one_winner
from sim.stats.seatings import seatings_table
from sim.studies.comparing.changes import seat_rates
from sim.studies.comparing.varying import Values, Varied, at_edge, parse_varied, same_games
from sim.studies.running.options import Options
from sim.studies.running.study import Study
from sim.studies.running.styles import Strategies, Style, gathered, in_turn, playable, setting_of, sparing, styles_of

log = logging.getLogger("insidelane")
MOST_POINTS = 500
_STRATEGY = "strategy."
_OWN = "win_rate"  # of the first strategy


def _match_at(
    rules: Rules, strategies: Sequence[Strategy], point: dict[str, Any], seed: int, warn: bool = True
) -> Match:
    values = {key.removeprefix(_STRATEGY): value for key, value in point.items() if key.startswith(_STRATEGY)}
    settings = {key: value for key, value in point.items() if not key.startswith(_STRATEGY)}
    return Match(load_rules(rules, settings, warn=warn), [strategies[0].using(**values), *strategies[1:]], seed)


def _pairs(points: Sequence[object]) -> int:
    return max(math.comb(len(points), 2), 1)


def _judged(measured: Sequence[Measures], across_counts: bool) -> list[str]:
    return list(dict.fromkeys(name for each in measured for name in each if is_comparable(name, across_counts)))


def _spans(measured: Sequence[Measures], across_counts: bool, margin: float, alpha: float) -> pd.DataFrame:
    """For each measure, the change from the point where it is least to that where it is most."""
    names = _judged(measured, across_counts)
    rows, by_point = [], pd.DataFrame(map(values_of, measured))
    for name in names:
        values = by_point[name].dropna()
        if len(values) > 1:
            least, most = values.idxmin(), values.drop(values.idxmin()).idxmax()
            named = measured[least][name]
            # The two were picked from all pairs, and that for every measure.
            joint = measured[most][name].measure.minus(named.measure, alpha / len(names) / _pairs(measured))
            allowed = named.margin(margin)
            rows.append((name, named.label, named.unit, least, most, *joint, allowed, outcome_of(joint, allowed)))
    return pd.DataFrame(rows, columns=SPAN_COLUMNS)


class _Sweep:
    """One style at every point."""

    def __init__(self, study: Study, rules: Rules, style: Style, varied: Values) -> None:
        self.study, self.rules, self.style, self.varied = study, rules, style, varied
        self.points = [dict(zip(varied, values, strict=True)) for values in product(*varied.values())]
        self.matches = [_match_at(rules, style.lineup, point, study.seed) for point in self.points]
        self.main = Match(playable(rules, style.lineup, varied.get(PLAYERS, ())), style.lineup, study.seed)
        self.has_field = any(len(match.setup.names) > 1 for match in self.matches)
        self.tables = [match.setup.rules for match in self.matches]
        self.across_counts = len({(each.players, each.contestants) for each in self.tables}) > 1
        self.alpha = style.alpha / (1 + self.has_field)  # The win rate has the other half.

    def _add_best(self, result: Sweep) -> None:
        """Mark the points that are level with the best, and play that one again."""
        shares = [each[_OWN].measure for each in self._with_own_rate()]
        top = int(np.argmax([share.estimate().value for share in shares]))
        # The best was picked from all pairs, so all pairs are allowed for.
        alpha = self.alpha / _pairs(shares)
        result.points["level_with_best"] = [not shares[top].minus(share, alpha).low > 0 for share in shares]
        fresh = self.matches[top].with_seed(self.study.fresh_seed("confirm"))
        (again,) = self.study.play([fresh], self.trials[top].totals.blocks, "Confirming", self.style.reach)
        rate = rate_columns(again.totals.first_rate)
        result.best = plain({"values": self.points[top], **rate, "par": again.totals.par})
        beyond = partial(_match_at, self.rules, self.style.lineup, seed=0, warn=False)
        result.at_edge = at_edge(self.varied, self.points[top], beyond)

    def _with_own_rate(self) -> list[Measures]:
        own = (in_equal_shares(trial.totals, trial.totals.first_rate) for trial in self.trials)
        return [each | {_OWN: rate} for each, rate in zip(self.measured, own, strict=True)]

    def play(self, games: int) -> Sweep:
        study, style, points, first = self.study, self.style, self.points, self.style.lineup[0]
        games = max(style.games(games, match.setup.players) for match in self.matches)
        blocks = [match.setup.blocks_for(games) for match in self.matches]
        self.trials = trials = study.play(self.matches, blocks, style.title(), style.reach)
        self.measured = measured = [measures_of(trial.setup, trial.totals) for trial in trials]
        table = pd.DataFrame(
            {**point, **rate_columns(trial.totals.first_rate), "par": trial.totals.par}
            | {"games": trial.totals.games, "unfinished": trial.totals.unfinished}
            for point, trial in zip(points, trials, strict=True)
        )
        if not all(has_one_winner(match.setup.game) for match in self.matches):
            table["players"] = [trial.setup.players for trial in trials]
        at_points = list(zip(points, measured, strict=True))
        alpha = self.alpha / 2 / len(points)
        measures = [measures_table(each, study.margin, alpha).assign(**at) for at, each in at_points]
        spans = _spans(measured, self.across_counts, study.margin, self.alpha)
        fewest = min(trial.totals.blocks for trial in trials)
        abouts = {_STRATEGY + name: parameter.about for name, parameter in first.parameters.items()}
        result = Sweep(
            **study.basis(self.main.setup),
            varied=list(self.varied),
            strategy=first.label,
            games_each=table["games"].min(),
            blocks=fewest,
            moved=list(spans.loc[(spans["outcome"] == CHANGED) & (fewest >= FEWEST_BLOCKS), "name"]),
            same_games=same_games(points, [trial.totals.signature for trial in trials]),
            meanings={key: abouts[key] for key in self.varied if abouts.get(key)},
            points=table,
            measures=pd.concat(measures, ignore_index=True),
            spans=spans,
            seatings=seatings_table([*zip(self.tables, measured, strict=True)], study.margin, self.alpha),
            teams_differ=len({len(each.teams) for each in self.tables}) > 1 or None,
            seats=pd.DataFrame(at | row for at, each in at_points for row in seat_rates(each)),
        )
        if self.has_field:
            self._add_best(result)
            study.recount(result)
        rows = table.drop(columns=list(self.varied)).to_dict("records")
        result.listed_points = plain([{"values": point, **row} for point, row in zip(points, rows, strict=True)])
        return result

    def findings(self, contrasts: Iterable[tuple[str, int, int]]) -> Iterator[Finding]:
        """The change in each measure between two points, which some style found to differ."""
        measured = self._with_own_rate()
        alpha = self.alpha / _pairs(measured)
        for name, least, most in contrasts:
            named = measured[least][name]
            sharing = 1 if name == _OWN else len(_judged(self.measured, self.across_counts))
            joint = measured[most][name].measure.minus(named.measure, alpha / sharing)
            shows = np.sign(joint.value) if outcome_of(joint, named.margin(self.study.margin)) == CHANGED else 0
            yield Finding(f"{least} {most}", name, *joint, int(shows))


def _contrasts(result: Sweep) -> Iterator[tuple[str, int, int]]:
    spans, table = result.spans, result.points
    yield from spans.loc[spans["name"].isin(result.moved), ["name", "least", "most"]].itertuples(False, None)
    if result.best and not table["level_with_best"].all():
        shares = table["win_rate"] / table["par"]
        yield _OWN, shares[~table["level_with_best"]].idxmin(), shares.idxmax()


def sweep(
    rules: RulesSource,
    strategies: Strategies = (),
    vary: Varied = (),
    *,
    styles: Strategies = (),
    **options: Unpack[Options],
) -> Sweep:
    """`vary` maps keys such as rules.laps or strategy.rate (of the first strategy) to values. `games` is per point."""
    with Study("sweep", options) as study:
        varied, rules = parse_varied(vary), load_rules(rules)
        if len(varied) > 2 or math.prod(map(len, varied.values())) > MOST_POINTS:
            raise InputError(f"A sweep varies one or two keys, over {MOST_POINTS} points at most.")
        of_strategy = any(key.startswith(_STRATEGY) for key in varied)
        played = sparing(styles_of(study, rules, strategies, styles, by_default=not of_strategy), rules)
        sweeps = [_Sweep(study, rules, style, varied) for style in played]
        base = sweeps[0].main
        if of_strategy and not sweeps[0].has_field:
            log.warning(
                "Every seat has the varied strategy, so it wins an equal share. Add a second -s for it to play against."
            )
        compile_all(each.matches[0] for each in sweeps)
        study.open(base.setup, {"vary": varied, **setting_of(played)})
        games = study.size(base.setup.game.usual_games // 4, [sweeps[0].matches[0], sweeps[0].matches[-1]])
        results = [each.play(games) for _, each in zip(in_turn(study, played), sweeps, strict=True)]
        contrasts = dict.fromkeys(contrast for result in results for contrast in _contrasts(result))
        result = gathered(played, results, (each.findings(contrasts) for each in sweeps))
        result.moved = list(dict.fromkeys(name for each in results for name in each.moved))
        return study.finish(result)
