"""What a review teaches, on games that are small enough to be reckoned by hand."""

import html
import re
import shutil
import tarfile
from pathlib import Path

import pandas as pd
import pytest

import reports
import sim
from reports.answers.answering import answer_of
from reports.console.answers import rows_of
from reports.replaying import picked
from reports.stories.sections.reviewed import course_of, who_was_lucky
from reports.stories.telling import story_of
from sim.results.review import Review, worst_of
from tests.support.command import refusal, run, run_json
from tests.support.own_games import write_game

pytestmark = pytest.mark.usefixtures("unrendered_charts")

SPRINT = {"rules.players": 3, "track.map": "....\n" * 14 + "SSS."}


@pytest.fixture(scope="module")
def sprint():
    """In a seating other than the first, and a deal other than the first."""
    played = sim.simulate(sim.load_rules("fast111", SPRINT, warn=False), ["random", "greedy"], games=12, seed=1)
    return reports.replay(played, game=7), sim.review(played, 7, judge="greedy", games=150, seed=1, threads=1)


def test_the_worst_is_a_confirmed_error_or_else_one_that_was_played_again():
    rows = [
        (1, 0.30, "unclear", False),
        (1, 0.20, "unclear", True),
        (1, 0.04, "mistake", True),
        (2, 0.30, "unclear", False),
        (2, 0.10, "unclear", True),
        (3, -0.10, "unclear", True),
        (3, 0.0, "as the judge", False),
    ]
    decisions = pd.DataFrame(rows, columns=["seat", "loss", "grade", "played_again"])
    assert worst_of(decisions) == [False, False, True, False, True, False, False]
    assert worst_of(decisions[5:]) == [False, False]


@pytest.mark.parametrize(
    ("luck", "reach", "sentence"),
    [
        ([0.6, -0.6], 0.2, "Seat 1 was lucky, by about 60 points."),
        ([-0.3, 0.3], 0.2, "Seat 2 was lucky, by about 30 points, though it lost."),
        ([0.6, -0.6], 0.7, "This game cannot tell who was lucky."),
        ([0.1, -0.3], 0.2, "This game cannot tell who was lucky, though seat 2 was unlucky."),
        ([0.0, 0.0], 0.02, "Luck played little part."),
    ],
)
def test_a_seat_is_called_lucky_only_if_its_whole_range_says_so(luck, reach, sentence):
    seats = pd.DataFrame({"seat": [1, 2], "luck": luck, "luck_reach": reach, "won": [True, False]})
    assert who_was_lucky(Review(seats=seats)) == sentence


def test_each_seats_worst_decision_has_its_board_and_opens_at_its_move(sprint):
    replay, review = sprint
    assert [step.text for step in picked(review, None, None).steps] == [step.text for step in replay.steps]
    sections = {each.watch[0].name: each for each in story_of(review).sections if each.watch}
    worst = review.decisions[review.decisions["worst"]]
    assert set(worst["seat"]) == set(review.decisions.query("loss > 0")["seat"]) and len(worst) > 1
    for row in worst.itertuples():
        (link,), (board,) = sections[f"seat-{row.seat}"].watch, sections[f"seat-{row.seat}"].charts
        step, before = replay.steps[link.move], replay.steps[link.move - 1]
        (asked,) = step.decisions
        assert (step.turn, asked["seat"]) == (row.turn, row.seat)
        assert [car["cell"] for car in board.arguments["cars"]] == [car["cell"] for car in before.cars]
        (played, _), (advised, _) = board.arguments["marks"]
        assert played == asked["cells"][asked["chosen"]] and advised in set(asked["cells"]) - {played}
        key = [" ".join(text.get_text().split()) for text in board.draw().legends[0].texts]
        assert key[0] == f"(a) Played: {row.chosen}" and key[1].endswith(row.advised)


