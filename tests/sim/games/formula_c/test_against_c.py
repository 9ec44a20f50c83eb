from pathlib import Path

import pytest

import sim
from strategies.lookup import find_all
from tests.support.baseline import assert_agrees_with_c, needs_gcc
from tests.support.generated import generated_rules

TINY = Path(__file__).parents[3] / "data" / "tiny-loop.toml"
HOUSE_RULES = """players=1 players=2 max_turns=200 laps=2 die=3 base_dv=3 powerups=1 hand=6
    limits_grow=false,laps=2 attacks=false attacker_wins_ties=true attack_behind=true
    max_attack_turns=1 max_attack_turns=0 trailer_dv=3 trailer_dv=-2"""


def test_the_reference_figures_on_the_tiny_loop():
    """From 200k games of benchmarks/baseline, for machines with no gcc."""
    run = sim.simulate(TINY, find_all("formula-c", ["random"]), games=20_000, seed=1)
    assert run.facts["turns"]["mean"] == pytest.approx(345, abs=11)
    assert run.facts["decisions_per_game"] == pytest.approx(1780, abs=62)
    assert run.facts["unfinished"] / 20_000 == pytest.approx(0.004, abs=0.0015)


@needs_gcc
@pytest.mark.parametrize("rule", HOUSE_RULES.split())
@pytest.mark.one_in(3)
def test_each_house_rule(rule):
    settings = {"rules.max_turns": 300} | dict(f"rules.{pair}".split("=") for pair in rule.split(","))
    assert_agrees_with_c(sim.load_rules(TINY, settings), 8000)


@needs_gcc
@pytest.mark.parametrize("seed", range(12))
@pytest.mark.one_in(3)
def test_other_boards_and_decks(seed):
    assert_agrees_with_c(generated_rules("formula-c", seed), 6000)
