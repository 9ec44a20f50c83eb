from pathlib import Path

import numpy as np
import pytest

import sim
from sim.matches.match import Match
from sim.matches.simulator import Simulator
from sim.rules.playtest_log import LoggedGame, PlaytestLog
from sim.stats.few_games import Spread, SumOfMarks, yes_or_no
from sim.stats.totals import totals_of
from sim.studies.diagnosing.playtests import Simulated, beside, judge
from strategies.lookup import find_all
from tests.support.command import refusal, run, run_json
from tests.support.own_games import write_game

MANY = 10**6
# Every game takes 3 rounds. Seat 1 scores 6 with `high` and seat 2 scores 3, so seat 1 always wins.
STEPS = """
    players = 2
    score = Each(Number())

    @move(step=range(2))
    def go(s, step):
        s.score[s.seat] += step * (2 - s.seat)
        if s.turn == 6:
            finish(s)
        end_turn(s)

    @strategy
    def high(s, move):
        return move.step
"""


def table(turns, wins, **more):
    """Each of `turns` is as likely as another, and `wins` are shares."""
    lengths = np.bincount(turns) * MANY / len(turns)
    return Simulated(len(wins), lengths, MANY * np.array(wins), **more)


def judged(games, **styles):
    log = PlaytestLog("log", [LoggedGame(line, **game) for line, game in enumerate(games)])
    return judge(log, {name: {each.players: each for each in tables} for name, tables in styles.items()}, True)[0]


def won_by(seat, players=2, **more):
    return {"players": players, "result": "won", "winners": (seat,), **more}


def test_the_chances_are_those_worked_out_by_hand():
    assert SumOfMarks([yes_or_no(MANY / 2, MANY, 10)]).chance(9) == pytest.approx(2 * 11 / 1024)
    mixed = SumOfMarks([yes_or_no(MANY / 2, MANY, 2), yes_or_no(MANY / 4, MANY, 1)])
    assert mixed.chance(3) == pytest.approx(2 / 16, rel=1e-4)
    die = Spread(np.arange(1, 7), np.full(6, MANY))
    assert SumOfMarks([die.group(3)]).chance(die.marks([6, 6, 6]).sum()) == pytest.approx(2 / 216)


