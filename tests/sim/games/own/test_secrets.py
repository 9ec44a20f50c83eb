"""Who sees what."""

import tomllib
from collections import Counter

import numpy as np
import pytest

import sim
from sim.positions.position import stepped_to
from tests.support.command import run, run_json
from tests.support.own_games import after, rules_of, typed_position, write_game

SECRETS = """
    players = Setting(3, low=2, high=4)
    teams = 0
    cards = Cards(
        [{"name": name, "kind": "plain"} for name in "Ant Bee Cat Dog Eel Fox Gnu Hen".split()]
        + [{"name": name, "kind": "role"} for name in "King Spy Monk Thief".split()]
        + [{"name": f"{name}{seat}", "kind": "own", "owner": seat} for seat in range(4) for name in "XYZ"]
        + [{"name": "Gem", "kind": "open"}]
    )
    deck = Pile(seen_by="nobody", full=lambda card: card.kind == "plain")
    roles = Pile(seen_by="nobody", full=lambda card: card.kind == "role")
    box = Pile(seen_by="all", full=lambda card: card.kind == "own")
    market = Pile(seen_by="all", full=lambda card: card.kind == "open")
    buried = Pile(seen_by="nobody")
    hand = Each(Pile(seen_by="owner"))
    role = Each(Pile(seen_by="owner"))
    own = Each(Pile(seen_by="nobody"))
    side = Sides("wolf", "seer", "witch", "cook", seen_by="owner")
    die = Each(Number(low=1, high=6, seen_by="team"))
    hat = Each(Flag(seen_by="others"))

    def setup(s):
        s.deck.shuffle()
        s.deck.deal(2, to=s.hand)
        s.roles.shuffle()
        s.roles.deal(1, to=s.role)
        for card in s.box:
            if card.owner < s.players:
                s.box.move(card, to=s.own[card.owner])
        for seat in seats(s):
            s.own[seat].shuffle()
            s.die[seat] = roll(s, 6)
            s.hat[seat] = roll(s, 2) == 1

    @move(verb=["wait", "take", "peek", "mix", "show", "win"])
    def do(s, verb):
        if verb == "take":
            s.market.draw(to=s.hand[s.seat])
        elif verb == "peek":
            s.deck.show(to=s.seat, top=1)
        elif verb == "mix":
            s.deck.shuffle()
        elif verb == "show":
            s.hand[s.seat].show(to=next_seat(s))
        elif verb == "win":
            win(s, s.seat)
        end_turn(s)

    @move(card=hand)
    def bury(s, card):
        s.hand[s.seat].move(card, to=s.buried)
        end_turn(s)
"""
PLAIN, ROLES = set("Ant Bee Cat Dog Eel Fox Gnu Hen".split()), {"King", "Spy", "Monk", "Thief"}


def begun(seed=1, **settings):
    return sim.new_game(rules_of(SECRETS, **settings), seed)


def imagined(position, count=60):
    return [position.redeal(seed) for seed in range(count)]


def own(position, name, seat):
    return position.view(seat)[name][seat]


def test_a_view_has_what_its_seat_sees_and_no_more():
    view = begun(players=4, teams=2).view(1)
    assert [[card != "?" for card in hand] for hand in view["hand"]] == [[0, 0], [1, 1], [0, 0], [0, 0]]
    known = {name: [each != "?" for each in view[name]] for name in ("side", "die", "hat")}
    assert known == {"side": [0, 1, 0, 0], "die": [0, 1, 0, 1], "hat": [1, 0, 1, 1]}
    assert view["own"] == [["?"] * 3] * 4 and view["market"] == ["Gem"]


def test_a_redeal_keeps_what_is_known_and_draws_the_rest_afresh():
    position = begun()
    view, deals = position.view(), imagined(position, 120)
    assert all(each.view() == view for each in deals)
    assert {card for each in deals for card in own(each, "hand", 1)} == PLAIN - set(view["hand"][0])
    assert {own(each, "role", 2)[0] for each in deals} == ROLES - set(view["role"][0])
    assert {own(each, "die", 1) for each in deals} == set(range(1, 7))
    assert {each.view(1)["hat"][0] for each in deals} == {True, False}
    sides = {(own(each, "side", 1), own(each, "side", 2)) for each in deals}
    rest = {"wolf", "seer", "witch", "cook"} - {view["side"][0]}
    assert sides == {(one, other) for one in rest for other in rest if one != other}


def test_each_seats_own_deck_stays_its_own():
    orders = set()
    for index, each in enumerate(imagined(after(begun(), "do wait"), 8)):
        truth = tomllib.loads(after(each, "do wait").save(f"{index}.toml").read_text())["state"]["own"]
        assert [sorted(pile) for pile in truth] == [[f"{name}{seat}" for name in "XYZ"] for seat in range(3)]
        orders.add(tuple(truth[1]))
    assert len(orders) > 1


def test_a_card_taken_openly_is_remembered_until_one_is_played_face_down():
    position = after(begun(), "do take")
    assert position.view()["hand"][0] == ["?", "?", "Gem"]
    assert all("Gem" in own(each, "hand", 0) for each in imagined(position, 20))
    position = after(position, "do wait", "do wait", f"bury {own(position, 'hand', 0)[0]}")
    assert (position.view()["hand"][0], position.view()["buried"]) == (["?", "?"], ["?"])
    assert {"Gem" in own(each, "hand", 0) for each in imagined(position)} == {True, False}


