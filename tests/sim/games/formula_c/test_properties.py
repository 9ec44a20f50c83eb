from collections import Counter

import pytest

import sim
from sim.engine.referee import CHOSE
from sim.games.formula_c.map import map_of
from sim.games.formula_c.state import Event
from sim.matches.match import Match
from sim.matches.simulator import Simulator
from strategies.lookup import find_all
from tests.support.generated import generated_rules


def counted(cards):
    counts = +Counter(dict(enumerate(cards.count)))
    assert (cards.size, cards.kinds) == (counts.total(), sum(1 << kind for kind in counts))
    return counts


@pytest.mark.parametrize("seed", range(100, 125))
def test_no_shared_square_no_card_lost_and_every_game_is_accounted_for(seed):
    rules = sim.load_rules(generated_rules("formula-c", seed), {"rules.head_start.1": seed % 3}, warn=False)
    simulator = Simulator(Match(rules, find_all("formula-c", ["greedy", "random"][: rules.players]), seed))
    state, road, cards = simulator.new_state(), map_of(rules).road, list(rules.cards.values())
    race = state.seen

    def check(event, *_):
        if event != Event.TURN_ENDED:
            return
        carts = race.carts[: rules.players]
        squares = {cart.pose >> 2: seat + 1 for seat, cart in enumerate(carts)}
        assert len(squares) == rules.players and squares == {s: race.cart_on[s] for s in road if race.cart_on[s]}
        everywhere = Counter(state.pile[: race.cards_left]) + counted(race.discards)
        for cart, hand in zip(carts, state.hands, strict=False):
            in_play = counted(cart.powerups) + counted(cart.pits)
            assert cart.mods.dv == sum(cards[kind].dv * copies for kind, copies in in_play.items())
            assert cart.powerups.size <= cart.powerup_limit and cart.hand_size == hand.size <= cart.hand_limit
            everywhere += in_play + counted(hand)
        assert everywhere == {kind: card.count for kind, card in enumerate(cards)}

    for game in range(2):
        simulator.watch(game, state, check)
    rows = simulator.play(0, 200)
    assert ((rows["winner"] > 0) | (rows["turns"] == rules.house.max_turns)).all()


def test_a_strategy_is_shown_its_own_hand_when_it_may_cancel():
    rules = sim.load_rules("formula-c", {"cards.exalted-tassel.count": 20, "rules.max_turns": 60})
    simulator = Simulator(Match(rules, find_all("formula-c", ["random"]), 1))
    state, mover, cancels = simulator.new_state(), [0], []

    def check(event, *_):
        mover[0] = state.seen.me if event == Event.TURN else mover[0]
        if event == CHOSE and state.seen.me != mover[0]:
            cancels.append(counted(state.seen.hand) == counted(state.hands[state.seen.me]))

    simulator.watch(0, state, check)
    assert cancels and all(cancels)


def test_the_largest_board_plays():
    ring = ["." * 64] * 3 + ["..." + "#" * 58 + "..."] * 58 + ["PSSS>" + "." * 59] * 3
    rules = sim.load_rules("formula-c", {"track.map": "\n".join(ring), "rules.players": 8, "rules.laps": 1})
    assert sim.simulate(rules, find_all("formula-c", "greedy"), games=50, seed=1).facts["unfinished"] == 0
