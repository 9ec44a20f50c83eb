import functools
import json
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import reports
import sim
from strategies import strategy
from strategies.formula_c import Decision
from tests.support.command import refusal, run, run_json
from tests.support.positions import cart, write


def only(game, **cards):
    return {name: {"count": 0} for name in sim.load_rules(game).cards} | cards


# Two lanes and six rows, with two 1s and two 2s.
CARDS = only("fast111", **{f"move-{n}": {"count": 2} for n in (1, 2)})
TINY = {"extends": "fast111", "cards": CARDS, "track": {"map": "..\n" * 5 + "SS"}, "rules": {"players": 2}}


def ends(place, other, steps):
    """Where exactly so many steps can end, by the rulebook. None is over the line."""
    reached = {place}
    for _ in range(steps):
        reached = {None if at is None or at[0] == 6 else (at[0] + 1, lane) for at in reached for lane in (1, 2)} - {
            other
        }
    return reached


def after_a_move(cars, pile, me, is_first, car, end):
    if end is None:
        return float(car == 0)
    cars = (end, cars[1]) if car == 0 else (cars[0], end)
    return before_a_draw(cars, pile, me, (1 - car,)) if is_first else before_a_draw(cars, pile, 1 - me, (0, 1))


@functools.cache
def before_a_draw(cars, pile, me, open_cars):
    """Seat 1's chance among random players, found exactly."""
    pile, total = pile or (1, 1, 2, 2), 0.0
    for index, card in enumerate(pile):
        moves = [(car, end) for car in open_cars for end in ends(cars[car], cars[1 - car], card)]
        rest = pile[:index] + pile[index + 1 :]
        total += np.mean([after_a_move(cars, rest, me, len(open_cars) == 2, *move) for move in moves])
    return total / len(pile)


def test_an_endgame_of_fast111_that_is_solved_exactly():
    cars = ((3, 1), (4, 2))
    path = write(
        TINY, [{"row": row, "lane": lane} for row, lane in cars], so_far=["draws move-1"], discards={"move-2": 1}
    )
    options = sim.load_position(path).options
    exact = [after_a_move(cars, (1, 2), 0, True, o.data["car"], (o.data["row"], o.data["lane"])) for o in options]
    table = sim.advise(path, "random", games=40_000, seed=1).tables["options"]
    assert len(exact) == 3 and max(exact) - min(exact) > 0.03
    assert list(table["win_rate"]) == pytest.approx([exact[index] for index in table["index"]], abs=0.008)
    assert exact[table["index"][0]] == max(exact)


def test_with_no_decision_pending_there_are_only_the_chances():
    found = run_json(
        f"advise {write(TINY, [{'row': 3, 'lane': 1}, {'row': 4, 'lane': 2}], seat=2)} -s random -n 40k --seed 1"
    )
    exact = before_a_draw(((3, 1), (4, 2)), (), 1, (0, 1))
    assert found["options"] == [] and "No decision is pending" in found["verdict"]
    assert [seat["win_rate"] for seat in found["seats"]] == pytest.approx([exact, 1 - exact], abs=0.008)


@strategy("formula-c", picks=True)
def straight_on(race, params):
    """Plays every card that it can, and otherwise does nothing."""
    return race.option_count - 1 if race.decision == Decision.PLAY_CARD else 0


@functools.cache
def dice_race(mine, theirs, is_my_turn):
    """The chance of being first to roll one's squares away."""
    if min(mine, theirs) <= 0:
        return float(mine <= 0)
    return np.mean(
        [dice_race(mine - roll * is_my_turn, theirs - roll * (not is_my_turn), not is_my_turn) for roll in range(1, 7)]
    )


@pytest.mark.slow
def test_an_endgame_of_formula_c_that_is_solved_exactly():
    """One of the 4 unseen cards is a Stall. If cart 2 holds it, cart 2 rolls twice before cart 1 does."""
    cards = only("formula-c", stall={"count": 1}, dud={"count": 4, "kind": "powerup", "defense": 1})
    rules = {"extends": "formula-c", "cards": cards, "rules": {"hand": 1, "powerups": 0, "attacks": False, "laps": 1}}
    carts = [cart(14, 4, hand=["dud"]), cart(16, 2, hand_size=1)]
    table = sim.advise(write(rules, carts, so_far=["rolls 2"]), straight_on, games=40_000, seed=1).tables["options"]
    stalled = np.mean([dice_race(4, 8 - roll, False) for roll in range(1, 7)])
    exact = 0.75 * dice_race(4, 8, False) + 0.25 * stalled
    rates = dict(zip(table["text"], table["win_rate"], strict=True))
    assert rates["keeps straight on"] == pytest.approx(exact, abs=0.008) and dice_race(4, 8, False) - exact > 0.05
    assert rates["slides to line 15, column 6"] == rates["keeps straight on"], "they have the same luck"
    assert rates["turns to face up"] == rates["turns to face down"] == 0
    assert list(table["level_with_best"]) == [True, True, False, False]


