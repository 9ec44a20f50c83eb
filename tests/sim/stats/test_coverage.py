from collections import Counter

import sim
import strategies
from sim.matches.match import Match
from sim.matches.simulator import Simulator
from sim.results.summary import summarise
from sim.runs.trial import Trial
from sim.stats.totals import totals_of

# Among random players of Fast 111's, from 20M games of the C program in benchmarks/baseline.
FIRST_SEAT_WINS, TURNS = 0.2728, 31.437


def test_ranges_from_real_games_cover_known_values_about_95_times_in_100():
    """Two names for `random` make blocks of identical games, which a range by the game would get wrong.

    274 to 295 of 300 is 99.5% of a 95% binomial.
    """
    rules, chance, covered = sim.load_rules("fast111"), strategies.find("fast111", "random"), Counter()
    for seed in range(300):
        match = Match(rules, [chance.named("a"), chance], seed)
        trial = Trial(match.setup)
        trial.totals.add(totals_of(match.setup, Simulator(match).play(0, 600)))
        run = summarise(trial, margin=1)
        seat, turns = run.seats.iloc[0], run.turns
        covered["seat"] += bool(seat["low"] <= FIRST_SEAT_WINS <= seat["high"])
        covered["turns"] += bool(turns["low"] <= TURNS <= turns["high"])
    assert 274 <= covered["seat"] <= 295 and 274 <= covered["turns"] <= 295
