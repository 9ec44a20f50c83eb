"""The page for playtesters."""

import html
import io
import re
from pathlib import Path

import pytest
from pypdf import PdfReader

import reports
import sim
from reports.stories.notes.rule_words import changes_in_words, meaning_of
from sim.results.result import Result
from sim.rules.differences import differences
from tests.support.browsers import browser_named

pytestmark = pytest.mark.usefixtures("unrendered_charts")
NAME = "<i>Turbo: 2.0</i>"
SMALL = {"games": 400, "seed": 1, "out": "out"}


def words_of(path):
    body = Path(path).read_text("utf-8").partition("<body")[2]
    return html.unescape(re.sub(r"<[^>]*>", "", body))


def result_under(rules):
    return Result(setup=type("Setup", (), {"rules": rules}))


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"rules.laps": 2}, "Laps: Laps to win. Now 2 (was 3)."),
        ({"rules.attacks": False}, "Attacks: Nobody may attack."),
        (
            {"rules.head_start.4": 2},
            "Head start: Squares straight ahead before the first turn. Now 2 for seat 4 (was none).",
        ),
        ({"cards.nitro.dv": 3}, "nitro: Dv: 3 (was 2)."),
        ({"cards.nitro.count": 0}, "nitro: Take it out of the deck."),
    ],
)
def test_a_change_is_told_without_its_key(change, words):
    rules = sim.load_rules("formula-c")
    (told,) = changes_in_words(result_under(rules), differences(rules, sim.load_rules(rules, change)), {})
    assert ": ".join(told) == words


@pytest.mark.parametrize("game", ["fast111", "formula-c"])
def test_no_settings_meaning_says_how_to_write_it(game):
    rules = sim.load_rules(game)
    meanings = [meaning_of(result_under(rules), f"rules.{key}") for key in rules.house.model_dump()]
    assert all(meanings) and not [each for each in meanings if re.search(r"[{\[=]|\.\.", each)]


def test_a_comparisons_sheet_has_the_rules_own_words_and_the_largest_effect():
    base = sim.load_rules("fast111", {"rules.rejoin_ends_turn": True})
    card = {"count": 40, "effect": "ahead", "spaces": 9}
    variant = sim.load_rules(base, {"cards": {NAME: card}, "rules.exact_finish": True, "name": "Faster"})
    page = reports.write_report(sim.compare(base, [variant], "greedy", **SMALL)).read_text("utf-8")
    words = words_of("out/playtest-sheet.html")
    assert f"{NAME}: Add 40 cards to the deck. A car goes 9 spaces forward." in words
    assert "The step over the line must be the card's last." in words and "A game gets shorter" in words
    assert "Getting back on the track is the whole turn." in words.partition("Also in force")[2]
    assert "rules." not in words and 'href="#playtest-sheet"' in page and NAME not in page


def test_a_search_has_a_sheet_of_the_rules_that_it_found():
    reports.write_report(sim.balance("fast111", "greedy", ["rules.trailer_bonus=4,5"], ["turns=10"], **SMALL))
    assert "alone in last place. Now 5 (was 0)." in words_of("out/playtest-sheet.html")


@pytest.mark.slow
@pytest.mark.parametrize("added", [1, 11, 40])
def test_a_sheet_prints_on_one_page_from_its_file_and_from_the_report(added):
    cards = {
        f"card {n}" + " of a long name" * (added == 40): {"count": 1, "effect": "ahead", "spaces": 9}
        for n in range(added)
    }
    variant = sim.load_rules("fast111", {"cards": cards, "house_rules.slipstream.steps": 2, "name": "Faster"})
    page = reports.write_report(sim.compare("fast111", [variant], styles=["greedy", "casual", "expert"], **SMALL))
    assert "right behind another" in (words := words_of("out/playtest-sheet.html"))
    assert "Steps (how many more): 2." in words and ("did not fit" in words) == (added == 40)
    with browser_named("chromium", dark=False) as browser:
        for path, place in ((page.with_name("playtest-sheet.html"), ""), (page, "#playtest-sheet")):
            browser.open(path, 800)
            browser.evaluate(f"location.hash = '{place}'")
            (printed,) = PdfReader(io.BytesIO(browser.pdf())).pages
            assert "What to watch for" in printed.extract_text()