@pytest.mark.parametrize("so_far", [[], ["rolls 3"], ["plays stall on cart 3"]])
def test_what_the_seat_cannot_see_never_changes_the_advice(so_far):
    def advice(second, third, seed):
        carts = [
            cart(2, 9, "left", laps=2, hand=["stall", "shove", "shove", "nitro", "nitro"]),
            cart(3, 7, laps=2, **second),
            cart(4, 8, laps=2, **third),
        ]
        result = sim.advise(write("formula-c", carts, so_far=so_far), "greedy", games=150, seed=seed)
        return result.as_json(), reports.verdict(result)

    first = advice({"hand": ["stall", "stall"]}, {"hand": ["sabotage"]}, 1)
    assert first == advice({"hand": ["exalted-tassel", "upshift"]}, {"hand": ["black-flag"]}, 1)
    assert first == advice({"hand_size": 2}, {"hand_size": 1}, 1) != advice({"hand_size": 2}, {"hand_size": 1}, 2)


@pytest.mark.parametrize("game", ["fast111", "formula-c"])
def test_nor_does_the_order_of_the_pile_or_the_number_of_threads(game):
    position = sim.new_game(game, 3)
    found = [
        sim.advise(each, "greedy", games=40, seed=1, threads=threads).as_json()
        for each, threads in ((position, 1), (position.redeal(7), 3))
    ]
    assert found[0] == found[1]


@strategy("fast111", picks=True)
def by_the_lanes(race, params):
    """Random, but with other luck after each option, so that no two pair up."""
    return int((params.chance + 0.377 * race.space[0] + 0.119 * race.space[1]) % 1 * race.option_count)


@pytest.mark.slow
def test_picking_the_best_of_many_alike_neither_inflates_its_rate_nor_finds_a_difference():
    """After car 1 rejoins anywhere in the last row, any card takes whichever car the player picks over the line."""
    cards = only("fast111", go={"count": 9, "effect": "ahead", "spaces": 1})
    rules = {"extends": "fast111", "cards": cards, "track": {"map": "SSSSSSSS"}, "rules": {"rejoin_ends_turn": True}}
    position = sim.load_position(write(rules, [{"row": 1, "off": True}, {"row": 1, "lane": 1}]))
    tables = [
        sim.advise(position, by_the_lanes, games=100, seed=seed, threads=1).tables["options"] for seed in range(200)
    ]
    assert np.mean([table["win_rate"].max() for table in tables]) > 0.55, "what the highest rate would claim"
    assert np.mean([table["win_rate"][0] for table in tables]) == pytest.approx(0.5, abs=0.011)
    assert sum(not table["level_with_best"].all() for table in tables) <= 10


def test_by_default_champion_plays_and_the_rollouts_go_to_the_options_in_the_running():
    run("new position fast111 my.toml")
    found = run_json("advise my.toml --seed 1 --out run")
    best, *_, worst = found["options"]
    assert found["seat"] == 2 and "if champion plays on" in found["verdict"] and best["text"] in found["verdict"]
    assert best["rollouts"] > 2 * worst["rollouts"] and not worst["level_with_best"]
    assert worst["difference"] == pytest.approx(worst["win_rate"] - best["win_rate"])
    assert found["seats"][1]["win_rate"] == best["win_rate"] and Path("run/charts/position.png").exists()
    assert run_json("report run")["verdict"] == found["verdict"]


def test_the_whole_move_and_who_played():
    """Two DVs of 3 from column 4 reach the line at column 10 only by going straight on."""
    carts = [cart(14, 4, laps=2, powerups=["upshift"], hand_size=5), cart(15, 8, laps=2, hand_size=5)]
    found = run_json(
        f"advise {write('formula-c', carts, so_far=['rolls 3'])} -s greedy -s casual -n 200 --seed 1 --no-report"
    )
    assert found["options"][0]["win_rate"] == 1 and {option["rollouts"] for option in found["options"]} == {200}
    assert found["best_move"] == [
        "keeps straight on",
        "drives 3 squares to line 14, column 10",
        "completes the last lap",
    ]
    before_the_roll = sim.advise(write("formula-c", carts), ["greedy", "casual"], games=200, seed=1)
    assert "greedy in seat 1 and casual in seat 2" in reports.verdict(before_the_roll)


