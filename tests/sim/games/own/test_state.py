"""Boards, piles and the kinds of choice, by worked positions."""

import pytest

import sim
from tests.support.command import run_json
from tests.support.own_games import after, offered, rules_of, typed_position, write_game

BOARDS = """
    players = 2
    width = Setting(4, low=1, high=9)
    board = Grid(width, 3, Seat())
    town = Graph({"inn": ["mill", "ford"], "mill": ["keep"], "keep": ["gate"]}, Number())
    river = Graph({"spring": ["pool"], "pool": ["sea"]}, Flag(), one_way=True)
    pawn = Space(town, "inn")
    boat = Space(river, "pool")
    phase = Word("board", "map")
    found = Row(3, Number())

    @move(space=board, phase="board", when=lambda s, space: s.board[space] is None)
    def mark(s, space):
        s.board[space] = s.seat
        s.found[0] = s.board.in_a_row(space)
        s.found[1] = len(s.board.neighbours(space))
        s.found[2] = len(s.board.neighbours(space, diagonal=True))

    @move(to=lambda s: s.town.neighbours(s.pawn), phase="map")
    def walk(s, to):
        s.pawn = to
        s.town[to] += 1
        s.found[0] = s.town.distance(to, "gate")

    @move(to=lambda s: s.river.neighbours(s.boat), phase="map")
    def sail(s, to):
        s.boat = to
        s.river[to] = True

    @move(phase=["board", "map"])
    def switch(s):
        s.phase = "map" if s.phase == "board" else "board"
"""
PILES = """
    players = 2
    cards = Cards('''
        name, count, value
        Ant,  3,     1
        Bee,  2,     2
        Cat,  1,     5
    ''')
    deck = Pile(seen_by="all", full=lambda card: card.value < 5)
    spare = Pile(seen_by="all", full=lambda card: card.value == 5)
    hand = Each(Pile(seen_by="all"))
    last = OneCard()
    points = Number()

    @move(verb=["draw", "refill", "deal", "under", "all", "all under", "add", "remove", "clear", "random", "sum"])
    def do(s, verb):
        mine = s.hand[s.seat]
        if verb == "draw":
            s.last = s.deck.draw(2, to=mine)
        elif verb == "refill":
            s.last = s.deck.draw(2, to=mine, refill=s.spare)
        elif verb == "deal":
            s.deck.deal(2, to=s.hand)
        elif verb == "under":
            s.spare.move("Cat", to=s.deck, bottom=True)
        elif verb == "all":
            s.deck.move_all(to=s.spare)
        elif verb == "all under":
            s.deck.move_all(to=s.spare, bottom=True)
        elif verb == "add":
            mine.add("Cat", 2)
        elif verb == "remove":
            s.deck.remove("Ant")
        elif verb == "clear":
            s.deck.clear()
        elif verb == "random":
            s.last = s.spare.move_at_random(to=mine)
        else:
            s.points = sum(resolve(s, card, 100, on="scoring") for card in mine)

    @move(card=hand)
    def use(s, card):
        resolve(s, card)

    @effect
    def bee(s):
        s.points += 7

    @effect("Bee", "Cat", on="scoring")
    def worth(s, card, bonus):
        return card.value + bonus
"""
TOGETHER = """
    players = 3
    bid = Each(Number())
    order = Number()
    score = Each(Number())

    @move(n=range(1, 4), together=True)
    def offer(s, n):
        s.bid[s.seat] = n
        s.order = 10 * s.order + s.seat + 1

    def reveal(s):
        for seat in seats(s):
            s.score[seat] += s.bid[seat] * (s.bid.count(s.bid[seat]) == 1)
        if s.turn == 2:
            finish(s)
        end_turn(s)
"""


def begun(body, **settings):
    return sim.new_game(rules_of(body, **settings), 1)


