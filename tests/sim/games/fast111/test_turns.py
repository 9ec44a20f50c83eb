from tests.support.fast111 import Scene, one_play

OPEN_ROAD = ". . .\n. . .\na b c\n1 2 3"


def sides(scene):
    return [play["open"] for play in scene.plays]


def test_the_second_play_is_for_the_side_that_the_first_was_not():
    assert sides(Scene(OPEN_ROAD).play("ahead 1", "off", choose="1a")) == [[1, 2, 3], [2, 3]]
    assert sides(Scene(OPEN_ROAD).play("ahead 1", "off", choose="3c")) == [[1, 2, 3], [1]]


def test_a_card_must_be_used_however_much_it_hurts():
    assert Scene("a b\n1x 2").play("ahead 1", "off", choose="2b").cars == "(x) b"


def test_a_blocked_player_must_use_the_first_card_on_an_opponent_whatever_it_is():
    assert sides(Scene("# 2 .\n1 . 3").play("back 1", "off"))[0] == [2, 3]


def test_being_blocked_does_not_narrow_the_second_play():
    scene = Scene(". . .\n# 2 .\n1x . 3").play("off", "off", choose="3")
    assert sides(scene)[1] == [1] and scene.cars.startswith("(x)")


def test_a_card_with_no_use_counts_for_neither_side():
    assert sides(Scene(OPEN_ROAD).play("blue", "off")) == [[1, 2, 3], [1, 2, 3]]


def test_an_off_track_player_rejoins_in_place_of_one_card():
    scene = Scene(". . . |\n1a 2 # c", off=[1]).play("off", choose="1c")
    assert (scene.asked, scene.drawn, sides(scene)) == (["1a 1c"], 1, [[1], [2]])


def test_with_no_room_to_rejoin_the_play_still_counts():
    scene = Scene(". .\n12a #", off=[1]).play("back 1")
    assert scene.plays[0] == {"open": [1], "for": 1, "cars": "(a) a"} and sides(scene)[1] == [2]


def test_a_player_knocked_off_by_the_first_play_rejoins_with_the_second():
    scene = Scene(". . .\n1a b 2c").play("skid 1", "off", choose="2 1c")
    assert (scene.drawn, scene.cars) == (1, "c b")


def test_a_rescue_replaces_a_card_and_counts_for_the_opponents():
    scene = Scene("2a 3 b\n1 . .", off=[2]).play("back 1", choose="2b")
    assert (scene.asked[0], scene.drawn, sides(scene)[1]) == ("2a 2b draw", 1, [1])


def test_no_rescue_is_offered_in_a_play_for_the_own_car():
    scene = Scene(". . .\n1x 2y 3z").play("off", "off", choose="2")
    assert (len(scene.asked), scene.cars) == (1, "(x) (y) z")


def test_seats_move_in_order_and_every_turn_counts():
    scene = Scene(". .\n. .\n. .\n1 2", opponent_play=False).play("ahead 2", turns=9)
    assert (scene.row["winner"], scene.row["turns"], sides(scene)) == (1, 3, [[1], [2], [1]])


def test_the_discards_become_the_new_draw_pile():
    scene = Scene(". .\n" * 9 + "1 2").play("ahead 1", "ahead 1", "ahead 1", turns=2)
    assert (scene.drawn, scene.race.cards_left, sum(scene.race.discards)) == (4, 2, 1)


def test_at_max_turns_the_game_is_unfinished():
    row = Scene(OPEN_ROAD).play("blue", turns=5).row
    assert (row["winner"], row["turns"]) == (0, 5)


def test_leader_moves_the_leader_whatever_side_is_open():
    assert one_play("# a\n# .\n# 2\n1x .", "leader 2").cars == "x a"


def test_leader_clause_a_tied_leaders_all_move_from_the_players_seat_on():
    scene = Scene("a b c\n. . .\n1 2 3", me=2).play("leader 2", "blue", choose="2a 3b")
    assert scene.asked == ["2a 2b 2c", "3b 3c"] and scene.cars == "c a b"


def test_leader_clause_b_a_leader_off_the_track_is_passed_over():
    assert one_play("2a #\n. #\n. #\n1 #\nS #", "leader 3", off=[2]).cars == "a (a)"


def test_leader_clause_c_a_car_already_moved_this_turn_moves_again():
    assert Scene("b #\n. #\na #\n2 .\n. 1x").play("ahead 1", "leader 2", choose="2a").cars == "x b"


def test_leader_clause_d_a_leading_player_may_move_again_with_the_second_card():
    scene = Scene("b #\na #\n. #\n1 #\n. 2").play("leader 2", "ahead 1", choose="1b")
    assert sides(scene)[1] == [1, 2] and scene.cars.startswith("b")


def test_leader_clause_d_as_second_card_it_moves_the_player_again_in_place_of_an_opponent():
    scene = Scene("b #\n. #\na #\n1 .\n. 2x").play("ahead 1", "leader 2", choose="1a")
    assert (scene.cars, len(scene.plays)) == ("b x", 2)


def test_leader_counts_for_the_opponents_only_if_they_alone_moved():
    assert sides(Scene(". .\n. .\n. 2\n1 .").play("leader 2", "blue"))[1] == [1]
    assert sides(Scene(". .\n. .\n1 2").play("leader 2", "blue"))[1] == [1, 2]


def test_a_leader_that_cannot_take_every_step_stays_and_it_counts_for_neither():
    scene = Scene("# # .\n. # .\n2a # .\n. 1 .").play("leader 2", "blue")
    assert scene.cars.endswith("a") and sides(scene)[1] == [1, 2]


def test_leaders_are_fixed_when_the_card_is_drawn():
    assert one_play("a # b\n1 # 2\n3x . .", "leader 1").cars == "a b x"


def test_the_first_leader_over_the_line_wins():
    assert one_play("1 2 3", "leader 2", me=2).row["winner"] == 2


def test_a_car_on_a_long_space_leads_by_its_front_row():
    assert one_play("# a\n. |\n1x |\n. 2", "leader 1").cars == "x a"