def test_a_win_on_the_spot_is_certain_and_first_though_the_other_options_win_every_rollout():
    path = write("fast111", [{"row": 4, "lane": 1}, {"row": 55, "lane": 1}], seat=2, so_far=["draws move-1"])
    found = run_json(f"advise {path} -s greedy -n 30 --seed 1 --out run")
    best, *others = found["options"]
    assert (best["text"], best["certain"], best["low"]) == ("moves its own car over the line", "win", 1)
    assert [(each["win_rate"], each["certain"], each["level_with_best"]) for each in others] == [(1, None, False)] * 2
    assert [(seat["low"], seat["high"]) for seat in found["seats"]] == [(0, 0), (1, 1)]
    assert "is certain to win in this turn if it moves its own car over the line" in found["verdict"]
    assert "best, a certain win" in run("report run").stdout and run_json("report run")["options"] == found["options"]


AT_THE_LINE = [{"row": 55, "lane": lane} for lane in (1, 2, 3)]


@pytest.mark.parametrize("games", [None, 30])
def test_a_seat_that_never_wins_does_not_hand_the_game_over(games):
    path = write("fast111", [*AT_THE_LINE, {"row": 4, "lane": 1}], seat=4, so_far=["draws move-1"])
    result = sim.advise(path, "greedy", games=games, seed=1)
    options = result.as_json()["options"]
    assert [each["certain"] for each in options] == [None, None, "loss", "loss", "loss"]
    assert "its own car" in options[0]["text"] and {each["win_rate"] for each in options} == {0}
    assert "certain to lose in this turn with options 3, 4 and 5" in reports.verdict(result)


def test_a_seat_that_must_hand_the_game_over_favours_no_rival():
    so_far = ["draws move-1", "moves its own car to row 5, lane 1", "draws move-1"]
    position = sim.load_position(write("fast111", [*AT_THE_LINE, {"row": 4, "lane": 1}], seat=4, so_far=so_far))
    results = [sim.advise(position, "greedy", games=30, seed=seed, threads=1) for seed in range(60)]
    winners = Counter(result.tables["seats"]["win_rate"].idxmax() for result in results)
    assert sorted(winners) == [0, 1, 2] and min(winners.values()) >= 10
    assert "certain to lose in this turn, whichever option" in reports.verdict(results[0])


@pytest.mark.parametrize(("rows", "rate"), [((1, 15), 1), ((15, 1), 0)])
def test_among_equals_a_sooner_win_and_a_later_loss_come_first(rows, rate):
    """Only 1s are left, so the car in front wins, and sooner if it gets the 2. Car 1's options are listed first."""
    cards = only("fast111", **{"move-1": {"count": 40}, "move-2": {"count": 1}})
    rules = {"extends": "fast111", "cards": cards, "track": {"map": "..\n" * 19 + "SS"}, "rules": {"players": 2}}
    path = write(rules, [{"row": row, "lane": 1} for row in rows], seat=2, so_far=["draws move-2"])
    for seed in range(6):
        options = sim.advise(path, "greedy", games=30, seed=seed).as_json()["options"]
        assert {(each["win_rate"], each["certain"]) for each in options} == {(rate, None)}
        assert ["its own car" in each["text"] for each in options] == [True, True, False, False]


def test_a_win_that_takes_several_choices_is_certain_even_if_the_strategy_would_miss_it():
    carts = [cart(14, 4, laps=2, powerups=["upshift"], hand_size=5), cart(15, 8, laps=2, hand_size=5)]
    result = sim.advise(write("formula-c", carts, so_far=["rolls 3"]), "random", games=30, seed=1)
    best = result.as_json()["options"][0]
    assert (best["text"], best["certain"], best["win_rate"]) == ("keeps straight on", "win", 1)
    assert result.facts["best_move"][-1] == "completes the last lap"


def test_advice_that_was_stored_without_what_is_certain_is_still_reported():
    path = write("fast111", [{"row": 4, "lane": 1}, {"row": 55, "lane": 1}], seat=2, so_far=["draws back-1"])
    run(f"advise {path} -s greedy -n 30 --seed 1 --out run --no-report")
    stored = json.loads(Path("run/results.json").read_text())
    del stored["tables"]["options"]["certain"]
    Path("run/results.json").write_text(json.dumps(stored))
    told = run("report run --details").stdout
    assert "may be as good" in told and "comes first" not in told


def test_only_a_study_that_keeps_its_games_names_a_folder_to_go_on_from():
    def folders(study, *arguments, **more):
        heard = []
        study(*arguments, games=30, seed=1, out=study.__name__, progress=heard.append, **more)
        return {progress.folder for progress in heard}

    assert folders(sim.simulate, "fast111", "greedy") == {Path("simulate")}
    assert folders(sim.advise, sim.new_game("fast111", 1), "greedy") == {None}
    assert folders(sim.review, "simulate", judge="expert") == {None}


def test_refusals():
    assert "new position fast111" in refusal("advise fast111")
    run("new position fast111 my.toml")
    assert "no scheduler" in refusal("advise my.toml --scheduler somewhere")
