"""Places, shared wins and draws that house rules give, with and without teams."""

import pytest

import reports
import sim
from sim.engine.outcome import SeatResult
from tests.support.command import refusal, run
from tests.support.formula_c import Scene
from tests.support.house_rules import EXAMPLES, written
from tests.support.positions import cart, write

LETTERS = {SeatResult.WON: "W", SeatResult.DREW: "D", SeatResult.LOST: "L", SeatResult.UNFINISHED: "-"}
# Each cart is two squares from the line, and a turn is one DV.
NEAR_THE_LINE = """
    .  .  .  .  .  .  .  .  .  .
    .  #  #  #  #  #  #  #  #  .
    .  1e .  >  .  .  .  .  S  .
    .  2e .  >  .  .  .  .  S  .
    .  3e .  >  .  .  .  .  S  .
    .  4e .  >  .  .  .  .  S  .
"""
# Ends the game after one turn, in a way that its parameters pick. A mask has a bit for each seat.
ENDING = """
for car in range(race.players):
    if params.out >> car & 1:
        take_out(race, car)
for car in range(race.players):
    if params.share >> car & 1:
        share_win(race, car)
    if params.draw >> car & 1:
        declare_draw(race, car)
if params.draw == 16:
    declare_draw(race, TABLE)
"""


def outcome(row):
    seats = range(1, 5)
    return "".join(LETTERS[row[f"result_{seat}"]] for seat in seats), [row[f"place_{seat}"] for seat in seats]


def raced(rule, rolls, turns=20, **house):
    return Scene(NEAR_THE_LINE, laps=1, attacks=False, house_rules=rule, **house).play(*rolls, turns=turns)


def test_run_to_the_end_gives_places_in_the_order_of_crossing_and_the_last_cart_need_not_cross():
    scene = raced("run-to-the-end", [1, 2, 1, 2, 1])
    assert scene.seats == [1, 2, 3, 4, 1]
    assert outcome(scene.row) == ("LWLL", [3, 1, 4, 2]) and scene.row["winner"] == 2


def test_a_race_for_places_that_reaches_max_turns_still_has_its_winner():
    """Seat 1 has driven a square, and seats 3 and 4 have not."""
    assert outcome(raced("run-to-the-end", [1, 2], turns=2).row) == ("LWLL", [2, 1, 3, 3])


def test_the_first_cart_home_wins_for_its_team_and_its_partner_keeps_its_own_place():
    assert outcome(raced("run-to-the-end", [2, 2, 1, 2], teams="1+3,2+4").row) == ("WLWL", [1, 2, 4, 3])


@pytest.mark.parametrize(
    ("teams", "results"),
    [("1+3,2+4", "WLWL"), ("1+4,2+3", "DDDD"), ("1+4,2,3", "LWLL"), ("1+3,2,4", "DDDL")],
)
def test_team_places_go_by_the_total_or_the_average(teams, results):
    """The averages are 2 and 3; 2.5 and 2.5; 2.5, 2 and 3; and 2, 2 and 4."""
    assert outcome(raced("team-places", [2, 2, 2], teams=teams).row) == (results, [1, 2, 3, 4])


def test_dead_heat_shares_the_win_among_those_who_finish_in_the_round():
    row = raced("dead-heat", [2, 1, 5, 1]).row
    assert outcome(row) == ("WLWL", [1, 3, 1, 3]) and row["winner"] == 0


@pytest.mark.parametrize(
    ("values", "teams", "expected"),
    [
        ({"share": 0b1010}, "none", ("LWLW", [3, 1, 4, 1])),
        ({"share": 0b0010}, "1+3,2+4", ("LWLW", [3, 1, 4, 2])),
        ({"draw": 0b0110}, "none", ("LDDL", [3, 1, 1, 4])),
        ({"draw": 16}, "none", ("DDDD", [1, 1, 1, 1])),
        ({"out": 0b0101}, "1+3,2+4", ("LWLW", [3, 1, 4, 2])),
        ({"out": 0b0011}, "1+3,2+4", ("----", [0, 0, 0, 0])),
        ({"out": 0b0101}, "none", ("----", [0, 0, 0, 0])),
    ],
)
def test_shared_wins_draws_and_the_last_team_left(values, teams, expected):
    """Seat 1 has driven a square, so it is ahead of the other losers."""
    rule = {
        "source": written("formula-c", "on=When.TURN_ENDS, out=0, share=0, draw=0", ENDING).in_force["mine"].source,
        **values,
    }
    assert outcome(raced({"ending": rule}, [1], turns=1, teams=teams).row) == expected


