"""A card's strength as a target, the cards that `balance` hands back, and what `compare` says of a change."""

import json
from pathlib import Path

import pytest

import sim
from reports.stories.telling import story_of
from sim.common.errors import InputError
from sim.matches.match import Match
from sim.matches.simulator import Simulator
from strategies.lookup import find_all
from tests.support.house_rules import written
from tests.support.own_games import write_game

pytestmark = pytest.mark.usefixtures("unrendered_charts")

# One card is drawn, and wins if a die shows no more than its power. Half the deck is Gem, and Rock has a power of 3.
# So the win rate is (gem + 3) / 12, or 1/2 without Gem, and Gem's strength is (gem - 3) / 12.
LUCKY = """
    players = 1
    cards = Cards("cards.csv")
    deck = Pile(seen_by="nobody", full=True)
    hand = Each(Pile(seen_by="owner"))

    def setup(s):
        s.deck.shuffle()

    @move
    def try_it(s):
        card = s.deck.draw(to=s.hand[s.seat])
        if roll(s, 6) <= card.power:
            all_win(s)
        all_lose(s)
"""
SHEET = "name,count,power\nGem,10,6\nRock,10,3\n"
OPTIONS = {"games": 4000, "seed": 1, "threads": 1}


def lucky(body=LUCKY):
    Path("cards.csv").write_text(SHEET)
    return write_game(body)


def verdict_of(result):
    return " ".join(story_of(result).verdict)


def test_balance_finds_the_power_that_the_odds_call_for_and_saves_a_copy_of_the_sheet(tmp_path):
    out, save = tmp_path / "run", tmp_path / "cards.toml"
    result = sim.balance(
        lucky(), "random", ["cards.gem.power=0:4:1"], ["Strength:gem=-0.167"], save=save, out=out, **OPTIONS
    )
    assert result.winner == {"cards.gem.power": 1} and result.recommended
    for row in result.confirmed.to_dict("records"):
        assert row["strength:Gem"] == pytest.approx((row["cards.gem.power"] - 3) / 12, abs=0.025)
    row = result.differences.set_index("name").loc["strength:Gem"]
    assert row.baseline_low < 3 / 12 < row.baseline_high and row.joint_low < -5 / 12 < row.joint_high
    # The name beside --save is that of the original.
    assert Path("cards.csv").read_text() == SHEET and result.saved_sheet == str(tmp_path / "cards-2.csv")
    assert Path("cards-2.csv").read_text() == (out / "balanced.csv").read_text() == SHEET.replace("10,6", "10,1")
    assert "C2, the power of Gem, from 6 to 1" in verdict_of(result)
    assert "random players do not learn new rules" in verdict_of(result)
    stored = (out / "results.json").read_text()
    assert str(tmp_path) not in stored and json.loads(stored)["facts"]["saved_sheet"] == "cards-2.csv"


def test_a_score_is_the_measure_where_it_is_the_aim_and_cards_in_the_text_get_their_line():
    body = LUCKY.replace('"cards.csv"', '"""\n' + "".join(f"    {row}\n" for row in SHEET.split()) + '    """')
    body = body[: body.index("        if roll")] + "        s.score[0] = 10 * card.power\n        finish(s)\n"
    game = write_game(body + '    plays_for = "score"\n    score = Each(Number())\n')
    result = sim.balance(game, "random", ["cards.gem.power=2:4:1"], ["strength:Gem=0"], **OPTIONS)
    row = result.differences.set_index("name").loc["strength:Gem"]
    assert row.baseline_low < 45 - 30 < row.baseline_high and row.variant == pytest.approx(0, abs=1e-9)
    assert result.targets["strength:Gem"]["tolerance"] == 0.3  # Scores of 30 and 60 deviate by 15, which is 50 points.
    line = Path(game).read_text().split("\n").index("    Gem,10,6") + 1
    assert f"change mine.py: line {line}, the power of Gem, from 6 to 3" in verdict_of(result)
    assert result.saved_sheet is None


def test_an_unknown_card_and_one_that_no_bar_reaches_are_refused():
    with pytest.raises(InputError, match=r"no card 'Gme'.*Gem"):
        sim.balance(lucky(), "random", ["cards.gem.power=1,2"], ["strength:Gme=0"], **OPTIONS)
    game = lucky(LUCKY.replace("s.deck.draw(to=s.hand[s.seat])", "s.deck[0]"))
    with pytest.raises(InputError, match="strength of Gem cannot be measured"):
        sim.balance(game, "random", ["cards.gem.power=1,2"], ["strength:Gem=0"], **OPTIONS)


