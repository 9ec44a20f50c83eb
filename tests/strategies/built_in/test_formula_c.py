import numpy as np
import pytest

import sim
import strategies
from sim.engine.streams import scramble
from sim.games.formula_c.state import Decision
from sim.jit.records import clear
from sim.matches.match import Match
from sim.matches.simulator import Simulator
from strategies import strategy
from strategies.formula_c import greedy_score, option_at, turns_after_steer
from strategies.lookup import find_all
from tests.support.formula_c import Scene
from tests.support.generated import generated_rules

ALONE = {"rules.players": 1, "rules.powerups": 0, "rules.hand": 0, "rules.limits_grow": False}


def play(names, settings=(), games=4000):
    rules = sim.load_rules("formula-c", settings, warn=False)
    return sim.simulate(rules, find_all("formula-c", names), games=games, seed=1)


@pytest.mark.parametrize("base_dv", [1, 3])
def test_greedy_alone_is_as_fast_as_can_be_on_the_built_in_board(base_dv):
    run = play(["greedy"], {**ALONE, "rules.base_dv": base_dv})
    assert run.facts["turns"]["mean"] == pytest.approx(
        best_possible(run.setup.rules.track.lines, base_dv, 3), rel=0.005
    )


def best_possible(lines, dvs, laps):
    """Plain value iteration from the rules, for a board whose arrows are > and whose starts are just behind them."""
    road = {(x, y) for y, line in enumerate(lines) for x, symbol in enumerate(line) if symbol != "#"}
    ways = [(0, -1), (1, 0), (0, 1), (-1, 0)]
    states = [(square, heading, count) for square in road for heading in range(4) for count in range(-2, laps)]
    index = {state: number for number, state in enumerate(states)}

    def step(state, way):
        (x, y), heading, count = state
        onto = x + ways[way][0], y + ways[way][1]
        if onto not in road or count == laps:
            return state
        count += (way == 1 and lines[onto[1]][onto[0]] == ">") - (way == 3 and lines[y][x] == ">")
        return onto, heading, max(count, -2)

    def drive(state, squares):
        return drive(step(state, state[1]), squares - 1) if squares else state

    def numbers(table):
        return np.array([[index.get(state, len(states)) for state in row] for row in table])

    drives = numbers([[drive(state, face) for state in states] for face in range(1, 7)])
    steers = numbers(
        [[(s[0], (s[1] + turn) % 4, s[2]) for s in states] for turn in (0, 1, 3)]
        + [[step(s, (s[1] + turn) % 4) for s in states] for turn in (1, 3)]
    )
    turns = np.zeros(len(states) + 1)
    for _ in range(400):
        by_face = []
        for ends in drives:
            left = turns
            for _ in range(dvs):
                left = np.append(np.append(left[steers].min(axis=0), 0)[ends], 0)
            by_face.append(left)
        turns = np.append(1 + np.mean(by_face, axis=0)[:-1], 0)
    return np.mean([turns[index[(x, y), 1, -1]] for x, y in road if lines[y][x] == "S"])


@pytest.mark.parametrize(("dvs", "laps"), [(1, 1), (2, 5), (4, 2)])
@pytest.mark.parametrize(
    "drawn",
    [
        "P........... .##########. .####...###. .####.#.###. .S>...#.....",
        "P.......... ........... ..###..#... ..#####.... ..#####.#.. ..S>....... ...>.......",
    ],
)
def test_greedy_alone_is_within_2_percent_of_the_best_on_other_boards(drawn, dvs, laps):
    lines = drawn.split()
    run = play(["greedy"], {**ALONE, "track.map": "\n".join(lines), "rules.base_dv": dvs, "rules.laps": laps})
    assert run.facts["turns"]["mean"] == pytest.approx(best_possible(lines, dvs, laps), rel=0.02)


@pytest.mark.slow
def test_four_greedy_players_finish():
    assert play(["greedy"], games=30_000).facts["unfinished"] <= 2


def steer_by_planning_every_option(race, params):
    best, lowest = 0, (1 << 62, 0)
    for index in range(race.option_count):
        clear(race.aim.line)  # so that nothing is remembered from another option
        rank = int(turns_after_steer(race, option_at(race, index)) * 2**20), scramble(params.luck + index) & 0xFFFFF0
        if rank < lowest:
            best, lowest = index, rank
    return best


