"""The studies on a game that has none of the optional parts, and whose games need not have one winner."""

import itertools
from collections import Counter
from pathlib import Path

import pytest

import reports
import sim
from strategies import Parameter, strategy
from tests.support.command import refusal, run, run_json
from tests.support.toy import ROLL, STOP

LEFT_OUT = "Left out, as this game does not have them: who leads, the board, the cards and written strategies."


@strategy("toy", picks=True, enough=Parameter(0, 0, 10))
def careful(view, params):
    """Rolls until its dice come to `enough`."""
    return ROLL if view.my_die + view.rolled[view.me] < params.enough else STOP


@strategy("toy", picks=True)
def timid_first(view, params):
    """Never rolls in seat 1."""
    return ROLL if view.me > 0 and view.my_die < 5 and view.rolled[view.me] == 0 else STOP


def scores(goal=10, rolls=lambda total: 1 / 2):
    """One seat's chance of each score, from the rules. `rolls` gives its chance of rolling again."""
    found = Counter()

    def go_on(die, rolled, chance):
        again = rolls(die + rolled) if rolled < goal else 0
        found[die + rolled if die + rolled <= goal else 0] += chance * (1 - again)
        for pips in range(1, 7) if again else ():
            go_on(die, rolled + pips, chance * again / 6)

    for die in range(1, 7):
        go_on(die, 0, 1 / 6)
    return found


def exact(*seats, shared=False):
    """The chance of each ending, and each seat's of winning."""
    found = Counter()
    for game in itertools.product(*seats):
        chance = 1
        for seat, score in zip(seats, game, strict=True):
            chance *= seat[score]
        best = [seat for seat, score in enumerate(game) if score == max(game) > 0]
        found["score"] += chance * sum(game) / len(game)
        if len(best) != 1:
            found["all_lost" if not best else "shared_wins" if shared else "draws"] += chance
        for seat in best if shared or len(best) == 1 else ():
            found[seat] += chance
    return found


def by_name(rows):
    return {row["name"]: row for row in rows}


def test_the_enumeration_agrees_with_a_hand_calculation():
    # Two seats that never roll: one die each, level 6 times in 36.
    found = exact(*[scores(rolls=lambda _: 0)] * 2)
    assert (found["draws"], found[0], found["score"]) == pytest.approx((1 / 6, 15 / 36, 3.5))


@pytest.mark.parametrize(("players", "shared"), [(2, False), (3, False), (3, True)])
def test_simulate_gives_the_endings_and_the_equal_share_that_the_rules_do(players, shared):
    settings = f"--set rules.players={players} --set rules.shared_wins={str(shared).lower()}"
    printed = run_json(f"simulate toy {settings} -n 100k --seed 1 --no-report")
    truth, measures = exact(*[scores()] * players, shared=shared), by_name(printed["measures"])
    for name in ("draws", "shared_wins", "all_lost", "score"):
        assert measures[name]["value"] == pytest.approx(truth[name], abs=0.02 if name == "score" else 0.003)
    assert printed["par"] == pytest.approx(truth[0], abs=0.002) and abs(printed["par"] - 1 / players) > 0.03
    assert measures["seat_advantage"]["verdict"] == "fair" and printed["unfinished"] == 0
    assert f"each is within 1 point of an equal share ({printed['par']:.1%})" in printed["verdict"]
    name, verb = ("shared_wins", "won jointly") if shared else ("draws", "drawn")
    endings = f"{measures[name]['value']:.1%} are {verb} and {measures['all_lost']['value']:.1%} are lost by everyone"
    assert endings in printed["verdict"]
    assert printed["rests_on"] == LEFT_OUT and not {"starts", "habits", "early_hits"} & set(printed)


def test_a_draw_is_not_unfinished_nor_the_reverse():
    stalled = sim.simulate(sim.load_rules("toy", {"rules.max_turns": 1}), games=200, seed=1)
    assert stalled.unfinished == 200 and reports.verdict(stalled).startswith("No game finished")
    assert "drawn" not in reports.verdict(stalled)
    # With a goal of 1, whoever has a die of 1 and stops scores 1: 1 seat in 12. Any other scores 0.
    hard = sim.simulate(sim.load_rules("toy", {"rules.goal": 1}), games=50_000, seed=1)
    values = hard.measures.set_index("name")["value"]
    assert hard.unfinished == 0 and hard.par == pytest.approx(11 / 144, abs=0.003)
    assert (values["all_lost"], values["draws"]) == pytest.approx((121 / 144, 1 / 144), abs=0.004)


def test_unfair_seats_bring_no_advice_of_a_head_start():
    result = sim.checkup("toy", styles=[timid_first], games=2000, seed=1)
    assert list(result.problems["measure"]) == ["seat_advantage", "draws"] and not any(result.problems["command"])
    assert "helps the worst seat" in reports.verdict(result) and "head start" not in reports.verdict(result)


def test_compare_finds_that_draws_become_shared_wins():
    printed = run_json("compare toy --change rules.shared_wins=true -n 50k --seed 1 --no-report")
    (variant,), before, after = printed["variants"], exact(scores(), scores()), exact(scores(), scores(), shared=True)
    rows = by_name(variant["measures"])
    assert rows["shared_wins"]["low"] < before["draws"] < rows["shared_wins"]["high"]
    assert {name for name, row in rows.items() if row["outcome"] == "changed"} == {"draws", "shared_wins"}
    assert variant["par"] == pytest.approx(after[0], abs=0.003) and "skill" not in rows
    assert f"an equal share goes from {printed['seats'][0]['par']:.1%} to {variant['par']:.1%}." in printed["verdict"]
    assert "--robust" not in run("compare toy --change rules.goal=6 -n 2k --seed 1 --no-report").stdout


