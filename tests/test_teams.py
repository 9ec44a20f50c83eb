"""Partners in the racing games: their rules, their players and what the verdicts say of them."""

import numpy as np
import pytest

import sim
import strategies
from sim.games.racing.teams import seatings_in
from sim.learning.gradients import Gradients, _set_targets
from sim.stats.seatings import how_seated
from sim.studies.running.training import feature_rows, trained
from strategies.learned import champion, learned
from tests.support.command import refusal, run, run_json

pytestmark = pytest.mark.usefixtures("unrendered_charts")
OPPOSITE = {"rules.teams": "1+3,2+4"}


def skilled(game):
    return [name for name in (*strategies.built_in(game), "champion") if name != "random"]


def is_at_partner(events):
    return (events["target"] - events["seat"]).abs() == 2


@pytest.mark.parametrize(
    "given", ["1+3,2+4", "4+2, 3+1", "1 & 3 v 2 & 4", "1+3; 2+4", [[1, 3], [2, 4]], ["1+3", "2+4"]]
)
def test_every_way_to_write_a_seating_gives_the_same_rules(given):
    assert sim.load_rules("fast111", {"rules.teams": given}).teams == ((0, 2), (1, 3))


@pytest.mark.parametrize(
    ("teams", "message"),
    [
        ("1+3,2+3", "names seat 3 twice"),
        ("1+3,2", "leaves out seat 4 of 4"),
        ("1+3,2+5", "names seat 5, but the game has 4 players"),
        ("1+2+3+4", "has one team"),
        ("1,2,3,4", "gives nobody a partner"),
        ("2", 'as in "1+3,2+4"'),
    ],
)
def test_a_faulty_seating_is_refused_with_its_cause(teams, message):
    assert message in refusal(f"simulate formula-c --set rules.teams={teams}")


def test_a_list_of_seatings_is_split_where_a_seat_comes_round_again():
    assert seatings_in("1+3,2+4,1+2,3+4") == seatings_in('"1+3, 2+4", "1 + 2 v 3 + 4"') == ["1+3,2+4", "1+2,3+4"]
    assert seatings_in("none,1+2,3,1+3,2") == ["none", "1+2,3", "1+3,2"]


def test_the_last_seat_is_beside_the_first():
    found = [how_seated(team, 6) for team in ((0, 1), (0, 5), (0, 3), (0, 2), (0, 4, 5), (2,))]
    assert found == ["side by side", "side by side", "opposite", "apart", "side by side", ""]


@pytest.mark.parametrize("game", ["fast111", "formula-c"])
def test_with_players_who_ignore_teams_a_team_wins_the_games_that_its_seats_won_alone(game):
    settings = {} if game == "fast111" else {"rules.laps": 1, "rules.max_turns": 300}
    alone, teamed = (
        sim.simulate(sim.load_rules(game, settings | teams), "random", games=600, seed=1) for teams in ({}, OPPOSITE)
    )
    wins = [alone.games["winner"].isin(seats).sum() for seats in ((1, 3), (2, 4))]
    assert list(teamed.seats["wins"]) == wins * 2 and list(teamed.teams["wins"]) == wins
    assert teamed.unfinished == alone.unfinished and teamed.par == 0.5


def test_unequal_teams_each_have_a_half_as_their_equal_share():
    result = sim.simulate(sim.load_rules("fast111", {"rules.teams": "1+2+3,4"}), "greedy", games=2000, seed=1)
    gap = result.measures.set_index("name")["value"]["seat_advantage"]
    assert result.par == 0.5 and gap == pytest.approx(result.teams["win_rate"][0] - 0.5) and gap > 0.3


