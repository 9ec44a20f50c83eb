"""Turn order and endings, in a game whose moves are the verbs themselves."""

import pytest

import sim
from sim.jit.compiler import uncompiled
from tests.support.own_games import after, offered, rules_of

VERBS = """
    players = Setting(4, low=1, high=8)
    teams = 0
    opener = Setting(0, high=3)
    score = Each(Number())
    begun = Each(Number())
    ring = Row(3, Seat())
    partners = Number()
    answer = Number()

    def setup(s):
        end_turn(s, next=s.opener)

    def start_turn(s):
        s.begun[s.seat] += 1

    @move(verb=["end", "reverse", "tie", "finish", "share", "break", "all win", "all lose", "look", "all out"])
    def do(s, verb):
        if verb == "end":
            end_turn(s)
        elif verb == "reverse":
            reverse(s)
        elif verb == "tie":
            tie(s)
        elif verb == "finish":
            finish(s)
        elif verb == "share":
            finish(s, shared=True)
        elif verb == "break":
            finish(s, tie_break=lambda seat: seat)
        elif verb == "all win":
            all_win(s)
        elif verb == "all lose":
            all_lose(s)
        elif verb == "all out":
            eliminate(s, seats(s))
        else:
            s.ring.fill(None)
            for index, seat in enumerate(others(s)[:3]):
                s.ring[index] = seat
            s.partners = sum(10**seat for seat in team(s))

    @move(verb=["skip", "next", "pass", "out", "win", "both", "level", "point", "ask"], seat=seats)
    def to(s, verb, seat):
        if verb == "skip":
            skip(s, seat)
        elif verb == "next":
            end_turn(s, next=seat)
        elif verb == "pass":
            pass_to(s, seat)
        elif verb == "out":
            eliminate(s, seat)
        elif verb == "win":
            win(s, seat)
        elif verb == "both":
            win(s, [s.seat, seat])
        elif verb == "level":
            tie(s, [s.seat, seat])
        elif verb == "point":
            s.score[seat] += 1
        else:
            number = ask(s, "how many", range(1, 3), seat=seat, optional=True)
            s.answer = -1 if number is None else 10 * number + s.seat
"""


def played(deeds, body=VERBS, **settings):
    """Deeds such as "skip 1, end". Their seats count from 0."""
    position = sim.new_game(rules_of(body, **settings), 1)
    for deed in filter(None, deeds.split(", ")):
        verb, _, seat = deed.rpartition(" ")
        position = after(position, f"to {verb}, seat {int(seat) + 1}" if seat.isdigit() else f"do {deed}")
    return position


@pytest.mark.parametrize(
    ("deeds", "seat", "active", "begun"),
    [
        ("", 0, 0, [1, 0, 0, 0]),
        ("point 0, point 1", 0, 0, [1, 0, 0, 0]),
        ("end, end, end, end", 0, 0, [2, 1, 1, 1]),
        ("skip 1, end", 2, 2, [1, 0, 1, 0]),
        ("skip 1, end, end, end, end", 1, 1, [2, 1, 1, 1]),
        ("skip 1, skip 1, end, end, end, end", 2, 2, [2, 0, 2, 1]),
        ("skip 1, skip 2, skip 3, end", 0, 0, [2, 0, 0, 0]),
        ("reverse, end, end", 2, 2, [1, 0, 1, 1]),
        ("reverse, end, reverse, end", 0, 0, [2, 0, 0, 1]),
        ("reverse, skip 3, end", 2, 2, [1, 0, 1, 0]),
        ("next 0", 0, 0, [2, 0, 0, 0]),
        ("next 2, end", 3, 3, [1, 0, 1, 1]),
        ("pass 2", 2, 0, [1, 0, 0, 0]),
        ("pass 2, end", 1, 1, [1, 1, 0, 0]),
        ("out 1, end", 2, 2, [1, 0, 1, 0]),
        ("out 0", 1, 1, [1, 1, 0, 0]),
        ("pass 2, out 2", 0, 0, [1, 0, 0, 0]),
        ("out 3, reverse, end", 2, 2, [1, 0, 1, 0]),
    ],
)
def test_whose_move_it_is(deeds, seat, active, begun):
    position = played(deeds)
    view = position.view()
    assert (position.seat, view["active"], view["begun"], position.turn) == (seat, active, begun, sum(begun))


