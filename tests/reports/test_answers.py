"""The few lines with which every study opens."""

import html
import re
import shlex
from pathlib import Path
from types import SimpleNamespace

import pytest
from rich.cells import cell_len

import reports
import sim
from reports.answers.effects import in_a_phrase, line_of
from reports.console.help import EXAMPLES, OPENING, QUESTIONS
from reports.stories.sections.effects import Shift, ranked
from sim.games.registry import GAME_KEYS, SHIPPED_GAMES
from tests.support.command import refusal, run, run_json
from tests.support.own_games import write_game

pytestmark = pytest.mark.usefixtures("unrendered_charts")
TWO = "--style greedy --style expert"
EDGE = "players = 2\nedge = 3\n@move\ndef throw(s):\n    win(s, 0 if roll(s, 6) <= s.edge else 1)\n"


@pytest.mark.parametrize(
    "line",
    [
        "simulate fast111 -n 2k",
        "simulate fast111 -s attacker -s greedy -n 2k",
        "compare fast111 --change rules.exact_finish=true -n 6k",
        f"checkup fast111 {TWO} -n 2k",
        f"checkup fast111 --change rules.trailer_bonus=3 {TWO} -n 1k",
        f"sweep fast111 --vary rules.trailer_bonus=0,2,4 {TWO} -n 2k",
        "balance fast111 -s greedy --target seat_advantage=0 --vary rules.head_start.4=0:3:1 -n 2k",
        "cards fast111 -s greedy -n 1k",
        "habits fast111 --style greedy -n 1k",
        "tournament fast111 -s greedy -s expert -s attacker -n 3k",
        "tune fast111 -s blocker --generations 1 -n 500",
    ],
)
@pytest.mark.one_in(3)
def test_an_answer_fits_a_small_terminal(line):
    printed = run(f"{line} --seed 1 --no-report --out out").stdout
    rows = printed.splitlines()
    assert sum(max(-(-cell_len(row) // 80), 1) for row in rows) <= 24 and len(re.findall(r"[^\s→]+", printed)) < 175
    assert all(cell_len(row) <= 80 or row.startswith("  insidelane ") for row in rows)
    assert len(run("report out --details").stdout) > 1.5 * len(printed)


def test_effects_are_ranked_by_what_a_table_would_notice():
    """Against 0.05 of skill, 10 points of a rate and a tenth of the length, these are 1.8, 1.1 and 0.5."""
    shifts = [
        Shift("turns", "", "number", 38, 40),
        Shift("turns_p90", "", "number", 40, 80),
        Shift("gifted_wins", "", "rate", 0.27, 0.38),
        Shift("skill", "", "number", 0.2, 0.11),
    ]
    effects = ranked({"expert": shifts})
    assert [(each.shift.name, round(each.size, 1)) for each in effects] == [
        ("skill", 1.8),
        ("gifted_wins", 1.1),
        ("turns", 0.5),
    ]
    assert [each.shift.figure(30) for each in effects] == ["0.20 → 0.11", "27% → 38%", "19 → 20 min"]
    assert in_a_phrase(effects) == "a little longer, and more a matter of luck"


def test_a_line_names_the_styles_that_show_the_reverse_and_then_gives_no_headline():
    up, down = (Shift("turns", "", "number", 40, after) for after in (50, 30))
    (effect,) = ranked({"expert": [up], "casual": [], "greedy": [down]})
    assert line_of(effect, SimpleNamespace(each_style=range(3), pace=30)) == (
        "A game gets longer",
        "20 → 25 min",
        "expert; the reverse for greedy",
    )
    assert not in_a_phrase([effect])


def test_a_comparison_opens_with_what_it_broke_and_its_page_says_the_same():
    """Seat 1 wins on a roll of `edge` or less, so its gap goes from nothing to a third."""
    line = f"compare {write_game(EDGE)} --change rules.edge=5 -s random -n 20k --out out --threads 1"
    found = run_json(line)
    answer, page = found["answer"], html.unescape(Path("out/report.html").read_text("utf-8"))
    assert answer["headline"].startswith("rules.edge=5 brings a problem")
    first = answer["lines"][0]
    assert first["claim"] == "Broken: unfair seats" and re.fullmatch(r"[01]\.\d → 3[234]\.\d points", first["figure"])
    top = page.partition("<details")[0]
    assert answer["headline"] in top and first["figure"] in top and top.count("<figure") == 1
    assert f"insidelane compare mine.py --change rules.edge=5 -s random -n 20k --seed {found['seed']}<" in top


def test_a_caveat_is_in_the_answer_only_if_it_changes_it():
    def told(turns):
        rules = sim.load_rules("fast111", {"rules.max_turns": turns})
        return reports.answer(sim.simulate(rules, "greedy", games=1000, seed=1))

    assert "never ended" in told(30) and "Careful" not in told(2000)


def test_the_help_opens_with_four_commands_and_names_every_game():
    printed = "".join(run("--help").stdout.split())
    assert OPENING.count("  insidelane ") == 4 and all(name in printed for name in (*GAME_KEYS, *SHIPPED_GAMES))


@pytest.mark.parametrize("name", [name for names in QUESTIONS.values() for name in names])
def test_each_commands_help_has_an_example_that_it_understands(name):
    printed = run(f"{name} --help").stdout
    for example in EXAMPLES[name]:
        command, *words = shlex.split(example)
        known = run(f"{command} --help").stdout
        assert example in printed and all(word in known for word in words if word.startswith("-"))


def test_the_help_lists_no_option_that_is_refused():
    assert "--precision" not in run("train --help").stdout and "--scheduler" not in run("advise --help").stdout
    assert "takes no scheduler or precision" in refusal("train fast111 --precision 1")


def test_a_spreadsheet_in_place_of_a_game_gets_the_next_step():
    Path("cards.csv").write_text("name,count\nSpark,2\n")
    message = refusal("checkup cards.csv")
    assert "insidelane new game" in message and 'Cards("cards.csv")' in message and "TOML" not in message
