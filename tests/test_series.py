"""A series, held against its races played one by one as ordinary games."""

import json
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

import sim
from reports.replaying import record, replay
from sim.common.errors import InputError
from sim.engine.streams import fresh_seed
from sim.matches.fitting import has_learned
from sim.matches.match import Match
from sim.matches.simulator import Simulator
from sim.rules.loading import load_rules
from sim.rules.writing import extends_text
from strategies.lookup import find, find_all
from tests.support.command import run

SEED, POINTS = 5, [9, 6, 4, 3]
CUP = {"races": 4, "points": POINTS, "order": "rotated"}


def rules_of(game, **settings):
    return load_rules(game, {f"rules.{key}": value for key, value in settings.items()}, warn=False)


def simulator_of(rules, names, seed=SEED, fixed_seats=False):
    return Simulator(Match(rules, find_all(rules, names), seed, fixed_seats))


def by_seat(rows, name, players=4):
    return np.array([rows[f"{name}_{seat + 1}"] for seat in range(players)])


def single_race(game, names, number, block, **settings):
    """The row of an ordinary game with these strategies in these seats."""
    seed = SEED if number == 1 else fresh_seed(SEED, f"race {number}")
    rows = simulator_of(rules_of(game, **settings), names, seed, True).play(block, block + 1)
    return {name: int(values[0]) for name, values in rows.items()}


def points_for(marks):
    """A lower mark is a better place."""
    shared = ([POINTS[place] for place, each in enumerate(sorted(marks)) if each == own] for own in marks)
    return [Fraction(sum(each), len(each)) for each in shared]


