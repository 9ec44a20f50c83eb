from collections import Counter
from math import comb, inf

import numpy as np
import pytest

from sim.stats.spreads import Percentile, bars_of, tally_of


def test_a_tally_is_exact_for_small_numbers_and_rounds_large_ones_up_to_four_figures():
    assert tally_of(np.array([-3, 0, 9999, -3])) == {-3: 2, 0: 1, 9999: 1}
    large = np.array([7, 12341, 12350, -12349, 7_999_999_999])
    assert tally_of(large) == {7: 1, 12350: 2, -12340: 1, 8_000_000_000: 1}
    assert len(tally_of(np.arange(100_001, 300_001))) == 2000


@pytest.mark.parametrize(("tries", "share"), [(100, 0.1), (100, 0.9), (400, 0.99), (1000, 0.99)])
def test_a_percentile_lies_between_the_nearest_ranks_that_each_miss_it_one_time_in_forty(tries, share):
    value, low, high = Percentile(Counter(range(1, tries + 1)), share, tries).estimate()
    chances = [comb(tries, count) * share**count * (1 - share) ** (tries - count) for count in range(tries + 1)]
    low, high = int(low), int(high)
    assert value == round(share * tries)
    assert sum(chances[:low]) <= 0.025 < sum(chances[: low + 1])
    assert sum(chances[high:]) <= 0.025 < sum(chances[high - 1 :])


def test_few_games_put_no_ceiling_on_a_99th_percentile():
    assert Percentile(Counter({5: 100}), 0.99, 100).estimate() == (5, 5, inf)


def test_the_range_of_a_rounded_percentile_holds_all_that_round_to_it():
    assert Percentile(tally_of(np.full(1000, 12345)), 0.9, 1000).estimate() == (12350, 12341, 12350)


def test_bars_follow_scores_that_go_in_tens_and_leave_out_a_freak():
    bars = bars_of(Counter({-10: 2500, 0: 5000, 20: 2499, 9000: 1}))
    assert bars == {"first": -10, "step": 10, "unit": 10, "shares": [0.25, 0.5, 0, 0.2499], "least": -10, "most": 9000}
