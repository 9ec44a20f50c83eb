import itertools
from collections import Counter

import numpy as np
import pandas as pd
import pytest

import sim
import strategies
from sim.games.registry import GAME_KEYS
from sim.matches.seating import seatings
from strategies import strategy
from strategies.fast111 import greedy_score, option_at
from strategies.lookup import find_all


def play(names, game="fast111", settings=(), **options):
    return sim.simulate(sim.load_rules(game, settings, warn=False), find_all(game, names), **options)


@pytest.mark.parametrize(("lineup", "count"), [("aaaa", 1), ("abbb", 4), ("aabb", 6), ("abcc", 12), ("abcd", 24)])
def test_a_block_has_each_distinct_seating_once(lineup, count):
    orders, shuffled = seatings(lineup, fixed=False)
    seated = [tuple(lineup[place] for place in order) for order in orders]
    assert not shuffled and len(seated) == count and set(seated) == set(itertools.permutations(lineup))


def test_above_24_seatings_a_block_rotates_one_random_order():
    names = ["greedy", "random", "blocker", "self-first", "attacker"]
    games = play(names, settings={"track.map": ".....\n" * 9 + "SSSSS", "rules.players": 5}, games=3000, seed=1).games
    orders = games.filter(regex=r"^strategy_").to_numpy().reshape(-1, 5, 5)
    assert all((np.roll(block[0], -turn) == block[turn]).all() for block in orders for turn in range(5))
    assert len(Counter(map(tuple, orders[:, 0]))) > 110  # of 120


def test_games_are_rounded_up_to_whole_blocks_that_share_a_deal():
    games = play(["inside-lane", "greedy", "random"], games=25, seed=1).games
    assert list(games["game"]) == list(range(36))
    assert (games.groupby("block")[["start_1", "start_2", "start_3", "start_4"]].nunique() == 1).all().all()


def test_fixed_seats_keep_the_order_given():
    run = play(["random", "greedy"], games=50, seed=1, fixed_seats=True)
    assert set(map(tuple, run.games.filter(regex=r"^strategy_").to_numpy())) == {
        ("random", "greedy", "greedy", "greedy")
    }
    assert "seat_advantage" not in set(run.tables["measures"]["name"])


@pytest.mark.parametrize("game", GAME_KEYS)
def test_the_same_seed_gives_the_same_rows_and_figures_with_any_thread_count(game):
    one, five = (play(["inside-lane", "greedy"], game, games=6000, seed=3, threads=n) for n in (1, 5))
    pd.testing.assert_frame_equal(one.games, five.games, check_exact=True)
    assert one.as_json() == five.as_json()
    assert not one.games.equals(play(["inside-lane", "greedy"], game, games=6000, seed=4).games)


def test_two_copies_of_one_strategy_come_out_level():
    greedy = strategies.find("fast111", "greedy")
    run = play([greedy.named("one"), greedy.named("two"), "random"], games=12_000, seed=1)
    one, two, _ = run.tables["strategies"]["wins"]
    assert one == two and not run.tables["differences"]["separated"][0]


def test_the_order_in_which_strategies_are_listed_changes_no_count():
    names = ["inside-lane", "attacker", "greedy", "random"]
    wins = [
        play(order, games=4800, seed=1).tables["strategies"].set_index("name")["wins"] for order in (names, names[::-1])
    ]
    assert wins[0].to_dict() == wins[1].to_dict()


@pytest.mark.slow
def test_the_order_in_which_options_are_listed_changes_no_rate():
    """Taking the first of equal options would give about 20, 31, 27 and 23%."""

    @strategy("fast111", picks=True)
    def shuffler(race, params):
        from_the_end = np.arange(race.option_count)[::-1]
        scores = np.array([greedy_score(race, option_at(race, index)) for index in from_the_end])
        best = from_the_end[scores == scores.max()]
        return best[int(params.chance * len(best))]

    rates = [play([player], games=40_000, seed=1).tables["seats"]["win_rate"] for player in ("greedy", shuffler)]
    assert list(rates[0]) == pytest.approx(list(rates[1]), abs=0.011)
    # Far from what the first of equal options gives. These are rounded from a long run.
    assert list(rates[0]) == pytest.approx([0.32, 0.265, 0.225, 0.19], abs=0.011)


def test_precision_sizes_the_run_to_reach_it_without_much_waste():
    run = play(["inside-lane", "greedy"], precision=1.0, seed=1)
    tables = pd.concat([run.tables[name] for name in ("strategies", "seats", "starts")])
    assert 0.008 < ((tables["high"] - tables["low"]) / 2).max() <= 0.01


def test_unfinished_games_stay_in_the_denominator_and_are_warned_of(caplog):
    run = play(["random"], settings=["rules.max_turns=30"], games=2000, seed=1)
    unfinished = (run.games["winner"] == 0).sum()
    assert 500 < run.facts["unfinished"] == unfinished == run.games["winner_strategy"].isna().sum()
    assert run.tables["seats"]["win_rate"].sum() == pytest.approx(1 - unfinished / 2000)
    assert run.facts["turns"]["mean"] == pytest.approx(run.games.query("winner > 0")["turns"].mean())
    assert "unfinished" in caplog.text


def test_the_tables_agree_with_pandas_on_the_rows():
    run = play(["inside-lane", "random", "greedy"], games=2400, seed=2)
    games = run.games
    assert (
        run.tables["strategies"].set_index("name")["wins"].to_dict()
        == games["winner_strategy"].value_counts().to_dict()
    )
    assert list(run.tables["strategies"]["held"]) == [2400, 2400, 4800]
    winning_starts = Counter(row[f"start_{row['winner']}"] for _, row in games.iterrows())
    assert list(run.tables["starts"]["wins"]) == [winning_starts[start] for start in (1, 2, 3, 4)]
    assert run.facts["turns"]["sd"] == pytest.approx(games["turns"].std())
    assert (games.filter(like="progress_").max(axis=1) == 1).all()
