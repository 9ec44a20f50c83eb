"""A deck ranked by strength, in games whose cards are worth what can be worked out by hand."""

from math import sqrt
from pathlib import Path

import numpy as np
import pytest

import sim
import strategies
from sim.matches.match import Match
from sim.matches.simulator import Simulator
from sim.matches.strategy import Barred
from sim.stats.draw_effects import DrawEffects, Draws
from sim.studies.diagnosing.barring import bar_on, barred_match
from sim.studies.diagnosing.play_log import PlayLog
from tests.support.command import run, run_json
from tests.support.own_games import write_game

pytestmark = pytest.mark.usefixtures("unrendered_charts")
# Each draws two cards from a deck of its own. A lone Sun or Moon does nothing. A player wins with a chance of
# 30% plus its cards' points, whatever the other does.
DRAWING = """
    players = 2
    together = 0
    cards = Cards("cards.csv")
    deck = Each(Pile(seen_by="nobody", full=True))
    hand = Each(Pile(seen_by="owner"))

    def is_lucky(s, seat):
        hand = s.hand[seat]
        bonus = s.together * ("Sun" in hand and "Moon" in hand)
        return roll(s, 100) <= 30 + sum(card.points for card in hand) + bonus

    @move
    def go(s):
        s.deck[s.seat].shuffle()
        s.deck[s.seat].draw(2, to=s.hand[s.seat])
        if s.seat == 1:
            lucky = [seat for seat in seats(s) if s.is_lucky(seat)]
            if not lucky:
                all_lose(s)
            win(s, lucky)
        end_turn(s)
"""
SHEET = "name,count,points\nSun,8,0\nMoon,8,0\nStar,4,0\nCloud,12,0\nRain,6,0\nWind,2,0\n"
# Each buys one card, and then wins with a chance of 20% plus its points.
BUYING = """
    players = 1
    cards = Cards("cards.csv")
    market = Pile(seen_by="all", full=True)
    owned = Each(Pile(seen_by="all"))

    @move(card=market)
    def buy(s, card):
        s.market.move(card, to=s.owned[0])
        if roll(s, 100) <= 20 + card.points:
            all_win(s)
        all_lose(s)

    @strategy
    def thrifty(s, move):
        return move.card.points
"""


def deck(body):
    Path("cards.csv").write_text(SHEET)
    return write_game(body)


def test_a_strong_card_and_a_dud_are_flagged_at_their_worth():
    data = run_json(f"cards {deck(DRAWING)} -s random --set cards.star.points=20 --set cards.rain.points=-12 --seed 1")
    strong, *others, weak = data["strength"]
    assert (strong["card"], strong["flag"], weak["card"], weak["flag"]) == ("Star", "strong", "Rain", "weak")
    assert [each["flag"] for each in others] == [None] * 4 and data["pairs"] == []
    for row, exact in ((strong, 0.2), (weak, -0.12)):
        assert row["effect"] == pytest.approx(exact, abs=row["high"] - row["low"])
    # It comes 0.2 times a game, and the other 36 cards have -2 points on average.
    assert strong["barred"] == pytest.approx(0.2 * 0.22, abs=strong["barred_high"] - strong["barred_low"])
    assert data["verdict"].startswith("Star is too strong") and "Among random players" in data["verdict"]


def test_a_card_within_a_wide_spread_is_not_flagged():
    spread = " ".join(
        f"--set cards.{card}.points={n}" for card, n in (("star", 12), ("sun", 6), ("rain", -6), ("wind", -12))
    )
    data = run_json(f"cards {deck(DRAWING)} -s random {spread} --seed 1")
    assert [each["card"] for each in data["strength"]][:2] == ["Star", "Sun"]
    assert not any(each["flag"] for each in data["strength"])


def test_a_pair_that_is_stronger_together_is_named():
    data = run_json(f"cards {deck(DRAWING)} -s random --set rules.together=40 --seed 1")
    assert [(each["first"], each["second"]) for each in data["pairs"]] == [("Sun", "Moon")]
    assert "Sun and Moon are much stronger together" in data["verdict"]


