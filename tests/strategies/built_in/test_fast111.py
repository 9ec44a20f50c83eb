"""Scores on drawn positions. Strategies are plain functions, so Python can call them directly."""

from types import SimpleNamespace

import pytest

import sim
import strategies
from sim.engine.referee import CHOSE
from sim.games.fast111.state import Event
from sim.matches.match import Match
from sim.matches.simulator import Simulator
from strategies.fast111 import FINISH, Effect, greedy_score, option_at, preview
from strategies.lookup import find_all
from tests.support.fast111 import Scene
from tests.support.generated import generated_rules


def first_scores(drawing, card, score, **settings):
    found = []

    class Scored(Scene):
        def decide(self, options):
            found.append({self.name(option): score(self.race, option) for option in options})
            return 0

    Scored(drawing, **settings).play(card, "blue")
    return found[0]


def favourites(text, drawing, card, chance=0.5, **settings):
    player = strategies.find("fast111", text)
    params = SimpleNamespace(chance=chance, **player.values)
    scores = first_scores(drawing, card, lambda race, option: player.function(race, option, params), **settings)
    return " ".join(sorted(name for name, score in scores.items() if score == max(scores.values())))


def test_greedy_counts_own_steps_less_the_mean_of_the_opponents():
    scores = first_scores("a # b # c\n. # . # .\n1 # 2 # 3\nS # S # S", "ahead 2", greedy_score)
    assert scores == {"1a": 2, "2b": -1, "3c": -1}


def test_greedy_measures_by_the_shortest_route():
    assert favourites("greedy", ". .\n. |\n. |\na b\n1 2", "ahead 1") == "1b"


def test_greedy_counts_three_steps_for_every_car_that_a_skid_throws_off():
    assert first_scores(". . .\n1 2 3", "skid 2", greedy_score) == {"1": -3, "2": -1.5, "3": -1.5}


def test_greedy_counts_the_car_that_blue_knocks_off():
    assert first_scores(". . .\nB2a . .\n. . .\n1 . 3", "blue", greedy_score) == {"1a": 3.5, "3a": 0.5}


def test_greedy_takes_a_win_and_would_rather_not_give_one():
    assert favourites("greedy", "1 2", "ahead 1") == "1!"
    assert favourites("greedy", ". . 2\n. a #\n# 3 #\n. 1 .\nS S S", "ahead 1").startswith("3")


def test_greedy_leaves_an_opponent_off_the_track():
    assert favourites("greedy", ". .\n1 2", "ahead 1", off=[2]) == "draw"


@pytest.mark.parametrize(("bend", "inside", "outside"), [(". . |", "1c", "1a"), ("| . .", "1a", "1c")])
def test_lane_habits_read_the_bend_from_the_map(bend, inside, outside):
    drawing = f". . .\n{bend}\n. . .\n. . .\n. . .\na b c\n. 1 .\n2 . ."
    assert (favourites("inside-lane", drawing, "ahead 1"), favourites("outside-lane", drawing, "ahead 1")) == (
        inside,
        outside,
    )


ROAD = ". # .\n" * 3 + "d # e\nb # c\n. # .\n. # .\n1 # 2\nS # S"


def test_opponent_first_gives_away_cards_up_to_its_limit():
    assert favourites("opponent-first", ROAD, "ahead 3") == "2c"
    assert favourites("opponent-first", ROAD, "ahead 4") == "1d"
    assert favourites("opponent-first:up_to=99", ROAD, "ahead 4") == "2e"


def test_self_first_takes_even_a_harmful_card():
    assert (favourites("self-first", ROAD, "off"), favourites("greedy", ROAD, "off")) == ("1", "2")


def test_attacker_aims_at_the_leader_that_share_of_the_time():
    drawing = ". . 2\n3 . .\n. . 1"
    assert favourites("attacker:rate=0.3", drawing, "skid 2", chance=0.29) == "2"
    assert favourites("attacker:rate=0.3", drawing, "skid 2", chance=0.31) == "3"


def test_blocker_shuts_the_gap():
    assert favourites("blocker", ". . .\n# a b\n2 . 1", "ahead 1") == "1a"


def test_each_habit_shows_in_the_survey():
    names = ["opponent-first:up_to=99", "inside-lane:weight=3", "attacker", "blocker:weight=20"]
    run = sim.simulate("fast111", find_all("fast111", names), games=2400, seed=1)
    shares = [rows.set_index("name")["share"] for _, rows in run.tables["habits"].groupby("habit", sort=False)]
    assert [share.idxmax() for share in shares[:4]] == names
    assert shares[2]["attacker"] > 0.99


@pytest.mark.parametrize("seed", range(300, 325))
def test_a_preview_shows_what_the_option_then_does(seed):
    rules = generated_rules("fast111", seed)
    simulator = Simulator(Match(rules, find_all("fast111", ["random"]), seed))
    state, cars, foreseen, checked = simulator.new_state(), range(rules.players), [], []
    race = state.seen

    def hear(event, index, *_):
        # A Leader card may go on to move other cars, each of which is an option of its own.
        is_over = (
            event == Event.PLAYED or (event == Event.MOVED and race.effect == Effect.LEADER) or event == Event.DREW
        )
        if event == CHOSE:
            after = preview(race, option_at(race, index))
            foreseen[:] = [[(after.space[car], after.off[car]) for car in cars]]
        elif is_over and foreseen:
            now = [(FINISH if car == race.winner else race.space[car], bool(race.off_cars >> car & 1)) for car in cars]
            assert foreseen.pop() == now
            checked.append(now)

    for game in range(6):
        simulator.watch(game, state, hear)
    assert checked
