"""Play every line-up of some strategies, rank them, and find the mix that nothing beats."""

import math
from collections.abc import Mapping, Sequence
from typing import Unpack

import numpy as np
import pandas as pd

from sim.common.errors import InputError
from sim.engine.schema import Rules
from sim.engine.streams import fresh_seed
from sim.matches.compiling_ahead import compile_all
from sim.matches.match import Match, enter, setup_of
from sim.matches.strategy import Strategy
from sim.results.kinds import Tournament
from sim.rules.loading import RulesSource, load_rules
from sim.runs.trial import Trial
from sim.stats.estimates import ALPHA, rate_columns
from sim.stats.judging import FEWEST_BLOCKS
from sim.studies.comparing.equilibrium import equilibrium, opponent_sets
from sim.studies.comparing.ranking import (
    FieldRates,
    Lineup,
    SampledFieldRates,
    against_mix,
    balanced_sample,
    joined,
    ranking,
    rates_in,
    weights_of,
)
from sim.studies.running.options import Options
from sim.studies.running.study import Reach, Study, widest_error
from sim.studies.running.styles import Strategies
from strategies.catalogue import players_of
from strategies.lookup import find_all

MOST_LINEUPS, MOST_STRATEGIES = 750, 24
_BLOCKS_A_LINEUP = 4


def _mean_par(trials: Sequence[Trial], weights: Sequence[float] | None = None) -> float:
    """Draws and shared wins give each line-up an equal share of its own. Where all have the same, it stays exact."""
    pars = np.array([trial.totals.par for trial in trials])
    return float(pars[0] + np.average(pars - pars[0], weights=weights))


def _seats_table(trials: Mapping[str, Trial]) -> pd.DataFrame:
    """Each seat's win rate in one line-up for each strategy."""
    rows = [
        {"seat": seat, **rate_columns(rate), "strategy": name}
        for name, trial in trials.items()
        for seat, rate in enumerate(trial.totals.win_rates("seat"), 1)
    ]
    return pd.DataFrame(rows)


class _Tournament:
    def __init__(self, study: Study, rules: Rules, entrants: list[Strategy]) -> None:
        self.study, self.rules, self.entrants = study, rules, entrants
        self.count, self.players, self.names = (len(entrants), rules.players, [entrant.label for entrant in entrants])

    def match(self, lineup: Lineup, purpose: str = "") -> Match:
        seed = fresh_seed(self.study.seed, f"{purpose} {sorted(self.names[strategy] for strategy in lineup)}")
        return Match(self.rules, [self.entrants[strategy] for strategy in lineup], seed)

    def play(
        self, shares: Mapping[Lineup, float], games: int, title: str, reach: Reach | None = None
    ) -> dict[Lineup, Trial]:
        matches, each = [self.match(lineup, title) for lineup in shares], games / sum(shares.values())
        sizes = zip(matches, shares.values(), strict=True)
        blocks = [max(match.setup.blocks_for(math.ceil(share * each)), _BLOCKS_A_LINEUP) for match, share in sizes]
        return dict(zip(shares, self.study.play(matches, blocks, title, reach), strict=True))

    def lone(self, one: int, field: int) -> Lineup:
        return joined(one, [field] * (self.players - 1))

    def one_among(self, trials: Mapping[Lineup, Trial]) -> pd.DataFrame:
        rows, alpha = [], ALPHA / 4 / (self.count * (self.count - 1))
        for one, field in np.ndindex(self.count, self.count):
            rates = rates_in(self.lone(one, field), trials[self.lone(one, field)])
            own, is_judged = rates[one], one != field and rates[one].blocks >= FEWEST_BLOCKS
            beats = is_judged and own.minus(rates[field], alpha).low > 0
            rows.append({"name": self.names[one], "among": self.names[field], **rate_columns(own), "beats": beats})
        return pd.DataFrame(rows)

    def equilibrium(self, trials: Mapping[Lineup, Trial], games: int) -> pd.DataFrame:
        """The mix, and what each strategy gains against it on fresh seeds: on the old ones, by design, nothing."""
        payoffs = {}
        for opponents in opponent_sets(range(self.count), self.players):
            lineups = [joined(strategy, opponents) for strategy in range(self.count)]
            payoffs[opponents] = [rates_in(each, trials[each])[strategy].value for strategy, each in enumerate(lineups)]
        mix = equilibrium(payoffs)
        weights = against_mix(mix, self.players)
        fresh = self.play({lineup: sum(shares.values()) for lineup, shares in weights.items()}, games, "Confirming")
        field_rates = FieldRates(weights, fresh, self.count)
        gains = [field_rates.estimate(own - mix, ALPHA / 4 / self.count) for own in np.eye(self.count)]
        # Par is all that there is to lose.
        par = max(trial.totals.par for trial in fresh.values())
        gains = [gain._replace(low=min(max(gain.low, -par), gain.value)) for gain in gains]
        rows = [(name, share, *gain) for name, share, gain in zip(self.names, mix, gains, strict=True)]
        return pd.DataFrame(rows, columns=["name", "share", "gain", "low", "high"])


