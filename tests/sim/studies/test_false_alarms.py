"""Each study where nothing truly differs, and where the truth is known. docs/reference/statistics.md has more."""

import numpy as np
import pytest
from scipy.stats import binom

import sim
from benchmarks.false_alarms import (
    LOTTERY,
    ONE,
    STUDIES,
    YARDSTICKS,
    claims,
    false_alarms,
    only,
    salted,
    sampled_false_alarms,
)
from sim.stats import estimates
from strategies import Parameter, strategy
from strategies.fast111 import option_at

SEEDS, FEW_SEEDS, MORE_RISK = 100, 12, 5


@pytest.mark.parametrize("study", STUDIES)
@pytest.mark.one_in(3)
def test_at_five_times_the_risk_about_1_verdict_in_4_at_most_is_a_false_alarm(study, monkeypatch):
    """A few seeds cannot tell 5% from 20%. They can tell 25% from 70%, which the same fault then gives."""
    critical = estimates.critical
    monkeypatch.setattr(estimates, "critical", lambda alpha, batches: critical(MORE_RISK * alpha, batches))
    assert false_alarms(study, FEW_SEEDS) <= binom.ppf(0.98, FEW_SEEDS, MORE_RISK * 0.05)


@pytest.mark.parametrize("study", STUDIES)
@pytest.mark.slow
def test_where_nothing_differs_about_1_verdict_in_20_at_most_says_otherwise(study):
    assert false_alarms(study, SEEDS) <= binom.ppf(0.99, SEEDS, 0.05)


@pytest.mark.slow
def test_a_sampled_tournament_does_not_tell_copies_apart():
    assert sampled_false_alarms(3) == 0


@strategy("fast111", picks=True, share=Parameter(0.2, 0, 1))
def selfish(race, params):
    """In the lottery seat 1 picks the winner. This one picks itself a `share` of the time, and else anybody."""
    for index in range(race.option_count):
        if params.chance < params.share and option_at(race, index).car == race.me:
            return index
    return int((params.chance * 1000 % 1.0) * race.option_count)


def rate_by_hand(share):
    """One of it among three salted players. It has seat 1 in a quarter of the games, and else wins 1 in 4."""
    return (share + (1 - share) / 4) / 4 + 3 / 16


def covers(row, truth):
    return row["low"] <= truth <= row["high"]


def test_simulate_finds_a_known_lead():
    run = sim.simulate(LOTTERY, [selfish.using(share=0.8), salted], games=4000, seed=1)
    assert covers(run.tables["strategies"].iloc[0], rate_by_hand(0.8))
    assert [sentence[:26] for sentence in claims(run)] == ["selfish:share=0.8 wins mos", "The seats are unfair among"]


def test_a_sweep_finds_a_known_best():
    result = sim.sweep(LOTTERY, [selfish, salted], ["strategy.share=0,0.5,1"], games=4000, seed=1)
    assert result.facts["best"]["values"] == {"strategy.share": 1} and covers(result.facts["best"], rate_by_hand(1))
    assert "seat_advantage" in result.facts["moved"] and "turns" not in result.facts["moved"]


def test_tune_measures_a_known_gain():
    result = sim.tune(LOTTERY, selfish, [salted], games=8000, generations=8, seed=1)
    truth = rate_by_hand(result.facts["tuned"]["share"]) - rate_by_hand(0.2)
    assert truth > 0.1 and covers(result.facts["gain"], truth) and "a real gain" in claims(result)[0]


@pytest.mark.parametrize("count", [3, 12], ids=["complete", "sampled"])
@pytest.mark.one_in(2)
def test_a_tournament_covers_the_known_win_rates(count):
    shares = np.linspace(0, 1, count)
    result = sim.tournament(LOTTERY, [selfish.using(share=share) for share in shares], games=60_000, seed=1)
    ranking = result.tables["ranking"].set_index("name")
    # From seat 1 it wins share + (1 - share) / 4, and from another seat a quarter of what seat 1 gives away.
    truths = (shares + (1 - shares) / 4) / 4 + 3 / 4 * (1 - shares.mean()) / 4
    covered = [
        covers(ranking.loc[selfish.using(share=share).label], truth)
        for share, truth in zip(shares, truths, strict=True)
    ]
    assert result.facts["complete"] == (count == 3) and sum(covered) >= count - 2 + (count == 3)
    assert (ranking["high"] - ranking["low"]).max() < 0.04 and "ranks first" in claims(result)[0]


# Half of the cards cannot be used, so a turn of two plays ends the game 3 times in 4: it lasts 4 / 3 turns.
SLOW = only({"go": ONE | {"count": 500}, "dud": {"count": 500, "effect": "blue"}}, **{"track.map": "SSSS"})


def test_compare_and_cards_measure_a_known_change_in_length():
    quick = sim.load_rules(SLOW, {"cards.dud.count": 0})
    compared = sim.compare(SLOW, {"no duds": quick}, [salted], games=4000, seed=1, **YARDSTICKS)
    by_card = sim.cards(SLOW, [salted], games=4000, seed=1, **YARDSTICKS)
    for table in (compared.tables["differences"], by_card.tables["removed"]):
        turns = table.set_index("name").loc["turns"]
        assert covers(turns, 1 - 4 / 3) and turns["outcome"] == "changed"
    assert "a game gets shorter" in claims(compared)[0] and claims(by_card)[0].startswith("Without dud")


def test_balance_finds_the_known_number_of_cards():
    result = sim.balance(
        SLOW,
        [salted],
        ["cards.go.count=100:500:100"],
        {"turns": (1 / (1 - (5 / 7) ** 2), 0.15)},
        games=10_000,
        seed=1,
        **YARDSTICKS,
    )
    assert result.facts["winner"] == {"cards.go.count": 200} and "meets the target" in claims(result)[0]
