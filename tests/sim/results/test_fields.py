import subprocess
import sys

import pytest

import sim


def test_an_attribute_and_its_key_are_one_value():
    run = sim.simulate("fast111", "greedy", games=40, seed=1)
    assert run.game_count == run.facts["games"] == len(run.games) == 40 and run.seats is run.tables["seats"]
    assert run.robust is None and "robust" not in run.tables
    twin = run.copy()
    twin.margin = 5
    assert (twin.as_json()["margin"], run.margin) == (5, 1)


@pytest.mark.parametrize("style", [0, 1])
def test_each_style_of_an_opened_run_has_its_games(style):
    played = sim.simulate("fast111", styles=["greedy", "random"], games=40, seed=1, out="run")
    assert sim.open_run("run").styles[style].games.equals(played.styles[style].games)


def test_the_types_load_no_study():
    code = "import sys, sim.results.kinds; print([*{'cmaes', 'scipy.optimize', 'sim.studies'} & set(sys.modules)])"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "[]\n"
