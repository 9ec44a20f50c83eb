"""Cards that house rules show, pass and look up: who learns of them, and who does not."""

from collections import Counter

import pytest

import reports
import sim
from sim.matches.match import Match
from sim.matches.simulator import Simulator
from sim.positions.position import stepped_to
from sim.positions.stepper import Stepper
from strategies import fast111, formula_c, strategy
from strategies.fast111 import known_in_hand
from strategies.lookup import find_all
from tests.support.command import refusal
from tests.support.formula_c import Scene
from tests.support.house_rules import EXAMPLES, written
from tests.support.positions import cart, texts, write

SHOWS = {"extends": "formula-c", "rules.teams": "1+3,2+4", "house_rules.pass-a-card": True}
HANDS = [["stall", "black-flag", "nitro"], ["exalted-tassel", "shove", "shove"], ["upshift"], ["hot-cam", "ram-bar"]]


def carts(**sizes):
    return [
        cart(3, 3 + 2 * seat, **({"hand_size": sizes[key]} if (key := f"seat{seat + 1}") in sizes else {"hand": hand}))
        for seat, hand in enumerate(HANDS)
    ]


def shown_to(position, seat):
    view = position.view(seat)
    return [each["shown"] for each in view.get("carts") or view["cars"]]


def hands_of(position):
    with stepped_to(position) as shared:
        return shared.stepper.views.hands()


def known_to_a_strategy(position, helpers, seat, name):
    with stepped_to(position) as shared:
        return helpers.known_in_hand(shared.stepper.view, seat, list(position.rules.cards).index(name))


def play(position, text):
    return position.play(texts(position).index(text))


def test_a_shown_card_is_seen_by_its_viewer_alone_and_survives_a_redeal_and_a_save():
    house = {"shown": [{"seat": 2, "to": [1], "cards": ["shove"]}, {"seat": 2, "to": [3], "cards": ["exalted-tassel"]}]}
    position = sim.load_position(write(SHOWS, carts(), house=house | {"open_to": [[], [], [1]]}))
    position = sim.load_position(position.save("again.toml"))
    assert shown_to(position, 0) == [[], ["shove"], ["upshift"], []] and shown_to(position, 3) == [[]] * 4
    assert [known_to_a_strategy(position, formula_c, 1, name) for name in ("shove", "exalted-tassel")] == [1, 0]
    dealt = [position.redeal(seed) for seed in range(20)]
    hands = [hands_of(each) for each in dealt]
    assert all("shove" in each[1] and len(each[1]) == 3 and each[2] == ["upshift"] for each in hands)
    assert sum("exalted-tassel" in each[1] for each in hands) < 8  # 2 in 57 unseen cards, twice over
    assert all(each.view() == position.view() and shown_to(each, 2)[1] == [] for each in dealt)


def test_in_fast111_a_shown_card_is_dealt_into_an_unknown_hand_and_stays_there():
    rules = {"extends": "fast111", "house_rules.hand-of-three": True, "house_rules.pass-a-card": True}
    house = {"hands": [["move-6", "move-1"], 3], "shown": [{"seat": 2, "to": [1], "cards": ["flat"]}]}
    position = sim.load_position(write(rules, [{"row": 9, "lane": 1}, {"row": 20, "lane": 4}], house=house))
    hands = [hands_of(position.redeal(seed))[1] for seed in range(20)]
    assert all("flat" in hand and len(hand) == 3 for hand in hands) and len(set(map(tuple, hands))) > 5
    assert shown_to(position, 0) == [[], ["flat"]]
    assert [known_to_a_strategy(position, fast111, 1, name) for name in position.rules.cards] == [
        name == "flat" for name in position.rules.cards
    ]