@pytest.mark.parametrize("name", skilled("fast111"))
def test_a_fast111_player_gives_good_cards_to_its_partner_and_bad_ones_to_the_others(name):
    rules = sim.load_rules("fast111", OPPOSITE)
    played = sim.events(sim.simulate(rules, name, games=200, seed=1), only="played").query("seat != target")
    effects = played["card"].astype(str).map(lambda card: rules.cards[card].effect)
    good, bad = (is_at_partner(played[effects.isin(kinds)]).mean() for kinds in (["ahead"], ["back", "off"]))
    assert good > 0.8 and bad < 0.15  # A third of either would go to the partner by chance.


@pytest.mark.parametrize("name", skilled("formula-c"))
@pytest.mark.one_in(3)
def test_a_formula_c_player_aims_only_at_opponents(name):
    played = sim.simulate(sim.load_rules("formula-c", OPPOSITE), name, games=30, seed=1)
    aimed = sim.events(played, only=["played", "attack_hit", "attack_missed"]).dropna(subset="target")
    aimed = aimed[aimed["target"] != aimed["seat"]]
    assert len(aimed) > 100 and not is_at_partner(aimed).any()


def test_partners_share_a_win_in_training():
    gradients = Gradients()
    gradients.players = 4
    for winners, wanted in ((0b0101, [0.5, 0, 0.5, 0, 0]), (0b0010, [0, 1, 0, 0, 0]), (0, [0, 0, 0, 0, 1])):
        _set_targets(gradients, winners)
        assert list(gradients.targets[3][:5]) == wanted


def test_a_player_that_goes_on_from_champion_keeps_all_its_weights_and_gains_rows_for_its_partners():
    rules = sim.load_rules("formula-c", OPPOSITE)
    start = next(each for each in champion("formula-c").weights if each.rules.players == 4)
    begun = trained(rules, 0, 1, 1, None, lambda *_: None, start)
    assert feature_rows(rules) == feature_rows(start.rules) + 8
    players = (learned("formula-c", each).named("same") for each in (start, begun))
    before, after = (sim.simulate(rules, player, games=10, seed=1).games for player in players)
    assert before.equals(after)


@pytest.mark.slow
def test_a_player_that_learns_as_a_team_beats_a_greedy_pair():
    rules = sim.load_rules("fast111", OPPOSITE)
    player = learned("fast111", trained(rules, 150_000, 1, 2, None, lambda *_: None))
    seatings = ([player, "greedy"] * 2, ["greedy", player] * 2)
    rates = [
        sim.simulate(rules, lineup, games=10_000, seed=1, fixed_seats=True).teams["win_rate"][team]
        for team, lineup in enumerate(seatings)
    ]
    assert np.mean(rates) > 0.51


def test_the_verdicts_speak_of_teams():
    told = " ".join(run("simulate fast111 --set rules.teams=1+2,3+4 -s greedy -n 4k --seed 1 --details").stdout.split())
    assert "team 1+2 wins" in told and "seat 1" not in told and "(50%)" in told
    line = "sweep fast111 --vary rules.teams=1+2,3+4,1+4,2+3 -s greedy -n 4k --seed 1"
    assert [each["fairer_than"] for each in run_json(line)["seatings"]] == [[], ["1+2,3+4"]]
    line = "compare fast111 --set rules.teams=1+3,2+4 --change rules.teams=1+4,2+3 -s greedy -n 4k --seed 1"
    told = " ".join(run(f"{line} --details").stdout.split())
    assert "fairer with partners side by side (1+4,2+3) than with partners opposite (1+3,2+4)" in told


def test_a_team_game_is_checked_and_reviewed():
    rules = sim.load_rules("fast111", OPPOSITE)
    problems = sim.checkup(rules, styles="greedy", games=2000, seed=1).problems
    assert "team 1+3 wins" in problems.set_index("measure")["text"]["seat_advantage"]
    played = sim.simulate(rules, "greedy", games=10, seed=1)
    won = sim.review(played, 0, judge="greedy", games=20, seed=1).seats["won"]
    assert list(won) == [played.games[f"result_{seat}"][0] == 3 for seat in range(1, 5)] and won.sum() == 2
