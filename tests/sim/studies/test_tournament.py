import numpy as np
import pytest

import sim
from sim.games.registry import GAME_KEYS
from sim.studies import tournament
from sim.studies.comparing.equilibrium import equilibrium
from sim.studies.comparing.ranking import balanced_sample, weights_of
from strategies.lookup import find_all
from tests.support.command import refusal, run_json

pytestmark = pytest.mark.usefixtures("unrendered_charts")


def two_player(table):
    return {(column,): list(payoffs) for column, payoffs in enumerate(np.array(table).T)}


@pytest.mark.parametrize(
    ("table", "mix"),
    [
        ([[0, -1, 1], [1, 0, -1], [-1, 1, 0]], [1 / 3, 1 / 3, 1 / 3]),  # rock, paper, scissors
        ([[0, -1, 2], [1, 0, -1], [-2, 1, 0]], [1 / 4, 1 / 2, 1 / 4]),  # rock wins double
        ([[3, 0], [5, 1]], [0, 1]),  # the prisoner's dilemma: defecting dominates
        ([[-1, 2], [0, 1]], [1 / 2, 1 / 2]),  # hawks and doves
    ],
)
def test_known_equilibria(table, mix):
    assert equilibrium(two_player(table)) == pytest.approx(mix, abs=0.002)


def test_a_three_player_equilibrium():
    """The volunteer's dilemma: volunteering costs 1/4, so (1 - p)^2 = 1/4."""
    assert equilibrium({(0, 0): [0.75, 1], (0, 1): [0.75, 1], (1, 1): [0.75, 0]}) == pytest.approx(
        [0.5, 0.5], abs=0.002
    )


def test_the_ranking_separates_what_differs_and_not_what_is_the_same():
    data = run_json("tournament fast111 -s random -s greedy -s blocker:weight=0 -s expert -n 20k --seed 1")
    ranking = {item["name"]: item for item in data["ranking"]}
    assert (data["ranking"][0]["name"], data["ranking"][-1]["name"], data["lineups"]) == ("expert", "random", 35)
    assert (ranking["greedy"]["not_separated_from"], ranking["expert"]["not_separated_from"]) == (
        ["blocker:weight=0"],
        [],
    )
    assert np.mean([item["win_rate"] for item in data["ranking"]]) == pytest.approx(0.25)
    assert [item["share"] for item in data["equilibrium"]] == [0, 0, 0, 1] and "all play expert is stable" in data[
        "verdict"
    ]
    assert data["best_deviation"]["high"] < 0 and len(data["one_among"]) == 16


def test_with_two_players_the_ranking_is_the_mean_of_the_heat_maps_row():
    lineup = find_all("fast111", ["random", "greedy", "self-first"])
    tables = sim.tournament(sim.load_rules("fast111", ["rules.players=2"]), lineup, games=3000, seed=1).tables
    rows = tables["one_among"].groupby("name")["win_rate"].mean()
    assert tables["ranking"].set_index("name")["win_rate"].to_dict() == pytest.approx(rows.to_dict())


def test_too_many_line_ups_give_a_balanced_sample_and_no_equilibrium(monkeypatch):
    monkeypatch.setattr(tournament, "MOST_LINEUPS", 30)
    seats = np.zeros(4)
    for shares in weights_of(balanced_sample(4, 4, draws=3, seed=1)).values():
        seats[list(shares)] += list(shares.values())
    assert seats == pytest.approx(1)
    data = run_json("tournament fast111 -s random -s greedy -s self-first -s expert -n 5k --seed 1")
    assert [item["name"] for item in data["ranking"]] == ["expert", "greedy", "self-first", "random"]
    assert "equilibrium" not in data and "balanced sample" in data["verdict"]


def test_precision_is_reached():
    ranking = run_json("tournament fast111 -s random -s greedy -s attacker --precision 1 --seed 1 --no-report")[
        "ranking"
    ]
    assert 0.004 < max(item["high"] - item["win_rate"] for item in ranking) <= 0.01


@pytest.mark.parametrize("options", ["-s greedy", "-s greedy -s greedy"])
def test_it_needs_two_different_strategies(options):
    assert "each once" in refusal(f"tournament fast111 {options}")


@pytest.mark.parametrize(("game", "least"), list(zip(GAME_KEYS, (0.35, 0.28), strict=True)))
def test_one_expert_beats_three_greedy_players(game, least):
    """The floors are what `expert` must reach to serve as a yardstick: well above an equal share of 25%."""
    run = sim.simulate(game, find_all(game, ["expert", "greedy"]), games=6000, seed=20261225)
    assert run.tables["strategies"]["low"][0] > least
