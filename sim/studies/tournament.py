"""Play every line-up of some strategies, rank them, and find the mix that nothing beats."""

import math
from collections.abc import Mapping, Sequence
from random import Random
from typing import Any, Unpack

import numpy as np
import pandas as pd

from sim.common.errors import InputError
from sim.engine.schema import Rules
from sim.engine.streams import fresh_seed
from sim.matches.match import Match, enter, setup_of
from sim.matches.strategy import Strategy
from sim.rules.loading import RulesSource, load_rules
from sim.runs.result import Result
from sim.runs.trial import Trial
from sim.stats.estimates import ALPHA, Estimate, Ratio, around
from sim.stats.summary import rate_columns
from sim.studies.tools.equilibrium import chance_of, equilibrium, opponent_sets
from sim.studies.tools.options import Options
from sim.studies.tools.study import Study

Lineup = tuple[int, ...]  # strategies by number, sorted
Weights = Mapping[Lineup, Mapping[int, float]]  # how much each strategy's rate in a line-up counts
MOST_LINEUPS, MOST_STRATEGIES = 750, 24
_FEWEST_BLOCKS = 4


def _joined(strategy: int, opponents: Sequence[int]) -> Lineup:
    return tuple(sorted((strategy, *opponents)))


def _against_mix(mix: Sequence[float] | np.ndarray, players: int) -> Weights:
    """Weights that give each strategy's win rate when every opponent picks from the mix."""
    weights: dict[Lineup, dict[int, float]] = {}
    for opponents in opponent_sets(np.flatnonzero(mix).tolist(), players):
        for strategy in range(len(mix)):
            weights.setdefault(_joined(strategy, opponents), {})[strategy] = chance_of(opponents, mix)
    return weights


