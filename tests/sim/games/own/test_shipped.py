"""The shipped games can be played, and give the results that solvers written apart from them give."""

from fractions import Fraction
from math import sqrt
from pathlib import Path
from random import Random

import numpy as np
import pytest

import sim
from sim.games import own
from sim.rules.loading import load_rules
from sim.studies import rehearsing
from tests.support.slow import slow
from tests.support.solvers import goofspiel, kuhn, pig, shut_the_box, snakes, tic_tac_toe, ur, whist

SHIPPED = sorted(file.stem for file in Path(own.__file__).with_name("shipped").glob("*.py"))


def play(game, strategies="random", games=20_000, **settings):
    rules = load_rules(game, {f"rules.{name}": value for name, value in settings.items()})
    run = sim.simulate(rules, strategies, games=games, seed=1, threads=1)
    assert run.unfinished == 0
    return run


def assert_share(count, games, exact):
    assert count / games == pytest.approx(exact, abs=4 * sqrt(exact * (1 - exact) / games))


def assert_wins(run, shares):
    for seat, exact in enumerate(shares):
        assert_share(run.seats.wins[seat], len(run.games), float(exact))


def assert_mean(values, exact):
    assert values.mean() == pytest.approx(exact, abs=4 * values.sem())


@pytest.mark.parametrize("game", [slow(game) if game in ("harbour", "ur", "goofspiel") else game for game in SHIPPED])
@pytest.mark.one_in(3)
def test_a_rehearsal_uses_every_move_and_card(game, monkeypatch):
    monkeypatch.setattr(rehearsing, "_GAMES", 100)
    monkeypatch.setattr(rehearsing, "_UNCOMPILED_GAMES", 1)
    monkeypatch.setattr(rehearsing, "_REDEALS", 200)
    rehearsal = rehearsing.rehearse(load_rules(game))
    assert rehearsal.unused_moves == rehearsal.unused_cards == rehearsal.unchosen_cards == []
    assert rehearsal.unfinished == 0
    assert rehearsal.examples or game in ("pig", "crazy-eights")


def test_pig_at_random():
    assert_wins(play("pig"), [0.5306])
    assert_wins(play("pig", goal=15), [pig.first_seat_wins(15, pig.at_random(15), pig.at_random(15))])


def test_pig_holding_at_twenty():
    policy = pig.hold_at(30, 20)
    assert_wins(play("pig", "hold-at", goal=30), [pig.first_seat_wins(30, policy, policy)])


@pytest.mark.parametrize("players", [1, 2, 5])
def test_snakes_and_ladders(players):
    run, (shares, turns) = play("snakes-and-ladders", players=players), snakes.solve(players)
    assert_wins(run, np.round(shares, 12))
    assert_mean(run.games.turns, turns)


@pytest.mark.parametrize("tiles", [4, 9, 12])
def test_shut_the_box_at_random(tiles):
    run = play("shut-the-box", games=50_000, tiles=tiles)
    assert_wins(run, [shut_the_box.wins(tiles, perfect=False)])
    assert run.draws == 0


def test_tic_tac_toe_at_random():
    run = play("tic-tac-toe")
    assert_wins(run, tic_tac_toe.at_random())
    assert_share(run.draws, len(run.games), 8 / 63)


@pytest.mark.parametrize("pieces", [1, 2])
def test_ur_at_random(pieces):
    assert_wins(play("ur", games=100_000, pieces=pieces), [ur.first_seat_wins(pieces, perfect=False)])


def test_kuhn_poker_at_random():
    assert_mean(play("kuhn-poker").games.score_1, kuhn.value(kuhn.at_random()))


@pytest.mark.parametrize(("ranks", "players"), [(5, 2), (4, 3), (3, 4)])
def test_goofspiel_at_random(ranks, players):
    run, (wins, draws, score) = play("goofspiel", ranks=ranks, players=players), goofspiel.at_random(ranks, players)
    assert_wins(run, [wins] * players)
    assert_share(run.draws, len(run.games), draws)
    assert_mean(run.games.score_1, score)


def test_whist_has_thirteen_tricks_and_partners_win_together():
    run = play("whist", games=2000)
    games, wins = run.games, run.seats.wins.tolist()
    assert (games.score_1 + games.score_2 + games.score_3 + games.score_4 == 13).all()
    assert wins[:2] == wins[2:] and wins[0] + wins[1] == len(games)
    assert wins[0] == (games.score_1 + games.score_3 >= 7).sum()


def test_whist_favours_the_dealer_as_much_as_plain_python_does():
    """The teams are not alike: the dealer is sure of a trump."""
    games, chance = play("whist").games, Random(1)
    ours, plain = games.score_1 + games.score_3, np.array([whist.first_teams_tricks(chance) for _ in range(6000)])
    assert ours.mean() == pytest.approx(plain.mean(), abs=4 * sqrt(ours.sem() ** 2 + plain.var() / len(plain)))
    assert ours.mean() + 4 * ours.sem() < 6.5


@pytest.mark.slow
def test_duel_is_roughly_fair_and_short():
    run = play("duel", "greedy", games=5000)
    games = run.games
    assert run.seats.win_rate.between(0.47, 0.53).all()
    assert (games.score_1 > games.score_2).groupby(games.side_1).mean().between(0.45, 0.55).all()
    assert games.turns.between(15, 30).mean() > 0.85


def test_wildfire_rewards_sense():
    assert play("wildfire", games=2000).seats.win_rate[0] < 0.05
    assert 0.4 < play("wildfire", "firefighter", games=2000).seats.win_rate[0] < 0.6


@pytest.mark.slow
def test_harbour_ends_with_four_players():
    assert play("harbour", games=200, players=4).turns["mean"] < 200


@pytest.mark.slow
def test_buying_money_beats_random_play_in_harbour():
    assert (play("harbour", ["money", "random"], games=200).games.winner_strategy == "money").mean() > 0.9


def test_the_solvers_give_the_known_results():
    assert snakes.solve(1)[1] == pytest.approx(39.2251, abs=5e-5)
    assert snakes.solve(2)[0][0] == pytest.approx(0.50791, abs=5e-6)
    assert snakes.solve(2)[1] == pytest.approx(52.154, abs=5e-4)
    assert shut_the_box.wins(9, perfect=True) == pytest.approx(0.071432, abs=5e-7)
    assert shut_the_box.wins(9, perfect=False) == pytest.approx(0.020393, abs=5e-7)
    assert tic_tac_toe.at_random() == (Fraction(737, 1260), Fraction(121, 420))
    assert ur.first_seat_wins(2, perfect=True) == pytest.approx(0.51857, abs=5e-6)
    assert pig.first_seat_wins(10) == pytest.approx(0.70942, abs=5e-6)


@pytest.mark.parametrize("bluff", [0, 0.2, 1 / 3])
def test_only_perfect_kuhn_poker_gives_nothing_to_a_best_reply(bluff):
    assert kuhn.value(kuhn.perfect(bluff)) == pytest.approx(kuhn.PERFECT_VALUE)
    assert kuhn.best_reply_gain(kuhn.perfect(bluff)) == pytest.approx(0)
    assert kuhn.best_reply_gain(kuhn.at_random()) == pytest.approx(11 / 24)