def test_in_fast111_the_race_to_the_end_has_the_plain_races_winner_and_is_told_in_full():
    plain = sim.simulate("fast111", "greedy", games=100, seed=1).games
    result = sim.simulate(EXAMPLES / "fast111" / "run-to-the-end.toml", "greedy", games=100, seed=1)
    rows, took = result.games, sim.events(result, only="took_place")
    assert "place_1" not in plain and (rows["turns"] > plain["turns"]).all()
    assert rows[["winner", "moved_over_by", "lead_changes"]].equals(plain[["winner", "moved_over_by", "lead_changes"]])
    assert {tuple(sorted(places)) for places in rows.filter(regex=r"^place_").to_numpy()} == {(1, 2, 3, 4)}
    assert len(took) >= 300 and all(rows[f"place_{each.seat}"][each.game] == each.answer for each in took.itertuples())
    first, second = took["seat"][:2]
    told = " ".join(step.text for step in reports.replay(result, 0).steps)
    assert f"car {second} finishes 2nd" in told and f"Seat {first} is 1st, seat {second} is 2nd" in told


def test_a_draw_is_in_the_events_and_the_replay():
    rules = written("fast111", "on=When.ROUND_ENDS", "declare_draw(race, 0)\ndeclare_draw(race, 2)")
    result = sim.simulate(rules, "greedy", games=1, seed=1)
    ends = sim.events(result, only=["won", "tied", "unfinished"])
    assert list(zip(ends["event"], ends["seat"], strict=True)) == [("tied", 1), ("tied", 3)]
    assert reports.replay(result, 0).steps[-1].text == "Seat 1 (greedy) and seat 3 (greedy) draw on turn 4."


def test_places_that_are_given_at_max_turns_finish_the_game():
    rules = written(
        "fast111", "on=When.GAME_ENDS", "for car in (2, 0, 3):\n    give_place(race, car)", **{"rules.max_turns": 4}
    )
    row = sim.simulate(rules, "greedy", games=1).games.iloc[0]
    assert (row["winner"], [row[f"place_{seat}"] for seat in range(1, 5)]) == (3, [2, 4, 1, 3])


def test_a_function_of_the_rules_own_with_a_verbs_name_leaves_the_rows_as_they_were():
    own = "def give_place(car):\n    return car\ngive_place(1)"
    assert not written("fast111", "on=When.TURN_ENDS", own).needs_results
    assert written("fast111", "on=When.TURN_ENDS", "give_place(race, 1)").needs_results


def test_a_position_file_keeps_the_order_of_those_that_have_finished():
    rules = {"extends": "formula-c", "house_rules.run-to-the-end": True}
    carts = [cart(15, 9, laps=2), cart(15, 10, laps=3), cart(15, 10, laps=3), cart(3, 3, laps=2)]
    so_far = [*["draws nitro"] * 4, "draws shove", "rolls 2"]
    position = sim.load_position(write(rules, carts, house={"finished": [3, 2]}, so_far=so_far))
    assert [each["finished"] for each in position.view()["carts"]] == ["", "2nd", "1st", ""]
    position = sim.load_position(position.save("again.toml"))
    assert position.view()["house"]["finished"] == [2, 1] and position.view()["house"]["out"] == []
    while not position.is_over:
        position = position.play(0)
    assert position.places == (3, 2, 1, 4)
    for wrong, hint in (({"finished": [1]}, "whose turn it is"), ({"finished": [2], "out": [2]}, "seat 2 twice")):
        assert hint in refusal(f"check {write(rules, carts, house=wrong)}")


def test_a_rule_for_partners_warns_when_there_are_none():
    assert (
        "team-places needs partners"
        in run("simulate fast111 --set house_rules.team-places=true -s greedy -n 4 --no-report").stderr
    )
