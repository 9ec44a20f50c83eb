"""A slip gets the designer's own line and a remedy. Here that line is marked."""

import re
import textwrap
from pathlib import Path

import pytest

import sim
from tests.support.command import refusal, run, run_json
from tests.support.own_games import write_game

STATE = """
players = 2
goal = 10
cards = Cards([{"name": "Ant", "count": 3, "cost": 1, "kind": "bug"}, {"name": "Cat", "count": 3, "cost": 2}])
deck = Pile(seen_by="nobody", full=True)
coins = Each(Number(low=0, high=50))
pot = Number()
"""


def in_a_move(lines, keywords="", state=STATE):
    body, mark = textwrap.indent(lines, "    "), "" if "# here" in lines + state else "  # here"
    return f"{state}@move({keywords}){mark}\ndef go(s):\n{body}\n    win(s, 0)\n"


def assert_names_the_line(said, remedy, most_lines=6):
    lines = Path("mine.py").read_text().splitlines()
    number, line = next((number, line) for number, line in enumerate(lines, 1) if line.endswith("# here"))
    said = re.sub(r"Compiling .*\n", "", said)
    assert f"mine.py, line {number}" in said and line.strip().removesuffix("# here").strip() in said, said
    assert re.search(remedy, " ".join(said.split())), said
    assert not re.search(r"(?i)numba|llvm|traceback|int64|site-packages|sim/", said), said
    assert len(said.splitlines()) <= most_lines, said


@pytest.mark.parametrize(
    ("lines", "remedy"),
    [
        ("s.pott += 1  # here", "Did you mean '?pot"),
        ("s.extra = 1  # here", "extra"),
        ("s.pot = goal  # here", r"s\.goal"),
        ("s.goal = 3  # here", r"goal = Number\(\)"),
        ("s.pot = s.deck.top.cots  # here", "no column 'cots'. Did you mean 'cost'"),
        ('s.pot = s.deck.count("Antt")  # here', "no card 'Antt'. Did you mean 'Ant'"),
        ('s.pot = s.deck.top.kind == "bugs"  # here', "No card has the kind 'bugs'. Did you mean 'bug'"),
        ("s.deck.top.cost = 3  # here", "never change"),
        ("s.deck = []  # here", "move_all"),
        ('s.pot = len(f"{s.pot}")  # here', "text that is put together"),
        ("s.coins[0] -= 1  # here", "would become -1.*from 0 to 50.*max"),
        ("s.pot = s.goal / 4  # here", "2.5.*//"),
        ("s.coins[s.seat + 2] = 1  # here", "seat"),
        ("s.coins[s.seat - 1] = 1  # here", "seat"),
        ("win(s, 2)  # here", "seat"),
        ("s.pot = s.goal // s.pot  # here", "(?i)divi"),
        ("while s.pot == 0:  # here\n    s.coins[0] = 1", "loop"),
        ("import random  # here", r"roll\(s, 6\)"),
        ("import os  # here", "may import only"),
        ("s.pot = 1 +  # here", "not Python"),
    ],
)
def test_a_slip_in_a_move(lines, remedy):
    write_game(in_a_move(lines))
    assert_names_the_line(refusal("simulate mine.py -s random -n 4 --no-report"), remedy)


@pytest.mark.parametrize(
    ("above", "lines", "remedy"),
    [
        ("total = 0", "global total  # here\ntotal += 1", r"Number\(\)|declare"),
        ("SEEN = []", "SEEN.append(s.seat)  # here", "constant|change"),
        ("SEEN = [0]", "SEEN[0] += 1  # here", "constant|change"),
        ("import random  # here", "s.pot = random.randint(1, 6)", r"roll\(s, 6\)"),
    ],
)
def test_state_and_luck_from_outside_the_game(above, lines, remedy):
    write_game(in_a_move(lines), above=above)
    assert_names_the_line(refusal("check mine.py"), remedy)


@pytest.mark.parametrize(
    ("body", "remedy"),
    [
        (in_a_move("pass", "when=lambda s: s.pot > 0"), r"Seat 1 has no move.*go is refused on line \d+.*pass"),
        (in_a_move("pass", 'when=lambda s: s.deck.top == "Ant"', STATE + "def setup(s): s.deck.shuffle()\n"), "see"),
        (STATE + '@move(phase="buy")\ndef go(s): pass  # here', r"phase = Word\("),
        (STATE + "@move\ndef go(s):  # here\n    s.pot = 0", r"10,000 moves.*go.*end_turn\(s\)"),
        (in_a_move("pass", state=STATE + "def set_up(s):  # here\n    pass\n"), "Did you mean setup"),
        (in_a_move("pass", state=STATE + "hand = Each(Pile())  # here\n"), "seen_by"),
        (in_a_move("pass", state=STATE + "bank = Number  # here\n"), r"Number\(\)"),
        (in_a_move("pass", state=STATE + "@effect\ndef antt(s):  # here\n    pass\n"), "Did you mean 'Ant'"),
        (
            STATE + "def setup(s): s.deck.shuffle()\n@move(n=range(2))\ndef go(s, n): win(s, n)\n"
            "@strategy\ndef cheat(s, move):\n    return s.deck.top.cost  # here",
            "cannot see",
        ),
        (
            in_a_move(
                "s.pot += 1\nend_turn(s)\nreturn", state=STATE + "@always\ndef low(s): return s.pot < 3  # here\n"
            ),
            "must always be so",
        ),
    ],
    ids="no-move peeking phase endless-turn hook seen-by brackets effect cheat always".split(),
)
def test_a_slip_in_the_class(body, remedy):
    write_game(body)
    assert_names_the_line(refusal("check mine.py"), remedy)