@pytest.mark.parametrize(
    ("spaces", "found"),
    [
        ([(0, 0)], [1, 2, 3]),
        ([(3, 1)], [1, 3, 5]),
        ([(0, 1), (2, 1), (3, 1), (1, 1)], [4, 4, 8]),
        ([(3, 0), (1, 2), (2, 1)], [3, 4, 8]),
        ([(2, 0), (2, 1), (2, 2)], [3, 3, 5]),
        ([(2, 0), (3, 0), (0, 1)], [1, 3, 5]),  # A line does not run on round the edge.
    ],
)
def test_lines_and_neighbours_on_a_grid(spaces, found):
    position = after(begun(BOARDS), *(f"mark {space}" for space in spaces))
    view = position.view()
    assert view["found"] == found and len(position.options) == 13 - len(spaces)
    assert view["board"] == [[0 if (x, y) in spaces else None for x in range(4)] for y in range(3)]


def test_a_setting_sizes_the_board():
    assert begun(BOARDS, width=2).view()["board"] == [[None, None]] * 3


def test_links_go_both_ways_unless_told():
    position = after(begun(BOARDS), "switch")
    assert set(offered(position)) == {"walk mill", "walk ford", "sail sea", "switch"}
    position = after(position, "walk ford", "sail sea")
    view = position.view()
    assert offered(position) == ["walk inn", "switch"]
    assert (view["found"][0], view["pawn"], view["town"]["ford"], sum(view["town"].values())) == (4, "ford", 1, 1)
    assert view["river"] == {"spring": False, "pool": False, "sea": True}


def test_a_typed_position_gives_boards_by_their_own_names():
    text = """
        seat = 2
        turn = 5
        [state]
        board = [[2, "", "", ""], [1, 2, "", ""], ["", "", "", 1]]
        town = {mill = 3}
        Pawn = "Keep"
    """
    view = after(typed_position(write_game(BOARDS), text), "mark (2, 2)").view()
    assert (view["found"][0], view["turn"], view["pawn"]) == (3, 5, "keep")
    assert view["town"] == {"inn": 0, "mill": 3, "ford": 0, "keep": 0, "gate": 0}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("board = [[1, 2], [1, 2]]", "state.board must be a list of 12 values, row by row"),
        ("board = [[3, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0]]", "state.board .*from 1 to 2"),
        ("town = {mil = 1}", "no space 'mil'. Did you mean 'mill'"),
        ('pawn = "moon"', "state.pawn cannot be 'moon'"),
        ("found = [1, 2, 2.5]", "state.found must be a whole number"),
        ("found = 3", "state.found must be a list of 3"),
        ("fund = [1, 2, 3]", "state.fund is not a known key. Did you mean 'found'"),
    ],
)
def test_a_bad_position_gets_its_line(line, message):
    with pytest.raises(sim.InputError, match=f"now.toml, line 3: .*{message}"):
        typed_position(write_game(BOARDS), f"[state]\n{line}")


@pytest.mark.parametrize(
    ("deeds", "piles", "last"),
    [
        ([], "AAABB C - -", None),
        (["draw"], "AAA C BB -", "Bee"),
        (["draw"] * 3, "- C BBAAA -", "Ant"),
        (["draw"] * 4, "- C BBAAA -", None),
        (["draw", "draw", "refill"], "- - BBAAAC -", "Cat"),
        (["refill"], "AAA C BB -", "Bee"),
        (["deal"], "A C BA BA", None),
        (["under"], "CAAABB - - -", None),
        (["all"], "- CAAABB - -", None),
        (["all under"], "- AAABBC - -", None),
        (["add"], "AAABB C CC -", None),
        (["remove"], "AABB C - -", None),
        (["clear"], "- C - -", None),
        (["random"], "AAABB - C -", "Cat"),
        (["random", "random"], "AAABB - C -", None),
    ],
)
def test_where_the_cards_go(deeds, piles, last):
    view = after(begun(PILES), *(f"do {deed}" for deed in deeds)).view()
    initials = ("".join(card[0] for card in pile) or "-" for pile in (view["deck"], view["spare"], *view["hand"]))
    assert (" ".join(initials), view["last"]) == (piles, last)


def test_equal_cards_are_one_option():
    position = after(begun(PILES), "do draw", "do draw")  # It holds two of each.
    assert sorted(each.data["card"] for each in position.options if each.data["move"] == "use") == ["Ant", "Bee"]


