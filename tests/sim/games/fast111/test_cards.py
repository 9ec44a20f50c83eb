from tests.support.fast111 import Scene, one_play


def test_a_step_ahead_is_straight_or_diagonal_never_sideways():
    assert one_play("a b c d\n. 1 . 2", "ahead 1").asked == ["1a 1b 1c"]


def test_routes_that_end_on_one_space_are_one_option():
    assert one_play("a b c d\n. . . .\n1 . . 2", "ahead 2").asked == ["1a 1b 1c"]


def test_cars_and_barriers_must_be_driven_round():
    assert one_play("a b c d\n# 2 . .\n. 1 . .", "ahead 2").asked == ["1b 1c 1d"]


def test_a_diagonal_step_passes_between_two_obstacles():
    assert one_play("# a #\n1 2 .", "ahead 1").cars.startswith("a")


def test_a_long_space_is_one_step():
    drawing = """
        c d
        . |
        . |
        a b
        2 1"""
    assert one_play(drawing, "ahead 1").asked == ["1a 1b"]
    assert {"1c", "1d"} < set(one_play(drawing, "ahead 2").asked[0].split())


def test_a_long_space_is_entered_from_beside_its_middle():
    assert one_play("a |\n1 |\n. b\n2 .", "ahead 1").asked == ["1a 1b"]


def test_a_car_that_cannot_take_every_step_stays():
    drawing = ". . .\n# 2c #\nb # .\n1a # ."
    assert one_play(drawing, "ahead 1").cars == "b c"
    assert one_play(drawing, "ahead 2").cars == "a c"


def test_a_move_longer_than_a_window_ends_where_it_should():
    drawing = "a b # # # # # #\n" + ". . # # # # # #\n" * 11 + "1 2 # # # # # #\nS S # # # # # #"
    assert one_play(drawing, "ahead 12").asked == ["1a 1b"]


def test_crossing_the_line_wins_with_steps_to_spare():
    scene = one_play(". .\n1 2", "ahead 6")
    assert (scene.row["winner"], scene.row["turns"], scene.row["moved_over_by"]) == (1, 1, 1)


def test_the_finish_is_one_option_beside_the_spaces_short_of_it():
    assert one_play("a |\n. b\n1 2", "ahead 2").asked == ["1! 1a 1b"]


def test_an_opponent_moved_over_the_line_wins_and_the_turn_ends():
    scene = Scene(". 2\n. .\n1 .").play("ahead 1", "ahead 6", choose="2!")
    assert (scene.row["winner"], scene.row["moved_over_by"], scene.drawn) == (2, 1, 1)


def test_back_steps_are_straight_or_diagonal_and_exact():
    assert one_play("1 . . .\n. 2 . .\na b c d\nS S S S", "back 2").asked == ["1a 1b"]
    assert one_play("1a .\nS S2", "back 2").plays[0]["for"] == 0


def test_a_step_back_starts_behind_the_whole_long_space():
    assert one_play("2 |\n. 1\na b", "back 1").asked == ["1a 1b"]


def test_back_2_spares_a_car_on_a_start_but_back_1_does_not():
    drawing = "S1s S2\na b\nc d"
    assert one_play(drawing, "back 2").cars.startswith("s")
    assert one_play(drawing, "back 1").asked == ["1a 1b"]


def test_back_2_spares_a_car_that_has_come_back_to_a_start():
    scene = Scene("1 2\nSs #\n. .\n. .", opponent_play=False).play("back 1", "back 2", turns=1)
    scene.race.me = 0
    scene.play_turns(1)
    assert [play["cars"][0] for play in scene.plays] == ["s", "s"] and scene.plays[1]["for"] == 0


def test_a_skid_carries_every_car_to_the_left_and_none_to_the_right():
    assert one_play("a b 2c d 1e 3f", "skid 2").cars == "c a f"


def test_a_skid_past_the_edge_goes_off_in_the_same_row():
    scene = one_play("a 2b 1c d", "skid 2")
    assert scene.cars == "a (b)" and (scene.row["times_off_1"], scene.row["times_off_2"]) == (0, 1)


def test_a_skid_over_or_onto_a_barrier_goes_off():
    assert one_play("a # 1c 2d", "skid 2").cars == "(c) d"
    assert one_play("# b 1c 2d", "skid 2").cars == "(c) d"


def test_a_skid_carries_a_car_on_a_long_space_that_covers_the_row():
    assert one_play("x | . .\na | c 1d\n. 2b . .", "skid 1").cars == "c a"


def test_a_skid_from_a_long_space_follows_its_front_row():
    assert one_play("a | .\nb 1 2c", "skid 1").cars == "a c"


def test_an_off_card_moves_nobody_else():
    assert one_play("2a 1b 3c", "off").cars == "(b) a c"


def test_blue_goes_to_the_nearest_blue_row_and_the_player_picks_among_equals():
    assert one_play("Bc . .\nBa . Bb\n# # .\n. . .\nB1 2 .", "blue").asked == ["1a 1b"]


def test_blue_needs_no_route():
    assert one_play("Ba # .\n# # .\n. # .\n1 # 2\n. . .", "blue").cars.startswith("a")


def test_blue_sends_off_the_car_that_is_there():
    assert one_play("B2a .\n. .\n1 .", "blue").cars == "a (a)"


def test_blue_cannot_lift_a_blocked_car_or_one_past_the_last_blue():
    assert one_play("B . .\n# 2 .\n1a . .", "blue").plays[0]["for"] == 0
    assert one_play(". .\n1a .\nB 2", "blue").plays[0]["for"] == 0


def test_no_card_is_used_on_a_car_that_is_off_the_track():
    scene = Scene(". . .\n1 2 3", off=[2]).play("off", "off", choose="draw 1 draw")
    assert scene.asked[1] == "1 3"
