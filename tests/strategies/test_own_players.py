"""`search`, `perfect` and `greedy`, which play a designer's game with no training."""

from math import sqrt

import pytest

import sim
from strategies.own import perfect
from tests.support.command import refusal
from tests.support.own_games import rules_of, write_game
from tests.support.solvers import pig, shut_the_box, ur

# Whoever leaves a multiple of four wins.
NIM = """
    players = 2
    heap = 10
    left = Number(heap)

    @move(count=lambda s: range(1, min(3, s.left) + 1))
    def take(s, count):
        s.left -= count
        if s.left == 0:
            win(s, s.seat)
        end_turn(s)
"""
# The second seat sees the card and the first does not. Each names it, and scores if it is right.
GUESSING = """
    players = 2
    plays_for = "score"
    cards = Cards([{"name": name} for name in ("Sun", "Moon", "Star")])
    deck = Pile(seen_by="nobody", full=True)
    hand = Each(Pile(seen_by="owner"))
    guess = Each(OneCard(seen_by="owner"))
    score = Each(Number())

    def setup(s):
        s.deck.shuffle()
        s.deck.draw(to=s.hand[1])

    @move(card=lambda s: s.cards, secret=True)
    def name(s, card):
        s.guess[s.seat] = card
        if s.seat == 1:
            for seat in seats(s):
                s.score[seat] = s.guess[seat] == s.hand[1].top
            finish(s)
        end_turn(s)
"""


def shipped(game, **settings):
    return sim.load_rules(game, {f"rules.{name}": value for name, value in settings.items()})


@pytest.mark.parametrize(
    ("game", "settings", "exact"),
    [
        ("pig", {"goal": 20}, lambda: pig.first_seat_wins(20)),
        ("ur", {"pieces": 1}, lambda: ur.first_seat_wins(1, perfect=True)),
        ("shut-the-box", {}, lambda: shut_the_box.wins(9, perfect=True)),
        ("tic-tac-toe", {}, lambda: 0.5),
    ],
)
@pytest.mark.one_in(4)
def test_perfect_finds_the_value_that_a_solver_of_that_game_finds(game, settings, exact):
    assert perfect.solved(shipped(game, **settings)).values[0] == pytest.approx(exact(), abs=1e-6)


def test_perfect_wins_what_a_best_reply_should():
    run = sim.simulate(shipped("pig", goal=20), "perfect", games=40_000, seed=1)
    assert run.seats.win_rate[0] == pytest.approx(pig.first_seat_wins(20), abs=4 * sqrt(0.25 / 40_000))


@pytest.mark.parametrize("player", ["perfect", "search"])
@pytest.mark.parametrize(("heap", "winner"), [(10, 0), (8, 1)])
def test_nim_is_won_by_the_seat_that_can_force_it(player, heap, winner):
    assert sim.simulate(rules_of(NIM, heap=heap), player, games=20, seed=1).seats.win_rate[winner] == 1


def test_perfect_never_loses_tic_tac_toe():
    run = sim.simulate("tic-tac-toe", ["perfect", "random"], games=2000, seed=1)
    assert run.strategies.wins[1] == 0 and run.strategies.win_rate[0] > 0.7


@pytest.mark.parametrize(
    ("line", "why"),
    [("kuhn-poker", "it hides"), ("goofspiel", "it hides"), ("pig --set rules.players=3", "more than two players")],
)
def test_perfect_says_why_it_cannot(line, why):
    assert why in refusal(f"simulate {line} -s perfect -n 10")


@pytest.mark.parametrize("player", ["search:playouts=60", "greedy", "champion:effort=3"])
def test_no_player_sees_more_than_its_seat(player):
    games = sim.simulate(write_game(GUESSING), player, games=3000, seed=1).games
    assert games.score_1.mean() == pytest.approx(1 / 3, abs=4 * sqrt(2 / 9 / 3000))
    assert games.score_2.mean() == 1
