"""A checkup names planted faults, and seldom any in a game that is fair. benchmarks/plants.py is the long form."""

from math import sqrt
from pathlib import Path

import pytest

import sim
import strategies
from benchmarks.plants import KINDS
from sim.common.cpus import cpu_limit
from sim.matches.match import Match
from sim.studies.diagnosing.kingmaking import kingmaking
from tests.support.own_games import rules_of, write_game

# The first seat wins with a chance of 50% plus its points, less the other's.
FAIR = """
    players = 2
    first = 0
    red = 0
    gift = 0
    drawn = 0
    cards = Cards("cards.csv")
    side = Sides("red", "green", "blue")
    deck = Pile(seen_by="nobody", full=True)
    hand = Each(Pile(seen_by="owner"))
    points = Each(Number())

    def setup(s):
        s.deck.shuffle()

    def go_on(s):
        card = s.deck.draw(to=s.hand[s.seat])
        s.points[s.seat] += card.points + s.red * (s.side[s.seat] == "red" and s.turn <= 2)
        if s.turn == 4:
            if roll(s, 100) <= s.drawn or any(card.ties for hand in s.hand for card in hand):
                tie(s)
            win(s, 0 if roll(s, 100) <= 50 + s.first + s.points[0] - s.points[1] else 1)
        end_turn(s)

    @move
    def walk(s):
        s.go_on()

    @move
    def ride(s):
        s.points[s.seat] += s.gift
        s.go_on()
"""
SHEET = "name,count,points,ties\nSun,8,0,no\nMoon,8,0,no\nStar,4,0,no\nCloud,12,0,no\nRain,6,0,no\nWind,2,0,no\n"


def problems(settings, seed=1, games=6000):
    Path("cards.csv").write_text(SHEET)
    found = sim.checkup(
        sim.load_rules(write_game(FAIR), settings), styles=["champion"], games=games, seed=seed
    ).problems
    return found[found["measure"] != "skill"]


@pytest.mark.parametrize(
    ("setting", "measure", "named"),
    [
        ("cards.star.points=10", "deciding_card", "Star is too strong"),
        ("cards.rain.points=-10", "weak_card", "Rain is too weak"),
        ("rules.red=7", "side_advantage", "players, red wins"),
        ("rules.gift=5", "always_move", "“ride” is always right"),
        ("rules.first=7", "seat_advantage", "players, seat 1 wins"),
        ("rules.drawn=30", "draws", "% of games are drawn"),
    ],
)
@pytest.mark.one_in(2)
def test_a_planted_fault_is_the_one_that_is_named(setting, measure, named):
    found = problems([setting], games=12_000)
    assert list(found["measure"]) == [measure] and named in found["text"].iloc[0]


def test_a_fair_game_is_seldom_given_a_problem():
    assert sum(problems([], seed, 1500)["measure"].isin(KINDS).any() for seed in range(12)) <= 1


def test_the_one_card_that_causes_a_problem_is_named():
    (text,) = problems(["cards.star.ties=yes"]).query("measure == 'draws'")["text"]
    assert "The cause is the card Star: without it, 0% of games are drawn." in text


@pytest.mark.parametrize(("choices", "exact"), [("[0, 1]", 0.25), ("[0, 1, 2]", 0)])
def test_kingmaking_is_a_last_choice_among_other_winners(choices, exact):
    body = f"""
        players = 3

        def setup(s):
            end_turn(s, next=2)

        @move
        def go(s):
            if roll(s, 4) > 1:
                win(s, 0)
            win(s, ask(s, "who wins?", {choices}))
    """
    rules = rules_of(body)
    share = kingmaking(Match(rules, [strategies.find(rules, "random")], 1), 600).value
    assert share == pytest.approx(exact, abs=4 * sqrt(exact * (1 - exact) / 600))


@pytest.mark.parametrize(("early", "is_found"), [(0, True), (1, False)])
def test_a_first_half_that_counts_for_nothing_is_found(early, is_found):
    body = """
        players = 2
        early = 0
        score = Each(Number())

        @move
        def go(s):
            s.score[s.seat] = s.score[s.seat] * (s.early or s.turn <= 2) + roll(s, 100)
            if s.turn == 4:
                finish(s)
            end_turn(s)
    """
    found = sim.checkup(rules_of(body, early=early), styles=["random"], games=4000, seed=1).problems
    assert ("first_half" in set(found["measure"])) == is_found


def test_a_card_that_can_have_no_effect_is_named_and_so_is_the_cause_of_turns_sat_out():
    settings = {"cards": {"dud": {"count": 4, "kind": "pits", "max_roll": 40}, "stall": {"count": 8}}, "rules.laps": 1}
    found = sim.checkup(sim.load_rules("formula-c", settings), styles=["saboteur"], games=200, seed=1).problems
    texts = dict(zip(found["measure"] + " " + found["card"], found["text"], strict=True))
    assert "no roll is above 40" in texts["idle_card dud"]
    assert "The cause is the card stall: without it, 0% of turns" in texts["lost_turns "]


def test_kingmaking_is_found_in_the_same_games_on_any_threads():
    match = Match(sim.load_rules("fast111"), [strategies.find("fast111", "expert")], 1)
    with cpu_limit(1):
        alone = kingmaking(match, 301)
    assert alone.amounts.any() and alone.amounts.tolist() == kingmaking(match, 301).amounts.tolist()