def test_advice_rests_on_what_was_shown_and_not_on_the_rest_of_the_hand():
    house = {"shown": [{"seat": 2, "to": [1], "cards": ["exalted-tassel"]}]}
    named, unknown, unshown = (
        sim.advise(write(SHOWS, given, house=shown), "greedy", games=40, seed=1).tables["options"]
        for given, shown in ((carts(), house), (carts(seat2=3), house), (carts(), {}))
    )
    assert named.equals(unknown) and not named.equals(unshown)


def test_a_card_is_forgotten_when_it_is_seen_to_go_and_any_may_have_gone_in_a_secret_pass():
    house = {"shown": [{"seat": 1, "to": [2, 3], "cards": ["stall", "black-flag", "nitro"]}]}
    so_far = ["discards nitro", "draws upshift"]
    position = sim.load_position(write(SHOWS, carts(), house=house, so_far=so_far))
    assert shown_to(position, 1)[0] == ["stall", "black-flag"]
    while "passes stall to its partner" not in texts(position):
        position = position.play(0)
    position = play(position, "passes stall to its partner")
    assert (shown_to(position, 1), shown_to(position, 2)[0]) == ([[]] * 4, ["black-flag"])
    assert shown_to(position, 0)[2] == ["stall"]


@pytest.mark.parametrize(
    ("sizes", "house", "hint"),
    [
        ({}, {"shown": [{"seat": 3, "to": [1], "cards": ["nitro"]}]}, "more of nitro than the hand of seat 3"),
        ({"seat3": 1}, {"shown": [{"seat": 3, "to": [1], "cards": {"nitro": 2}}]}, "than the 1 in its hand"),
        ({"seat2": 3}, {"open_to": [[], [1]]}, "Name its cards"),
        ({}, {"open_to": [[5]]}, "not among 1 to 4"),
    ],
)
def test_a_position_that_shows_what_cannot_be_is_refused(sizes, house, hint):
    assert hint in refusal(f"check {write(SHOWS, carts(**sizes), house=house)}")


@pytest.mark.parametrize(("to", "first"), [(3, "black-flag"), (1, "stall")])
def test_expert_leads_with_its_weaker_card_against_a_cancel_that_it_has_been_shown(to, first):
    """A lost turn costs less than the way to the pits and a turn in them."""
    given = [cart(15, 12, hand=["stall", "black-flag", "shove"]), cart(3, 9, "left", hand=["exalted-tassel"])]
    given += [cart(14, 11), cart(16, 11)]
    house = {"shown": [{"seat": 2, "to": [to], "cards": ["exalted-tassel"]}]}
    position = sim.load_position(write(SHOWS, given, house=house, so_far=["discards nothing"]))
    stepper = Stepper(position.rules, Simulator(Match(position.rules, find_all("formula-c", "expert"), 0)))
    stepper.go_on(position._snapshot)
    assert texts(position)[stepper.strategy_choice()] == f"plays {first} on cart 2"


def told_to(rules, viewer, seed=1):
    simulator = Simulator(Match(rules, find_all(rules.game, "greedy"), seed))
    state = simulator.new_state()
    narrator = simulator.game.narrator(simulator.game.views_of(rules, state), simulator.setup.names, viewer)
    simulator.watch(0, state, narrator.hear)
    return "\n".join(step.text for step in narrator.steps)


SHOWING = """
if now.round == 1 and now.car == 0:
    for card in every_card(race):
        offer(race, card, cards_in(race, hand_of(0), card))
    card = choose_secretly(race, 0, "thinks of {card}")
    show_card(race, card, 0, 1)
    show_hand(race, 0, 2)
    move_card(race, random_card(race, hand_of(0)), hand_of(0), hand_of(1))
    open_hand(race, 1, 2)
"""


