from functools import partial

import pytest

import sim
import strategies
from sim.engine.referee import CHOSE
from sim.games.fast111.state import Decision as Fast111Decision
from sim.games.formula_c.state import Event, Option
from sim.games.registry import GAME_KEYS
from sim.matches.match import Match
from sim.matches.simulator import Simulator
from strategies import fast111
from strategies.catalogue import players_of
from strategies.formula_c.helpers import turns_cost
from strategies.lookup import find_all


def watch(game, name, games, hear):
    simulator = Simulator(Match(sim.load_rules(game), find_all(game, [name]), 1))
    state = simulator.new_state()
    for number in range(games):
        simulator.watch(number, state, partial(hear, state.seen))


def gifts_to_the_leader(name):
    """The times that it moves the leader ahead when another car could have had the card."""
    gifts = []

    def hear(race, event, index, *_):
        if event == CHOSE and race.decision == Fast111Decision.USE_CARD and race.effect == fast111.Effect.AHEAD:
            options = [fast111.option_at(race, each) for each in range(race.option_count)]
            others = [o for o in options if o.space != fast111.FINISH and not fast111.is_leading_opponent(race, o.car)]
            helps = fast111.is_leading_opponent(race, options[index].car) and options[index] not in others
            gifts.append(helps and any(o.car != race.me or fast111.steps_gained(race, o) >= 0 for o in others))

    watch("fast111", name, 30, hear)
    return sum(gifts)


def test_it_never_chooses_to_speed_the_leader_on_as_greedy_does():
    assert gifts_to_the_leader("casual:misjudge=1") == 0 < gifts_to_the_leader("greedy")


def helpful_spins(name):
    """The oil slicks that leave their target facing nearer the finish than before."""
    spins, oil = [], list(sim.load_rules("formula-c").cards).index("oil-slick")

    def hear(race, event, card, target, powerup):
        if event == Event.PLAYED and card == oil:
            spins.append(turns_cost(race, Option(True, 0, card, target, powerup)) < 0)

    watch("formula-c", name, 25, hear)
    assert len(spins) > 30
    return sum(spins)


def test_it_never_spins_a_cart_the_right_way_as_greedy_does():
    assert helpful_spins("casual:misjudge=1") == 0 < helpful_spins("greedy")


@pytest.mark.parametrize("game", GAME_KEYS)
def test_it_mostly_hurts_the_leader(game):
    habits = sim.simulate(game, "casual", games=300, seed=1).tables["habits"].set_index("habit")
    assert habits["low"]["Harmful cards aimed at the leading opponent"] > 0.7


def test_misjudging_costs_it_games_in_fast111_and_time_in_formula_c():
    pair = sim.simulate("fast111", ["casual:misjudge=0", "casual:misjudge=1"], games=4000, seed=1).tables["differences"]
    assert pair["better"].item() == "casual:misjudge=0" and pair["separated"].item()
    alone = sim.load_rules("formula-c", ["rules.players=1"])
    sure, unsure = (sim.simulate(alone, f"casual:misjudge={n}", games=2000, seed=1).facts["turns"] for n in (0, 1))
    assert sure["high"] < unsure["low"] < 1.15 * sure["mean"]


@pytest.mark.parametrize("game", GAME_KEYS)
def test_it_stays_out_of_the_default_tournament(game):
    assert set(strategies.built_in(game)) - set(players_of(game).entrants) == {"casual"}