def test_an_endless_game_names_the_moves_that_repeat():
    write_game("players = 2\nmax_turns = 20\n@move\ndef dawdle(s):\n    end_turn(s)")
    assert re.search(r"repeat: dawdle.*win\(\)", " ".join(refusal("check mine.py").split()))


def test_a_fault_after_thousands_of_games_names_its_line_and_its_game():
    write_game(in_a_move("if roll(s, 20_000) == 1:\n    s.coins[1] = 51  # here"))
    line = "simulate mine.py -s random --seed 1 --threads 1 --no-report"
    said = run(f"{line} -n 400k", code=2).stderr
    assert_names_the_line(said, "would become 51")
    game = int(re.search(r"game ([\d,]+)", said)[1].replace(",", ""))
    assert game > 2000 and run_json(f"{line} -n {game}")["games"] == game
    assert "would become 51" in run(f"{line} -n {game + 1}", code=2).stderr


@pytest.mark.slow
def test_check_runs_the_examples_and_says_what_never_came_up():
    body = """
        players = 2
        cards = Cards([{"name": "Ant", "cost": 1}, {"name": "Cat", "cost": 9}])
        box = Pile(seen_by="all", full=True)
        bought = Pile(seen_by="all")
        pot = Number()

        @move(card=box, when=lambda s, card: card.cost < 5)
        def buy(s, card):
            s.box.move(card, to=s.bought)
            s.pot = roll(s, 6) + ask(s, "tip", range(3), seat=1)
            win(s, 0)

        @move(when=lambda s: s.pot > 99)
        def retire(s):
            tie(s)

        @example
        def a_tip_adds_to_the_roll(s):
            assert not can_move(s, "buy", "Cat")
            make_move(s, "buy", "Ant", dice=[4], answers=[2])
            assert is_over(s) and winners(s) == [0]
            assert s.pot == 6  # here
    """
    printed = run_json(f"check {write_game(body)}")
    found = printed.get("rehearsal", printed)
    assert (found["unused_moves"], found["unused_cards"]) == (["retire"], ["Cat"])
    assert found["examples"] == ["a_tip_adds_to_the_roll"] and printed["cards"]["Cat"] == {"count": 1, "cost": 9}
    write_game(body.replace("== 6", "== 7"))
    assert_names_the_line(refusal("check mine.py"), "a_tip_adds_to_the_roll.*pot: 6", most_lines=12)


@pytest.mark.parametrize(
    ("state", "limit"),
    [
        ("players = 9", "1 to 8|8 players"),
        ("players = Setting(2, low=2, high=9)", "8 players"),
        ("players = 2\nmax_turns = 1_000_001", "1,000,000"),
        ("players = 2\nside = Sides(*map(str, range(65)))", "64"),
        ("players = 2\ncards = Cards([{'name': str(n)} for n in range(501)])", "500"),
        ("players = 2\ncards = Cards([{'name': name, 'count': 1001} for name in 'ab'])", "2,000"),
        ("players = 2\nboard = Grid(1000, 101, Flag())", "100,000"),
        ("players = 2\nboard = Grid(10**6, 10**6, Flag())", "100,000"),
        ("players = 2\npot = Number(10**9 + 1)", "1,000,000,000"),
        ("players = 2\n@move(n=range(4097))\ndef bet(s, n): win(s, 0)", "4,096"),
        ("players = 2\n@move(n=lambda s: range(10**9))\ndef bet(s, n): win(s, 0)", "4,096|too long|too many"),
        ("players = 2\n@move(n=[tuple(range(12))])\ndef bet(s, n): win(s, 0)", "11"),
        ("players = 2\ndef setup(s):\n    while True: ask(s, 'again?')", "1,000 questions"),
    ],
)
def test_the_limits_are_refused(state, limit):
    write_game(f"{state}\n@move\ndef go(s): win(s, 0)")
    with pytest.raises(sim.InputError, match=limit):
        sim.simulate("mine.py", "random", games=1)
