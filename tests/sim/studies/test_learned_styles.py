"""A learned player has weights for each of some numbers of players, and a study may play several numbers."""

from pathlib import Path

import pytest

import sim
import strategies
from sim.games.registry import GAME_KEYS
from sim.matches.strategy import Entrant
from sim.studies.diagnosing.problems import problems_table
from sim.studies.diagnosing.symptoms import Symptom
from tests.support.command import refusal, run, run_json

pytestmark = pytest.mark.usefixtures("unrendered_charts")

SMALL = "-n 24 --seed 1 --no-report"
TRAIN = "train fast111 --set rules.players=2 -n 1k --style greedy --seed 1 --no-report"


def cells(data):
    return [(cell["players"], cell["style"]) for cell in data["cells"]]


@pytest.mark.parametrize("game", GAME_KEYS)
def test_a_checkup_plays_champion_with_the_weights_for_each_number_of_players(game):
    data = run_json(f"checkup {game} --style champion {SMALL} --out r")
    assert cells(data) == [(2, "champion"), (3, "champion"), (4, "champion")]
    assert data["left_out"] == {"fast111": {}, "formula-c": {"champion": [5, 6]}}[game]
    kept = {file.stem for file in Path("r/players").iterdir()}
    assert kept == {each.fingerprint for each in strategies.find(game, "champion").weights}


@pytest.mark.slow
def test_a_checkup_leaves_a_number_out_only_for_the_style_that_has_not_learned_it():
    line = f"checkup formula-c --set rules.players=5 --style champion --style greedy {SMALL} --out r"
    assert (
        "champion has not learned to play among 5 and 6 players, so it was left out there."
        in run(f"{line} --details").stdout
    )
    data = run_json("report r")
    both = [(players, style) for players in (2, 3, 4) for style in ("champion", "greedy")]
    assert cells(data) == [*both, (5, "greedy"), (6, "greedy")]
    assert data == run_json(f"{line} --resume")


def test_a_style_is_not_cleared_of_a_problem_where_it_did_not_play():
    symptoms = [
        Symptom("turns", "", "greedy", 6, True, False, 200, 0.5, "it is long"),
        Symptom("turns", "", "champion", 4, False, True, 50, 0, ""),
    ]
    styles = {name: Entrant(name, name, {}) for name in ("greedy", "champion")}
    (text,) = problems_table(symptoms, styles, sim.load_rules("formula-c"), "formula-c", None, lambda shown: "")["text"]
    assert text.endswith("Seen for greedy with 6 players; not measured there for champion.")


@pytest.mark.parametrize("game", GAME_KEYS)
def test_habits_are_tried_against_champion_at_each_number_of_players(game):
    data = run_json(f"habits {game} --style champion --players 2,4 -n 4 --seed 1 --no-report")
    assert {(row["players"], row["against"]) for row in data["habits"]} == {(2, "champion"), (4, "champion")}


def test_other_studies_change_the_number_of_champions():
    swept = run_json(f"sweep fast111 --style champion --vary rules.players=2,3 {SMALL}")
    assert [point["par"] for point in swept["points"]] == [1 / 2, 1 / 3]
    compared = run_json(f"compare fast111 --style champion --change rules.players=2 {SMALL}")
    assert compared["variants"][0]["par"] == 1 / 2


@pytest.mark.parametrize("line", ["habits formula-c --players 4,5", "sweep formula-c --vary rules.players=4,5"])
def test_a_number_that_was_asked_for_and_not_learned_is_refused_before_any_game(line):
    assert "among 2, 3 or 4 players, and not 5" in refusal(f"{line} --style champion {SMALL} --out r")


@pytest.mark.slow
def test_a_player_need_not_have_learned_the_rules_own_number_if_the_study_does_not_play_it():
    run(f"{TRAIN} --save two.toml")
    style = f"fast111 --style two.toml {SMALL}"
    assert cells(run_json(f"checkup {style}")) == [(2, "two")]
    assert {row["players"] for row in run_json(f"habits {style} --players 2")["habits"]} == {2}
    assert run_json(f"sweep {style} --vary rules.players=2")["points"][0]["par"] == 1 / 2
    search = "--vary rules.players=2 --vary rules.head_start.2=0,1 --target seat_advantage=0"
    assert list(run_json(f"balance {style} {search}")["winner"]) == ["players.2.rules.head_start.2"]
    assert "among 2 players, and not 4" in refusal(f"simulate {style}")


@pytest.mark.slow
def test_a_resumed_training_reports_only_a_player_that_loads():
    def saved_as(name):
        data = run_json(f"{TRAIN} --out t --resume --save {name}.toml")
        assert strategies.find("fast111", data["saved"]).weights[0].fingerprint == data["fingerprint"]
        return Path(data["saved"]).as_posix()

    Path("taken.npz").write_text("other weights")
    assert "taken.npz already exists" in refusal(f"{TRAIN} --out t --resume --save taken.toml")  # It is a new run.
    assert saved_as("p") == saved_as("p") == "p.toml"
    Path("p.npz").unlink()
    assert saved_as("p") == "p.toml"
    next(Path("t/players").iterdir()).write_text("damaged")
    assert saved_as("taken") == "t/player.toml"
    assert Path("taken.npz").read_text() == "other weights" and not Path("taken.toml").exists()
    Path("mine.toml").write_text("# mine")
    assert saved_as("mine") == "t/player.toml" and not Path("mine.npz").exists()
