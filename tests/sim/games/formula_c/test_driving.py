import pytest

from tests.support.formula_c import Scene

FIELD = ". . . . .\n. . . . .\n. 1e . . .\n. . . . .\n. . . . ."
STRAIGHT = "1e" + " ." * 19
LOOP = """
    . . . . . . .
    . # # # # # .
    S . {} > . . ."""


def test_the_rulebooks_first_example_four_dvs_of_three():
    drawing = ". . . . . . . .\n" * 4 + "1e . . . . . . ."
    scene = Scene(drawing, powerups={1: "upshift upshift upshift"}).play(3, steer="3,4n 3,1e 6,1s 6,4e")
    assert (scene.driven, scene.at()) == ([3, 3, 3, 3], "6,4e")


def test_the_rulebooks_second_example_dvs_of_three_four_and_five_and_then_the_wall():
    drawing = "# # # # # # . .\n" * 4 + "1e . . . 2n . . .\n. . . . . . . ."
    scene = Scene(drawing, powerups={1: "upshift upshift"}).play(6, steer="3,5e 7,5n")
    assert (scene.driven, scene.at(), scene.row["wall_squares_1"]) == ([3, 4, 5], "7,0n", 3)
    scene.race.me = 0
    assert scene.play(2).driven[3] == 0


def test_a_steer_is_a_turn_or_a_slide_and_comes_only_after_a_dv():
    scene = Scene(FIELD).play(1)
    assert scene.asked["steer"] == ["2,1e 2,2e 2,2n 2,2s 2,3e"]


def test_a_slide_needs_empty_road():
    assert Scene(". 2n\n1e .\n. #").play(1).asked["steer"] == ["1,1e 1,1n 1,1s"]


def test_a_dv_of_no_squares_is_used_and_gives_a_steer():
    scene = Scene(". . 1e", base_dv=2).play(2, steer="2,0n")
    assert (scene.driven, len(scene.asked["steer"]), scene.row["wall_squares_1"]) == ([0, 0], 2, 4)


def test_steer_first_gives_one_single_steer_after_the_first_chance_to_attack():
    scene = Scene(". . .\n1e 2n .\n. . .", powerups={1: "power-steering drift-tires"}).play(1)
    assert scene.asked["order"][:2] == ["attack", "steer"] and scene.asked["steer"][0] == "0,0e 0,1e 0,1n 0,1s 0,2e"


def test_steer_twice_is_a_slide_and_a_turn_in_either_order():
    options = set(Scene(FIELD, powerups={1: "drift-tires"}).play(1).asked["steer"][0].split())
    both = {f"{square}{heading}" for square in ("2,1", "2,3", "1,2", "3,2") for heading in "ns"}
    assert options == both | {"2,1e", "2,2e", "2,2n", "2,2s", "2,3e"}


def test_a_brake_is_offered_with_that_many_squares_to_go_or_fewer():
    scene = Scene(STRAIGHT, powerups={1: "disc-brakes"}).play(5, brake="no yes")
    assert (scene.asked["brake at"], scene.at()) == (["3,0e", "4,0e"], "4,0e")


def test_a_brake_needs_one_square_driven_and_the_way_on_free():
    assert Scene(STRAIGHT, powerups={1: "disc-brakes"}).play(2).asked["brake at"] == ["1,0e"]
    assert Scene("1e . #", powerups={1: "disc-brakes"}).play(3).asked["brake"] == []


def test_the_chance_to_attack_comes_before_the_brake():
    assert Scene("1e . . .\n. 2n . .", powerups={1: "disc-brakes"}).play(2).asked["order"][:2] == ["attack", "brake"]


@pytest.mark.parametrize(
    ("powerups", "pits", "roll", "move"),
    [
        ("upshift upshift hot-cam", "", 4, (3, 5)),
        ("hot-cam hot-cam", "slow-puncture slow-puncture", 4, (1, 3)),
        ("", "fouled-plugs fouled-plugs", 2, (1, 2)),
        ("upshift upshift", "fouled-plugs mud", 1, (2, 1)),
        ("", "slow-puncture crawl", 6, (1, 2)),
    ],
)
def test_modifiers_add_up_but_for_max_roll_and_never_go_below_one(powerups, pits, roll, move):
    cards = {"mud": {"count": 1, "kind": "pits", "roll": -3}, "crawl": {"count": 1, "kind": "pits", "max_roll": 2}}
    assert Scene(STRAIGHT, powerups={1: powerups}, pits={1: pits}, cards=cards).play(roll).moves == [move]