@pytest.mark.slow
def test_the_barred_player_too_has_learned_the_winning_rules():
    """It holds two cards and uses one. They are equal at first, so it must learn which is better."""
    body = LUCKY.replace("@move\n    def try_it(s):\n", "@move(card=hand)\n    def use(s, card):\n")
    body = body.replace("        card = s.deck.draw(to=s.hand[s.seat])\n", "")
    game = lucky(body.replace("shuffle()\n", "shuffle()\n        s.deck.draw(2, to=s.hand[0])\n"))
    equal = sim.load_rules(game, {"cards.gem.power": 3})
    result = sim.balance(equal, "champion", ["cards.gem.power=6"], ["strength:Gem=0"], out="run", **OPTIONS)
    assert result.has_adapted, result.trust
    assert "champion players learned the new rules" in verdict_of(result)
    # Gem now wins for sure and Rock half the time, and it holds two Rocks in 10/20 * 9/19 of the games.
    row = result.differences.set_index("name").loc["strength:Gem"]
    assert row.variant == pytest.approx((1 - 9 / 38) / 2, abs=0.025)
    trials = [json.loads(path.read_text()) for path in Path("run/trials").glob("*/run.json")]
    players = [each["strategies"][0] for each in trials if each["rules"]["cards"]["Gem"]["power"] == 6]
    assert {"barred" in each for each in players} == {True, False}
    old = {each["strategies"][0]["weights"] for each in trials if each["rules"]["cards"]["Gem"]["power"] == 3}
    assert old.isdisjoint(each["weights"] for each in players)


def test_compare_gives_the_strength_of_a_changed_card_but_not_of_one_with_more_copies():
    variant = sim.load_rules(lucky(), {"cards.gem.power": 4, "cards.rock.count": 30, "name": "new"})
    result = sim.compare("mine.py", [variant], "random", **OPTIONS)
    (row,) = (each for each in result.variants[0]["measures"] if each["name"].startswith("strength:"))
    assert row["name"] == "strength:Gem" and row["joint_low"] < 1 / 24 - 3 / 12 < row["joint_high"]
    assert "The strength of Gem, which is what one random player loses" in verdict_of(result)


def test_compare_says_which_problem_a_change_brings_and_which_it_cures():
    """Seat 1 wins on a roll of `edge` or less: half the games at 3, and five in six at 5."""
    body = "players = 2\nedge = 3\n@move\ndef throw(s):\n    win(s, 0 if roll(s, 6) <= s.edge else 1)\n"
    fair, unfair = (sim.load_rules(write_game(body), {"rules.edge": edge, "name": f"e{edge}"}) for edge in (3, 5))
    worse, better = (sim.compare(old, [new], "random", **OPTIONS) for old, new in ((fair, unfair), (unfair, fair)))
    for result, fate, other in ((worse, "broke", "cured"), (better, "cured", "broke")):
        (variant,) = result.as_json()["variants"]
        assert [each["measure"] for each in variant[fate]] == ["seat_advantage"] and not variant[other]
    assert "e5 brings a problem for random players: unfair seats" in verdict_of(worse)
    assert "e3 cures a problem for random players: unfair seats" in verdict_of(better)


# A player is paid for each step that its own car does not gain. `greedy` counts a step as 1, so it dawdles above that.
BRIBE = """
    if now.car == race.me and now.space >= 0 and now.origin >= 0:
        worth_to(race, now.car, params.bribe * (race.track.to_go[now.space] - race.track.to_go[now.origin]))
"""


def bribed(bribe, **settings):
    return written("fast111", "on=When.OPTION, bribe=1.0", BRIBE, **{"house_rules.mine.bribe": bribe, **settings})


def test_a_scaled_hint_plays_as_a_smaller_one_does():
    def turns(rules):
        return Simulator(Match(rules, find_all(rules, "greedy"), 1)).play(0, 100)["turns"].tolist()

    assert turns(bribed(1.5, **{"house_rules.mine.worth_scale": 1 / 3})) == turns(bribed(0.5)) != turns(bribed(1.5))
    banana = sim.load_rules("formula-c", {"house_rules.banana": True})
    assert "worth_scale" not in banana.as_dict()["house_rules"]["banana"]  # or stored runs would lose their names
    halved = sim.load_rules(banana, {"house_rules.banana.worth_scale": 0.5})
    assert halved.brought("worth") == {"banana": 0.2, "peel": -0.3}


@pytest.mark.parametrize(("bribe", "hangs"), [(1.5, True), (60, False)])
def test_compare_says_when_a_change_hangs_on_a_hint(bribe, hangs):
    """A third of the larger bribe is still above 1."""
    result = sim.compare("fast111", [bribed(bribe)], "greedy", expert="greedy", **{**OPTIONS, "games": 1000})
    length = result.variants[0]["hints"]["measures"][0]
    assert length["name"] == "turns" and length["hangs_on_hints"] == hangs
    assert ("with hints a third as large" in verdict_of(result)) == hangs


def test_compare_says_when_a_saved_file_holds_an_older_text_of_the_game():
    body = "players = 2\nedge = 3\n@move\ndef throw(s):\n    win(s, 0 if roll(s, 6) <= s.edge else 1)\n"
    game = write_game(body)
    sim.balance(game, "random", ["rules.edge=2,3"], ["seat_advantage=0"], save="saved.toml", **OPTIONS)
    write_game(body.replace("roll(s, 6)", "roll(s, 8)"))
    assert "also drops the baseline's own changes (the game's text" in verdict_of(
        sim.compare(game, ["saved.toml"], "random", **OPTIONS)
    )
