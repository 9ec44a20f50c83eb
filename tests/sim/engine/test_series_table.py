"""Points and ties, worked out by hand."""

import numpy as np
import pytest

from sim.engine.outcome import SeatResult
from sim.engine.series import races_a_rotation
from sim.engine.series_table import Table

WON, DREW, LOST = SeatResult.WON, SeatResult.DREW, SeatResult.LOST


def table_after(*races, points=(9, 6, 4, 3), teams=()):
    """Each race gives the players' places. Whoever is first has won it, with any partner."""
    table = Table(points, teams, 1)
    for places in races:
        winners = [seat for team in table.teams if min(places[each] for each in team) == 1 for seat in team]
        results = [WON if seat in winners else LOST for seat in range(len(points))]
        table.add(np.array(places)[:, None], np.array(results)[:, None])
    return table


def test_level_places_share_their_points():
    assert table_after([2, 1, 2, 4]).points[:, 0].tolist() == [5, 9, 5, 3]
    assert table_after([2, 2, 2, 1]).points[:, 0].tolist() == [13 / 3, 13 / 3, 13 / 3, 9]


def test_level_points_go_to_more_races_won_and_then_are_a_draw():
    table = table_after([2, 1, 3, 4], [2, 4, 3, 1])
    assert table.points[:, 0].tolist() == [12, 12, 8, 12]
    assert table.places[:, 0].tolist() == [3, 1, 4, 1]
    assert table.results[:, 0].tolist() == [LOST, DREW, LOST, DREW]


def test_partners_add_their_points_and_win_together():
    table = table_after([1, 2, 4, 3], [3, 2, 4, 1], teams=[(0, 2), (1, 3)])  # 12 + 7 against 10 + 15
    assert table.results[:, 0].tolist() == [LOST, WON, LOST, WON]


def test_an_unfinished_race_leaves_the_series_without_a_result():
    table = table_after([1, 2, 3, 4])
    table.add(*np.zeros((2, 4, 1), int))
    assert not table.results.any()


@pytest.mark.parametrize(
    ("races", "is_settled"),
    [
        ([[1, 2, 3, 4]], False),
        ([[1, 2, 3, 4]] * 2, True),  # 18 + 3 is level with 12 + 9, but with two wins to one
        ([[1, 2, 3, 4], [1, 3, 2, 4], [3, 1, 2, 4]], False),  # 22 + 3 is less than 19 + 9
        ([[1, 3, 2, 4], [2, 3, 4, 1], [2, 1, 4, 3]], False),  # 21 + 3 is less than 17 + 9
    ],
)
def test_the_last_race_does_not_matter_if_the_leader_can_come_last_in_it(races, is_settled):
    assert table_after(*races).is_settled()[0] == is_settled


@pytest.mark.parametrize(
    ("teams", "races"), [((), 4), ([(0, 1), (2, 3)], 2), ([(0, 2), (1,), (3,)], None), ([(0, 1), (2,), (3,)], None)]
)
def test_a_rotation_gives_each_team_every_teams_seats(teams, races):
    assert races_a_rotation(4, teams) == races
