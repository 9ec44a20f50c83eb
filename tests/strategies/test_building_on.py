from collections import Counter

import pytest

import sim
import strategies
from sim.engine.referee import CHOSE
from sim.matches.match import Match
from sim.matches.simulator import Simulator
from strategies import Parameter, fast111, formula_c, strategy
from strategies.lookup import find_all
from tests.support.command import refusal, run, run_json

GAMES = [("fast111", fast111), ("formula-c", formula_c)]


def outcomes(game, player, games=200):
    return sim.simulate(game, [player, "greedy"], games=games, seed=1).games[["winner", "turns", "decisions"]]


@pytest.mark.parametrize(("game", "helpers"), GAMES)
@pytest.mark.slow
def test_a_plug_in_that_gives_its_bases_scores_plays_as_the_base_with_16_parameters_of_its_own(game, helpers):
    @strategy(game, base="expert", **{f"p{number}": 99 for number in range(16)})
    def echo(race, option, params):
        params.memory[0] = params.p15  # which must not upset the base's own memory
        return helpers.base_score(race, option, params)

    assert outcomes(game, echo).equals(outcomes(game, "expert"))


def test_the_base_takes_the_other_decisions_with_its_own_parameters():
    @strategy("fast111", base="blocker:weight=9", on=fast111.Decision.REJOIN, weight=0)
    def echo(race, option, params):
        return fast111.base_score(race, option, params)

    assert outcomes("fast111", echo).equals(outcomes("fast111", "blocker:weight=9"))


def test_base_is_greedy_by_default_and_may_still_be_the_name_of_a_parameter():
    @strategy("fast111", base=Parameter(2.0))
    def echo(race, option, params):
        return params.base * fast111.base_score(race, option, params)

    assert echo.values == {"base": 2} and outcomes("fast111", echo).equals(outcomes("fast111", "blocker:weight=0"))


def test_two_habits_together_play_as_both_written_out():
    @strategy("fast111")
    def both(race, option, params):
        lanes, blocked = fast111.lanes_inward(race, option), fast111.opponents_blocked(race, option)
        return fast111.greedy_score(race, option) + lanes + 4 * blocked

    two = sim.load_rules("fast111", ["rules.players=2"])  # whose scores are whole numbers, so ties are exact
    assert outcomes(two, "inside-lane:weight=1e+0+blocker:weight=4").equals(outcomes(two, both))


@pytest.mark.slow
def test_in_formula_c_each_habit_shows_and_a_card_that_is_held_back_stays_held():
    result = sim.simulate("formula-c", ["hoarder+saboteur+pacifist", "greedy"], games=200, seed=1)
    attacking, _, at_leader, last_lap, _ = result.tables["habits"].query("name != 'greedy'")["share"]
    assert (attacking, last_lap) == (0, 1) and at_leader > 0.97


def test_a_combination_is_swept_saved_and_replayed():
    data = run_json("tune fast111 -s inside-lane+attacker --generations 1 -n 40 --seed 1 --no-report")
    assert set(strategies.find("fast111", data["saved"]).values) == {"inside_lane_weight", "attacker_rate"}
    run("simulate fast111 -s inside-lane:weight=1+attacker -n 4 --out r --no-report")
    assert "(inside-lane:weight=1+attacker) wins" in run("replay r").stdout


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("expert+blocker", "only habits can be combined"),
        ("blocker+blocker", "each once"),
        ("blocker+insde-lane", "Did you mean"),
    ],
)
def test_bad_combinations(text, message):
    assert message in refusal(f"simulate fast111 -s {text}")


@pytest.mark.parametrize(("game", "helpers"), GAMES)
@pytest.mark.one_in(2)
def test_a_cards_index_is_found_by_its_name(game, helpers):
    @strategy(game)
    def asks(race, option, params):
        if helpers.card_index(race, "Mine") != race.rules.kinds - 1 or helpers.card_index(race, "absent") != -1:
            raise ValueError("wrong card")
        return helpers.greedy_score(race, option) + helpers.next_card_chance(race, helpers.card_index(race, "absent"))

    card = next(iter(sim.load_rules(game).as_dict()["cards"].values()))
    assert sim.simulate(sim.load_rules(game, {"cards.mine": card}), [asks], games=2, seed=1).facts["games"] == 2


@pytest.mark.parametrize(("game", "helpers"), GAMES)
@pytest.mark.one_in(2)
def test_the_odds_of_the_next_card_are_its_share_of_the_cards_unseen(game, helpers):
    simulator = Simulator(Match(sim.load_rules(game), find_all(game, "greedy"), 1))
    state, checked = simulator.new_state(), []
    race = state.seen

    def hear(event, *_):
        if event == CHOSE and race.cards_left:
            unseen = Counter(state.pile[: race.cards_left])
            for seat in set(range(race.players if game == "formula-c" else 0)) - {race.me}:
                unseen += Counter(dict(enumerate(state.hands[seat].count)))
            kinds = range(race.rules.kinds)
            checked.append([helpers.next_card_chance(race, kind) for kind in kinds])
            assert checked[-1] == pytest.approx([unseen[kind] / unseen.total() for kind in kinds])

    for number in range(3):
        simulator.watch(number, state, hear)
    assert len(checked) > 100
