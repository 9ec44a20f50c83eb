import pytest

import sim
from strategies.lookup import find_all
from tests.support.baseline import assert_agrees_with_c, needs_gcc
from tests.support.generated import generated_rules

HOUSE_RULES = (
    "players=2 players=3 max_turns=30 exact_finish=true skid=push "
    "rejoin_ends_turn=true opponent_play=false trailer_bonus=2 mirror=true"
)


def test_the_reference_figures_for_four_random_players():
    """From 20M games of benchmarks/baseline, for machines with no gcc. The allowances are 3.5 standard errors."""
    run = sim.simulate("fast111", find_all("fast111", ["random"]), games=200_000, seed=1)
    assert run.facts["turns"]["mean"] == pytest.approx(31.437, abs=0.04)
    assert run.facts["turns"]["sd"] == pytest.approx(5.10, abs=0.04)
    assert run.facts["decisions_per_game"] == pytest.approx(58.01, abs=0.09)
    assert list(run.tables["seats"]["win_rate"]) == pytest.approx([0.2728, 0.2581, 0.2421, 0.2270], abs=0.0035)


@needs_gcc
@pytest.mark.parametrize("rule", HOUSE_RULES.split())
@pytest.mark.one_in(2)
def test_each_house_rule(rule):
    assert_agrees_with_c(sim.load_rules("fast111", [f"rules.{rule}"]), 50_000)


@needs_gcc
@pytest.mark.parametrize("seed", range(16))
@pytest.mark.one_in(3)
def test_other_maps_and_decks(seed):
    assert_agrees_with_c(generated_rules("fast111", seed), 15_000)
