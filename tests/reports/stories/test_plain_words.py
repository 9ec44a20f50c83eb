"""The first screen is in a designer's words."""

import re
from pathlib import Path

import pandas as pd
import pytest

import reports
import sim
from reports.stories.notes.glossary import TERMS, terms_in
from reports.stories.sections.changes import at_the_table
from reports.stories.telling import story_of
from tests.support.command import run
from tests.support.slow import slow


def test_the_most_alarming_finding_comes_first_with_something_to_try():
    fair_seats = sim.load_rules(
        "formula-c", {f"cards.{name}.count": 0 for name in ("stall", "oil-slick", "black-flag")}
    )
    story = story_of(
        result := sim.simulate(sim.load_rules(fair_seats, {"rules.laps": 6}), "greedy", games=2000, seed=1, out="run")
    )
    measures = result.tables["measures"].set_index("name")["value"]
    first = "The leader runs away" if 0.7 * (measures["runaway_50"] - 0.25) / 0.75 > measures["seat_edge"] else None
    assert story.verdict[0].startswith(first) and "The seats are unfair" in " ".join(story.verdict)
    assert story.next_steps[0][1].endswith("rules.toml -s greedy --change rules.trailer_dv=2")


def test_a_length_is_in_rounds_and_minutes():
    result = sim.simulate("fast111", "greedy", games=2000, seed=1)
    turns = result.games["turns"].mean()
    assert f"takes {turns / 4:.1f} rounds or about {turns / 2:.0f} minutes" in reports.verdict(result)


def test_what_matters_at_the_table():
    def rows(turns, leader):
        table = [("turns", "number", 40, turns), ("runaway_50", "rate", 0.5, leader)]
        return pd.DataFrame(table, columns=["name", "unit", "baseline", "difference"]).assign(
            label="", outcome="changed", variant=lambda rows: rows["baseline"] + rows["difference"]
        )

    assert at_the_table({"greedy": rows(6, -0.02), "expert": rows(1, 0.02)}) == [
        "At the table, greedy players would probably notice."
    ]
    assert at_the_table({"expert": rows(1, -0.04)}) == ["At the table, the change would be hard to notice."]
    assert at_the_table({"expert": rows(9, 0.5).assign(outcome="unresolved")}) == []


@pytest.mark.parametrize(
    "line",
    [
        "simulate formula-c -s expert -s greedy",
        "compare fast111 --change rules.players=3 -s expert -s greedy",
        slow("tournament fast111 -s expert -s greedy -s random"),
        slow("sweep fast111 -s expert -s greedy --vary rules.players=2,4"),
    ],
)
@pytest.mark.slow
def test_a_page_never_says_par_and_each_chart_stands_alone(line):
    printed = run(f"{line} -n 400 --seed 1 --out r --details").stdout
    page = Path("r/report.html").read_text("utf-8").partition("<body")[2].partition('class="replay"')[0]
    assert not re.search(r"\bpar\b", printed + page, re.I) and "<dt>expert:</dt>" in page
    assert page.index("<dt>expert:</dt>") < page.index("The settings of expert")
    for figure in reports.figures(sim.open_run("r")).values():
        note = " ".join(figure.texts[1].get_text().split())
        assert re.search(r"Played by .+: .*\d games( under each set of rules)?\. F.+ \(reconstructed\)", note)


def test_terms_are_found_in_order_and_are_all_in_the_manual():
    found = terms_in(["It has 2 DVs; attacker:rate=1 won by 3 points.", "around"], {"attacker:rate=1": "hits"}, 30)
    assert list(found) == ["DV", "attacker:rate=1", "points"]
    glossary = (Path(__file__).parents[3] / "docs" / "reference" / "glossary.md").read_text("utf-8")
    assert [term for term in TERMS if f"| {term} |" not in glossary] == []
