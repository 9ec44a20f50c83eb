"""Sides, scores, counts and piles, in games whose odds can be worked out by hand."""

from collections import Counter
from itertools import permutations

import numpy as np
import pandas as pd
import pytest

import sim
from reports.stories.sections.won import won_sections
from reports.stories.telling import story_of
from sim.matches.match import Match
from sim.matches.simulator import Simulator
from sim.results.kinds import Checkup
from sim.stats.measures import measures_of
from sim.stats.totals import Totals, totals_of
from strategies.lookup import find_all
from tests.support.own_games import rules_of

# Each seat rolls once, and scores and draws that many.
DICE = """
    players = Setting(2, low=1, high=4)
    teams = 0
    bonus = 0
    goal = 5
    stalls = False
    cards = Cards([{"name": "Coin", "count": 30}])
    side = Sides("fox", "owl", "hare")
    deck = Pile(seen_by="all", full=True)
    hand = Each(Pile(seen_by="all"))
    score = Each(Number())
    drawn = Each(Count("Cards drawn"))
    max_turns = 5

    @move
    def throw(s):
        face = roll(s, 6)
        s.deck.draw(face, to=s.hand[s.seat])
        s.drawn[s.seat] += face
        s.score[s.seat] = face + (s.bonus if s.side[s.seat] == "fox" else 0)
        if s.turn == s.players and not (s.stalls and face == 6):
            if s.players > 1 and s.teams != 1:
                finish(s)
            if max(s.score) >= s.goal:
                all_win(s)
            all_lose(s)
        end_turn(s)
"""
MOVING_CARDS = """
    players = Setting(2, low=2, high=3)
    lowest_wins = True
    way = 0
    cards = Cards([{"name": "Coin", "count": 10}])
    deck = Pile(seen_by="all", full=True)
    table = Pile(seen_by="all")
    hand = Each(Pile(seen_by="all"))

    def score(s, seat):
        return seat

    @move
    def go(s):
        s.deck.draw(2, to=s.table)
        if s.way == 1:
            s.deck.move("Coin", to=s.deck, bottom=True)
        if s.way == 2:
            s.deck.move_all(to=s.hand[1])
        if s.way == 3:
            s.deck.swap(s.table)
        if s.way == 4:
            s.deck.remove("Coin")
            s.deck.add("Coin", 9)
            s.table.add("Coin", 3)
        if s.way == 5:
            s.deck.deal(1, to=s.hand)
            s.deck.move_at_random(to=s.hand[0])
            pass_round(s, s.hand)
        s.table.move_all(to=s.deck)
        finish(s)
"""
PLAIN = {"seed": 1, "threads": 1}
UNSKILLED = {"greedy": "random", "expert": "random", **PLAIN}


def played(games=6000, **settings):
    return sim.simulate(rules_of(DICE, **settings), ["random"], games=games, **PLAIN)


def simulator_of(rules):
    return Simulator(Match(rules, find_all(rules, ["random"]), 1))


def assert_holds(run, **truths):
    """Within the range that allows for several measures, which is a few points wide."""
    rows = run.measures.set_index("name")
    for name, truth in truths.items():
        low, high = rows.loc[name.replace("__", ":"), ["joint_low", "joint_high"]]
        assert low <= truth <= high and high - low <= 0.1 * max(truth, 0.6), name


def printed(story):
    return {
        cell for each in story.sections if each.terminal_table is not None for cell in each.terminal_table.values.flat
    }


def test_scores_counts_and_piles_follow_from_two_dice():
    run = played()
    assert_holds(run, winning_margin=70 / 36, tied_scores=1 / 6, score_p10=1, score_p90=6, count__drawn=7)
    assert_holds(run, count_p99__drawn=12, enough__deck=12, enough__hand=6)
    bars = run.spreads["count:drawn"]
    assert (bars["first"], bars["step"]) == (2, 1)
    assert bars["shares"] == pytest.approx([(6 - abs(total - 7)) / 36 for total in range(2, 13)], abs=0.015)
    charts = {chart.name: chart for section in story_of(run).sections for chart in section.charts}
    assert {"scores", "margin", "matchups"} < set(charts)
    assert [bar.get_height() for bar in charts["count-1"].draw().axes[0].patches] == bars["shares"]


def test_a_side_with_a_bonus_beats_the_others_and_is_called_unfair():
    run = played(60_000, bonus=1)
    assert_holds(run, side__fox=21 / 36, side__owl=(10 + 15) / 72)
    grid = run.matchups.set_index(["side", "against"])
    for pair, truth in {("fox", "owl"): 23.5 / 36, ("hare", "fox"): 12.5 / 36, ("owl", "hare"): 0.5}.items():
        assert grid["low"][pair] < truth < grid["high"][pair] < grid["low"][pair] + 0.015
    (sentence,) = [each for each in story_of(run).verdict if "sides" in each]
    assert sentence.startswith("The sides are unfair among random players: fox wins 5")