def test_skill_is_measured_from_the_equal_share_where_an_expert_is_named():
    variant = sim.load_rules("toy", {"rules.goal": 11})
    result = sim.compare("toy", [variant], expert=careful.using(enough=6), games=50_000, seed=1)
    truth = exact(scores(rolls=lambda total: total < 6), scores())
    par = (truth[0] + truth[1]) / 2
    skill = result.differences.set_index("name")["baseline"]["skill"]
    assert skill == pytest.approx((truth[0] - par) / (1 - par), abs=0.012)


def test_a_sweep_tells_another_equal_share_from_another_number_of_players():
    result = sim.sweep("toy", vary={"rules.goal": [2, 10]}, games=20_000, seed=1)
    truth = [exact(scores(goal), scores(goal))[0] for goal in (2, 10)]
    assert list(result.points["par"]) == pytest.approx(truth, abs=0.005)
    assert result.players_by_point == [2, 2] and "seat_advantage" in set(result.spans["name"])
    assert sim.sweep("toy", vary={"rules.players": [2, 3]}, games=100, seed=1).players_by_point == [2, 3]


def test_balance_finds_the_goal_at_which_half_of_the_games_are_lost_by_all():
    nearest = min(range(1, 7), key=lambda goal: abs(exact(scores(goal), scores(goal))["all_lost"] - 0.5))
    result = sim.balance("toy", vary=["rules.goal=1:6:1"], targets={"all_lost": 0.5}, games=5000, seed=1)
    assert result.winner == {"rules.goal": nearest} and result.recommended
    assert "Unknown measure" in refusal("balance toy --vary rules.goal=5,6 --target skill=0.5")


def test_a_tournament_and_tuning_find_the_better_play():
    def rate(enough):
        return exact(scores(rolls=lambda total: total < enough), scores())[0]

    six = careful.using(enough=6)
    result = sim.tournament("toy", [six, "random"], games=40_000, seed=1)
    seats = scores(rolls=lambda total: total < 6), scores()
    par = sum(exact(first, second)[0] for first in seats for second in seats) / 4
    assert result.ranking["name"][0] == six.label and result.par == pytest.approx(par, abs=0.006)
    assert "ranks first" in reports.verdict(result)
    tuned = sim.tune("toy", careful.using(enough=2), generations=6, trial_games=2000, games=20_000, seed=1)
    assert tuned.against == ["random"] and tuned.outcome == "gain"
    assert tuned.gain["value"] == pytest.approx(rate(tuned.tuned["enough"]) - rate(2), abs=0.015)


def test_a_checkup_judges_each_table_by_its_own_equal_share():
    printed = run_json("checkup toy -n 20k --seed 1 --no-report")
    assert [cell["players"] for cell in printed["cells"]] == [2, 3, 4, 5, 6, 7, 8]
    assert printed["cells"][1]["par"] == pytest.approx(exact(*[scores()] * 3)[0], abs=0.003)
    assert [each["measure"] for each in printed["problems"]] == ["draws"] and printed["skill"] == []


@pytest.mark.parametrize("line", ["simulate toy", "compare toy --change rules.goal=6", "checkup toy"])
@pytest.mark.one_in(3)
def test_the_terminal_and_the_page_say_once_what_is_left_out_and_speak_of_no_race(line):
    printed = run(f"{line} -n 2k --seed 1 --out run --details").stdout
    page = Path("run/report.html").read_text("utf-8")
    assert " ".join(printed.split()).count(LEFT_OUT) == 1 and LEFT_OUT in page and "<svg" in page
    assert not [word for word in ("leader", "track", "deck", "reconstruct", "greedy", "expert") if word in printed]
    assert run_json("report run")["verdict"] == reports.verdict(sim.open_run("run"))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("cards toy", "has no cards"),
        ("habits toy", "has no written habits"),
        ("train toy", "needs the game's written strategies"),
        ("simulate toy --robust 2", "has no board"),
        ("compare toy --change rules.goal=9 --robust 2", "has no board"),
        ("compare toy --change rules.goal=9 --retune", "has no written strategies"),
        ("compare toy --change rules.goal=9 --learn-games 100", "needs the game's written strategies"),
        ("checkup toy --learn-games 100", "needs the game's written strategies"),
    ],
)
def test_a_study_that_needs_a_missing_part_names_it(line, cause):
    assert cause in " ".join(refusal(line).split())


def test_a_review_takes_a_game_that_one_seat_won_and_refuses_a_draw():
    played = sim.simulate("toy", games=100, seed=1)
    won, not_won = (int(played.games.query(test)["game"].iloc[0]) for test in ("winner == 2", "result_1 == 2"))
    result = sim.review(played, won, games=2000, seed=1)
    assert list(result.seats["won"]) == [False, True]
    assert list(result.seats["start"]) == pytest.approx([exact(scores(), scores())[0]] * 2, abs=0.02)
    with pytest.raises(sim.InputError, match="Nobody has won this game"):
        sim.review(played, not_won, games=20)