def test_equal_subsets_are_one_option():
    body = """
        players = 1
        cards = Cards([{"name": "Ant", "count": 2, "value": 1}, {"name": "Bee", "count": 2, "value": 2}])
        hand = Pile(seen_by="all", full=True)
        points = Number()

        @move(some=lambda s: subsets(s.hand, 2, 3))
        def lay(s, some):
            s.points = sum(card.value for card in some)
    """
    position = begun(body)
    laid = {
        "".join(card[0] for card in each.data["some"]): position.play(each).view()["points"]
        for each in position.options
    }
    assert laid == {"AA": 2, "AB": 3, "BB": 4, "AAB": 4, "ABB": 5} and len(position.options) == 5


def test_a_cards_own_functions():
    position = after(begun(PILES), "do draw", "do draw", "do random")
    points = [after(position, text).view()["points"] for text in ("use Ant", "use Bee", "do sum")]
    assert points == [0, 7, 102 + 102 + 105]


def test_all_choose_before_any_move_is_made():
    third = after(begun(TOGETHER), "offer 3", "offer 3")
    assert (third.seat, third.view()["bid"]) == (2, [0, 0, 0])
    second_turn = after(third, "offer 1")
    assert (second_turn.turn, second_turn.seat, second_turn.view()["score"]) == (2, 1, [0, 0, 1])
    end = after(second_turn, "offer 1", "offer 2", "offer 3")
    assert (end.scores, end.view(0)["order"]) == ((3, 1, 3), 123231)


def test_a_simultaneous_choice_is_not_seen_and_a_redeal_takes_it_back():
    thirds = [after(begun(TOGETHER), f"offer {n}", "offer 2") for n in (1, 3)]
    assert thirds[0].view() == thirds[1].view()
    for third in thirds:
        again = after(third.redeal(5), "offer 1")
        assert (again.turn, again.seat) == (1, 0)
        assert after(again, "offer 2", "offer 3").view()["bid"] == [2, 3, 1]


def test_counts_scores_and_draws_of_a_run():
    # With two dice, seat 1 is ahead in 15 games of 36, and 6 are level.
    body = """
        players = 2
        side = Sides("fire", "ice", "storm")
        score = Each(Number())
        sixes = Count("Sixes rolled")
        throws = Each(Count())

        @move
        def throw(s):
            s.score[s.seat] = roll(s, 6)
            s.sixes += s.score[s.seat] == 6
            s.throws[s.seat] += s.seat + 1
            if s.turn == 2:
                finish(s)
            end_turn(s)
    """
    printed = run_json(f"simulate {write_game(body)} -s random -n 36k --seed 1 --no-report --out run")
    rows = sim.open_run("run").games
    counts = {each["name"]: each for each in printed["counts"]}
    assert printed["draws"] == (rows.score_1 == rows.score_2).sum() == pytest.approx(6000, abs=280)
    assert printed["seats"][0]["wins"] == (rows.score_1 > rows.score_2).sum() == pytest.approx(15_000, abs=370)
    assert [each["mean"] for each in printed["scores"]] == pytest.approx([rows.score_1.mean(), rows.score_2.mean()])
    assert rows.count_sixes.equals(((rows.score_1 == 6) * 1 + (rows.score_2 == 6)).astype(rows.count_sixes.dtype))
    assert (counts["sixes"]["label"], counts["throws"]["value"]) == ("Sixes rolled a game", 3)
    assert counts["sixes"]["value"] == pytest.approx(1 / 3, abs=0.012)
    assert (set(rows.count_throws_1), set(rows.count_throws_2)) == ({1}, {2})

    seatings = rows.groupby(["side_1", "side_2"], observed=True).size()
    assert len(seatings) == 6 and list(seatings) == pytest.approx([6000] * 6, abs=280)
    two = sim.simulate(rules_of(body, sides="storm+fire"), "random", games=2000, seed=1).games
    assert dict(two.side_1.value_counts()) == pytest.approx({"fire": 1000, "ice": 0, "storm": 1000}, abs=90)
    assert (two.side_1 != two.side_2).all() and "ice" not in set(two.side_2)
