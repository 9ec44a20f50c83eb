import numpy as np
import pandas as pd
import pytest

import reports
import sim
import strategies
from sim.matches.match import Match
from sim.studies.diagnosing.behaviour import largest_differences
from strategies.lookup import find_all
from tests.support.command import refusal, run, run_json

pytestmark = pytest.mark.usefixtures("unrendered_charts")

SPRINT = sim.load_rules("fast111", {"rules.players": 2, "track.map": "....\n" * 14 + "SS.."}, warn=False)


@pytest.mark.slow
def test_luck_comes_to_nothing_chances_come_true_and_random_errs_more_than_greedy():
    played = sim.simulate(SPRINT, ["random", "greedy"], games=240, seed=1)
    reviews = [sim.review(played, game, games=30, seed=game, threads=1) for game in range(240)]
    seats = pd.concat(each.tables["seats"] for each in reviews).groupby("strategy")
    luck, errors = (seats[name].agg(["mean", "sem"]) for name in ("luck", "errors"))
    assert (luck["mean"].abs() < 3 * luck["sem"]).all()
    assert errors["mean"]["random"] > errors["mean"]["greedy"] + 3 * np.hypot(*errors["sem"])
    # The chances are the judge's, so they come true in games that it plays itself.
    played = sim.simulate(SPRINT, "greedy", games=240, seed=1)
    reviews = [sim.review(played, game, judge="greedy", games=30, seed=game, threads=1) for game in range(240)]
    # One snapshot from each game, so that they are independent.
    picked = [
        (each.tables["chances"].iloc[game % len(each.tables["chances"])], each.tables["seats"])
        for game, each in enumerate(reviews)
    ]
    chance, won = np.array([(row["chance"], table["won"][row["seat"] - 1]) for row, table in picked]).T
    for half in (chance < 0.5, chance >= 0.5):
        assert won[half].mean() == pytest.approx(
            chance[half].mean(), abs=3 * np.sqrt((chance * (1 - chance))[half].sum()) / half.sum()
        )


def test_giving_away_the_game_is_a_blunder_with_the_better_option_named():
    def helpful(view, options):
        over = [each for each in options if each.data["steps_left"] == 0 and each.data["car"] != view["seat"]]
        return (
            over or sorted(options, key=lambda each: (each.data["car"] != view["seat"], each.data["steps_left"] or 0))
        )[0]

    played = sim.simulate(SPRINT, [helpful, "greedy"], games=40, seed=1, fixed_seats=True)
    reviews = (
        sim.review(played, game, games=200, seed=1)
        for game in played.games.query("winner == 2 and moved_over_by == 1")["game"]
    )
    found = next(each for each in reviews if each.tables["decisions"].iloc[-1]["grade"] == "blunder")
    assert "seat 1 moves car 2 over the line (a certain loss), where it" in reports.verdict(found)
    assert found.tables["decisions"].iloc[-1]["advised"].startswith("moves its own car")


@strategies.strategy("fast111", picks=True)
def first_listed(race, params):
    return 0


@pytest.mark.slow
def test_what_is_certain_is_graded_even_where_the_judge_errs_alike():
    """Car 1 is listed first, so seat 2 moves it whenever it can: over the line, or in place of winning."""
    played = sim.simulate(SPRINT, first_listed, games=30, seed=1)
    reviews = [sim.review(played, game, judge=first_listed, games=20, seed=1, threads=1) for game in range(30)]
    decisions = pd.concat(each.tables["decisions"] for each in reviews)
    errors = decisions[decisions["grade"] != "as the judge"]
    passed_up, handed_over = errors["advised_certain"] == "win", errors["chosen_certain"] == "loss"
    assert passed_up.any() and (handed_over & ~passed_up).any() and (passed_up | handed_over).all()
    assert set(errors["advised"][passed_up]) == {"moves its own car over the line"}
    assert set(errors["chosen"][handed_over]) == {"moves car 1 over the line"}
    assert any("where it is certain to win if it moves its own car" in reports.verdict(each) for each in reviews)


@pytest.mark.slow
def test_options_that_are_all_alike_are_seldom_called_errors():
    """The judge's own kind differs from it only where it breaks a tie another way."""
    played = sim.simulate(SPRINT, "greedy", games=40, seed=1)
    grades = [
        sim.review(played, game, judge="greedy", games=50, seed=game).tables["decisions"]["grade"] for game in range(40)
    ]
    assert sum("unclear" in set(each) for each in grades) > 30 and sum("blunder" in set(each) for each in grades) <= 4


@pytest.mark.parametrize("game", ["fast111", "formula-c --set rules.laps=1"])
@pytest.mark.slow
def test_a_game_played_by_hand_is_reviewed_once_it_is_won(game):
    run(f"play {game} --seed 1 --out g", typed="1\nquit\n")
    assert "Nobody has won" in refusal("replay g --review")
    run(f"play {game} --out g --resume", typed="m\n1\n" * 900)
    data = run_json("replay g --review -n 12 --seed 1 --out r")
    assert data["seats"][0]["strategy"] == "person" and data["judge"] == ("champion" if game == "fast111" else "expert")
    assert [
        sum(row[key] for key in ("start", "gifts", "luck")) - row["errors"] for row in data["seats"]
    ] == pytest.approx([int(row["won"]) for row in data["seats"]])
    assert run_json("report r") == data and "go with --review" in refusal("replay g --seed 1")


@pytest.mark.parametrize("game", ["fast111", "formula-c"])
def test_behaviour_differs_where_a_habit_is_and_nowhere_else(game):
    def differences(name):
        own, field = find_all(game, [name, "greedy"])
        return list(largest_differences(Match(sim.load_rules(game), [own.named("own"), field], 1), 1000)["deed"])

    assert differences("greedy") == []
    assert (
        differences("pacifist")[0] == "attacks"
        if game == "formula-c"
        else "its own car" in " ".join(differences("self-first"))
    )