def test_a_card_that_is_shown_is_known_to_that_seat_until_a_shuffle():
    position = after(begun(), "do peek", "do show")
    assert position.view(0)["deck"][-1] in PLAIN and position.view(1)["deck"] == ["?", "?"]
    assert (position.view(2)["hand"][1], position.view(0)["hand"][1]) == (own(position, "hand", 1), ["?", "?"])
    assert after(position, "do mix").view(0)["deck"] == ["?", "?"]


def test_a_saved_position_keeps_who_knows_what():
    position = after(begun(), "do peek", "do take", "do show")
    loaded = sim.load_position(position.save("saved.toml"))
    for one, other in ((position, loaded), (position.redeal(4), loaded.redeal(4))):
        assert [one.view(seat) for seat in range(3)] == [other.view(seat) for seat in range(3)]


def test_a_typed_position_deals_the_unknown_cards_from_those_that_are_left():
    text = '[state]\nhand = [["Ant", "Bee"], ["?", "?", "?"], 1]\nrole = [["Spy"], 1, 1]'
    seen = Counter()
    for seed in range(20):
        position = typed_position(write_game(SECRETS), text, seed)
        hands = [own(position, "hand", seat) for seat in range(3)]
        assert hands[0] == ["Ant", "Bee"] and [*map(len, hands), len(position.view()["deck"])] == [2, 3, 1, 2]
        assert len({*hands[1], *hands[2]}) == 4 and own(position, "role", 1)[0] in ROLES - {"Spy"}
        seen.update(hands[1])
    assert set(seen) == PLAIN - {"Ant", "Bee"}


def test_a_card_that_a_typed_position_names_is_known_to_its_seat():
    text = 'seat = 2\n[state]\nhand = [["Cat", "?"], ["Ant", "Bee"], 2]\ndeck = ["?", "Dog"]'
    position = typed_position(write_game(SECRETS), text)
    assert (position.view()["hand"][0], position.view()["deck"]) == (["Cat", "?"], ["?", "Dog"])
    assert position.view(2)["hand"][:2] == [["?", "?"]] * 2
    assert all(own(each, "hand", 0)[0] == "Cat" for each in imagined(position, 10))


def test_a_typed_side_is_taken_from_whoever_was_dealt_it():
    dealt = set()
    for seed in range(12):
        position = typed_position(write_game(SECRETS), '[state]\nside = ["wolf", "?", "?"]', seed)
        for each in (position, position.redeal(seed)):
            dealt.add(tuple(own(each, "side", seat) for seat in range(3)))
    assert all(sides[0] == "wolf" and len(set(sides)) == 3 for sides in dealt) and len(dealt) > 3


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('hand = [["Ant", "Ant"], 2, 2]', "more of Ant than there are"),
        ('hand = [["Antt"], 2, 2]', "no card 'Antt'. Did you mean 'Ant'"),
        ("hand = [5, 5, 5]", "more unknown cards than are left"),
        ("die = [7, 1, 1]", "from 1 to 6"),
        ('side = ["wolf", "wolf", "?"]', "more of wolf than there are"),
    ],
)
def test_an_impossible_position_is_refused(line, message):
    with pytest.raises(sim.InputError, match=message):
        typed_position(write_game(SECRETS), f"[state]\n{line}")


def test_an_observation_is_the_same_whatever_is_hidden():
    def observed(position, seat):
        view = position.view(seat)
        with stepped_to(position) as shared:
            return shared.encoding.observation(view)

    position = begun()
    env = sim.pettingzoo_env(position.rules)
    env.reset(1)
    first = env.observe(env.agents[0])["observation"]
    assert np.array_equal(first[-len(observed(position, 0)) :], observed(position, 0))
    assert all(observed(each, 0) == observed(position, 0) for each in imagined(position, 10))
    assert any(observed(each, 1) != observed(position, 1) for each in imagined(position, 10))


def test_playing_by_hand_names_no_hidden_card_or_side():
    buried = 0
    for seed in range(1, 5):
        position = begun(seed)
        text = run(f"play mine.py -s random --seat 3 --seed {seed} --out game{seed}", typed="q\n").stdout
        if "wins" in text or "show" in text.partition("sees")[0]:
            continue
        buried += "bury a card" in text
        mine = {*own(position, "hand", 2), *own(position, "role", 2), own(position, "side", 2)}
        assert {name for name in {*PLAIN, *ROLES, "wolf", "seer", "witch", "cook"} if name in text} == mine
    assert buried


def test_greedy_cannot_profit_from_a_hidden_card():
    body = """
        players = 1
        is_shown = False
        cards = Cards([{"name": "Red"}, {"name": "Black"}])
        deck = Pile(seen_by="nobody", full=True)
        score = Each(Number())

        def setup(s):
            s.deck.shuffle()
            if s.is_shown:
                s.deck.show(top=1)

        @move(card=lambda s: s.cards)
        def guess(s, card):
            if s.deck.top == card:
                s.score[0] = 1
                all_win(s)
            all_lose(s)
    """
    line = f"simulate {write_game(body)} -s greedy -n 4000 --seed 1 --no-report"
    assert run_json(line)["scores"][0]["mean"] == pytest.approx(0.5, abs=0.03)
    assert run_json(f"{line} --set rules.is_shown=true")["scores"][0]["mean"] == 1
