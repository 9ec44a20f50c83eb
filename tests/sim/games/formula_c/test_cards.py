from dataclasses import replace

import pytest

import sim
import strategies
from sim.engine.referee import DEALT
from sim.games.formula_c.state import Event
from sim.matches.match import Match
from sim.matches.simulator import Simulator
from strategies.lookup import find_all
from tests.support.formula_c import Scene

APART = "1e . . . . . . . . .\n# # # # # # # # # #\n2e . . . . . . . . ."
EVERYTHING = "nitro second-chance shove second-wind exalted-tassel stall fouled-plugs"


def test_a_turn_goes_discard_place_cards_stay_roll_move_cards():
    scene = Scene(APART.replace("1e", "P1e"), hands={1: "upshift stall nitro"}, pits={1: "fouled-plugs"}).play(1)
    assert scene.asked["order"] == ["discard", "place", "before_roll", "stay", "after_roll", "steer", "after_move"]


def test_one_card_may_be_discarded_and_the_hand_is_drawn_up_to_its_limit():
    scene = Scene(APART, hand=3, hands={1: "shove shove"}, pile="upshift " * 5).play(1, discard="shove")
    assert scene.asked["discard"] == ["no shove"] and scene.held(scene.state.hands[0]) == "shove upshift upshift"


def test_an_empty_pile_takes_the_discards_and_with_none_no_card_is_drawn():
    scene = Scene(APART, hand=3, hands={1: "shove"}).play(1, discard="shove")
    assert (scene.held(scene.state.hands[0]), scene.race.discards.size) == ("shove", 0)


def test_powerups_are_placed_until_done_and_at_the_limit_replace_a_different_one():
    scene = Scene(APART, house={"powerups": 2}, powerups={1: "hot-cam"}, hands={1: "upshift upshift"})
    scene.play(1, place="upshift upshift/hot-cam")
    assert scene.asked["place"] == ["no upshift", "no upshift/hot-cam"]
    assert (scene.held(scene.race.discards), scene.moves) == ("hot-cam", [(3, 1)])


def test_each_card_is_playable_in_its_own_windows():
    asked = Scene(APART, hands={1: EVERYTHING}).play(1).asked
    assert asked["before_roll"] == ["fouled-plugs>2 no stall>2"]
    assert asked["after_roll"] == ["nitro no second-chance"]
    assert asked["after_move"] == ["fouled-plugs>2 no second-wind stall>2"]
    asked = Scene("1e 2e", hands={1: EVERYTHING}).play(1, attack=">2").asked
    assert asked["before_dice"] == ["fouled-plugs>2 no second-wind shove stall>2"]


def test_a_one_shot_holds_for_the_turn_and_not_into_an_extra_turn():
    scene = Scene(APART, hands={1: "nitro second-wind"}).play(
        1, 1, turns=2, after_roll="nitro", after_move="second-wind"
    )
    assert (scene.seats, scene.moves, scene.held(scene.race.discards)) == (
        [1, 1],
        [(3, 1), (1, 1)],
        "nitro second-wind",
    )


def test_a_one_shot_adds_to_the_attack():
    cards = {"ram": {"count": 1, "kind": "one-shot", "attack": 10}}
    scene = Scene("1e 2e", hands={1: "ram"}, cards=cards).play(1, attack=">2", before_dice="ram")
    assert scene.events[Event.ATTACKED][0][0] > 10 and scene.cart().mods.attack == 0


def test_a_reroll_stands_even_when_lower():
    assert Scene(APART, hands={1: "second-chance"}).play(5, 2, after_roll="second-chance").moves == [(1, 2)]


def test_lost_turns_add_up_and_each_is_paid_by_doing_nothing():
    scene = Scene(APART, hands={1: "stall stall", 2: "shove"}).play(1, 1, 1, 1, turns=6, before_roll="stall>2 stall>2")
    assert (scene.row["lost_turns_2"], scene.at(2), scene.asked["discard"].count("no shove")) == (2, "1,2e", 1)


def test_destroy_takes_the_chosen_powerup_and_needs_a_target_with_one():
    scene = Scene(APART + "\n3e" + " #" * 9, hands={1: "sabotage"}, powerups={2: "upshift upshift hot-cam"})
    scene.play(1, before_roll="sabotage>2/upshift")
    assert scene.asked["before_roll"] == ["no sabotage>2/hot-cam sabotage>2/upshift"]
    assert (scene.held(scene.cart(2).powerups), scene.held(scene.race.discards)) == (
        "hot-cam upshift",
        "sabotage upshift",
    )


def test_spin_turns_the_target_round():
    assert Scene(APART, hands={1: "oil-slick"}).play(1, after_move="oil-slick>2").at(2) == "0,2w"


