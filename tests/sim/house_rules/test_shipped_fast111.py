"""Each rule that ships with Fast 111's, and cards with a target, on drawn positions."""

import pytest

from sim.house_rules.hooks.state import HAND, IN_PLAY
from tests.support.fast111 import Scene, one_play


def kept(scene, place):
    return scene.views.keeping.cards_at(place)


def test_hand_of_three_deals_hands_and_the_chosen_card_is_used_and_replaced():
    drawing = """
        .d #
        .c #
        .b #
        .a #
        1  2
    """
    cards = ["ahead 1", "ahead 2", "ahead 3", "ahead 4", "back 1", "back 1", "back 1"]
    scene = Scene(drawing, opponent_play=False, house_rules="hand-of-three").set_up(*cards)
    asked = []
    scene.answer = lambda words: asked.append(words.options()) or len(asked[-1]) - 1
    scene.play_turns(1)
    assert len(asked[0]) == 3
    used = f"card {asked[0][-1].number}"
    assert [len(kept(scene, HAND + seat)) for seat in (0, 1)] == [3, 3] and scene.race.cards_left == 0
    assert used not in kept(scene, HAND) and scene.race.discards[asked[0][-1].number] == 1
    effect, spaces = cards[asked[0][-1].number].split()
    assert scene.cars[0] == ("abcd"[int(spaces) - 1] if effect == "ahead" else "?")


LADDER = """
    .f # .
    .e # .
    .d # 2x
    .c # .
    .b # .
    1a # .
"""


@pytest.mark.parametrize(("me", "choose", "cars"), [(1, "", "d x"), (2, "1c", "c x")])
def test_own_catch_up_helps_the_last_car_only_on_its_owners_play(me, choose, cars):
    scene = Scene(LADDER, me=me, house_rules="own-catch-up", opponent_play=me == 2).play(
        "ahead 2", "back 9", choose=choose
    )
    assert scene.cars == cars


def test_own_catch_up_leaves_the_leader_alone():
    assert (
        one_play(LADDER.replace("1a", "2a").replace("2x", "1x"), "ahead 1", house_rules="own-catch-up").row[
            "steps_left_1"
        ]
        == 2
    )


def test_trailer_card_moves_the_last_car_and_not_the_leader():
    assert one_play(LADDER, "leader 2", me=2, house_rules="trailer-card").cars == "c x"
    assert one_play(LADDER, "leader 2", me=2).cars == "a ?"


FIELD = """
    .  .  .  .
    .  .  .  4d
    .  .  3c .
    .  .  .  .
    .  2b .  .
    1a .  .  .
"""


def test_swap_card_changes_places_with_the_next_car_ahead_and_is_no_use_to_the_leader():
    assert one_play(FIELD, "swap", me=2, house_rules="swap-card").cars == "a c b d"
    assert one_play(FIELD, "swap", me=4, house_rules="swap-card").cars == "a b c d"


@pytest.mark.parametrize(
    ("target", "cars"),
    [("leader", "a b c (d)"), ("last", "(a) b c d"), ("next-ahead", "a b (c) d"), ("any", "a (b) c d")],
)
def test_a_card_with_a_target_is_used_on_that_car_whatever_side_the_play_is_for(target, cars):
    assert one_play(FIELD, f"off 0 {target}", me=2).cars == cars


def test_level_cars_share_a_target_and_the_player_picks():
    assert one_play("2a 3b .\n. . 1c", "off 0 leader", choose="3").asked == ["2 3"]


def test_shield_card_is_kept_and_cancels_one_card():
    scene = Scene("1a 2b", house_rules="shield-card", opponent_play=False).play("shield", "off")
    assert kept(scene, IN_PLAY) == ["shield"] and scene.race.cards_kept == 1
    scene = Scene("1a 2b", house_rules="shield-card").play("shield", "off", choose="1")
    assert scene.cars == "a b" and kept(scene, IN_PLAY) == [] and list(scene.race.discards[:2]) == [1, 1]
    assert Scene("1a 2b", house_rules="shield-card").play("shield", "off", choose="2").cars == "a (b)"


def test_oil_slicks_skid_a_car_that_stops_there_and_not_one_that_passes():
    drawing = """
        #  .c #  .
        .b Oa #  .
        #  1  #  2x
    """
    assert one_play(drawing, "ahead 1", choose="1a", house_rules="oil-slicks").cars == "b x"
    assert one_play(drawing, "ahead 1", choose="1a", house_rules={"oil-slicks": {"lanes": 2}}).cars == "(a) x"
    assert one_play(drawing.replace(".b", "#"), "ahead 2", house_rules="oil-slicks").cars == "c x"


def test_shortcut_takes_an_exact_stop_and_an_empty_landing():
    drawing = "Ld # .\n.c # .\n.b # .\nJa # .\n1 # 2x"
    assert one_play(drawing, "ahead 1", house_rules="shortcut").cars == "d x"
    assert one_play(drawing, "ahead 2", house_rules="shortcut").cars == "b x"
    assert one_play(drawing.replace("2x", ".").replace("Ld", "L2d"), "ahead 1", house_rules="shortcut").cars == "a d"


def test_slipstream_gives_one_step_behind_a_car_and_only_one():
    drawing = """
        #  3y #  .  .  .
        2x .b #  .  .  .
        .a #  #  .  .  .
        1  #  #  S  S  S
        S  #  #  .  .  .
    """
    assert one_play(drawing, "ahead 1", house_rules="slipstream").cars == "b x y"
    assert one_play(drawing.replace(".b", "4b"), "ahead 1", house_rules="slipstream").cars == "a x y b"
    assert one_play(drawing.replace("2x", ".x").replace("3y", "2y"), "ahead 1", house_rules="slipstream").cars == "a y"


def test_part_moves_go_as_far_as_the_way_is_free():
    drawing = "2x #\n.b #\n.a #\n1z #\nS S"
    assert one_play(drawing, "ahead 5", house_rules="part-moves").cars == "b x"
    assert one_play(drawing, "ahead 5").cars == "z x"


def test_back_2_works_on_a_car_that_has_come_back_to_its_start_only_under_the_other_reading():
    drawing = ".  # .\n.  # .\nS1s # S2\n.  # .\n.b # ."
    cards = "ahead 1", "back 9", "back 1", "back 9", "back 2", "back 9"

    def ends(*cards, **rules):
        scene = Scene(drawing, opponent_play=False, **rules).set_up(*cards)
        scene._script = []
        for index in range(len(cards)):  # The pile shuffles itself beyond two cards.
            scene.state.pile[0], scene.race.cards_left, scene.race.me = index, 1, index % 2
            scene.play_turns(1)
        return scene.cars[0]

    assert (ends(*cards, house_rules="back-after-return"), ends(*cards)) == ("b", "s")
    assert ends("back 2", "back 9", house_rules="back-after-return") == "s"
