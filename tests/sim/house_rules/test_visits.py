"""Somewhere that a house rule sends a cart, and the drivers who head there."""

import pytest

import sim
from tests.support.command import refusal, run
from tests.support.formula_c import Scene
from tests.support.house_rules import EXAMPLES, written
from tests.support.positions import cart, write

BESIDE_THE_LINE = """
    .  .   .  .  .  .
    .  #   #  #  #  .
    .  P1e .  >  .  S
"""
TO_THE_DEPOT = "for car in range(race.players):\n    must_visit(race, car, params.to, 2)"


def with_depot(depot="DD", to="depot"):
    """It is on the outside of the top straight, off the shortest way."""
    lines = sim.load_rules("formula-c").track.lines
    lines[1] = lines[1][:8] + depot + lines[1][10:]
    settings = {"track.map": "\n".join(lines), "house_rules.mine.to": to}
    return written("formula-c", "on=When.SET_UP, symbols={'D': 'depot'}, to='depot'", TO_THE_DEPOT, **settings)


def test_the_line_is_a_wall_until_the_stop_which_needs_no_card():
    scene = Scene(BESIDE_THE_LINE, laps=1, house_rules="compulsory-pit-stop").play(6)
    assert (scene.at(), scene.row["winner"]) == ("2,2e", 0)
    scene = Scene(BESIDE_THE_LINE, laps=1, pile="shove shove shove", house_rules="compulsory-pit-stop")
    scene.play(6, turns=2, stay="yes")
    assert (scene.row["winner"], scene.row["turns"], scene.cart().hand_size) == (1, 2, 2)


def test_before_its_lap_the_stop_is_on_offer_and_the_line_is_open():
    scene = Scene(BESIDE_THE_LINE, laps=2, house_rules="compulsory-pit-stop").play(2)
    assert scene.asked["stay"] == ["no yes"] and scene.cart().laps == 1 and scene.cart().mods.mandatory == 1


@pytest.mark.parametrize("player", ["greedy", "casual", "expert", pytest.param("champion", marks=pytest.mark.slow)])
def test_a_compulsory_stop_costs_the_players_a_stop_and_no_further_lap(player):
    """With no cards to slow or stop them, a lap takes about 4 rounds, and a stop 1 and a little for the way."""
    quiet = {
        f"cards.{name}.count": 0
        for name, card in sim.load_rules("formula-c").cards.items()
        if card.kind in ("whammy", "pits")
    }
    quiet |= {"rules.attacks": False, "house_rules.compulsory-pit-stop.draws": 0}
    rules = sim.load_rules(EXAMPLES / "formula-c" / "compulsory-pit-stop.toml", quiet, warn=False)
    plain = sim.load_rules(rules, ["house_rules.compulsory-pit-stop=false"], warn=False)
    rows, usual = (sim.simulate(each, player, games=100, seed=1).games for each in (rules, plain))
    assert all(rows[f"pit_stops_{seat}"][game] == 1 for game, seat in rows["winner"].items())
    assert 0.5 < (rows["turns"].mean() - usual["turns"].mean()) / 4 < 2.5


def test_the_players_end_a_turn_on_a_symbol_in_the_lap_that_needs_it():
    result = sim.simulate(with_depot(), "greedy", games=100, seed=1)
    events = sim.events(result, only=["visited", "lap", "moved", "steered"])
    visits = events[events["event"] == "visited"]
    where = events.shift(1).loc[visits.index]
    assert set(zip(where["to_line"], where["to_column"], strict=True)) == {(2, 9), (2, 10)}
    for game, seat in result.games["winner"].items():
        own = events[(events["game"] == game) & (events["seat"] == seat) & events["event"].isin(["visited", "lap"])]
        assert list(own["event"]).index("visited") < 2 and len(own) == 4
    assert result.games["turns"].mean() / 4 < 13 + 2.5  # A plain race takes 13 rounds.


def test_a_visit_to_nowhere_is_refused():
    with pytest.raises(sim.InputError, match="neither the pits nor a symbol"):
        with_depot(to="depo")
    with pytest.raises(sim.InputError, match="that the map does not have"):
        sim.simulate(with_depot(".."), "greedy", games=1)


def test_a_position_file_keeps_a_visit():
    rules = {"extends": "formula-c", "house_rules.compulsory-pit-stop": True}
    carts, so_far = [cart(15, 9, laps=2), cart(3, 3)], [*["draws shove"] * 2, *["draws stall"] * 3, "rolls 2"]
    position = sim.load_position(
        write(rules, carts, house={"visits": [{"seat": 1, "to": "pits", "lap": 3}]}, so_far=so_far)
    )
    view = sim.load_position(position.save("again.toml")).view()
    assert view["house"]["visits"] == [{"to": "pits", "lap": 3}, None]
    assert (view["carts"][0]["column"], view["carts"][0]["must_visit"]) == (9, "the pits by lap 3")
    wrong = {"visits": [{"seat": 1, "to": "depot", "lap": 3}]}
    assert "the map has pits to visit" in refusal(f"check {write(rules, carts, house=wrong)}")


def test_a_rule_that_waits_for_a_stop_that_is_not_on_offer_is_warned_of():
    written("formula-c", "on=[When.PIT_STOP, When.FINISH]", "if now.when == When.FINISH:\n    cancel(race)")
    assert (
        "must_visit"
        in run(
            "simulate formula-c --set house_rules.mine=mine.py --set rules.max_turns=4 -s greedy -n 4 --no-report"
        ).stderr
    )
