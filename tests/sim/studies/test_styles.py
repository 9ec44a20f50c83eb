import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import reports
import sim
from sim.stats.findings import Finding, findings_table
from tests.support.command import refusal, run, run_json

pytestmark = pytest.mark.usefixtures("unrendered_charts")

STYLES = ["greedy", "casual", "attacker", "expert"]


@pytest.mark.parametrize(
    ("other", "holds_for"),
    [
        ((0.05, 0.04, 0.06, 1), "every style"),  # Size alone is no disagreement.
        ((0.1, -0.1, 0.3, 0), "some styles"),  # Nor are too few games.
        ((0.0, -0.02, 0.02, 0), "depends on the style"),
        ((-0.2, -0.22, -0.18, -1), "depends on the style"),
    ],
)
def test_styles_disagree_only_when_one_clearly_differs_and_does_not_show_it(other, holds_for):
    table = findings_table({"a": [Finding("", "x", 0.18, 0.17, 0.19, 1)], "b": [Finding("", "x", *other)]})
    assert set(table["holds_for"]) == {holds_for}


@pytest.mark.slow
def test_formula_cs_unfair_seats_and_runaway_leader_are_greedys_alone():
    data = run_json("simulate formula-c -n 2000 --robust 1 --seed 2 --out r")
    assert {"seat_advantage", "runaway_50"} <= set(data["depends_on_style"])
    assert data["verdict"].startswith(
        "Whether the seats are fair depends on how people play. The seats are unfair for greedy"
    )
    assert (
        "holds on 1 of 1 for greedy; holds on 0 of 1, unclear on 1 for casual, saboteur and expert" in data["verdict"]
    )
    assert run_json("report r") == data
    assert "wins on turn" in run(f"replay {data['styles'][3]['folder']}").stdout
    for figure in reports.figures(sim.open_run("r")).values():
        assert "greedy" in figure.texts[1].get_text()


@pytest.mark.slow
def test_the_first_style_has_the_games_and_the_keys_and_the_others_what_they_need():
    data = run_json("simulate fast111 -n 20k --seed 1 --no-report --out r")
    alone = run_json("simulate fast111 -s greedy -n 20k --seed 1 --no-report")
    one_style = run_json("simulate fast111 --style greedy -n 20k --seed 1 --no-report")
    assert data["seats"] == data["styles"][0]["seats"] == alone["seats"] and len(pd.read_parquet("r/games")) == 20_000
    assert one_style["verdict"] == alone["verdict"] and alone["styles"] == []
    # 1.96 ** 2 * 0.25 * 0.75 / 0.01 ** 2 is 7,203.
    assert [(style["name"], style["games"]) for style in data["styles"]] == list(
        zip([*STYLES, "champion"], [20_000, 7300, 7300, 7300, 7300], strict=True)
    )
    assert set(alone) - set(data["styles"][1]) == {"answer", "styles", "depends_on_style"}
    assert "expert/seats" in set(pd.read_csv("r/summary.csv")["table"])


@pytest.mark.slow
def test_named_styles_get_every_game_and_fill_the_seats_that_are_left():
    run("new strategy fast111 my.py")
    data = run_json("simulate fast111 -s random --style my.py --style greedy -n 8k --seed 1 --no-report")
    assert [[row["held"] for row in style["strategies"]] for style in data["styles"]] == [[8000, 24_000]] * 2
    assert data["verdict"].startswith("The win rate of random is below an equal share for every style: my (")


@pytest.mark.slow
def test_a_run_resumes_with_its_own_styles_and_no_others():
    run("new strategy fast111 my.py")
    line = "simulate fast111 -n 40 --no-report --out r --resume --style greedy"
    assert run_json(f"{line} --style my.py") == run_json(f"{line} --style my.py")
    assert "the styles were greedy, my" in refusal(f"{line} --style expert")
    Path("my.py").write_text(Path("my.py").read_text().replace("score -=", "score +="))
    assert "the strategy my has been edited" in refusal(f"{line} --style my.py")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--style greedy --style greedy", "each style once"),
        ("-s random " * 4 + "--style greedy", "none of the 4 seats"),
    ],
)
def test_bad_styles(options, message):
    assert message in refusal(f"simulate fast111 {options}")


@pytest.mark.slow
def test_a_catch_up_rule_shortens_formula_c_for_experts_and_not_for_greedy():
    data = run_json(
        "compare formula-c --change rules.trailer_dv=2 --style greedy --style expert -n 1500 --seed 1 --no-report"
    )
    assert "turns" in data["depends_on_style"] and "A game gets shorter for expert" in data["verdict"]
    assert [row["seat"] for row in data["styles"][1]["seats"]] == [1, 2, 3, 4] * 2


@pytest.mark.slow
def test_a_sweep_of_rules_plays_the_styles_and_one_of_a_parameter_does_not():
    data = run_json("sweep fast111 --vary rules.exact_finish=false,true -n 1000 --seed 1 --no-report")
    assert [style["name"] for style in data["styles"]] == STYLES and "turns" in data["moved"]
    assert "a game gets longer for every style" in data["verdict"] and len(data["seats"]) == 8
    assert "greedy has no parameter" in refusal("sweep fast111 --vary strategy.rate=0,1")


def test_strategies_can_be_named_without_importing_their_package():
    script = "import sim; print(sim.simulate('fast111', ['blocker', 'random'], games=4).setup.names)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "['blocker', 'random']\n"


@pytest.mark.slow
def test_balance_recommends_nothing_where_the_gap_is_one_styles_own():
    line = (
        "balance formula-c --style greedy --style saboteur --vary rules.extra_cards.4=0,10 --vary "
        "rules.head_start.4=0,11"
    )
    data = run_json(f"{line} --target seat_advantage=0 -n 12k --seed 1 --no-report")
    assert data["recommended"] is False and "the gap comes from how people play" in data["verdict"]
    assert sim.load_rules(data["saved"]).house.extra_cards == {"4": 10}


@pytest.mark.slow
def test_balance_finds_rules_for_each_number_of_players_and_keeps_the_number():
    line = "balance fast111 --vary rules.players=2,4 --vary rules.head_start.2=0,1 --vary rules.head_start.4=0,2"
    data = run_json(f"{line} --style greedy --style casual --target seat_advantage=0 -n 20k --seed 1 --out r")
    assert data["recommended"] is True and [each["players"] for each in data["by_players"]] == [2, 4]
    starts = {n: sim.load_rules(data["saved"], {"rules.players": n}).house.head_start for n in (2, 3, 4)}
    assert (
        starts[2] == {"2": 1} and starts[3] == {} and starts[4]["4"] == 2 and sim.load_rules(data["saved"]).players == 4
    )
    assert run_json("report r") == data


def test_a_tournament_against_a_field_plays_nothing_else():
    data = run_json("tournament fast111 -s random -s greedy -s attacker --against greedy -n 6k --seed 1")
    assert [row["name"] for row in data["ranking"]] == ["attacker", "greedy", "random"] and data["games"] == 6000
    alone = run_json("simulate fast111 -s attacker -s greedy -n 2k --seed 1 --no-report")["strategies"][0]
    assert data["ranking"][0]["win_rate"] == alone["win_rate"] and data["ranking"][1]["win_rate"] == 0.25
