import pandas as pd
import pytest

import sim
from reports.files.spreadsheet import write_summary
from tests.support.command import run


@pytest.mark.parametrize(
    "line",
    [
        "simulate fast111 --style greedy --style random --robust 2",
        "compare fast111 --change rules.exact_finish=true -s greedy --robust 2",
        "sweep fast111 -s greedy -s random --vary rules.players=2,3",
        "cards fast111 -s greedy",
        "balance fast111 -s greedy --vary rules.head_start.4=0,1 --target seat_advantage=0",
        "tournament fast111 -s greedy -s random",
        "tune fast111 -s attacker --generations 1",
        "habits fast111 --style greedy",
        "checkup fast111 --style greedy",
    ],
    ids=lambda line: line.split()[0],
)
@pytest.mark.one_in(2)
def test_each_value_is_in_the_unit_and_the_range_beside_it(line):
    run(f"{line} -n 400 --seed 1 --no-report --out r")
    rows = pd.read_csv("r/summary.csv").reindex(columns=["table", "value", "low", "high", "unit"])
    assert set(rows["unit"].dropna()) <= {"fraction", "rate", "number"}
    assert not (rows.loc[rows["unit"].isin(["fraction", "rate"]), "value"].abs() > 1).any()
    assert rows["low"].notna().any() and rows.query("value < low or value > high").empty
    assert rows.loc[rows["low"].notna(), "value"].notna().all()


def test_a_comparison_has_its_answer_and_each_figure_before_and_after_with_its_own_range(tmp_path):
    """Forty steps ahead, seat 4 wins nearly every game."""
    variant = sim.load_rules("fast111", {"rules.head_start.4": 40}, warn=False)
    rows = pd.read_csv(write_summary(sim.compare("fast111", [variant], "greedy", games=400, seed=1), tmp_path))
    assert "Broken: unfair seats" in set(rows.loc[rows["table"] == "answer", "name"])
    gaps = rows.query("table == 'headline' and name == 'seat_advantage'").set_index("value_is")
    assert gaps["high"]["before"] < 0.2 and 0.6 < gaps["low"]["after"] < gaps["value"]["after"] <= 0.75
    columns = list(rows.columns)
    assert columns[columns.index("variant") :][:3] == ["variant", "variant_low", "variant_high"]


def test_a_tournament_has_its_equal_share_and_each_strategys_seats(tmp_path):
    rows = pd.read_csv(write_summary(sim.tournament("fast111", ["greedy", "random"], games=400, seed=1), tmp_path))
    seats = rows[rows["table"] == "seats"].groupby("strategy")["value"]
    assert seats.sum().to_dict() == pytest.approx({"greedy": 1, "random": 1}) and list(seats.size()) == [4, 4]
    assert list(rows.loc[rows["name"] == "equal_share", "value"]) == [0.25]


def test_the_seat_advantage_is_a_fraction_as_the_win_rates_are(tmp_path):
    rows = pd.read_csv(write_summary(sim.simulate("fast111", "greedy", games=400, seed=1), tmp_path))
    (advantage,) = rows[rows["name"] == "seat_advantage"].itertuples()
    assert advantage.unit == "fraction"
    assert advantage.value == pytest.approx((rows.loc[rows["table"] == "seats", "wins"] / 400 - 0.25).abs().max())
