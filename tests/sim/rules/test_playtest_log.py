import datetime
from functools import cache
from pathlib import Path

import openpyxl
import pytest

import sim
from sim.common.errors import InputError
from sim.rules.playtest_cells import minutes_in, scores_in
from sim.rules.playtest_log import MAX_ROWS, read_playtests

rules_of = cache(sim.load_rules)
CLEAN = "Players,Winner,Rounds,Minutes,Scores\n2,2,10,45,12 9\n2,draw,12,75,7 7\n2,1,,40,-3 5\n"
GAMES = [(2, "won", (2,), 10, 45, (12, 9)), (2, "draw", (), 12, 75, (7, 7)), (2, "won", (1,), None, 40, (-3, 5))]


def read(text, game="pig"):
    Path("log.csv").write_text(text, "utf-8")
    return read_playtests("log.csv", rules_of(game))


def figures(log):
    return [(g.players, g.result, g.winners, g.rounds, g.minutes, g.scores) for g in log.games]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN + "6,,22,160,\n",
        CLEAN + ",,11,53.3,\n",
        "My tests\n\nDate;# of players;Winning seat;Rounds;Time;P1 score;P2 score;Notes\n"
        "1 May;2p;seat 2;10;45 min;12;9;average\n\nVersion 2\n"
        "2 May;two;Tie;12,0;1:15;7;7\n3 May;2;1st;?;~40;−3;5\nAverage;2;;11;53,3;5,3;7\nMax;2;;12\n",
        'Players,Who won,Rounds,Duration,Scores\n"Ann, Max",max,10,0:45,12-9\nMax & Ann,draw,12,1h 15,7/7\n'
        'Cy / Ann,Cy,n/a,40,"Cy -3, Ann 5"\nCy / Ann,abandoned,3,10,\n',
        "Seat 1,Seat 2,Winner,Rounds,Hours,Score 1,Score 2\n"
        "Ann,Bob,Bob,10,0.75,12,9\nAnn,Bob,draw,12,1.25,7,7\nBob,Ann,P1,-,40 min,-3,5\n",
        "Winner,Rounds,Minutes,Scores,\n,,,P1,P2\n2,10,45,12,9\ndraw,12,75,7,7\n1,,40,-3,5\n",
    ],
)
def test_a_log_as_it_is_kept_gives_what_a_clean_one_does(text):
    assert figures(read(text)) == GAMES


def test_a_workbook_may_hold_times_and_other_sheets_but_no_struck_game():
    book = openpyxl.Workbook()
    book.active.append(["card", "count"])
    sheet = book.create_sheet("Log")
    for row in (["Date", "Winner", "Time"], [datetime.date(2026, 3, 2), 2, datetime.time(1, 15)]):
        sheet.append(row)
    book.save("log.xlsx")
    assert figures(read_playtests("log.xlsx", rules_of("pig"))) == [(2, "won", (2,), None, 75, ())]
    sheet["B2"].font = openpyxl.styles.Font(strike=True)
    book.save("log.xlsx")
    with pytest.raises(InputError, match="cell B2: this game is struck through"):
        read_playtests("log.xlsx", rules_of("pig"))


def test_times_and_scores():
    times = {"45:30": 45.5, "1,5 h": 90, "1 hour 5 mins": 65, "about 40": 40, "0:45:00": 45, "12m 30s": 12.5}
    assert {cell: minutes_in(cell, "Time") for cell in times} == times
    assert minutes_in("4:30", "Time (mm:ss)") == 4.5 and minutes_in("7:30", "Time (h:mm)") == 450
    scores = {"12 - 9": [12, 9], "12--3": [12, -3], "P1: 4, P2: 6": [4, 6], "12, ?": [], "12–9–7": [12, 9, 7]}
    assert {cell: scores_in(cell) for cell in scores} == scores


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Winner,Minutes\n1,1:30", "cell B2: '1:30' could be hours and minutes"),
        ("Winner,Time\n1,5:30", "cell B2: '5:30' could be hours and minutes"),
        ("Winner,Time\n1,19:30", "cell B2: '19:30' could be hours and minutes"),
        ("Winner,Time\n1,1.5", "cell B2: '1.5' could be minutes or hours"),
        ("Winner,Length\n1,20", "cell B2: '20' could be minutes or rounds"),
        ("Winner,Rounds\n1,10-12", "cell B2: '10-12' is no number of rounds"),
        ("Players,Winner\n2,Ann", "cell B2: the winner 'Ann' is no seat"),
        ("Players,Winner\nAnn/Bob,Cy", "cell B2: the winner 'Cy' is not among"),
        ("Players,Winner\nAnn/Ann,Ann", "cell B2: two players are called"),
        ("Players,Winner\nlots,1", "cell A2: 'lots' is neither"),
        ("Players,Winner\n2,3", "cell B2: there is no seat 3"),
        ("Players,Winner\n2,0", "cell B2: there is no seat 0"),
        ("Players,Names,Winner\n3,Ann/Bob,1", "cell B2: the row gives both 2 and 3 players"),
        ("Players,Scores\n2,1-2-3", "cell B2: the row has 3 scores for 2 players"),
        ("Rounds,Scores\n2,12, 9", "cell C2: the row has more cells than the header"),
        ("Rounds,Rounds\n2,3", "cell B1: 'Rounds' and 'Rounds' could be the same"),
        ("Date,Notes\n1 May,fun", "has no header"),
        ("Players,Winner\n2,?", "holds no game"),
        pytest.param("Winner\n" + "1\n" * (MAX_ROWS + 1), "2,001 rows, and the limit is 2,000", id="too long"),
    ],
)
def test_what_is_unclear_is_refused_by_its_cell(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_a_solo_game_is_won_or_lost():
    log = read("Result,Turns\nWon!,4\nloss,3", "shut-the-box")
    assert [(game.players, game.result, game.turns) for game in log.games] == [(1, "won", 4), (1, "lost", 3)]


def test_it_tells_what_it_passed_over_and_keeps_no_name():
    log = read("Date,Players,Winner,Ann,Scores\n1 May,Ann/Bob/Cy,Cy,5,1-2-3\nTotal,,,5,", "fast111")
    assert (log.passed_over, log.lines_passed_over) == (["Date", "column D", "Scores"], [3])
    assert figures(log) == [(3, "won", (3,), None, None, ())] and "ann" not in repr(log).lower()


def test_the_example_is_read():
    log = read_playtests(Path(__file__).parents[3] / "examples" / "playtests.csv", rules_of("fast111"))
    assert [game.minutes for game in log.games] == [40, 35, 25, 20, 65, 30, 15, 15, 45, None, 25, 35]
