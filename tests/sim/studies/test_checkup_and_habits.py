from pathlib import Path

import pytest

import reports
import sim
from benchmarks.false_alarms import LOTTERY, ONE, copies, only
from tests.support.command import refusal, run_json

pytestmark = pytest.mark.usefixtures("unrendered_charts")


def by_measure(data):
    return {(problem["measure"], problem["card"]): problem for problem in data["problems"]}


@pytest.mark.slow
def test_every_style_plays_at_every_count_and_each_problem_names_who_and_what_next():
    data = run_json("checkup fast111 -n 6k --seed 1 --out r")
    assert [(cell["players"], cell["style"]) for cell in data["cells"]] == [
        (players, style) for players in (2, 3, 4) for style in ("greedy", "casual", "attacker", "expert", "champion")
    ]
    assert all(len(cell["seats"]) == cell["players"] and cell["measures"] for cell in data["cells"])
    found = by_measure(data)
    assert set(found) == {("kingmaking", ""), ("first_half", ""), ("seat_advantage", "")}
    problem = found["seat_advantage", ""]
    assert problem["measure"] == "seat_advantage" and "greedy" in problem["styles"] and 4 in problem["players"]
    assert "seat 1 wins" in problem["text"] and problem["text"] in data["verdict"]
    assert run_json(problem["command"].removeprefix("insidelane ") + " -n 200 --no-report")["winner"]
    assert run_json("report r") == data == run_json("checkup fast111 --out r --resume --no-report")


@pytest.mark.slow
def test_planted_problems_are_found_worst_first_and_a_variant_cures_them():
    Path("sick.toml").write_text(
        "extends = 'fast111'\nrules.max_turns = 36\n[cards]\nrocket = { count = 1, effect = 'ahead', spaces = 50 }\n"
        "dud = { count = 2, effect = 'back', spaces = 50 }\n"
    )
    Path("longer.toml").write_text("extends = 'sick.toml'\nrules.max_turns = 2000\n")
    cure = "longer.toml --change cards.rocket.count=0 --change rules.max_turns=2000"
    data = run_json(f"checkup sick.toml {cure} --style greedy --style casual --pace 400 -n 3k --seed 1")
    found = by_measure(data)
    assert {("finished", ""), ("deciding_card", "rocket"), ("idle_card", "dud"), ("turns", "")} <= set(found)
    assert [key[1] for key in found if key[1]] == ["rocket", "dud"] and data["problems"][-1]["card"] == "dud"
    longer, cured = (dict(zip(found, variant["fates"], strict=True)) for variant in data["variants"])
    assert (longer["finished", ""], longer["deciding_card", "rocket"]) == ("cured", "remains")
    assert (cured["finished", ""], cured["deciding_card", "rocket"]) == ("cured", "cured")
    assert all(cell["minutes"] == pytest.approx(cell["rounds"] * cell["players"] * 400 / 60) for cell in data["cells"])
    assert run_json(found["idle_card", "dud"]["command"].removeprefix("insidelane ") + " -s random -n 40 --no-report")


@pytest.mark.slow
def test_formula_c_has_turns_sat_out_and_cards_that_need_attacks():
    data = run_json("checkup formula-c --set rules.attacks=false --style greedy -n 1k --seed 1 --no-report")
    assert {("lost_turns", ""), ("runaway_50", ""), ("idle_card", "ram-bar")} <= set(by_measure(data))
    assert sorted({cell["players"] for cell in data["cells"]}) == [2, 3, 4, 5, 6]


@pytest.mark.slow
def test_a_fair_lottery_is_seldom_given_a_problem_with_its_seats_or_cards():
    """Its skill is another matter: there, seat 1 picks the winner."""
    tables = [sim.checkup(LOTTERY, styles=copies(2), games=200, seed=seed).tables["problems"] for seed in range(30)]
    assert sum(bool(set(table["measure"]) - {"skill", "runaway_50"}) for table in tables) <= 3


def test_a_game_of_pure_luck_has_too_little_skill():
    rules = only(
        {"a": ONE, "b": ONE | {"spaces": 3}},
        **{"track.map": "#.#.#\n" * 9 + "#S#S#", "rules.players": 2, "rules.opponent_play": False},
    )
    assert "skill" in set(sim.checkup(rules, styles="greedy", games=2000, seed=1).tables["problems"]["measure"])


@pytest.mark.slow
def test_each_habits_gain_is_its_win_rate_less_plain_greedys_against_the_same_style():
    data = run_json("habits fast111 --style greedy --style casual -n 8k --seed 1 --out r")
    rows = {(row["name"], row["against"]): row for row in data["habits"]}
    assert len(rows) == 12 and {row["players"] for row in data["habits"]} == {4}
    row = rows["attacker", "casual"]
    rates = [
        sim.simulate("fast111", [one, "casual"], games=40_000, seed=2).tables["strategies"]["win_rate"][0]
        for one in (row["strategy"], "greedy")
    ]
    assert row["low"] < rates[0] - rates[1] < row["high"]
    assert (
        rows["self-first", "greedy"]["high"] < 0
        and "Do not: always use your first card on your own car" in data["verdict"]
    )
    together = next(row for row in data["combinations"] if row["against"] == "greedy")
    assert together["low"] > rows["attacker", "greedy"]["high"] and f"-s {together['strategy']}" in data["verdict"]
    assert (
        run_json("report r")
        == data
        == run_json("habits fast111 --style greedy --style casual --out r --resume --no-report")
    )


def test_strengths_that_play_the_same_games_count_as_one_and_a_habit_with_no_use_gains_nothing():
    flat = {"track.map": "....\n" * 20 + "SSSS"}  # With no bend there is no inside.
    result = sim.habits(sim.load_rules("fast111", flat, warn=False), players="2,3", styles="random", games=400, seed=1)
    lanes = result.tables["strengths"].query("name == 'inside-lane'")
    assert list(lanes["players"]) == [2, 3] and [len(same) for same in lanes["same_as"]] == [3, 3]
    assert set(result.tables["habits"].query("name == 'inside-lane'")["gain"]) == {0}
    assert "No clear difference: head for the inside" in reports.verdict(result)


def test_a_habit_needs_an_opponent():
    assert "at least 2 players" in refusal("habits formula-c --players 1")
