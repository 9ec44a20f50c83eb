"""Sentences that could mislead, each with what is true."""

import re
from pathlib import Path

import numpy as np
import pytest

import reports
import sim
from reports.words import figure_and_range
from sim.common.words import percent
from tests.support.command import run, run_json

SALTED = "from benchmarks.false_alarms import salted\n"


def page():
    return Path("r/report.html").read_text()


@pytest.mark.slow
def test_player_counts_are_compared_in_equal_shares_and_each_par_is_shown():
    printed = run(
        "sweep fast111 -s expert -s greedy --vary rules.players=2,3,4 -n 24k --seed 1 --out r --details"
    ).stdout
    data = run_json("report r")
    assert "does best with rules.players=4" in printed and all(
        f" {par}%" in printed for par in ("50.0", "33.3", "25.0")
    )
    assert [point["level_with_best"] for point in data["points"]] == [False, False, True]
    assert "seat_edge" in data["moved"] and "seat_advantage" not in data["moved"]


def test_an_edge_is_the_advantage_divided_by_par():
    data = run_json("simulate fast111 --set rules.players=3 -s greedy -n 900 --seed 1 --no-report")
    measures = {row["name"]: row["value"] for row in data["measures"]}
    assert measures["seat_edge"] == pytest.approx(max(abs(3 * seat["win_rate"] - 1) for seat in data["seats"]))


def test_a_comparison_across_player_counts_does_not_call_the_change_of_par_a_gain():
    data = run_json("compare fast111 --change rules.players=2 -s blocker:weight=0 -s greedy -n 2k --seed 1 --no-report")
    rows = {row["name"]: row for row in data["variants"][0]["measures"]}
    assert rows["win_rate:greedy"]["difference"] == pytest.approx(0.25) and not rows["win_rate:greedy"]["changed"]
    assert (
        rows["edge:greedy"]["difference"] == pytest.approx(0)
        and "an equal share goes from 25.0% to 50.0%" in data["verdict"]
    )
    assert not re.search("win rate of (blocker|greedy)|(weight=0|greedy) wins (more|less) often", data["verdict"])


@pytest.mark.slow
def test_a_parameter_that_does_nothing_moves_nothing_and_is_not_listed_as_assumed():
    Path("salted.py").write_text(SALTED)
    data = run_json("sweep fast111 -s salted.py --vary strategy.salt=0:0.95:0.05 -n 2k --seed 1 --out r")
    assert data["moved"] == [] and "runs from" not in data["verdict"]
    assert "salt is varied" in page() and "salt = " not in page()


def test_a_loss_is_a_loss():
    data = run_json("tune fast111 -s expert -n 5k --generations 5 --seed 7 --no-report")
    assert data["gain"]["high"] < 0 and data["outcome"] == "loss"
    assert "That is a loss" in data["verdict"] and "Play it" not in data["verdict"]


def test_unfinished_games_are_not_pooled_over_a_sweeps_points():
    verdict = run_json("sweep fast111 -s greedy --vary rules.max_turns=5,2000 -n 1k --seed 1 --no-report")["verdict"]
    assert "an equal share of the wins is 0.0% with rules.max_turns=5." in verdict and "12.5%" not in verdict


@pytest.mark.parametrize(
    "line",
    [
        "tournament fast111 -s greedy -s expert",
        "tune fast111 -s expert --generations 1",
        "train fast111 --style greedy",
    ],
)
@pytest.mark.parametrize("turns", [40, 2000])
@pytest.mark.one_in(3)
def test_a_study_of_unlike_tables_says_when_stalls_lower_the_equal_share(line, turns):
    verdict = run_json(f"{line} --set rules.max_turns={turns} -n 1k --seed 1 --no-report")["verdict"]
    assert ("an equal share of the wins is less than 25.0%." in verdict) == (turns == 40)


@pytest.mark.slow
def test_games_that_stall_lower_the_equal_share_wherever_it_is_named():
    data = run_json("simulate fast111 -s greedy --set rules.max_turns=34 -n 8k --seed 1 --out r")
    even = percent((1 - data["unfinished"] / data["games"]) / 4)
    assert 0.1 < data["unfinished"] / data["games"] < 0.9 and f"against an equal share ({even})" in data["verdict"]
    assert f"Compare each with an equal share ({even})" in page() and "an equal share (25%)" not in page()