def test_the_movement_die_has_the_given_sides():
    assert {squares for _, squares in Scene(STRAIGHT, die=3).play(turns=60).moves} == {1, 2, 3}


def test_crossing_the_line_completes_a_lap_and_the_last_wins_on_the_spot():
    scene = Scene(LOOP.format("1e"), laps=1).play(4)
    assert (scene.row["winner"], scene.at(), scene.asked["steer"]) == (1, "3,2e", [])


def test_a_slide_crosses_the_line_too():
    assert Scene(LOOP.format("1n"), laps=1).play(1, steer="3,2n").row["winner"] == 1


def test_driving_to_and_fro_over_the_line_gains_no_lap():
    scene = Scene(LOOP.format("1n"), base_dv=7, laps=2).play(1, steer="3,2n 2,2n 3,2n 2,2n 3,2n 2,2n 3,2n")
    assert (scene.cart().laps, scene.cart().crossings, scene.cart().hand_limit, scene.row["winner"]) == (1, 1, 1, 0)


def test_backing_over_the_line_must_be_made_good():
    scene = Scene(LOOP.format(".").replace("> .", "> 1w"), base_dv=3, laps=1).play(2, steer="2,2n 2,2e")
    assert (scene.at(), scene.cart().crossings, scene.row["winner"]) == ("4,2e", 0, 0)


def test_a_lap_raises_the_limits_draws_two_places_one_and_trims():
    scene = Scene(LOOP.format("1e"), hand=2, hands={1: "exalted-tassel exalted-tassel"}, pile="upshift upshift")
    scene.play(2, place="upshift")
    assert (scene.cart().hand_limit, scene.cart().powerup_limit, len(scene.asked["place"])) == (3, 4, 1)
    assert (scene.driven, scene.asked["trim"]) == ([2], [])
    scene = Scene(LOOP.format("1e"), hand=2, hands={1: "exalted-tassel exalted-tassel"}, pile="upshift upshift")
    assert scene.play(2, trim="upshift").held(scene.state.hands[0]) == "exalted-tassel exalted-tassel upshift"


def test_other_modifiers_placed_on_a_lap_hold_at_once():
    scene = Scene(LOOP.format("1e"), pile="disc-brakes").play(3, place="disc-brakes")
    assert scene.asked["brake at"] == ["3,2e", "4,2e"]


def test_a_lap_is_dealt_with_before_that_squares_chance_to_attack():
    scene = Scene(LOOP.format("1e").replace("> .", "> 2e"), pile="upshift").play(3)
    assert scene.asked["order"][:2] == ["place", "attack"]


def test_without_growing_limits_a_lap_draws_nothing_but_may_place():
    scene = Scene(LOOP.format("1e"), limits_grow=False, hand=1, hands={1: "upshift"}, pile="nitro").play(
        1, place="no upshift"
    )
    assert (scene.cart().hand_limit, scene.race.cards_left, scene.cart().mods.dv) == (1, 1, 1)


def test_a_mandatory_stop_makes_the_line_a_wall_to_drives_and_slides():
    assert Scene(LOOP.format("1e"), pits={1: "black-flag"}, laps=1).play(3).at() == "2,2e"
    assert "3,2n" not in Scene(LOOP.format("1n"), pits={1: "black-flag"}).play(1).asked["steer"][0]


def test_a_mandatory_stop_leaves_other_crossings_free():
    scene = Scene(LOOP.format("1e"), pits={1: "black-flag"})
    scene.cart().crossings = -1
    assert scene.play(2).at() == "4,2e"


def test_trailer_dv_is_for_the_cart_with_the_most_steps_left():
    assert Scene(". . 1w . . . 2w\n. # # # # # .\nS . . > . . .", trailer_dv=2).play(1, 1, turns=2).moves == [
        (1, 1),
        (3, 1),
    ]


def test_trailer_dv_is_not_for_a_tie_or_a_time_trial():
    assert Scene(". . . . .\n. # # # .\nS 1e . > .\n# 2e . > .", trailer_dv=2).play(1).moves == [(1, 1)]
    assert Scene(LOOP.format("1e"), trailer_dv=2).play(1).moves == [(1, 1)]
