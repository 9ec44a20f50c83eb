from collections import Counter

import pytest

import sim
from sim.engine.referee import DEALT
from sim.games.fast111.map import map_of
from sim.games.fast111.state import BARRIER, Event
from sim.matches.match import Match
from sim.matches.simulator import Simulator
from strategies.lookup import find_all
from tests.support.generated import generated_rules


@pytest.mark.parametrize("seed", range(100, 140))
def test_no_shared_space_no_card_lost_and_every_game_is_accounted_for(seed):
    rules = sim.load_rules(
        generated_rules("fast111", seed), {"rules.head_start.2": seed % 3, "rules.extra_cards.1": seed % 2}, warn=False
    )
    simulator = Simulator(Match(rules, find_all("fast111", ["greedy", "random"]), seed))
    state, spaces = simulator.new_state(), map_of(rules).first_row
    race, deck = state.seen, {kind: card.count for kind, card in enumerate(rules.cards.values())}

    def check(event, *_):
        if event in (Event.PLAYED, DEALT):
            on_track = {race.space[car]: car + 1 for car in range(rules.players) if not race.off_cars >> car & 1}
            assert len(on_track) == rules.players - race.off_cars.bit_count()
            assert {space: race.occupant[space] for space in spaces if race.occupant[space]} == on_track
            assert race.occupant[BARRIER]
            assert Counter(state.pile[: race.cards_left]) + Counter(dict(enumerate(race.discards))) == deck

    for game in range(3):
        row = simulator.watch(game, state, check)
        assert row[f"steps_left_{row['winner']}"] == 0 if row["winner"] else row["turns"] == 300
    rows = simulator.play(0, 500)
    assert ((rows["winner"] > 0) | (rows["turns"] == 300)).all() and rows["turns"].max() <= 300


def test_the_largest_map_and_deck_play():
    drawn = "........\n" * 499 + "SSSSSSSS"
    settings = {"track.map": drawn, "rules.players": 8, "cards.move-6": {"count": 948, "spaces": 50}}
    run = sim.simulate(sim.load_rules("fast111", settings, warn=False), find_all("fast111", "greedy"), games=50, seed=1)
    assert run.facts["unfinished"] == 0


def test_the_inside_of_a_bend_is_where_the_long_spaces_are():
    track_map = map_of(
        sim.load_rules("fast111", {"track.map": "...\n|..\n...\n...\n..|\n...\nSSS", "rules.players": 2}, warn=False)
    )
    assert track_map.inside() == [1, 1, 1, -1, -1, -1, 0]
    assert track_map.route == 5
