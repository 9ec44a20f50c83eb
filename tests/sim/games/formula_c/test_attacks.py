import pytest

from sim.games.formula_c.state import Event
from tests.support.formula_c import Scene

SURROUNDED = "6n 2n .\n5n 1e 3n\n. 4n ."
NOSE_TO_TAIL = "1e 2e . . . . . . . ."
ARMS = {"cannon": {"count": 1, "kind": "powerup", "attack": 9}, "fort": {"count": 1, "kind": "powerup", "defense": 9}}
SURE_HIT, SURE_MISS = ({"cards": ARMS, "powerups": held} for held in ({1: "cannon"}, {2: "fort"}))


def test_carts_in_front_and_beside_are_in_reach_but_not_behind_or_diagonally():
    assert Scene(SURROUNDED).play(1).asked["attack"] == [">2 >3 >4 no"]


def test_attack_behind_adds_the_square_behind():
    assert Scene(SURROUNDED, attack_behind=True).play(1).asked["attack"] == [">2 >3 >4 >5 no"]


def test_attacks_can_be_switched_off():
    assert Scene(SURROUNDED, attacks=False).play(1).asked["attack"] == []


def test_the_chance_comes_after_each_square_and_after_a_steer_that_changed_something():
    drawing = "1e . . . .\n. 2n . 3n ."
    assert Scene(drawing).play(3).asked["attack at"] == ["1,0e", "3,0e"]
    assert Scene(drawing).play(3, steer="3,0s").asked["attack at"] == ["1,0e", "3,0e", "3,0s"]


def test_an_attack_ends_the_turn_where_it_is_made():
    scene = Scene("1e . . . .\n. 2n . . .", hands={1: "stall"}, **SURE_MISS).play(4, attack=">2")
    assert (scene.at(), scene.asked["steer"], scene.asked["after_move"], len(scene.asked["before_dice"])) == (
        "1,0e",
        [],
        [],
        1,
    )


def test_a_hit_wins_a_whole_turn_and_the_defender_suffers_nothing():
    scene = Scene(NOSE_TO_TAIL, **SURE_HIT).play(1, 1, 1, turns=3, attack=">2")
    assert (scene.seats, scene.at(2)) == ([1, 1, 2], "2,0e")
    assert [scene.row[f"{name}_1"] for name in ("attacks_made", "attacks_won", "extra_turns")] == [1, 1, 1]


def test_a_miss_passes_the_turn():
    assert Scene(NOSE_TO_TAIL, **SURE_MISS).play(turns=2, attack=">2").seats == [1, 2]


@pytest.mark.parametrize("wins_ties", [False, True])
def test_each_side_adds_its_bonus_to_one_die_and_a_tie_is_a_miss(wins_ties):
    scene = Scene("1e 2w", powerups={1: "ram-bar ram-bar", 2: "roll-cage"}, attacker_wins_ties=wins_ties)
    scene.decide = lambda options: len(options) - 1 if options[-1].target == 1 else 0
    throws = scene.play(turns=400).events[Event.ATTACKED]
    assert {attack for attack, _, _ in throws} == set(range(3, 9)) and {defense for _, defense, _ in throws} == set(
        range(2, 8)
    )
    assert all(hit == (attack > defense or (wins_ties and attack == defense)) for attack, defense, hit in throws)


def test_at_max_attack_turns_no_attack_is_offered_until_play_passes_on():
    scene = Scene("1e 2e", max_attack_turns=2, **SURE_HIT).play(turns=5, attack=">2 >2")
    assert (scene.seats, len(scene.asked["attack"])) == ([1, 1, 1, 2, 1], 3)


def test_an_extra_turn_card_comes_on_top_of_a_hit():
    scene = Scene(NOSE_TO_TAIL, hands={1: "second-wind"}, **SURE_HIT).play(
        turns=4, attack=">2", before_dice="second-wind"
    )
    assert scene.seats == [1, 1, 1, 2]


def test_max_turns_is_checked_before_an_extra_turn():
    row = Scene(NOSE_TO_TAIL, **SURE_HIT).play(turns=1, attack=">2").row
    assert (row["turns"], row["winner"], row["extra_turns_1"]) == (1, 0, 0)
