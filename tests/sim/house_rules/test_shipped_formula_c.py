"""Each rule that ships with Formula C Minus, and cards with a target, on drawn positions."""

import pytest

from sim.games.formula_c.state import Event
from tests.support.formula_c import Scene

ROAD = "1e " + ". " * 19
LOOP = """
    .  .  .  .  .  .  .  .
    .  #  #  #  #  #  #  .
    3e 2e .  1e >  .  .  S
"""


def test_die_per_dv_rolls_again_for_each_later_dv_and_cards_still_count():
    scene = Scene(ROAD, powerups={1: "upshift upshift hot-cam"}, house_rules="die-per-dv").play(1, 5, 3)
    assert scene.driven == [2, 6, 4]


def test_two_upshifts_takes_back_a_third_that_is_dealt_and_bars_placing_one():
    scene = Scene(
        ROAD, powerups={1: "upshift upshift upshift"}, hands={1: "upshift hot-cam"}, house_rules="two-upshifts"
    )
    assert scene.play(1).asked["place"] == ["hot-cam no"]
    assert scene.held(scene.cart().powerups) == "upshift upshift" and scene.race.cards_left == 1
    scene = Scene(ROAD, powerups={1: "upshift"}, hands={1: "upshift upshift"}, house_rules="two-upshifts")
    assert scene.play(1, place="upshift").asked["place"] == ["no upshift"] and scene.moves == [(3, 1)]


def test_powerup_draft_goes_round_from_the_last_seat():
    scene = Scene(
        "1e . . .\n# # # #\n2e . . .",
        powerups={1: "upshift hot-cam", 2: "ram-bar roll-cage"},
        house_rules="powerup-draft",
        answers=["picks upshift", "picks ram-bar", "picks hot-cam"],
    ).play(1)
    assert [(seat, len(options)) for seat, options in scene.questions] == [(2, 4), (1, 3), (2, 2)]
    assert [scene.held(scene.cart(n).powerups) for n in (1, 2)] == ["ram-bar roll-cage", "hot-cam upshift"]
    assert (scene.row["opening_upshifts_1"], scene.row["opening_upshifts_2"]) == (0, 1)


FINISHING = """
    .  .  .  .  .  .  .  .
    .  #  #  #  #  #  #  .
    .  .  1e >  .  .  .  S
    .  .  2e >  .  .  .  S
"""


@pytest.mark.parametrize(("rolls", "winner"), [((2, 4), 2), ((4, 2), 1), ((3, 4), 2), ((3, 3), 1)])
def test_finish_the_round_gives_every_seat_its_turn_and_the_furthest_wins(rolls, winner):
    """Seat 2's lane is a step longer, so 3 and 4 leave them level."""
    scene = Scene(FINISHING, laps=1, attacks=False, house_rules="finish-the-round").play(*rolls, turns=9)
    assert (scene.row["winner"], scene.row["turns"]) == (winner, 2)
    assert (scene.at(1), scene.at(2)) == (f"{2 + rolls[0]},2e", f"{2 + rolls[1]},3e")


@pytest.mark.parametrize(
    ("road", "roll", "left"), [("1e . #", 4, ""), ("1e . #", 3, "upshift"), ("1e . 2e #", 6, "upshift")]
)
def test_wall_damage_needs_three_squares_and_a_wall(road, roll, left):
    scene = Scene(road, powerups={1: "upshift"}, base_dv=0, house_rules="wall-damage").play(roll)
    assert scene.held(scene.cart().powerups) == left and scene.race.discards.size == (not left)


def test_blue_shell_can_hit_only_the_leader():
    behind = LOOP.replace("1e", "9e").replace("3e", "1e").replace("9e", "3e")
    scene = Scene(behind, hands={1: "blue-shell"}, house_rules="blue-shell").play(1, before_roll="blue-shell>3")
    assert scene.asked["before_roll"] == ["blue-shell>3 no"] and [scene.cart(n).owes for n in (2, 3)] == [0, 1]
    assert not Scene(LOOP, hands={1: "blue-shell"}, house_rules="blue-shell").play(1).asked["before_roll"]


@pytest.mark.parametrize(
    ("target", "options"), [("last", ["x>3 no"]), ("leader", []), ("next-ahead", []), ("any", ["x>2 x>3 no"])]
)
def test_a_harmful_card_with_a_target(target, options):
    card = {"x": {"count": 1, "kind": "whammy", "lose_turns": 1, "target": target}}
    asked = Scene(LOOP, hands={1: "x"}, cards=card).play(1).asked["before_roll"]
    assert [set(each.split()) for each in asked] == [set(each.split()) for each in options]


def test_banana_stops_the_next_cart_once_and_not_the_one_that_left_it():
    scene = Scene(
        "3e 2e . 1e . . . . . . . .", hands={1: "banana"}, powerups={2: "upshift"}, attacks=False, house_rules="banana"
    )
    scene.play(6, 5, 2, turns=2, before_roll="banana")
    assert (scene.at(1), scene.at(2)) == ("9,0e", "3,0e")
    assert scene.views.keeping.symbols() == []


def test_elimination_takes_out_the_last_cart_at_the_first_completion_only_and_skips_its_turns():
    scene = Scene(LOOP, attacks=False, house_rules="elimination").play(3, 4, 1, 1, turns=4)
    assert scene.race.out_cars == 0b100 and scene.seats == [1, 2, 1, 2] and scene.cart(2).laps == 1
    assert scene.race.cart_on[scene.cart(3).pose >> 2] == 0


def test_the_last_cart_left_wins():
    assert Scene(LOOP.replace("3e", "."), attacks=False, house_rules="elimination").play(3, turns=5).row["winner"] == 1


def test_opening_truce_lasts_one_round():
    scene = Scene("1e . . . .\n# # # # #\n2e . . . .", hands={1: "stall"}, house_rules="opening-truce")
    assert not scene.play(1, 1, turns=2).asked["before_roll"]
    assert scene.play(1).asked["before_roll"] == ["no stall>2"]


@pytest.mark.parametrize(("answer", "at"), [("declines", "1,0e"), ("accepts it", "3,0e")])
def test_an_extra_turn_may_be_declined_under_the_other_reading(answer, at):
    scene = Scene(ROAD, hands={1: "second-wind"}, house_rules="optional-extra-turn", answers=[answer])
    assert scene.play(1, 2, turns=2, after_move="second-wind").at() == at and len(scene.questions) == 1


@pytest.mark.parametrize(("card", "driven"), [("nitro", [2, 2, 2, 2]), ("second-chance", [2, 5])])
def test_cards_between_dvs_hold_for_the_dvs_left(card, driven):
    scene = Scene(ROAD, hands={1: card}, powerups={1: "upshift"}, house_rules="cards-between-dvs")
    assert scene.play(2, 5, between_dvs=card).driven == driven


@pytest.mark.parametrize(("road", "roll", "stops"), [("P1e P P .", 2, 1), ("P1e P P .", 3, 0), ("1e P P .", 2, 0)])
def test_any_whole_turn_in_the_pits_is_a_stop_under_the_other_reading(road, roll, stops):
    scene = Scene(road, pits={1: "slow-puncture"}, house_rules="pit-stop-any-turn").play(roll)
    assert len(scene.events[Event.PIT_STOP]) == stops and scene.cart().pits.size == 1 - stops
