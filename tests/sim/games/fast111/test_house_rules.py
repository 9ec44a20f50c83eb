import numpy as np

import sim
from sim.games.fast111.state import Event
from sim.matches.match import Match
from sim.matches.simulator import Simulator
from strategies.lookup import find_all
from tests.support.fast111 import Scene, one_play


def test_exact_finish_needs_the_last_step_to_cross():
    assert one_play(". .\n1 2", "ahead 2", exact_finish=True).row["winner"] == 1
    assert one_play(". .\n1 2", "ahead 3", exact_finish=True).row["winner"] == 0


def test_exact_finish_holds_for_a_leader_card():
    assert one_play("1 .\n. 2", "leader 2", exact_finish=True).row["winner"] == 0


def test_a_pushing_skid_shoves_only_the_cars_that_it_hits():
    assert one_play("2a b c d 1e", "skid 2", skid="push").cars == "c a"
    assert one_play("a b 3c 2d 1e", "skid 2", skid="push").cars == "c b a"


def test_a_pushed_car_goes_off_with_the_row_of_the_last_space_it_reached():
    assert one_play("| . .\na 2b 1c", "skid 2", skid="push").cars == "a (a)"


def test_a_pushing_skid_stops_when_the_chosen_car_goes_off():
    assert one_play("2a # c 1d", "skid 3", skid="push").cars == "(c) a"


def test_rejoin_ends_turn_even_with_no_room():
    assert Scene(". .\n1 2", off=[1], rejoin_ends_turn=True).play("off").drawn == 0
    assert Scene(". .\n12 #", off=[1], rejoin_ends_turn=True).play("off").drawn == 0


def test_without_opponent_play_a_blocked_player_still_plays_for_the_own_car():
    scene = one_play("# 2 .\n1x . .", "off")
    assert [play["open"] for play in scene.plays] == [[1]] and scene.cars.startswith("(x)")


def test_the_trailer_bonus_is_for_a_car_alone_in_last_place():
    assert one_play("b #\na 2\n1 .", "ahead 1", trailer_bonus=1).cars.startswith("b")
    assert one_play("b #\na #\n1 2", "ahead 1", trailer_bonus=1).cars.startswith("a")


def test_an_off_track_car_counts_when_finding_the_trailer():
    assert one_play("b #\na #\n1 .\n. 2", "ahead 1", trailer_bonus=1, off=[2]).cars.startswith("a")


def test_the_trailer_bonus_does_not_lengthen_a_back_card():
    assert one_play(". 2\n1 .\na #\nb #", "back 1", trailer_bonus=1).cars.startswith("a")


def test_mirror_plays_as_the_map_drawn_the_other_way_round():
    built_in = sim.load_rules("fast111")
    flipped = "\n".join(line[::-1] for line in built_in.track.lines)
    lineup = find_all("fast111", ["greedy"])
    mirrored, drawn = (
        sim.simulate(sim.load_rules(built_in, change), lineup, games=20_000, seed=1).tables["starts"]
        for change in ({"rules.mirror": True}, {"track.map": flipped})
    )
    # Starts keep the numbers that they have before the mirror.
    assert np.allclose(mirrored["win_rate"], drawn["win_rate"][::-1], atol=0.015)


def first_events(settings, until_turn):
    rules = sim.load_rules("fast111", {"track.map": ". .\n" * 9 + "S S", "rules.players": 2, **settings}, warn=False)
    simulator = Simulator(Match(rules, find_all("fast111", ["random"]), 1))
    state, turns = simulator.new_state(), []

    def hear(event, *_):
        if event == Event.TURN and state.seen.turn <= until_turn:
            turns.append((state.seen.turn, state.seen.me + 1, state.seen.steps_left[:2]))

    simulator.watch(0, state, hear)
    return turns


def test_a_head_start_moves_that_seat_before_the_first_turn():
    assert first_events({"rules.head_start.2": 3}, 1) == [(1, 1, [10, 7])]


def test_a_head_start_stops_short_of_the_line():
    assert first_events({"rules.head_start.2": 50}, 1) == [(1, 1, [10, 1])]


def test_extra_cards_are_played_on_the_own_car_and_are_not_turns():
    only_twos = {f"cards.{name}.count": 0 for name in sim.load_rules("fast111").cards if name != "move-2"}
    turns = first_events({"rules.extra_cards.2": 2, **only_twos}, 1)
    assert turns == [(0, 2, [10, 10]), (0, 2, [10, 8]), (1, 1, [10, 6])]