def test_the_chart_shows_what_the_table_and_the_verdict_say(sprint):
    _, review = sprint
    course, errors = course_of(review), review.decisions.query("grade in ('blunder', 'mistake')")
    for seat in review.seats.itertuples():
        line = course[course["seat"] == seat.seat]
        assert (line["chance"].iloc[0], line["chance"].iloc[-1]) == (seat.start, seat.won)
        drops = -line["chance"].diff()[line["turn"].diff() == 0]
        assert list(drops) == pytest.approx(list(errors.loc[errors["seat"] == seat.seat, "loss"]))
    # -n from each position, twice as many from the deal, and four times as many from either side of an error.
    games = 150 * (len(review.chances) // 3 + 2 + 8 * len(errors))
    (chart,) = (chart for each in story_of(review).sections for chart in each.charts if chart.name == "chances")
    assert len(errors) and f"Played by greedy: {games:,} games" in chart.note


def test_the_answer_fits_a_small_terminal_with_eight_long_winded_blunders(sprint):
    review, seats = sprint[1].copy(), range(1, 9)
    deeds = {"chosen": "slides to line 14, column 18 and turns to face up", "advised": "puts it elsewhere " * 9}
    review.seats = pd.concat([review.seats] * 3, ignore_index=True)[:8].assign(seat=seats, won=[True] + [False] * 7)
    review.decisions = review.decisions[:8].assign(seat=seats, grade="blunder", worst=True, loss=0.2, **deeds)
    answer = answer_of(review, story_of(sprint[1]))
    rows = [text for text, _ in rows_of(answer, lines_after=1)]
    assert len(rows) < 24 and max(map(len, rows)) <= 80 and len(" ".join(rows).split()) < 175
    assert len(answer.lines) == 5 and deeds["chosen"] in answer.lines[0].claim and "other seats" in answer.notes[0]


def test_of_moves_made_together_each_leads_to_the_step_that_tells_it():
    played = sim.simulate("goofspiel", "random", games=10, seed=1, threads=1)
    game = int(played.games.query("winner > 0")["game"].iloc[0])
    decisions = sim.review(played, game, judge="random", games=8, seed=1, threads=1).decisions
    steps = reports.replay(played, game=game).steps
    # Two seats choose among 13 cards, then 12, and so on down to 2.
    assert len(decisions) == 24
    assert all(steps[row.move].text.startswith(f"Seat {row.seat}: {row.chosen} ") for row in decisions.itertuples())


DOORS = """players = 2
opened = Number(0)
@move
def left(s):
    s.opened += 1
    if s.opened == 2:
        win(s, s.seat if roll(s, 4) > 1 else 1 - s.seat)
    end_turn(s)
@move
def right(s):
    win(s, 1 - s.seat)
"""


@pytest.mark.slow
def test_a_game_of_ones_own_shows_the_view_and_needs_its_run_no_longer():
    """Seat 2 wins three times in four by going left, and never by going right."""
    run(f"simulate {write_game(DOORS)} -s random -n 40 --seed 1 --out r --no-report --threads 1")
    game = sim.open_run("r").games.query("turns == 2 and winner == 1")["game"]
    game = next(each for each in game if "right" in reports.replay("r", game=each).steps[-2].text)
    line = f"replay r --game {game} --review --judge random -n 200 --seed 1 --threads 1 --html friend.html"
    found = run_json(f"{line} --out review")
    (worst,) = (each for each in found["decisions"] if each["worst"] and each["seat"] == 2)
    assert (worst["chosen"], worst["advised"], worst["grade"]) == ("right", "left", "blunder")
    assert worst["loss"] == pytest.approx(0.75, abs=0.06)
    page = Path("friend.html").read_text("utf-8")
    assert page == Path("review/report.html").read_text("utf-8") and "already exists" in refusal(line)
    assert re.search(r"What seat 2 saw.*opened: 1", page, re.S) and 'href="#watch-seat-2"' in page
    assert "A blunder is clearly worse than random's choice" in html.unescape(page)
    shutil.rmtree("r")
    reports.write_report(sim.open_run("review"), "again")
    assert f'"opening":{worst["move"]},' in Path("again/replays/seat-2.html").read_text("utf-8")


def test_an_older_review_says_that_its_chart_rests_on_other_players():
    with tarfile.open(Path(__file__).parents[1] / "data" / "release-50e0d45" / "review.tar.xz") as archive:
        archive.extractall("old", filter="data")
    story = story_of(sim.open_run("old"))
    (chart,) = (chart for each in story.sections for chart in each.charts)
    assert "Played by greedy: games from" in chart.note and "its table from expert" in chart.guide
    assert story.sections[0].title == "Seat 2 (greedy): a blunder in turn 2" and chart.draw().axes
