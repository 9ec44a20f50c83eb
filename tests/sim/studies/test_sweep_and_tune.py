from pathlib import Path

import pytest

import sim
import strategies
from sim.studies.comparing.varying import parse_varied
from strategies import Parameter, strategy
from strategies.fast111 import greedy_score
from strategies.lookup import find_all
from tests.support.command import refusal, run, run_json

pytestmark = pytest.mark.usefixtures("unrendered_charts")


def test_varied_values_include_both_ends_with_no_rounding_error():
    parsed = parse_varied(["a=0:0.3:0.1", "b=3:1:-1", "c=true,push,2"])
    assert parsed == {"a": [0, 0.1, 0.2, 0.3], "b": [3, 2, 1], "c": [True, "push", 2]}


def test_each_point_is_the_simulation_with_that_value_and_seed():
    data = run_json(
        "sweep fast111 -s attacker -s greedy --vary strategy.rate=0,1 --vary rules.players=3,4 -n 1200 --seed 5"
    )
    assert [point["values"] for point in data["points"]] == [
        {"strategy.rate": r, "rules.players": p} for r in (0, 1) for p in (3, 4)
    ]
    alone = run_json("simulate fast111 -s attacker:rate=1 -s greedy --set rules.players=3 -n 1200 --seed 5 --no-report")
    assert [data["points"][2][key] for key in ("win_rate", "low", "high")] == [
        alone["strategies"][0][key] for key in ("win_rate", "low", "high")
    ]


def test_the_best_point_is_reported_from_fresh_seeds():
    data = run_json("sweep formula-c -s attacker -s greedy --vary strategy.rate=0:1:0.5 -n 400 --seed 1")
    assert data["best"]["values"] == {"strategy.rate": 0} and data["best"]["wins"] != data["points"][0]["wins"]
    assert data["best"]["win_rate"] == 0.2225 and "22.3%" in data["verdict"]  # A half is rounded up.


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--vary rules.players", "KEY=VALUES"),
        ("--vary rules.players=2:4:0", "FIRST:LAST:STEP"),
        ("--vary rules.players=2,,3", "none of them empty"),
        ("--vary rules.max_turns=1:1e9:1", "to 200 values"),
        ("--vary rules.players=2:5:1", "only 4 starts"),
        ("--vary strategy.rat=0,1 -s attacker", "Did you mean 'rate'"),
        ("--vary rules.mirror=true --vary rules.players=2 --vary rules.skid=push", "one or two keys"),
    ],
)
def test_a_bad_sweep_is_refused_before_any_game(options, message):
    assert message in refusal(f"sweep fast111 {options}")


@pytest.mark.slow
def test_tuning_finds_a_known_best_value():
    @strategy("fast111", aim=Parameter(0.2, 0, 1))
    def fumbler(race, option, params):
        return 0 if params.chance < abs(params.aim - 0.7) else greedy_score(race, option)

    result = sim.tune(
        "fast111", fumbler, find_all("fast111", "greedy"), games=4000, trial_games=600, generations=12, seed=1
    )
    assert result.facts["tuned"]["aim"] == pytest.approx(0.7, abs=0.04) and result.facts["gain"]["low"] > 0.1


def test_a_tuned_plug_in_is_saved_as_a_file_that_plays_from_anywhere(monkeypatch):
    run("new strategy fast111 my.py")
    line = "tune fast111 -s my.py -n 400 --generations 2 --seed 1 --save kept/best.toml"
    data = run_json(line)
    assert "never overwritten" in refusal(line)
    monkeypatch.chdir("kept")
    for path in ("best.toml", Path("..", data["folder"], "tuned.toml")):
        assert strategies.find("fast111", path).values == data["tuned"]


def test_there_must_be_something_to_tune():
    assert "no parameters" in refusal("tune fast111 -s greedy")