def test_each_seat_is_told_only_the_cards_that_it_is_shown_and_nobody_a_private_roll():
    deck = {name: {"count": 0} for name in sim.load_rules("formula-c").cards if name not in ("shove", "nitro")}
    settings = {"cards": deck, "cards.shove.count": 40, "cards.nitro.count": 0, "rules.powerups": 0}
    rules = written("formula-c", "on=When.TURN_BEGINS", SHOWING, **settings, **{"rules.max_turns": 2})
    everyone, _, second, third, fourth = (told_to(rules, viewer) for viewer in (None, 0, 1, 2, 3))
    moved, hand = "goes from seat 1's hand to seat 2's hand", "shows seat 3 its hand"
    assert (
        f"thinks of shove; seat 1 shows seat 2 shove; seat 1 {hand}: shove, shove and shove; shove {moved}" in everyone
    )
    assert f"thinks of a card; seat 1 shows seat 2 shove; seat 1 {hand}; shove {moved}" in second
    assert f"shows seat 2 a card; seat 1 {hand}: shove, shove and shove; a card {moved}" in third
    assert f"thinks of a card; seat 1 shows seat 2 a card; seat 1 {hand}; a card {moved}" in fourth
    assert "from now on: shove" in third and "from now on:" not in fourth and "(mine)" not in everyone


def test_a_replay_tells_a_traded_card_after_the_rules_own_words():
    trade = "say(race, 'trades')\nmove_card(race, random_card(race, hand_of(0)), hand_of(0), hand_of(1))"
    result = sim.simulate(written("formula-c", "on=When.SET_UP", trade, **{"rules.max_turns": 1}), "greedy", games=1)
    steps = reports.replay(result, 0).steps
    (card,) = Counter(steps[3].cars[0]["hand"]) - Counter(steps[4].cars[0]["hand"])
    assert steps[4].text == f"Trades (mine); {card} goes from seat 1's hand to seat 2's hand."


def test_open_hands_for_partners_only():
    rules = sim.load_rules(
        EXAMPLES / "formula-c" / "open-hands.toml", ["rules.teams=1+3,2+4", "house_rules.open-hands.partners_only=true"]
    )
    position = sim.new_game(rules, 1)
    for _ in range(30):
        assert shown_to(position, 0) == [[], [], position.view(2)["hand"], []]
        position = position.play(len(position.options) - 1)
    assert "blind" not in reports.verdict(sim.simulate(rules, "greedy", games=4, seed=1))


COUNTING = """
for card in every_card(race):
    if kind_of(race, card) == Kind.PITS:
        set_count(race, "held", 0, count(race, "held", 0) + cards_in(race, in_play(0), card))
        set_count(race, "held", TABLE, count(race, "held", TABLE) + copies_of(race, card))
"""


def test_a_rule_tells_the_pits_from_powerups():
    """The deck has 2 Slow Punctures, 3 Fouled Plugs and 2 Black Flags."""
    rule = {"source": written("formula-c", "on=When.SET_UP, counters=['held']", COUNTING).in_force["mine"].source}
    scene = Scene("1e . .", powerups={1: "upshift"}, pits={1: "black-flag fouled-plugs"}, house_rules={"mine": rule})
    assert scene.play(1).views.keeping.view(0)["counters"] == {"held": [2, 7]}


def test_a_compiled_strategy_reads_an_open_hand_and_no_other():
    @strategy("fast111", picks=True)
    def counts_cards(race, params):
        for seat in range(race.players):
            known = 0
            for kind in range(race.rules.kinds):
                known += known_in_hand(race, seat, kind)
            if known != (3 if seat % 2 == race.me % 2 else 0):
                raise ValueError("it knows too much or too little")
        return 0

    settings = ["rules.teams=1+3,2+4", "house_rules.open-hands.partners_only=true"]
    rules = sim.load_rules(EXAMPLES / "fast111" / "open-hands.toml", settings)
    assert len(sim.simulate(rules, counts_cards, games=2, seed=1).games) == 2
    with pytest.raises(sim.InputError, match="too much or too little"):
        sim.simulate(EXAMPLES / "fast111" / "open-hands.toml", counts_cards, games=2, seed=1)