def _against_a_field(study: Study, rules: Rules, candidates: list[Strategy], field: list[Strategy]) -> Tournament:
    """Each candidate alone among the field, on the same deals."""
    labels = {candidate.label for candidate in candidates}
    rivals = [each.named(f"{each.label} (field)") if each.label in labels else each for each in field]
    matches = [Match(rules, [candidate, *rivals], study.seed) for candidate in candidates]
    compile_all(matches)
    against = [each.label for each in field]
    study.open(setup_of(rules, enter(rules, [*candidates, *rivals]), study.seed), {"against": against})
    usual = 2 * study.setup.game.usual_games
    games = study.size(usual, matches, lambda pilot: widest_error(pilot) * math.sqrt(len(pilot)))
    trials = study.play(matches, matches[0].setup.blocks_for(math.ceil(games / len(matches))))
    names, rates = [each.label for each in candidates], [trial.totals.first_rate for trial in trials]
    alpha = ALPHA / math.comb(len(names), 2)
    result = Tournament(
        **study.basis(),
        par=_mean_par(trials),
        against=against,
        complete=True,
        lineups=len(matches),
        possible_lineups=len(matches),
        blocks=trials[0].totals.blocks,
        games_each=sum(trial.totals.games for trial in trials),
        ranking=ranking(names, [rate.estimate() for rate in rates], lambda a, b: rates[a].minus(rates[b], alpha)),
        seats=_seats_table(dict(zip(names, trials, strict=True))),
    )
    return study.finish(result)


def tournament(
    rules: RulesSource, strategies: Strategies = (), *, against: Strategies = (), **options: Unpack[Options]
) -> Tournament:
    """Rank strategies by win rate against opponents drawn evenly from them all, or `against` a fixed field.

    `games` is the total.
    """
    with Study("tournament", options) as study:
        rules = load_rules(rules)
        entries = enter(rules, find_all(rules, strategies or players_of(rules).entrants))
        event = _Tournament(study, rules, [entry.strategy for entry in entries])
        count, players = event.count, event.players
        if len(set(event.names)) < count or not 2 <= count <= MOST_STRATEGIES or players < 2:
            raise InputError(
                f"A tournament needs 2 to {MOST_STRATEGIES} strategies, each once, and at least 2 players."
            )
        if field := find_all(rules, against):
            return _against_a_field(study, rules, event.entrants, field)
        study.open(setup_of(rules, entries, study.seed), {"against": None})
        every = math.comb(count + players - 1, players)
        complete = every <= MOST_LINEUPS
        sample = [] if complete else balanced_sample(count, players, MOST_LINEUPS // 2 // count, study.seed)
        weights = weights_of(sample) if sample else against_mix([1 / count] * count, players)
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

        def luck(played: Sequence[Trial]) -> float:
            """More games cannot narrow what the choice of line-ups leaves open, so that is not counted."""
            field_rates = FieldRates(weights, dict(zip(shares, played, strict=True)), count)
            return max(field_rates.estimate(own).reach for own in np.eye(count))

        trials = event.play(shares, games, "Playing", luck)
        field_rates = SampledFieldRates(sample, trials, count) if sample else FieldRates(weights, trials, count)
        own, alpha = np.eye(count), ALPHA / 2 / math.comb(count, 2)
        rates = [field_rates.estimate(each) for each in own]
        result = Tournament(
            **study.basis(),
            par=_mean_par([trials[lineup] for lineup in weights], [sum(each.values()) for each in weights.values()]),
            lineups=len(shares),
            possible_lineups=every,
            complete=complete,
            covers_lineups=True,
            blocks=sum(trial.totals.blocks for trial in trials.values()),
            games_each=sum(trial.totals.games for trial in trials.values()),
            ranking=ranking(event.names, rates, lambda a, b: field_rates.estimate(own[a] - own[b], alpha)),
            one_among=event.one_among(trials),
            seats=_seats_table({name: trials[event.lone(at, at)] for at, name in enumerate(event.names)}),
        )
        if complete and result.unfinished < result.game_count:
            result.equilibrium = table = event.equilibrium(trials, games // 4)
            deviations = table[table["share"] < 1]
            result.best_deviation = deviations.drop(columns="share").loc[deviations["gain"].idxmax()].to_dict()
            study.recount(result)
        return study.finish(result)
