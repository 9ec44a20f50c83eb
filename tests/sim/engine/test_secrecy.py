"""Hidden cards are dealt afresh in the middle of a game, and all that a strategy is handed must stay the same."""

from functools import partial
from random import Random

import pytest

import sim
from sim.engine.referee import CHOSE
from sim.games.fast111.state import Event as Fast111Event
from sim.games.formula_c.piles import add
from sim.games.formula_c.state import Event as FormulaCEvent
from sim.jit.records import clear
from sim.matches.match import Match
from sim.matches.simulator import Simulator
from strategies.lookup import find_all


def views(simulator, game, turn, begins, reveals, redeal):
    """The bytes of `race` at each decision, from the start of a turn until a hidden card comes to light."""
    state, seen, phase = simulator.new_state(), [], ["before"]
    addresses = state.seen.layout.fields[[each.name for each in state.seen.layout.fields].index("players")].offset

    def hear(event, *_):
        if phase[0] == "before" and event == begins and state.seen.turn == turn:
            phase[0] = "hidden"
            redeal(state)
        elif phase[0] == "hidden" and reveals(state, event):
            phase[0] = "after"
        elif phase[0] == "hidden" and event == CHOSE:
            seen.append(bytes(state.seen)[addresses:])

    return seen, simulator.watch(game, state, hear)


def assert_blind(rules, begins, reveals, redeal):
    simulator = Simulator(Match(rules, find_all(rules.game, ["expert"]), 1))
    decisions = other_games = 0
    for game in range(25):
        rng = Random(game)
        seen, row = views(simulator, game, 1 + game % 3, begins, reveals(), lambda state: None)
        again, other = views(simulator, game, 1 + game % 3, begins, reveals(), partial(redeal, rng))
        assert seen == again
        decisions, other_games = decisions + len(seen), other_games + (row != other)
    assert decisions > 15 and other_games > 20


def test_fast111_shows_nothing_of_the_pile_under_the_card_drawn():
    def second_card():
        drawn = []
        return lambda state, event: event == Fast111Event.DREW and (drawn.append(event) or len(drawn) == 2)

    def shuffle(rng, state):
        under = state.seen.cards_left - 1
        state.pile[:under] = rng.sample(state.pile[:under], under)

    assert_blind(sim.load_rules("fast111"), Fast111Event.TURN, second_card, shuffle)


def redeal_hands(rng, state, with_pile):
    race = state.seen
    hands = [state.hands[seat] for seat in range(race.players) if seat != race.me]
    cards = [kind for hand in hands for kind, copies in enumerate(hand.count) for _ in range(copies)]
    cards += state.pile[: race.cards_left] * with_pile
    rng.shuffle(cards)
    for hand in hands:
        size = hand.size
        clear(hand)
        for _ in range(size):
            add(hand, cards.pop())
    state.pile[: len(cards)] = cards


@pytest.mark.parametrize("with_pile", [False, True])
def test_formula_c_shows_nothing_of_other_hands_or_of_the_pile(with_pile):
    def reveals(state, event):
        # Only the holder of a cancel card is asked, so a harmful card can bring one to light.
        played = event == FormulaCEvent.PLAYED
        return played or event == FormulaCEvent.TURN or (with_pile and event == FormulaCEvent.DREW)

    redeal = partial(redeal_hands, with_pile=with_pile)
    assert_blind(sim.load_rules("formula-c"), FormulaCEvent.TURN, lambda: reveals, redeal)
