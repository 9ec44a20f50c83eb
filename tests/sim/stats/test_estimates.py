import numpy as np
import pytest
from scipy import stats

from sim.stats.estimates import Estimate, LargestGap, Quantile, Ratio, critical, wilson
from sim.stats.judging import fairness


def rate(wins, trials=1):
    wins = np.asarray(wins, float)
    return Ratio(wins, np.full(len(wins), float(trials)), len(wins), is_rate=True)


def test_wilson_matches_scipy():
    assert wilson(7 / 50, 50, stats.norm.ppf(0.975))[1:] == pytest.approx(
        stats.binomtest(7, 50).proportion_ci(method="wilson")
    )


@pytest.mark.parametrize("batches", [2, 199, 200, 4096])
@pytest.mark.parametrize("alpha", [0.05, 1e-4])
def test_the_critical_value_is_students(alpha, batches):
    assert critical(alpha, batches) == pytest.approx(stats.t.ppf(1 - alpha / 2, batches - 1), abs=1e-4)


def test_a_mean_has_students_interval():
    values = np.array([3.0, 9, 4, 7, 12])
    expected = stats.ttest_1samp(values, 0).confidence_interval()
    assert Ratio(values, np.ones(5), 5).estimate()[1:] == pytest.approx(expected)


def test_a_paired_difference_matches_the_paired_t_test():
    before, after = np.array([3.0, 9, 4, 7, 12]), np.array([4.0, 9, 6, 8, 15])
    difference = Ratio(after, np.ones(5), 5).minus(Ratio(before, np.ones(5), 5))
    assert difference[1:] == pytest.approx(stats.ttest_rel(after, before).confidence_interval())


def test_games_repeated_within_a_block_do_not_narrow_the_interval():
    wins = np.random.default_rng(1).random(400) < 0.3
    assert rate(wins * 24, 24).estimate() == pytest.approx(rate(wins).estimate())


def test_a_rare_rate_is_covered():
    rng = np.random.default_rng(1)
    estimates = [rate(rng.binomial(4, 0.002, 400), 4).estimate() for _ in range(1000)]
    assert 0.93 <= np.mean([e.low <= 0.002 <= e.high for e in estimates]) <= 0.99


def test_one_block_gives_no_false_certainty():
    assert rate([6], 24).estimate() == (0.25, 0, 1)


@pytest.mark.parametrize("odds", [[0.25] * 4, [0.28, 0.25, 0.25, 0.22]])
def test_the_largest_gap_is_covered_on_fair_and_unfair_games(odds):
    rng, truth, covered = np.random.default_rng(2), max(odds) - 0.25, 0
    for _ in range(400):
        wins = rng.multinomial(1, odds, 1000)
        gap = LargestGap([rate(wins[:, seat]) for seat in range(4)], 0.25).estimate()
        covered += gap.low <= truth <= gap.high
    assert covered >= 372


def test_a_change_in_the_largest_gap_is_covered():
    rng, covered, found = np.random.default_rng(3), 0, 0
    for _ in range(200):
        draws = [rng.multinomial(1, odds, 4000) for odds in ([0.33, 0.25, 0.22, 0.2], [0.24, 0.25, 0.26, 0.25])]
        before, after = (LargestGap([rate(wins[:, seat]) for seat in range(4)], 0.25) for wins in draws)
        change = after.minus(before)
        covered, found = covered + (change.low <= -0.07 <= change.high), found + change.excludes_zero
    assert covered >= 188 and found >= 150


def test_a_quantile_is_the_length_that_the_share_does_not_exceed():
    lengths = np.bincount([10, 20, 20, 30, 40, 50, 60, 70, 80, 90])
    assert [Quantile(lengths, share, rate(np.ones(10))).estimate().value for share in (0.5, 0.9)] == [40, 80]


@pytest.mark.parametrize(
    ("low", "high", "verdict"), [(0, 0.009, "fair"), (0.002, 0.012, "unresolved"), (0.011, 0.02, "unfair")]
)
def test_fairness_needs_the_whole_interval_on_one_side_of_the_margin(low, high, verdict):
    assert fairness(Estimate((low + high) / 2, low, high), 0.01) == verdict