@pytest.mark.parametrize("card", ["stall", "black-flag"])
def test_cancel_is_played_out_of_turn_even_when_owing_and_both_cards_are_discarded(card):
    scene = Scene(APART, hands={1: card, 2: "exalted-tassel"})
    scene.cart(2).owes = 1
    scene.play(1, before_roll=f"{card}>2", cancel="exalted-tassel")
    assert (scene.cart(2).owes, scene.cart(2).pits.size, scene.race.discards.size, scene.state.hands[1].size) == (
        1,
        0,
        2,
        0,
    )


def test_cancel_may_be_withheld():
    assert (
        Scene(APART, hands={1: "stall", 2: "exalted-tassel"}).play(1, before_roll="stall>2", cancel="no").cart(2).owes
        == 1
    )


def test_a_pits_card_stays_on_its_target():
    scene = Scene(APART, hands={1: "slow-puncture"}).play(1, 6, 1, 6, turns=4, before_roll="slow-puncture>2")
    assert scene.moves[1::2] == [(1, 3), (1, 3)] and scene.race.discards.size == 0


def test_staying_in_the_pits_ends_the_turn_and_clears_every_pits_card():
    scene = Scene("P1e . .", pits={1: "black-flag fouled-plugs"}).play(stay="yes")
    assert (scene.moves, scene.held(scene.race.discards), scene.row["pit_stops_1"]) == (
        [],
        "black-flag fouled-plugs",
        1,
    )
    assert (scene.cart().mods.dv, scene.cart().mods.mandatory) == (0, 0)


def test_staying_needs_a_pit_square_and_a_pits_card():
    assert Scene("P1e . .").play(1).asked["stay"] == Scene("1e P .", pits={1: "black-flag"}).play(1).asked["stay"] == []


def test_a_lost_turn_in_the_pits_is_a_pit_stop():
    scene = Scene("P1e . .", pits={1: "black-flag"})
    scene.cart().owes = 1
    assert scene.play().cart().pits.size == 0


def test_a_new_card_is_made_of_listed_effects_with_no_code():
    cards = {"wreck": {"count": 1, "kind": "whammy", "lose_turns": 2, "spin": True, "destroy": True}}
    scene = Scene(APART, hands={1: "wreck"}, powerups={2: "upshift"}, cards=cards).play(
        1, before_roll="wreck>2/upshift"
    )
    assert (scene.cart(2).owes, scene.at(2), scene.cart(2).powerups.size) == (2, "0,2w", 0)


def openings(settings=(), lineup=None, event=DEALT):
    rules = sim.load_rules("formula-c", {"rules.max_turns": 1, **dict(settings)})
    simulator = Simulator(Match(rules, lineup or find_all("formula-c", ["random"]), 1, fixed_seats=True))
    for game in range(20):
        state, copies = simulator.new_state(), []
        row = simulator.watch(
            game, state, lambda e, *_, t=state, c=copies: e == event and c.append(type(t).from_buffer_copy(t))
        )
        yield copies[0], row


def test_the_deal():
    for state, row in openings({"rules.extra_cards.2": 2}):
        carts = state.seen.carts[:4]
        assert [(cart.powerups.size, cart.pose & 3, cart.crossings) for cart in carts] == [(3, 1, -1)] * 4
        assert all(cart.powerups.kinds < 1 << 7 for cart in carts)  # the first seven kinds are the POWERUPs
        assert [hand.size for hand in state.hands[:4]] == [3, 5, 3, 3] and state.seen.cards_left == 60 - 26
        assert row["opening_upshifts_1"] == carts[0].powerups.count[0]


def test_a_start_past_the_line_begins_on_its_first_lap():
    settings = {"track.map": "P....\n.###.\nS.>S.", "rules.players": 2, "rules.laps": 1}
    for state, row in openings(settings):
        by_start = {row[f"start_{seat + 1}"]: state.seen.carts[seat].crossings for seat in range(2)}
        assert by_start == {1: -1, 2: 0}


def test_a_head_start_hops_ahead_and_counts_the_line():
    pairs = zip(openings(), openings({"rules.head_start.4": 3}, event=Event.TURN), strict=True)
    for (before, _), (after, _) in pairs:
        assert after.seen.carts[3].pose == before.seen.carts[3].pose + 3 * 4 and after.seen.carts[3].crossings == 0


@pytest.mark.parametrize(("card", "kind"), [("disc-brakes", 6), ("second-wind", 10)])
def test_a_card_can_be_fixed_into_one_players_opening_deal(card, kind):
    chance = strategies.find("formula-c", "random")
    for state, _ in openings(lineup=[replace(chance, opening_card=card, title="gifted"), chance]):
        assert state.seen.carts[0].powerups.count[kind] + state.hands[0].count[kind] == 1
        assert (state.seen.carts[0].powerups.size, state.hands[0].size, state.seen.cards_left) == (3, 3, 36)
        assert all(cart.powerups.kinds < 1 << 7 for cart in state.seen.carts[:4])