@pytest.mark.slow
def test_games_that_stall_do_not_put_a_copy_of_the_field_below_an_equal_share():
    Path("salted.py").write_text(SALTED)
    styles = "--style salted.py:salt=0.3 --style salted.py:salt=0.6"
    data = run_json(f"simulate fast111 -s salted.py {styles} --set rules.max_turns=34 -n 4k --seed 1 --no-report")
    assert "games stall" in data["verdict"].lower() and "cannot tell salted from an equal share" in data["verdict"]


@pytest.mark.parametrize(("most_turns", "is_drawn"), [(2000, True), (36, False)])
def test_the_styles_chart_draws_an_equal_share_only_if_all_have_the_same(most_turns, is_drawn):
    result = sim.simulate(sim.load_rules("fast111", {"rules.max_turns": most_turns}, warn=False), games=400, seed=1)
    (legend,) = reports.figures(result)["styles"].legends
    assert ("an equal share" in [text.get_text() for text in legend.texts]) == is_drawn


def test_a_learned_players_own_table_accounts_for_the_games_that_stall():
    data = run_json("train fast111 --set rules.max_turns=40 --style greedy -n 2k --seed 1 --no-report")
    stalled = 1 - sum(seat["win_rate"] for seat in data["seats"])
    assert f"The other {percent(stalled)} of those games stall" in data["verdict"]


def test_the_way_to_settle_a_question_follows_that_question():
    verdict = run_json("simulate fast111 -s greedy --margin 6.8 -n 4k --seed 1 --no-report")["verdict"]
    assert re.search(r"seats are fair .* is unresolved: [^:]*%\.\sTo settle that.*\sThe start spaces are fair", verdict)


def test_no_range_is_without_width():
    data = run_json("tournament fast111 -s greedy -s random -n 500 --seed 1 --no-report")
    assert -0.25 == data["best_deviation"]["low"] < data["best_deviation"]["high"] < 0
    data = run_json("simulate formula-c -s greedy --set rules.players=1 -n 40 --seed 1 --no-report")
    assert all(row["low"] < row["high"] for row in data["measures"] if row["name"] == "lost_turns")


def test_one_game_is_too_few():
    data = run_json("simulate fast111 -s greedy -n 1 --seed 1 --no-report")
    median = next(row for row in data["measures"] if row["name"] == "turns_median")
    assert (median["low"], median["high"]) == (0, None) and data["verdict"].startswith("Too few games")


def test_a_small_tournament_gives_no_vague_figure_as_a_finding():
    verdict = run_json("tournament fast111 -s greedy -s random -s self-first -n 30 --seed 1 --no-report")["verdict"]
    assert "too few games to find a stable way" in verdict and "points (" not in verdict


def test_a_rule_that_never_came_up_is_not_called_harmless():
    data = run_json("compare fast111 --change rules.max_turns=1000 -s greedy -n 40 --seed 1 --no-report")
    finished = next(row for row in data["variants"][0]["measures"] if row["name"] == "finished")
    assert finished["difference"] == 0 and finished["outcome"] == "unresolved"
    assert finished["low"] <= -3 / 40, "what 40 games never showed may happen in 3 of 40"


@pytest.mark.parametrize(
    ("line", "table"),
    [("simulate", "strategies"), ("sweep --vary rules.laps=1,2", "points"), ("tournament", "ranking")],
)
@pytest.mark.one_in(3)
def test_the_precision_is_reached_where_one_side_always_wins(line, table):
    line += (
        " formula-c -s greedy -s random --set rules.players=2 --set rules.max_turns=200 --seed 1 --out r --no-report"
    )
    data = run_json(f"{line} --precision 1")
    assert max(max(row["high"] - row["win_rate"], row["win_rate"] - row["low"]) for row in data[table]) <= 0.01
    assert run_json(f"{line} --precision 1 --resume") == run_json(f"{line} --resume") == data


@pytest.mark.slow
def test_the_range_shown_is_the_one_that_decides_and_the_margin_can_be_set():
    line = "compare fast111 --change rules.exact_finish=true -s greedy -n 20k --seed 1 --no-report"
    rows = run_json(line)["variants"][0]["measures"]
    printed = run(f"{line} --details").stdout
    for row in rows:
        assert figure_and_range(row["difference"], row["joint_low"], row["joint_high"], row["unit"], True)[1] in printed
        within = -row["margin"] <= row["joint_low"] and row["joint_high"] <= row["margin"]
        assert row["outcome"] == ("too small to matter" if within else "changed" if row["changed"] else "unresolved")
    assert {row["outcome"] for row in rows} == {"changed", "too small to matter", "unresolved"}
    assert "changes nothing that matters" in run_json(f"{line} --margin 60")["verdict"]