def test_the_set_up_says_who_begins():
    position = played("", opener=2)
    assert (position.seat, position.turn, position.view()["begun"]) == (2, 1, [0, 0, 1, 0])


@pytest.mark.parametrize(
    ("deeds", "ring"), [("end", [2, 3, 0]), ("end, reverse", [0, 3, 2]), ("end, out 3", [2, 0, None])]
)
def test_others_come_in_the_order_of_play(deeds, ring):
    assert played(f"{deeds}, look").view()["ring"] == ring


def test_teams_sit_alternately():
    assert played("end, look", teams=2).view()["partners"] == 1010
    assert played("end, look", players=6, teams=3).view()["partners"] == 10010
    assert played("end, look").view()["partners"] == 10


@pytest.mark.parametrize(
    ("deeds", "teams", "results", "places"),
    [
        ("win 2", 0, "llwl", (2, 2, 1, 2)),
        ("point 0, point 0, point 3, win 2", 0, "llwl", (2, 4, 1, 3)),
        ("both 3", 0, "wllw", (1, 3, 3, 1)),
        ("win 1", 2, "lwlw", (3, 1, 3, 1)),
        ("tie", 0, "dddd", (1, 1, 1, 1)),
        ("out 1, tie", 0, "dldd", (1, 4, 1, 1)),
        ("level 2", 0, "dldl", (1, 3, 1, 3)),
        ("point 1, point 1, point 3, finish", 0, "lwll", (3, 1, 3, 2)),
        ("point 1, point 3, finish", 0, "ldld", (3, 1, 3, 1)),
        ("point 1, point 3, share", 0, "lwlw", (3, 1, 3, 1)),
        ("point 0, point 2, break", 0, "llwl", (2, 3, 1, 3)),
        ("point 1, point 1, point 2, out 1, finish", 0, "llwl", (2, 4, 1, 2)),
        ("point 1, point 1, point 0, point 2, finish", 2, "dddd", (1, 1, 1, 1)),
        ("point 1, point 1, point 1, point 0, point 0, point 2, point 2, finish", 2, "wlwl", (1, 3, 1, 3)),
        ("out 2, out 1, out 3", 0, "wlll", (1, 3, 4, 2)),
        ("out 2, out 1, out 3", 2, "wlwl", (1, 4, 1, 3)),
        ("out 1, all out", 0, "dldd", (1, 4, 1, 1)),
        ("all win", 1, "wwww", (1, 1, 1, 1)),
        ("all lose", 1, "llll", (1, 1, 1, 1)),
        ("out 3, out 2, out 1, out 0", 1, "llll", (1, 2, 3, 4)),
    ],
)
def test_each_ending_and_its_places(deeds, teams, results, places):
    end = played(deeds, teams=teams)
    assert ("".join(result[0] for result in end.results), end.places) == (results, places)
    assert end.winner == (results.index("w") if results.count("w") == 1 else None)


def test_the_lowest_score_can_win():
    with uncompiled():
        end = played("point 0, point 0, point 2, finish", f"{VERBS}\n    lowest_wins = True", players=3)
    assert (end.winner, end.places, end.scores) == (1, (3, 1, 2), (2, 0, 1))


@pytest.mark.parametrize(("deed", "result"), [("all win", "won"), ("all lose", "lost"), ("out 0", "lost")])
def test_a_solo_game(deed, result):
    assert played(f"end, {deed}", players=1).results == (result,)


def test_a_game_that_outlasts_max_turns_is_unfinished():
    assert played("end, end, win 0", max_turns=3).winner == 0
    end = played("end, end, end", max_turns=3)
    assert (end.is_over, end.results) == (True, None)


def test_a_question_out_of_turn():
    asked = played("end, ask 3")
    assert (asked.seat, asked.turn, offered(asked)) == (3, 2, ["how many: 1", "how many: 2", "how many: none"])
    assert [(each.seat, each.view()["answer"]) for each in map(asked.play, range(3))] == [(1, 11), (1, 21), (1, -1)]


def test_plain_python_plays_the_same_games():
    def rows():
        return sim.simulate(rules_of(VERBS, teams=2), "random", games=40, seed=3).games

    with uncompiled():
        plain = rows()
    assert plain.equals(rows()) and plain["turns"].nunique() > 1
