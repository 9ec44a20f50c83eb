"""A checkup's page: what is healthy, a chart for each problem, and the step that follows from the worst."""

import html
from pathlib import Path

import pytest

import reports
import sim
from reports.answers.answering import answer_of
from reports.stories.notes.next_steps import purpose_of
from reports.stories.telling import story_of
from sim.matches.strategy import Entrant
from sim.studies.diagnosing.problems import TITLES, next_command, problems_table
from sim.studies.diagnosing.symptoms import Symptom
from tests.support.own_games import write_game

pytestmark = pytest.mark.usefixtures("unrendered_charts")
# Seat 1 wins on a roll up to `edge`, seat 2 on a 4, and the rest are drawn.
DICE = """players = 2
edge = 3
@move
def throw(s):
    die = roll(s, 6)
    if die <= s.edge:
        win(s, 0)
    elif die == 4:
        win(s, 1)
    else:
        tie(s)
"""


@pytest.fixture
def unfair():
    """Seat 1 wins a half of the games, seat 2 a sixth, and a third are drawn."""
    return sim.checkup(write_game(DICE), styles=["random"], games=3000, seed=1, out="out", threads=1)


def test_each_check_has_its_line_and_each_problem_its_chart(unfair):
    checks, story = unfair.checks.set_index("measure"), story_of(unfair)
    assert checks.loc["seat_advantage", ["value", "line"]].tolist() == pytest.approx([1 / 6, 0.01], abs=0.03)
    assert checks.loc["draws", ["value", "line"]].tolist() == pytest.approx([1 / 3, 0.2], abs=0.03)
    health = story.sections[0].table.set_index("Check")
    assert health.loc["Length"].tolist()[:2] == ["Healthy", "a game takes over 60 minutes"]
    assert health.loc["Draws"].tolist()[:2] == ["A problem", "over 20% of games are drawn"]
    figures, titles = reports.figures(unfair), list(unfair.problems["title"])
    assert titles[:2] == ["Unfair seats", "Too many draws"] and answer_of(unfair, story).chart == "problem-1"
    assert [figures[f"problem-{place + 1}"].get_suptitle() for place in range(len(titles))] == titles
    (axes,) = figures["problem-2"].axes
    assert list(axes.lines[0].get_xdata()) == [20, 20] and axes.get_yticklabels()[0].get_text() == "random, 2 players"
    page = html.unescape(reports.write_report(unfair).read_text("utf-8"))
    assert "Add a tie-break" in page.partition("Problem 2: Too many draws")[2] and str(Path.cwd()) not in page
    assert '<details class="figures">' not in page and "RULES" not in page
    del unfair.tables["checks"]  # as an older run is
    assert "What is healthy" not in reports.write_report(unfair).read_text("utf-8")
    assert all(purpose_of(measure, unfair) for measure in TITLES)


def test_a_chart_claims_no_more_games_than_its_figure_had():
    """Kingmaking is looked for in 1,000 games, however many the tables play."""
    body = "players = 3\n@move\ndef go(s):\n    win(s, ask(s, 'who wins?', [1, 2]))\n"
    result = sim.checkup(write_game(body), styles=["random"], games=3000, seed=1, threads=1)
    notes = {chart.title: chart.note for section in story_of(result).sections for chart in section.charts}
    assert "up to 3,000 games of 3 players" in notes[TITLES["seat_advantage"]]
    assert "a sample of games of 3 players" in notes[TITLES["kingmaking"]]


def test_a_style_is_cleared_wherever_its_range_is_inside_the_line():
    symptoms = [
        Symptom("turns", "", "greedy", 4, True, False, 200, 0.5, "it is long"),
        Symptom("turns", "", "expert", 4, False, True, 50, 0, ""),
        Symptom("turns", "", "expert", 6, False, False, 119, 0, ""),
    ]
    styles = {name: Entrant(name, name, {}) for name in ("greedy", "expert")}
    (text,) = problems_table(symptoms, styles, sim.load_rules("formula-c"), "formula-c", None, lambda shown: "")["text"]
    assert text.endswith("not for expert with 4 players; these games cannot tell for expert with 6 players.")


@pytest.mark.parametrize(
    ("game", "given", "measure", "move", "change"),
    [
        ("fast111", {"rules.trailer_bonus": 3}, "first_half", "", "rules.trailer_bonus=0"),
        ("fast111", {}, "kingmaking", "", "rules.opponent_play=false"),
        ("formula-c", {}, "never_move", "attack", "rules.attacker_wins_ties=true"),
        ("formula-c", {"rules.attacks": False}, "kingmaking", "", None),
    ],
)
def test_a_racing_game_is_offered_a_setting_that_it_does_not_use_already(game, given, measure, move, change):
    symptom = Symptom(measure, move, "greedy", 4, True, False, 0.5, 0.5, "")
    command = next_command(symptom, sim.load_rules(game, given, warn=False), "mine.toml", [])
    assert command == (f"insidelane compare mine.toml --change {change}" if change else "")