def test_a_compare_page_names_its_baseline_and_its_line_ups():
    run("compare fast111 --change rules.mirror=true -s blocker -s greedy -n 80 --seed 1 --out r")
    assert "No house rule" not in page() and "The baseline is the built-in rules." in page()
    assert "skill is from one expert among greedy players; seat and start advantage are from greedy in every" in page()


def test_fixed_seats_credit_no_strategy():
    verdict = run_json("simulate fast111 -s blocker:weight=0 -s greedy --fixed-seats -n 4k --seed 1 --no-report")[
        "verdict"
    ]
    assert "it may be the seat" in verdict and "more than luck" not in verdict


@pytest.mark.slow
def test_the_games_that_it_asks_for_settle_the_question():
    verdict = run_json("simulate fast111 -s greedy -n 100 --seed 1 --no-report")["verdict"]
    games = re.search(r"\(-n (\w+)\) on a fresh seed, without --resume", verdict)[1]
    assert "seats are unfair" in run_json(f"simulate fast111 -s greedy -n {games} --seed 2 --no-report")["verdict"]


@pytest.mark.parametrize("rate", [0.3985, np.float64(0.3985), 797 / 2000])
def test_a_half_is_rounded_up_everywhere(rate):
    assert percent(rate) == figure_and_range(rate, 0.38, 0.42, "rate")[0] == "39.9%"


def test_a_head_start_that_a_wall_cuts_short_is_warned_of():
    """The furthest start is in column 8, and the wall in column 20."""
    done = run("sweep formula-c -s greedy --vary rules.head_start.4=10,11,12,50 -n 60 --seed 1 --no-report --details")
    assert done.stderr.count("rules.head_start.4 has no further effect beyond 11") == 1
    assert "rules.head_start.4=50 played the very same games as rules.head_start.4=11" in done.stdout
    assert "no further" not in run("check formula-c --set rules.head_start.4=11 --no-report").stderr


@pytest.mark.parametrize(
    ("line", "warns"),
    [
        ("sweep fast111 -s opponent-first -s greedy --vary strategy.up_to=4,6", True),
        ("sweep fast111 -s attacker -s greedy --vary strategy.rate=0,1", False),  # There is no rate beyond 1.
        ("balance fast111 -s greedy --vary cards.move-6.count=4,20 --target turns=10", True),
    ],
)
def test_a_best_value_at_the_edge_is_warned_of(line, warns):
    verdict = run_json(f"{line} -n 4k --seed 1 --no-report")["verdict"]
    assert "cannot tell" not in verdict and ("at the edge of those tried" in verdict) == warns


def test_check_warns_where_back_1_cannot_be_played():
    assert "no row behind the start" in run("check fast111 --set 'track.map=\"B...\\nSSSS\"' --no-report").stderr
    assert run_json("check fast111 --no-report")["warnings"] == []


def test_a_variant_that_drops_the_baselines_own_changes_is_pointed_out():
    short, other = (sim.load_rules("formula-c", [each]) for each in ("rules.laps=1", "cards.stall.count=0"))
    both = sim.load_rules(short, ["cards.stall.count=0"])
    variants = {"alone": other, "both": both, "back": sim.load_rules("formula-c")}
    verdict = reports.verdict(sim.compare(short, variants, "greedy", games=40, seed=1))
    assert (
        verdict.count("Careful") == 1 and "alone also drops the baseline's own changes (rules.laps: 1 → 3)" in verdict
    )


def test_balance_recommends_nothing_that_shows_no_gain():
    result = sim.balance("fast111", "greedy", ["rules.max_turns=1000,1500"], ["seat_advantage=0"], games=500, seed=1)
    assert result.facts["recommended"] is False
    assert reports.verdict(result).startswith("These games give no reason to change your rules.")


def test_a_wide_gap_in_few_games_needs_few_more():
    verdict = reports.verdict(sim.simulate("fast111", [lambda view, options: options[0], "greedy"], games=40, seed=1))
    assert verdict.startswith("No clear winner") and re.search(r"try about [1-4]00 games", verdict)