def _balanced_sample(count: int, players: int, seed: int) -> Weights:
    """Random line-ups, each repeated with the strategies shifted round, so that all hold as many seats."""
    rng, draws = Random(seed), max(MOST_LINEUPS // 2 // count, 1)
    weights: dict[Lineup, dict[int, float]] = {}
    for drawn in (rng.choices(range(count), k=players) for _ in range(draws)):
        for shift in range(count):
            lineup = tuple(sorted((strategy + shift) % count for strategy in drawn))
            shares = weights.setdefault(lineup, dict.fromkeys(lineup, 0.0))
            for strategy in lineup:
                shares[strategy] += 1 / (draws * players)
    return weights


class _Standings:
    """Weighted win rates over independent line-ups, with their covariance."""

    def __init__(self, weights: Weights, trials: Mapping[Lineup, Trial], count: int) -> None:
        self.rates, self._covariance = np.zeros(count), np.zeros((count, count))
        self._batches = sum(trials[lineup].totals.blocks for lineup in weights)
        for lineup, shares in weights.items():
            rates = _rates(lineup, trials[lineup])
            members = list(shares)
            self.rates[members] += [shares[member] * rates[member].value for member in members]
            residuals = np.array([shares[member] * rates[member].residuals for member in members])
            self._covariance[np.ix_(members, members)] += residuals @ residuals.T / (1 - 1 / residuals.shape[1])

    def estimate(self, contrast: np.ndarray, alpha: float = ALPHA) -> Estimate:
        error = math.sqrt(max(contrast @ self._covariance @ contrast, 0))
        return around(float(contrast @ self.rates), error, alpha, self._batches)


def _rates(lineup: Lineup, trial: Trial) -> dict[int, Ratio]:
    return dict(zip(dict.fromkeys(lineup), trial.totals.win_rates("strategy"), strict=True))


def _ranking(standings: _Standings, names: list[str]) -> pd.DataFrame:
    each, order = np.eye(len(names)), np.argsort(-standings.rates, kind="stable")
    alpha, rows = ALPHA / math.comb(len(names), 2), []
    for place, own in enumerate(order, 1):
        rate, low, high = standings.estimate(each[own])
        level = [
            names[s] for s in order if s != own and not standings.estimate(each[own] - each[s], alpha).excludes_zero
        ]
        rows.append((place, names[own], rate, max(low, 0.0), min(high, 1.0), level))
    return pd.DataFrame(rows, columns=["place", "name", "win_rate", "low", "high", "not_separated_from"])


class _Tournament:
    def __init__(self, study: Study, rules: Rules, entrants: list[Strategy]) -> None:
        self.study, self.rules, self.entrants = study, rules, entrants
        self.count, self.players, self.names = (len(entrants), rules.players, [entrant.label for entrant in entrants])

    def match(self, lineup: Lineup, purpose: str = "") -> Match:
        seed = fresh_seed(self.study.seed, f"{purpose} {sorted(self.names[strategy] for strategy in lineup)}")
        return Match(self.rules, [self.entrants[strategy] for strategy in lineup], seed)

    def play(self, shares: Mapping[Lineup, float], games: int, title: str) -> dict[Lineup, Trial]:
        matches, each = [self.match(lineup, title) for lineup in shares], games / sum(shares.values())
        blocks = [
            max(match.setup.blocks_for(math.ceil(share * each)), _FEWEST_BLOCKS)
            for match, share in zip(matches, shares.values(), strict=True)
        ]
        return dict(zip(shares, self.study.play(matches, blocks, title), strict=True))

    def lone(self, one: int, field: int) -> Lineup:
        return _joined(one, [field] * (self.players - 1))

    def one_among(self, trials: Mapping[Lineup, Trial]) -> pd.DataFrame:
        rows, alpha = [], ALPHA / (self.count * (self.count - 1))
        for one, field in np.ndindex(self.count, self.count):
            rates = _rates(self.lone(one, field), trials[self.lone(one, field)])
            beats = one != field and rates[one].blocks >= 10 and rates[one].minus(rates[field], alpha).low > 0
            rows.append(
                {"name": self.names[one], "among": self.names[field], **rate_columns(rates[one]), "beats": beats}
            )
        return pd.DataFrame(rows)

    def equilibrium(self, trials: Mapping[Lineup, Trial], games: int) -> pd.DataFrame:
        """The mix, and what each strategy gains against it on fresh seeds: on the old ones, by design, nothing."""
        payoffs = {
            opponents: [
                _rates(_joined(s, opponents), trials[_joined(s, opponents)])[s].value for s in range(self.count)
            ]
            for opponents in opponent_sets(range(self.count), self.players)
        }
        mix = equilibrium(payoffs)
        weights = _against_mix(mix, self.players)
        fresh = self.play({lineup: sum(shares.values()) for lineup, shares in weights.items()}, games, "Confirming")
        standings = _Standings(weights, fresh, self.count)
        gains = [standings.estimate(own - mix, ALPHA / self.count) for own in np.eye(self.count)]
        return pd.DataFrame(gains, columns=["gain", "low", "high"]).assign(name=self.names, share=mix)[
            ["name", "share", "gain", "low", "high"]
        ]


def tournament(rules: RulesSource, strategies: Sequence[Strategy], **options: Unpack[Options]) -> Result:
    """Rank strategies by win rate against opponents drawn evenly from them all. `games` is the total."""
    with Study("tournament", options) as study:
        rules = load_rules(rules)
        entries = enter(rules, strategies)
        event = _Tournament(study, rules, [entry.strategy for entry in entries])
        count, players = event.count, event.players
        if len(set(event.names)) < count or not 2 <= count <= MOST_STRATEGIES or players < 2:
            raise InputError(
                f"A tournament needs 2 to {MOST_STRATEGIES} strategies, each once, and at least 2 players."
            )
        study.open(setup_of(rules, entries, study.seed))
        every = math.comb(count + players - 1, players)
        complete = every <= MOST_LINEUPS
        weights = (
            _against_mix([1 / count] * count, players) if complete else _balanced_sample(count, players, study.seed)
        )
        # Each cell of the heat map rests on one line-up, so those get more games.
        lone = {event.lone(*pair): 3.0 if pair[0] != pair[1] else 0.5 for pair in np.ndindex(count, count)}
        shares = dict.fromkeys(weights, 1.0) | lone

        def ranking_error(pilot: Sequence[Trial]) -> float:
            """In the pilot's terms, which is the games of one average line-up."""
            spread = max(rate.error for trial in pilot for rate in trial.totals.win_rates("strategy"))
            squares = sum(max(part.values()) ** 2 / shares[lineup] for lineup, part in weights.items() if 0 in part)
            return spread * math.sqrt(squares * sum(shares.values()))

        pilots = [event.match(event.lone(s, (s + 1) % count)) for s in range(count)]
        games = study.size(5 * study.setup.game.usual_games, pilots, ranking_error)
        trials = event.play(shares, games, "Playing")
        tables = {
            "ranking": _ranking(_Standings(weights, trials, count), event.names),
            "one_among": event.one_among(trials),
        }
        facts: dict[str, Any] = {
            "par": 1 / players,
            "lineups": len(shares),
            "possible_lineups": every,
            "complete": complete,
        }
        if complete and any(trial.totals.unfinished < trial.totals.games for trial in trials.values()):
            tables["equilibrium"] = table = event.equilibrium(trials, games // 4)
            deviations = table[table["share"] < 1]
            facts["best_deviation"] = deviations.drop(columns="share").loc[deviations["gain"].idxmax()].to_dict()
        return study.result(facts, tables)
