"""What is called certain comes true under any luck, and nothing else is called so."""

import pytest

import sim
from sim.games.registry import GAME_KEYS
from sim.positions.endings import LOSS, WIN, Endings, result_of
from sim.positions.position import situation_of
from tests.support.positions import cart, random_game, texts, write

SHORT = {
    "fast111": {"track.map": "....\n" * 6 + "SSSS"},
    "formula-c": {"rules.laps": 1, "rules.players": 2},
}
ONE_CARD = {"extends": "formula-c", "rules": {"hand": 1, "limits_grow": False}}


def certain(position):
    endings = Endings(position.rules).of(situation_of(position))
    return dict(zip(texts(position), map(result_of, endings), strict=True))


@pytest.mark.parametrize("game", GAME_KEYS)
def test_certain_endings_come_true_however_the_cards_and_dice_lie(game):
    rules, results = sim.load_rules(game, SHORT[game], warn=False), set()
    search = Endings(rules)
    for position in (each for seed in range(10) for each in random_game(rules, seed)[-8:-1]):
        for option, ending in enumerate(search.of(situation_of(position))):
            for seed in range(5 if ending else 0):
                results.add(ending.result)
                end = position.redeal(seed).play(option)
                for choice in ending.choices[1:]:
                    end = end.play(choice)
                while ending.result == LOSS and not end.is_over:
                    end = end.play(seed % len(end.options))
                assert end.turn == position.turn and end.winner in ending.winners
                assert (end.winner == position.seat) == (ending.result == WIN)
    assert results == ({WIN, LOSS} if game == "fast111" else {WIN})


def test_a_win_on_any_roll_is_not_certain_before_the_roll():
    carts = [cart(14, 9, laps=2, hand=["nitro"]), cart(3, 8, "left", hand_size=1)]
    assert set(certain(sim.load_position(write(ONE_CARD, carts))).values()) == {None}
    assert certain(sim.load_position(write(ONE_CARD, carts, so_far=["rolls 1"])))["plays no card"] == WIN


@pytest.mark.parametrize("held", ["exalted-tassel", "upshift"])
def test_a_card_that_a_rival_might_cancel_is_not_certain_whatever_the_rival_holds(held):
    carts = [cart(14, 4, laps=2, powerups=["upshift"], hand=["stall"]), cart(3, 8, "left", hand=[held])]
    rules = ONE_CARD | {"house_rules": {"cards-between-dvs": True}}
    position = sim.load_position(write(rules, carts, so_far=["rolls 3"]))
    while "plays stall on cart 2" not in texts(position):
        position = position.play(0)
    found = certain(position)
    assert found.pop("plays stall on cart 2") is None and set(found.values()) == {WIN}