@pytest.mark.slow
def test_greedys_short_cuts_choose_the_steer_that_planning_every_option_would():
    thorough = strategy("formula-c", on=Decision.STEER, picks=True)(steer_by_planning_every_option)
    greedy = strategies.find("formula-c", "greedy")
    settings = [{}, {"rules.base_dv": 9}, {"cards.upshift.steer_twice": True, "cards.hot-cam.roll": 9}]
    settings.append({"rules.die": 20})  # whose guide has steers that all but tie
    boards = [sim.load_rules("formula-c", changes, warn=False) for changes in settings]
    for rules in boards + [generated_rules("formula-c", seed) for seed in range(25)]:
        quick, planned = (Simulator(Match(rules, [player], 1)).play(0, 300) for player in (greedy, thorough))
        assert all(np.array_equal(quick[column], planned[column]) for column in quick)


@pytest.mark.slow
def test_greedy_finishes_on_the_largest_and_emptiest_board():
    lines = ["P" + "." * 63, *["." * 64] * 31, "." * 32 + "#" + "." * 31, *["." * 31 + "S>" + "." * 31] * 31]
    assert play(["greedy"], {"track.map": "\n".join(lines)}, games=50).facts["unfinished"] == 0


def test_players_who_always_attack_are_stopped_at_max_turns_with_a_warning(caplog):
    run = play(["attacker:rate=1"], {"rules.max_turns": 500}, games=40)
    assert run.facts["unfinished"] > 30 and "reached max_turns" in caplog.text


def test_a_player_who_cannot_lose_an_attack_is_stopped_at_max_turns():
    settings = {"cards.upshift.attack": 6, "rules.max_turns": 500}
    stuck = play(["attacker:rate=1", "pacifist"], settings, games=40).games.query("winner == 0")
    assert len(stuck) > 20 and (stuck["turns"] == 500).all()


def habit_shares(names):
    habits = play(names, games=1200).tables["habits"]
    return [rows.set_index("name")["share"] for _, rows in habits.groupby("habit", sort=False)]


def test_attack_and_lane_habits_show_in_the_survey():
    attacking, inside, *_ = habit_shares(["pacifist", "attacker:rate=0.3", "inside-lane", "outside-lane"])
    assert attacking["pacifist"] == 0 and attacking["attacker:rate=0.3"] == pytest.approx(0.3, abs=0.02)
    assert (inside.idxmax(), inside.idxmin()) == ("inside-lane", "outside-lane")


def test_card_habits_show_in_the_survey():
    attacking, _, at_leader, last_lap, _ = habit_shares(["saboteur", "hoarder", "attacker:rate=1,give_up=0", "greedy"])
    assert at_leader["saboteur"] > 0.97 > 0.6 > at_leader["greedy"] and last_lap["hoarder"] == 1
    assert attacking["attacker:rate=1,give_up=0"] == pytest.approx(attacking["greedy"], abs=0.01)


class Greedy(Scene):
    def decide(self, options):
        scores = [greedy_score(self.race, option) for option in options]
        return scores.index(max(scores))


RING = """
    . . . . . . . . . . . .
    . # # # # # # # # # # .
    . # # # # # # # # # # .
    S > {}
    P > {}"""


def test_greedy_goes_round_a_cart():
    scene = Greedy(RING.format("1e . . . 2e . . . . .", ". . . . . . . . . ."), base_dv=3, attacks=False).play(3)
    assert scene.driven == [3, 3, 3]


def test_greedy_sets_up_its_next_turn():
    assert Greedy(RING.format(". . . . . . 1e . . .", ". . . . . . . . . .")).play(3).at() == "11,3n"


def test_greedy_does_not_give_up_a_move_to_attack():
    assert Greedy(RING.format("1e . . . . . . . . .", "2e . . . . . . . . .")).play(3).row["attacks_made_1"] == 0


def test_greedy_attacks_when_its_move_is_done():
    assert Greedy(RING.format("1e . . . . . . . . .", ". . . 2e . . . . . .")).play(3).row["attacks_made_1"] == 1


def test_greedy_keeps_the_faster_powerup_and_hits_its_nearest_rival_at_once():
    drawing = RING.format("1e . . 3e . . . . . .", ". . . . . . . . . 2e")
    scene = Greedy(drawing, house={"powerups": 1}, powerups={1: "roll-cage"}, hands={1: "upshift stall"}).play(1)
    assert (scene.held(scene.cart().powerups), scene.cart(2).owes, scene.cart(3).owes) == ("upshift", 0, 1)


@pytest.mark.parametrize(
    ("card", "laps", "stops"), [("black-flag", 1, 1), ("fouled-plugs", 9, 1), ("fouled-plugs", 1, 0)]
)
def test_greedy_stops_in_the_pits_when_it_must_or_when_it_pays(card, laps, stops):
    drawing = RING.format(". . . . . . 1e . . .", ". . . . . . . . . .")
    row = Greedy(drawing, pits={1: card}, base_dv=2, laps=laps, limits_grow=False).play(turns=200).row
    assert (row["winner"], row["pit_stops_1"]) == (1, stops)