def test_logs_from_the_simulation_itself_are_seldom_unlike_it_and_doubled_lengths_are_caught():
    rng, pools, tables = np.random.default_rng(1), {}, []
    for players in (2, 4):
        turns = players * 5 + rng.poisson(players * rng.gamma(9, 0.6, 2000))
        winners = np.where(rng.random(2000) < 0.1, 0, turns % players + 1)
        scores = 3 * turns + rng.integers(0, 20, 2000)
        pools[players] = list(zip(turns.tolist(), winners.tolist(), scores.tolist(), strict=True))
        counts = np.bincount(winners)
        tables.append(Simulated(players, np.bincount(turns), counts[1:], counts[0], scores=Spread(scores)))

    def is_unlike(size, stretch):
        games = []
        for players in rng.choice([2, 4], size).tolist():
            turns, winner, score = pools[players][rng.integers(2000)]
            ending = won_by(winner, players) if winner else {"players": players, "result": "draw"}
            games.append({**ending, "rounds": stretch * -(-turns // players), "scores": (score,)})
        return not judged(games, only=tables)["alike"]

    assert sum(is_unlike(size, 1) for size in (3, 8, 30) for _ in range(60)) <= 180 / 20
    assert all(is_unlike(size, 2) for size in (3, 8, 30) for _ in range(5))


def test_a_style_is_the_nearest_only_if_the_others_are_ruled_out():
    quick, slow, slower = ([table(range(first, first + 20), [0.5, 0.5])] for first in (10, 40, 42))
    games = [{"players": 2, "rounds": rounds} for rounds in (23, 25, 25, 27)]
    assert judged(games, quick=quick, slow=slow)["nearest"] == ["slow"]
    assert judged(games, quick=quick, slower=slower, slow=slow)["nearest"] == ["slow", "slower"]
    as_turns = judged([{"players": 2, "turns": game["rounds"]} for game in games], slow=slow)
    assert (as_turns["alike"], as_turns["turns_may_be_rounds"]) == (False, True)


def test_what_few_games_would_miss():
    fair = [table([10], [0.5, 0.5])]
    # Five wins in a row come up 2 times in 32, which is too often; six do 2 times in 64.
    assert judged([won_by(1)] * 5, fair=fair)["unseen"][0]["could_be"] is None
    six = judged([won_by(1)] * 6, fair=fair)
    assert not six["alike"] and six["unseen"][0]["could_be"] == pytest.approx(0.5 ** (1 / 6))
    # A stretch of a tenth takes half the games from 5 rounds, whose rank is 100 of 200, to 6, above them all.
    assert Spread(np.array([5])).mean_mark(1.1) == pytest.approx(150)


def test_partners_win_together_and_a_co_op_has_no_seats():
    (teams,) = judged([won_by(3, 4), won_by(4, 4)], s=[table([8], [0.6, 0.4] * 2, teams=2)])["styles"][0]["compared"]
    assert (teams["seat"], teams["logged"], teams["simulated"]) == (1, 0.5, pytest.approx(0.6, abs=1e-4))
    lost = [{"players": 2, "result": "lost"}] * 3
    (co_op,) = judged(lost, s=[table([8], [0.9, 0.9], teams=1)])["styles"][0]["compared"]
    assert (co_op["measure"], co_op["p"]) == ("won", pytest.approx(2 * 0.1**3, rel=1e-3))


def test_without_rounds_the_pace_rests_on_the_simulated_length():
    games = [{"players": 2, "minutes": 10}, {"players": 2, "minutes": 20}, {"players": 5, "minutes": 99}]
    found = judged(games, only=[table([10, 30], [0.5, 0.5])])
    assert found["pace"] == {"seconds": 45, "games": 2, "style": "only", "used": True}
    assert (found["alike"], found["left_out"]) == (None, {"5": 1})


def test_scores_come_from_the_games_of_each_style():
    rules = sim.load_rules(write_game(STEPS))
    match = Match(rules, find_all(rules, "high"), 1)
    totals = totals_of(match.setup, Simulator(match).play(0, 100))
    for scores, alike in (((6, 3), True), ((6, 2), False)):
        log = PlaytestLog("log", [LoggedGame(2, **won_by(1, rounds=3, scores=scores))])
        (fit,) = beside(log, [(match, totals)], True)[0]["styles"]
        assert {each["measure"]: each["simulated"] for each in fit["compared"]} == pytest.approx(
            {"rounds": 3, "seat": 1, "score": 9}, abs=0.01
        )
        assert fit["alike"] == alike


def test_a_checkup_with_a_log(unrendered_charts):
    log = Path("log.csv")
    log.write_text("Players,Winner,Rounds,Time\n" + "Quentin/Ursula,Quentin,30,5h\n" * 3 + "7,1,4,20\n")
    line = "checkup fast111 --style greedy -n 60 --seed 1 --threads 1 --out run --playtests log.csv --no-report"
    data = run_json(line)
    assert data["playtests"]["alike"] is False and data["pace"] == 300 * 60 / (30 * 2)
    for cell in data["cells"]:
        assert cell["minutes"] == pytest.approx(5 * cell["rounds"] * cell["players"])
    assert "turns" in [problem["measure"] for problem in data["problems"]]
    resumed = sim.checkup("fast111", styles="greedy", pace=10, playtests=log, out="run", resume=True)
    assert resumed.pace == 10 and "turns" not in set(resumed.problems["measure"])
    assert resumed.playtests["styles"] == data["playtests"]["styles"]
    log.unlink()
    told = " ".join(run("report run --details").stdout.split())
    assert "(leaving out 1 with 7 players, which no style played) did not go like those of greedy" in told
    assert "a turn takes 300 seconds, but all minutes here use your pace of 10" in told
    assert "Rounds as rounds" in Path("run/report.html").read_text("utf-8")
    assert [file for file in Path("run").rglob("*.*") if b"quentin" in file.read_bytes().lower()] == []


@pytest.mark.parametrize(
    ("rows", "message"), [("7,10,30", "no game of 2, 3 or 4 players"), ("4,500,1", "Check the units")]
)
def test_a_log_of_no_use_is_refused_before_any_game(rows, message):
    Path("log.csv").write_text(f"Players,Rounds,Minutes\n{rows}")
    assert message in " ".join(refusal("checkup fast111 --style greedy --playtests log.csv").split())