def test_a_bought_card_is_judged_by_barring_it():
    settings = "--set cards.star.points=40 --set cards.sun.points=10"
    best, *others = run_json(f"cards {deck(BUYING)} -s thrifty {settings} -n 4000 --seed 1")["strength"]
    assert (best["card"], best["flag"], best["how"], best["times"]) == ("Star", "strong", "taken", 1)
    assert best["effect"] == pytest.approx(0.3, abs=4 * sqrt(0.21 / 4000))
    assert [each["effect"] for each in others] == [0] * 5


def test_more_draws_do_not_pass_for_better_cards():
    chance = np.random.default_rng(1)
    wins = chance.integers(2, size=(20_000, 1)) == [[0, 1]]
    seats = np.repeat(np.arange(wins.size), np.where(wins.ravel(), 8, 3))
    effects = DrawEffects(Draws(seats, 0 * seats, chance.choice(3, len(seats), p=[0.6, 0.3, 0.1])), wins * 1.0, 3)
    assert all(abs(effect) < 3 * error < 0.02 for effect, error in effects.of([0, 1, 2]))


@pytest.mark.parametrize(("game", "card"), [("fast111", "move-6"), ("formula-c", "nitro"), ("whist", "ace of spades")])
def test_a_barred_seat_seldom_gets_the_card_and_its_games_replay(game, card):
    rules = sim.load_rules(game, {"rules.max_turns": 52})
    barred = barred_match(rules, strategies.find(rules, "random"), bar_on(rules, card), 1)
    log, kind = PlayLog(Match(rules, barred.lineup, 1, fixed_seats=True), 200), list(rules.cards).index(card)
    drawn = log.cards("drawn")
    by_seat = np.bincount(drawn.seats[drawn.cards == kind] % 4, minlength=4)
    assert 8 * by_seat[0] < by_seat[1:].min()  # It must take one that is the last of the pile.
    stored = type("Run", (), {"setup": barred.setup, "folder": None})
    again = Match(rules, strategies.of_run(stored), 1)
    assert (Simulator(again).play(0, 40)["decisions"] == Simulator(barred).play(0, 40)["decisions"]).all()


def test_in_a_deck_builder_the_bar_is_on_buying_and_gaining():
    bar = bar_on(sim.load_rules("harbour"), "Galleon")
    assert bar == Barred("Galleon", bar.choices) and {"buy", "? gain"} <= set(bar.choices)
    assert not {"play", "? scrap", "? discard"} & set(bar.choices)


def test_a_report_is_made_again_from_the_folder():
    first = run(f"cards {deck(DRAWING)} -s random --set cards.star.points=20 -n 4000 --seed 1 --out runs/a").stdout
    assert "Star is too strong" in first
    run("report runs/a")
    assert "Star is too strong" in Path("runs/a/report.html").read_text("utf-8")


def test_the_ranges_cover_the_true_worths_about_95_times_in_100():
    chance, worths, covered = np.random.default_rng(2), np.array([0.3, 0, 0, 0, 0, -0.1]), []
    for _ in range(150):
        cards = chance.choice(6, (1000, 2), p=[0.1, 0.4, 0.2, 0.1, 0.1, 0.1])
        wins = chance.random(1000) < 0.3 + worths[cards].sum(axis=1)
        seats = np.repeat(np.arange(1000), 2)
        found = DrawEffects(Draws(seats, 0 * seats, cards.ravel()), wins.reshape(500, 2) * 1.0, 6).of([*range(6)])
        covered += [abs(effect - worth) < 1.96 * error for (effect, error), worth in zip(found, worths, strict=True)]
    assert 0.93 < np.mean(covered) < 0.99


def test_the_top_of_an_even_series_is_not_flagged():
    names = ["Sun", "Moon", *(f"C{n}" for n in range(2, 11))]
    rows = [f"{name},4,{max(3 * n - 21, 0)}\n" for n, name in enumerate(names)]
    Path("cards.csv").write_text("name,count,points\n" + "".join(rows))
    best, *_ = ranked = run_json(f"cards {write_game(DRAWING)} -s random -n 40k --seed 1")["strength"]
    assert best["card"] == "C10" and best["low"] > 0.07 and not any(each["flag"] for each in ranked)