def test_the_grid_and_the_margin_of_teams_match_a_count_of_the_finished_rows():
    run = played(600, players=4, teams=2, stalls=True)
    rows = run.games[run.games["result_1"] > 0]
    above, pairs = Counter(), Counter()
    for row in rows.to_dict("records"):
        for one, other in permutations("1234", 2):
            pair, places = (row[f"side_{one}"], row[f"side_{other}"]), (row[f"place_{one}"], row[f"place_{other}"])
            above[pair] += 0.5 if places[0] == places[1] else places[0] < places[1]
            pairs[pair] += 1
    assert run.unfinished > 50 and len(run.matchups) == 6
    for row in run.matchups.itertuples():
        assert (row.share, row.games) == (above[row.side, row.against] / pairs[row.side, row.against], len(rows))
    margins = (rows["score_1"] + rows["score_3"] - rows["score_2"] - rows["score_4"]).abs()
    values = run.measures.set_index("name")["value"]
    assert (values["winning_margin"], values["tied_scores"]) == (margins.mean(), (margins == 0).mean())
    assert values["enough:deck"] == np.quantile(rows["needed_deck"], 0.99, method="inverted_cdf")


@pytest.mark.parametrize(
    ("way", "needed"), [(0, (2, 2, 0)), (1, (2, 2, 0)), (2, (10, 2, 8)), (3, (8, 8, 0)), (4, (3, 5, 0)), (5, (5, 2, 2))]
)
def test_every_way_to_move_cards_counts_towards_what_a_pile_needs_in_that_game_alone(way, needed):
    columns = simulator_of(rules_of(MOVING_CARDS, way=way)).play(0, 2)
    assert [columns[f"needed_{name}"].tolist() for name in ("deck", "table", "hand")] == [[each] * 2 for each in needed]


def test_where_the_lowest_wins_the_margin_is_between_the_lowest_two():
    simulator = simulator_of(rules_of(MOVING_CARDS, players=3))
    columns = simulator.play(0, 2) | {f"score_{seat}": np.array([score] * 2) for seat, score in enumerate((9, 1, 3), 1)}
    assert measures_of(simulator.setup, totals_of(simulator.setup, columns))["winning_margin"].measure.value == 2


def test_tallies_are_the_same_however_the_games_are_split_and_added():
    simulator, added = simulator_of(rules_of(DICE, stalls=True)), Totals()
    for first, end in ((70, 300), (0, 1), (1, 70)):
        added.add(totals_of(simulator.setup, simulator.play(first, end)))
    assert added.tallies == totals_of(simulator.setup, simulator.play(0, 300)).tallies
    assert added.tallies["score"].total() == 2 * (300 - added.unfinished)


def test_a_comparison_prints_the_counts_and_what_changed_and_its_page_has_the_rest():
    result = sim.compare(rules_of(DICE), {"more": rules_of(DICE, bonus=1)}, ["random"], games=3000, **UNSKILLED)
    rows = result.differences.set_index("name")
    assert rows["joint_low"]["side:fox"] < 6 / 36 < rows["joint_high"]["side:fox"]
    story, quiet = story_of(result), rows["label"]["enough:deck"]
    assert {"Win rate of the side fox", "Cards drawn a game"} < printed(story) and quiet not in printed(story)
    assert any(quiet in each.table.values for each in story.sections if each.table is not None)


@pytest.mark.parametrize(
    ("target", "key", "values", "found"),
    [
        ("side:fox=42%", "bonus", "2,0,1", 0),
        ("side_advantage=0", "bonus", "2,0", 0),
        ("enough:deck=17", "players", "2,3,4", 3),
    ],
)
def test_balance_finds_the_value_that_meets_a_target(target, key, values, found):
    rules = rules_of(DICE, bonus=1)
    result = sim.balance(rules, ["random"], [f"rules.{key}={values}"], [target], games=1500, **UNSKILLED)
    assert result.winner == {f"rules.{key}": found}


def test_a_sweep_of_the_players_tells_how_often_a_co_op_is_won():
    result = sim.sweep(rules_of(DICE, teams=1), ["random"], ["rules.players=1,3"], games=3000, **PLAIN)
    won = result.measures[result.measures["name"] == "won"]
    assert won["value"].tolist() == pytest.approx([1 / 3, 19 / 27], abs=0.03)
    assert "the share of games won runs from 3" in story_of(result).verdict[0]
    assert not any("jointly" in each or "lost by" in each for each in story_of(result).verdict)


def test_a_checkup_charts_a_co_op_by_its_number_of_players():
    runs = [played(2000, teams=1, players=players) for players in (1, 2)]
    cells = pd.DataFrame(
        {"players": run.setup.players, "style": "random", "games": 2000, "measures": run.as_json()["measures"]}
        for run in runs
    )
    (section,) = won_sections(Checkup(setup=runs[1].setup, variants=[], cells=cells, style_names=["random"]))
    ((line,),) = section.charts[0].arguments["panels"].values()
    assert line.labels == [1, 2] and line.values == pytest.approx([100 / 3, 500 / 9], abs=3)
