"""The studies that stop once a question is settled."""

import json
import shutil
from pathlib import Path

import pytest

import reports
import sim
from sim.runs import runner
from sim.studies.running.study import Study

USUAL = 4800
HEAD_STARTS = ["rules.head_start.3=0:4:2", "rules.head_start.4=0:4:2"]
FEW_CARDS = {"cards": {name: {"count": 0} for name in list(sim.load_rules("fast111").cards)[4:]}}
SKILL = {"greedy": "random", "expert": "greedy"}
STUDIES = {
    "checkup": lambda **options: sim.checkup("fast111", styles="greedy", **options),
    "habits": lambda **options: sim.habits("fast111", styles="greedy", **options),
    "cards": lambda **options: sim.cards(sim.load_rules("fast111", FEW_CARDS), "greedy", **SKILL, **options),
    "balance": lambda **options: sim.balance(
        "fast111", "greedy", HEAD_STARTS, ["seat_advantage=0"], **SKILL, **options
    ),
}


@pytest.fixture(autouse=True)
def small_usual_size(monkeypatch):
    monkeypatch.setattr(Study, "affordable", lambda *_: USUAL)


def sizes(folder):
    """By the line-up and the folder of each trial."""
    runs = {path: json.loads(path.read_text()) for path in Path(folder).glob("trials/*/run.json")}
    return {(*(each["label"] for each in run["strategies"]), path): run["games"] for path, run in runs.items()}


def figures(result):
    return {name: table.drop(columns="command", errors="ignore").to_json() for name, table in result.tables.items()}


@pytest.mark.parametrize("study", STUDIES)
def test_the_seed_fixes_the_result_on_any_threads_and_after_a_break(study, monkeypatch):
    whole = STUDIES[study](seed=1, threads=2, out="whole")
    assert whole.facts["stops_early"] and min(sizes("whole").values()) < USUAL
    assert figures(STUDIES[study](seed=1, threads=1)) == figures(whole)
    shutil.copytree("whole", "broken")
    for path in [Path("broken/results.json"), *sorted(Path("broken").glob("**/part-*"))[::2]]:
        path.unlink()
    resumed = STUDIES[study](out="broken", resume=True)
    assert figures(resumed) == figures(whole) and resumed.game_count == whole.game_count
    monkeypatch.setattr(runner, "play_part", None)  # A finished run has nothing left to play.
    assert figures(STUDIES[study](out="whole", resume=True)) == figures(whole)


def test_a_plain_check_gets_the_fewest_games_and_a_number_that_is_given_is_played():
    """Among four, skill is 0.19 and its line 0.05. The first look with enough blocks has it to about ±0.08."""
    STUDIES["checkup"](seed=1, out="r")
    assert [games for key, games in sizes("r").items() if key[:-1] == ("expert", *["greedy"] * 3)] == [USUAL // 4]
    extended, direct = (STUDIES["checkup"](seed=1, games=6000, out=out, resume=out == "r") for out in "rd")
    assert set(sizes("r").values()) == {6000} and "stops_early" not in extended.facts
    assert figures(extended) == figures(direct)
    assert figures(STUDIES["checkup"](out="r", resume=True)) == figures(direct)


@pytest.mark.parametrize("games", [1000, USUAL])
def test_a_number_below_what_some_tables_hold_gives_what_a_new_run_of_that_size_does(games):
    STUDIES["checkup"](seed=1, out="r")
    assert max(sizes("r").values()) > USUAL
    kept, direct = set(Path("r").glob("**/part-*")), figures(STUDIES["checkup"](seed=1, games=games))
    assert figures(STUDIES["checkup"](games=games, out="r", resume=True)) == direct
    assert kept <= set(Path("r").glob("**/part-*")) and STUDIES["checkup"](out="r", resume=True).games_each == USUAL


def test_a_run_of_an_earlier_version_goes_on_in_full():
    STUDIES["checkup"](seed=1, games=USUAL, out="r")
    described = json.loads(Path("r/run.json").read_text())
    del described["stops_early"]
    Path("r/run.json").write_text(json.dumps(described))
    assert set(STUDIES["checkup"](out="r", resume=True).cells["games"]) == {USUAL}


def test_a_table_that_stopped_early_has_wider_ranges_also_in_its_own_folder():
    checkup = STUDIES["checkup"](seed=1, out="r")
    cell = checkup.cells.set_index("players").loc[4]
    seat, plain = cell["seats"][0], sim.simulate("fast111", "greedy", games=int(cell["games"]), seed=1).seats.iloc[0]
    assert seat["win_rate"] == plain["win_rate"] and seat["low"] < plain["low"] and plain["high"] < seat["high"]
    assert sim.open_run(Path("r", checkup.runs["greedy"])).seats["low"][0] == pytest.approx(seat["low"])


def test_the_answer_says_that_figures_are_rough_and_how_rough():
    quick, fixed = STUDIES["habits"](seed=1), STUDIES["habits"](seed=1, games=USUAL)
    worst = quick.habits.loc[quick.habits["gain"].idxmin()]
    assert f"± {100 * (worst['high'] - worst['gain']):.1f} points" in reports.answer(quick)
    assert "a rougher figure" in reports.answer(quick) and "rougher" not in reports.answer(fixed)
    assert "rougher" not in reports.answer(STUDIES["checkup"](seed=1))  # It needs the line for its table.
    assert "Up to 5,040 games a version" in reports.answer(STUDIES["cards"](seed=1))


def test_a_search_in_stages_picks_what_one_in_full_does(monkeypatch):
    monkeypatch.setattr(Study, "affordable", lambda *_: 40_000)
    quick, full = STUDIES["balance"](seed=1), STUDIES["balance"](seed=1, games=40_000)
    assert quick.winner == full.winner and len(quick.searched) == len(full.searched) == 9


def test_a_search_plays_no_game_twice_and_its_finalists_have_them_all(monkeypatch):
    monkeypatch.setattr(Study, "affordable", lambda *_: 40_000)
    played, play_part = [], runner.play_part

    def noted(simulator, first, end, keep_rows):
        played.extend((simulator.setup.identity, block) for block in range(first, end) if not keep_rows)
        return play_part(simulator, first, end, keep_rows)

    monkeypatch.setattr(runner, "play_part", noted)
    quick = STUDIES["balance"](seed=1, out="r")  # With a folder, only a search keeps no rows.
    assert 9 * 500 < len(played) == len(set(played)) < 9 * 4000
    assert quick.searched[:5].equals(STUDIES["balance"](seed=1, games=40_000).searched[:5])