@pytest.mark.parametrize(
    ("order", "seatings"),
    [("fixed", ["0123"] * 3), ("rotated", ["0123", "1230", "2301"]), ("reversed", ["0123", "3210", "0123"])],
)
def test_a_series_is_its_races_added_up(order, seatings):
    simulator = simulator_of(rules_of("fast111", races=3, points=POINTS, order=order), ["random", "greedy"])
    rows = simulator.play(3, 13)
    for index, game in enumerate(rows["game"]):
        names = [simulator.setup.names[each] for each in by_seat(rows, "strategy")[:, index]]
        points, wins, off, turns = [Fraction()] * 4, [0] * 4, [0] * 4, 0
        for number, seating in enumerate(seatings, 1):
            players = [*map(int, seating)]
            race = single_race("fast111", [names[each] for each in players], number, game // 4)
            marks = [(race["winner"] != seat, race[f"steps_left_{seat}"]) for seat in range(1, 5)]
            for seat, (player, won) in enumerate(zip(players, points_for(marks), strict=True), 1):
                points[player] += won
                wins[player] += race["winner"] == seat
                off[player] += race[f"times_off_{seat}"]
            turns += race["turns"]
        merits = list(zip(points, wins, strict=True))
        assert by_seat(rows, "points")[:, index].tolist() == [*map(float, points)]
        assert by_seat(rows, "times_off")[:, index].tolist() == off
        assert rows["turns"][index] == turns
        assert rows["winner"][index] == (merits.index(max(merits)) + 1 if merits.count(max(merits)) == 1 else 0)


def test_the_counts_and_scores_of_a_designers_game_follow_the_player():
    rows = simulator_of(rules_of("pig", races=2, order="rotated"), ["random", "greedy"], fixed_seats=True).play(0, 5)
    for game in range(5):
        first, second = (
            single_race("pig", ["random", "greedy"], 1, game),
            single_race("pig", ["greedy", "random"], 2, game),
        )
        assert rows["score_1"][game] == first["score_1"] + second["score_2"]
        assert rows["points_1"][game] == (first["winner"] == 1) + (second["winner"] == 2)


@pytest.mark.parametrize("game", ["fast111", "pig"])
def test_one_race_gives_the_rows_of_the_single_game(game):
    plain = load_rules(game)
    one = rules_of(game, races=1, points=POINTS[: plain.players], order="rotated")
    expected, rows = (simulator_of(rules, ["random", "greedy"]).play(0, 40) for rules in (plain, one))
    assert {name: each.tolist() for name, each in rows.items()} == {
        name: each.tolist() for name, each in expected.items()
    }
    assert rules_of(game, races=1, points=[], order="fixed").as_dict() == plain.as_dict() == one.one_race.as_dict()
    assert not {"races", "points", "order", "grid"} & set(plain.as_dict()["rules"])


def test_equal_players_win_equal_shares_once_the_seats_rotate():
    games, errors = 6000, {}
    for order in ("fixed", "rotated"):
        rows = simulator_of(rules_of("fast111", **CUP | {"order": order}), ["greedy"]).play(0, games)
        wins = np.bincount(rows["winner"], minlength=5)[1:]
        errors[order] = abs(wins - wins.mean()).max() / np.sqrt(wins.sum() * 3 / 16)
    assert errors["rotated"] < 3.5 < 10 < errors["fixed"]


@pytest.mark.parametrize(("order", "sign"), [("leader-first", -1), ("leader-last", 1)])
def test_the_standings_set_the_order_and_the_grid(order, sign):
    simulator = simulator_of(rules_of("fast111", races=2, order=order, grid=order), ["greedy"])
    second = simulator.series(0, 2500)[1][1]
    first, played = (simulator.play(0, 2500, simulator.new_state(), race=race) for race in (None, second))
    places = np.take_along_axis(by_seat(first, "place"), second.players, 0)  # by seat in the second race
    assert (sign * np.diff(places, axis=0) <= 0).all()
    on_grid = np.take_along_axis(places, np.argsort(by_seat(played, "start"), axis=0), 0)
    assert (sign * np.diff(on_grid, axis=0) <= 0).all()
    keeps_seat_order = (np.diff(second.players, axis=0) > 0)[np.diff(places, axis=0) == 0]
    assert len(keeps_seat_order) > 200
    assert abs(keeps_seat_order.mean() - 0.5) < 2 / np.sqrt(len(keeps_seat_order))


@pytest.mark.parametrize(
    ("grid", "then"), [("fixed", [1, 2, 3, 4]), ("rotated", [4, 1, 2, 3]), ("reversed", [4, 3, 2, 1])]
)
def test_the_grid_follows_the_player_and_not_the_seat(grid, then):
    simulator = simulator_of(rules_of("fast111", races=2, order="rotated", grid=grid, start=[1, 2, 3, 4]), ["random"])
    played = simulator.play(0, 1, simulator.new_state(), race=simulator.series(0, 1)[1][1])
    assert by_seat(played, "start")[:, 0].tolist() == then[1:] + then[:1]


def test_a_winners_partner_scores_for_where_its_own_car_stands():
    rows = simulator_of(rules_of("fast111", races=2, points=POINTS, teams="1+3,2+4"), ["greedy"]).play(0, 12)
    for game in range(12):
        races = [single_race("fast111", ["greedy"], number, game, teams="1+3,2+4") for number in (1, 2)]
        points = np.sum([points_for(list(by_seat(race, "steps_left"))) for race in races], axis=0)
        assert list(by_seat(rows, "points")[:, game]) == pytest.approx(list(map(float, points)))


@pytest.mark.parametrize("order", ["rotated", "reversed", "leader-last"])
def test_partners_change_seats_together(order):
    series, races = simulator_of(rules_of("fast111", races=3, order=order, teams="1+2,3+4"), ["random"]).series(0, 30)
    for race in races:
        assert (race.players[0] // 2 == race.players[1] // 2).all()
    assert (races[1].players[0] > 1).any()
    rows = series.columns()
    ahead = rows["points_1"] + rows["points_2"] > rows["points_3"] + rows["points_4"]
    assert ahead.any()
    assert (by_seat(rows, "result")[:, ahead].T == [3, 3, 1, 1]).all()


@pytest.mark.parametrize("text", ["9,6,4,3", "[9,6,4,3]", "9-6-4-3", "9, 6, 4, 3"])
@pytest.mark.parametrize("game", ["fast111", "whist"])
def test_points_can_be_typed_and_saved(game, text):
    rules = load_rules(game, ["rules.races=2", f"rules.points={text}"])
    assert rules.series.points == (9, 6, 4, 3)
    Path("saved.toml").write_text(extends_text(rules, ""), "utf-8")
    assert load_rules("saved.toml").series == rules.series


@pytest.mark.parametrize(
    ("game", "settings", "message"),
    [
        ("fast111", {"points": [9, 6, 4]}, "gives points for 3 places, but the game has 4 players"),
        ("pig", {"points": POINTS}, "gives points for 4 places, but the game has 2 players"),
        ("fast111", {"points": [3, 4, 6, 9]}, "gives a lower place more"),
        ("pig", {"points": [1, 1]}, "every place the same"),
        ("pig", {"points": "lots"}, "must give a whole number"),
        ("pig", {"races": 0}, "rules.races must be a whole number from 1 to 50"),
        ("pig", {"grid": "fixed"}, "is not a known key"),
        ("wildfire", {"races": 2}, "needs rivals"),
        ("fast111", {"races": 2, "teams": "1+2,3,4", "order": "rotated"}, "would part partners. It can be fixed."),
    ],
)
def test_settings_that_do_not_fit_say_why(game, settings, message):
    with pytest.raises(InputError, match=message):
        rules_of(game, **settings)


def test_a_designers_own_setting_keeps_its_name():
    text = load_rules("pig").source.replace("goal", "points")
    Path("mine.py").write_text(text.replace("points = 100", "races = 3\n    points = 100"), "utf-8")
    own = rules_of("mine.py", races=5, points=20)
    assert (own.series, own.house.races, own.house.points, own.one_race) == (None, 5, 20, own)
    both = rules_of("mine.py", races=5, points=20, series_races=2, series_points=[3, 0])
    assert (both.series[:2], both.one_race) == ((2, (3, 0)), own)


def test_champion_fits_a_series_of_the_races_that_it_learned():
    rules = rules_of("fast111", **CUP)
    assert has_learned(find(rules, "champion"), rules)


def test_events_and_replays_tell_every_race():
    rules = rules_of("fast111", **CUP, grid="leader-last")
    result = sim.simulate(rules, ["greedy", "random"], games=8, seed=SEED)
    rows, events = result.games.set_index("game"), sim.events(result)
    assert events[["game", "race"]].equals(events[["game", "race"]].sort_values(["game", "race"]))
    assert events.groupby(["game", "race"])["turn"].max().groupby("game").sum().tolist() == rows["turns"].tolist()
    assert ((events["seat"] + events["race"] - 2) % 4 + 1 == events["player"]).all()
    for event in events[events["event"] == "won"].itertuples():
        assert event.strategy == rows.loc[event.game, f"strategy_{event.player}"]
    told = replay(result, 5)
    assert f"player 1: {rows.loc[5, 'points_1']:.4g}" in told.steps[-1].text
    step = next(index for index, each in enumerate(told.steps) if each.race == 3 and each.turn > 6 and each.decisions)
    offered = zip(told.position(step).options, told.steps[step].decisions[0]["options"], strict=True)
    assert all(str(option).endswith(label) for option, label in offered)


@pytest.mark.slow
def test_the_verdict_agrees_with_series_of_each_length():
    line = "simulate pig --set rules.goal=30 --set rules.races=3 -s greedy -s random -n 1500 --seed 5 --no-report"
    facts = json.loads(run(f"{line} --out cup --json").stdout)["series"]
    needed, seed = facts["races_needed"], fresh_seed(SEED, "longer series")
    names, rates = [needed["player"], *needed["among"]], []
    for races in range(1, needed["races"] + 1):
        rows = simulator_of(rules_of("pig", goal=30, races=races), names, seed).play(0, 1500)
        rates.append(np.mean([(rows["winner"] == seat) & (rows[f"strategy_{seat}"] == 0) for seat in (1, 2)]) * 2)
    assert [row["win_rate"] for row in needed["by_races"][: len(rates)]] == pytest.approx(rates)
    assert max(rates[:-1]) < 0.75 <= rates[-1]
    two = simulator_of(rules_of("pig", goal=30, races=2), ["greedy", "random"]).play(0, 1500)
    assert facts["settled_early"]["value"] == pytest.approx(np.mean(two["winner"] > 0))  # One player won both.
    told = " ".join(run("report cup --details").stdout.split())
    assert f"It takes {needed['races']} races" in told
    assert f"for one {names[0]} against {names[1]} to win three series in four" in told


@pytest.mark.parametrize(("races", "says"), [(4, "Rotating the seats cures"), (2, "does not cure")])
def test_the_verdict_says_whether_rotating_cures_the_seats(races, says):
    line = f"simulate fast111 --set rules.races={races} -s greedy -s random -n 2000 --seed 5 --no-report"
    assert says in " ".join(run(f"{line} --set rules.head_start.1=6 --details").stdout.split())


def test_what_needs_a_single_race_says_so():
    rules = rules_of("fast111", **CUP)
    with pytest.raises(InputError, match=r"single race.*rules\.races=1"):
        sim.new_game(rules)
    with pytest.raises(InputError, match="Give the step"):
        record(Match(rules, find_all(rules, "random"), SEED), 0).position(turn=3)


@pytest.mark.slow
@pytest.mark.parametrize(
    "line",
    [
        "checkup fast111 --style greedy",
        "cards formula-c -s greedy",
        "habits fast111 --style greedy",
        "tournament duel -s random -s search",
        "tune fast111 -s expert --generations 1 --trial-games 20",
        "balance fast111 -s greedy --target settled_early=0 --vary rules.points=3-2-1-0,1-0-0-0",
        "train fast111 --style greedy",
        "train pig",
    ],
)
def test_each_study_says_that_it_played_series(line):
    assert "series" in run(f"{line} --set rules.races=2 --set rules.order=rotated -n 40 --seed 1").stdout
