"""Where `champion` has learned the rules, it is a default style, and plays positions out."""

import shlex

import pytest

import sim
from reports.stories.notes.next_steps import next_steps
from sim.studies.running import styles
from strategies.strongest import strongest
from tests.support.command import run, run_json

pytestmark = pytest.mark.usefixtures("unrendered_charts")

FOUR = ["greedy", "casual", "attacker", "expert"]
FIVE = [*FOUR, "champion"]
NAMED = " ".join(f"--style {name}" for name in FOUR)
SMALL = "-n 12 --seed 1 --no-report"


def names(data):
    return [style["name"] for style in data["styles"]]


@pytest.mark.parametrize(
    ("game", "settings", "player"),
    [
        ("fast111", [], "champion"),
        ("fast111", ["rules.players=2", "rules.max_turns=500"], "champion"),
        ("fast111", ["rules.exact_finish=true"], "expert"),
        ("fast111", ["cards.flat.count=1"], "expert"),
        ("fast111", ["house_rules.slipstream=true"], "expert"),
        ("formula-c", [], "champion"),
        ("formula-c", ["rules.players=6"], "expert"),
    ],
)
def test_it_fits_the_rules_that_it_learned_whatever_the_limit_on_turns(game, settings, player):
    assert strongest(sim.load_rules(game, settings)).label == player


@pytest.mark.parametrize(
    ("options", "played"),
    [("", FIVE), ("--set rules.exact_finish=true", FOUR), pytest.param("--robust 1", FOUR, marks=pytest.mark.slow)],
)
@pytest.mark.slow
def test_simulate_plays_it_only_where_it_fits(options, played):
    assert names(run_json(f"simulate fast111 {options} {SMALL}")) == played


@pytest.mark.slow
def test_a_run_that_began_without_it_resumes_without_it():
    run(f"simulate fast111 {NAMED} {SMALL} --out four")
    assert names(run_json(f"simulate fast111 {SMALL} --out four --resume")) == FOUR


@pytest.mark.slow
def test_a_checkup_that_began_without_it_resumes_without_it():
    before = run_json(f"checkup fast111 {NAMED} {SMALL} --out checked")
    assert run_json(f"checkup fast111 {SMALL} --out checked --resume") == before


@pytest.mark.slow
def test_a_run_that_began_with_it_can_go_on_to_other_boards():
    run(f"simulate fast111 {SMALL} --out five")
    assert names(run_json(f"simulate fast111 {SMALL} --out five --resume --robust 1")) == FIVE


@pytest.mark.slow
def test_a_checkup_gives_it_fewer_games_and_none_where_it_has_not_learned(monkeypatch):
    monkeypatch.setattr(styles, "games_for_a_finding", lambda players: 4)
    printed = run(f"checkup formula-c {SMALL} --out r --details")
    assert "learned" not in printed.stdout + printed.stderr
    assert "with 2 to 6 players (champion with 2 to 4)." in " ".join(printed.stdout.split())
    cells = sim.open_run("r").cells
    own = cells["style"] == "champion"
    assert list(cells["players"][own]) == [2, 3, 4] and set(cells["games"][own]) == {4}
    assert set(cells["games"][~own]) == {12}


@pytest.mark.slow
def test_a_checkup_of_variants_does_without_it():
    data = run_json(f"checkup fast111 --change rules.exact_finish=true {SMALL}")
    assert [cell["style"] for cell in data["cells"]] == FOUR * 3


@pytest.mark.parametrize(("given", "named"), [((), []), (FOUR, FOUR)])
def test_a_suggested_checkup_seats_the_same_styles(given, named):
    result = sim.checkup("fast111", styles=given, games=12, seed=1)
    result.problems = result.problems[:0]
    ((_, command),) = next_steps(result)
    assert [word for word in shlex.split(command) if word in FIVE] == named


def test_advice_falls_back_on_expert_and_keeps_the_player_that_it_began_with():
    run("new position fast111 my.toml")
    line = f"advise my.toml {SMALL}"
    assert "if champion plays on" in run_json(line)["verdict"]
    assert "if expert plays on" in run_json(f"{line} --set rules.exact_finish=true")["verdict"]
    assert run_json(f"{line} -s expert --out r") == run_json(f"{line} --out r --resume")


@pytest.mark.parametrize(("setting", "player"), [("max_turns=500", "champion"), ("exact_finish=true", "expert")])
@pytest.mark.slow
def test_a_review_says_who_played_on(setting, player):
    run(f"simulate fast111 --set rules.{setting} -s greedy {SMALL} --out r")
    verdict = run_json("replay r --review -n 30 --seed 1")["verdict"]
    assert f"Chances and errors are measured as if {player} played on" in verdict
