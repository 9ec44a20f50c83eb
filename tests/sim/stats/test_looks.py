import math

import numpy as np
import pytest

from benchmarks.stopping import HABIT, HARM, SEATS, SIDE_EFFECT, fixed_and_in_stages
from sim.stats.estimates import Estimate, Ratio
from sim.stats.looks import EARLY, LAST

HALFWAY = EARLY[2]


def test_the_looks_share_all_of_the_risk_and_no_more():
    assert sum(look.risk_share for look in (*EARLY, LAST)) == pytest.approx(1)


def test_a_range_at_a_fifth_of_the_risk_is_a_99_per_cent_range():
    amounts, trials = np.tile([1.0, 3.0], 2048), np.ones(4096)
    mean, other = Ratio(amounts, trials, 4096, risk_share=0.2), Ratio(0 * amounts + 1, trials, 4096)
    # The standard error is 1/64, and 2.576 of them hold 99%.
    assert mean.estimate().reach == pytest.approx(2.576 / 64, rel=1e-3)
    assert other.minus(mean).reach == pytest.approx(2.576 / 64, rel=1e-3)


@pytest.mark.parametrize(("value", "is_open"), [(0.0, False), (0.6, False), (0.8, True), (-0.8, True), (4.3, False)])
def test_a_change_is_open_while_luck_could_still_show_it(value, is_open):
    """At a risk of 0.002 and a standard error of 1, this range reaches 4.01, and the last 3.12 × 0.69 = 2.15.

    The games left move the value with a standard error of 0.72, so it must now be beyond 2.15 - 1.45 = 0.7.
    """
    assert HALFWAY.is_open_change(Estimate(value, value - 4.01, value + 4.01), 0.002) == is_open


def test_a_change_that_may_yet_prove_too_small_to_matter_stays_open():
    clear = Estimate(4.3, 0.29, 8.31)
    assert [HALFWAY.is_open_change(clear, 0.002, margin) for margin in (4.9, 5.1, 8.4)] == [False, True, False]


@pytest.mark.parametrize(("margin", "is_open"), [(2.1, False), (2.2, True)])
def test_a_change_is_not_played_for_if_its_last_range_would_be_wider_than_the_margin(margin, is_open):
    """The last range reaches 2.15, as above."""
    assert HALFWAY.is_open_change(Estimate(0, -4.01, 4.01), 0.002, margin) == is_open


def test_a_figure_that_has_no_range_yet_stays_open():
    assert HALFWAY.is_open_against(Estimate(math.nan, math.nan, math.nan), 0.002, 1)


@pytest.mark.parametrize(("check", "truth"), [(SEATS, 0.01), (HABIT, 0)])
def test_on_the_line_ranges_cover_and_alarms_are_as_rare_as_the_risk(check, truth):
    """At a risk that a few hundred runs can check."""
    _, in_stages = fixed_and_in_stages(check._replace(alpha=0.1), truth, 400)
    assert in_stages.is_covered > 0.93 and in_stages.is_found < 0.12 and in_stages.games < 1


@pytest.mark.parametrize(("check", "truth"), [(SEATS, 0.015), (HABIT, 0.009), (HARM, 0.0275), (SIDE_EFFECT, 0.0105)])
def test_a_fault_just_past_its_line_is_found_as_often(check, truth):
    fixed, in_stages = fixed_and_in_stages(check, truth, 400)
    assert 0.3 < fixed.is_found < 0.7
    assert in_stages.is_found > fixed.is_found - 0.02 and in_stages.is_covered > 0.95
