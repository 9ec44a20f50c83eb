"""What lets a friend follow a replay: the rules in words, the marks, the turns and the addresses."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

import reports
import sim
from reports.games.changed_rules import changes_in_words
from reports.replaying import record
from sim.matches.match import Match
from strategies.lookup import find_all
from tests.support.browsers import chromium

pytestmark = pytest.mark.usefixtures("unrendered_charts")


def replayed(game, lineup, settings=(), number=0):
    rules = sim.load_rules(game, settings, warn=False)
    return record(Match(rules, find_all(rules, lineup), 7), number)


@pytest.fixture(scope="module")
def carts():
    return replayed("formula-c", ["attacker", "saboteur"], ["rules.laps=1", "rules.attacker_wins_ties=true"])


@pytest.fixture(scope="module")
def browser():
    with chromium() as each:
        yield each


@pytest.fixture
def page(browser):
    page, faults = browser.new_page(offline=True), []
    page.on("pageerror", faults.append)
    yield page
    page.close()
    assert not faults


def address_of(replay):
    return reports.write_replay(replay, "game.html").resolve().as_uri()


@pytest.mark.parametrize(
    ("game", "settings", "lines"),
    [
        ("fast111", [], []),
        ("fast111", ["rules.exact_finish=true"], ["The step over the line must be the card's last."]),
        ("fast111", ["rules.players=3"], ["Players: 3, instead of 4."]),
        (
            "fast111",
            ["rules.head_start.4=2", "rules.races=3", "rules.points=[9,6,4,3]"],
            [
                "Steps ahead before the first turn: 2 for seat 4.",
                "A championship of 3 races.",
                "Points by place: 9-6-4-3.",
            ],
        ),
        (
            "formula-c",
            ["house_rules.opening-truce.rounds=2", "cards.upshift.count=9", "cards.nitro.dv=3", "cards.stall.count=0"],
            [
                "House rule opening-truce: No harmful card may be played in the first round. "
                "Here rounds (that the truce lasts) is 2, not 1.",
                "Changed card: nitro. Used once: +3 DV.",
                "The deck has 9 of upshift instead of 18.",
                "The deck has no stall.",
            ],
        ),
        ("duel", ["rules.income=4"], ["Energy gained each turn: 4, instead of 3."]),
    ],
)
def test_changed_rules_are_put_into_words(game, settings, lines):
    assert changes_in_words(sim.load_rules(game, settings, warn=False)) == lines


def test_the_text_opens_with_the_changes(carts):
    _, *changes, first = list(carts.lines())[:4]
    assert changes == ["    Rules  Laps to win: 1, instead of 3.", "    Rules  Equal totals are a hit."]
    assert first.startswith("   Set-up")


def test_every_card_and_attack_that_is_told_is_marked(carts):
    for step in carts.steps:
        cards = set(re.findall(r"(?:plays|places|cancels it with) ([\w-]+)", step.text))
        assert {mark.text for mark in step.marks if mark.kind == "card"} == cards
        attacked = [int(seat) for seat in re.findall(r"attacks cart (\d).*(?:hits|misses)", step.text)]
        assert [mark.target for mark in step.marks if mark.kind == "attack"] == attacked
    assert {mark.kind for step in carts.steps for mark in step.marks} == {"card", "attack", "lap"}
    steps = [step for number in range(3) for step in replayed("fast111", ["attacker"], number=number).steps]
    for step in steps:
        set_back = {int(a or b) for a, b in re.findall(r"backs car (\d)|car (\d) (?:skids|goes off)", step.text)}
        assert {mark.target for mark in step.marks if mark.kind == "attack"} == set_back
    assert any(mark.target for step in steps for mark in step.marks)


def test_a_designers_move_is_marked_with_its_card_and_the_seat_that_it_hurts():
    steps = [step for step in replayed("duel", ["random"]).steps if step.turn]
    for step in steps:
        assert [mark.text for mark in step.marks if mark.kind == "card"] == re.findall(r"play ([\w ]+) \(", step.text)
        falls = re.findall(r"(?:life|guard|energy) of seat (\d): (-?\d+) → (-?\d+)", step.text)
        hurt = {int(seat) for seat, old, new in falls if int(new) < int(old)}
        assert {mark.target for mark in step.marks if mark.target} == hurt
    assert any(mark.target for step in steps for mark in step.marks)


@pytest.mark.slow
def test_a_lap_is_told_in_the_move_that_completes_it():
    """In the first of these games a slide completes the last lap, and in the second the first lap."""
    by_slide = 0
    for number in (19, 36):
        steps = replayed("formula-c", ["random"], ["rules.players=2", "rules.laps=2"], number).steps
        laps = [0, 0]
        for step in (step for step in steps if step.seat):
            is_told, car = " completes " in step.text, step.cars[step.seat - 1]
            assert is_told == (car["laps"] > laps[step.seat - 1])
            laps[step.seat - 1] = car["laps"]
            if is_told:
                assert re.match(r"Seat \d (drives|slides)[^.]*; completes", step.text)
                by_slide += bool(re.search(r"slides [^;]+; completes", step.text))
    assert by_slide == 2


@pytest.mark.parametrize("game", ["formula-c", pytest.param("series", marks=pytest.mark.slow), "duel"])
@pytest.mark.one_in(2)
def test_going_by_turns_shows_every_move_that_has_a_card(page, carts, game):
    others = {"series": ("fast111", ["greedy"], ["rules.races=2"]), "duel": ("duel", ["random"])}
    replay = replayed(*others[game]) if game in others else carts
    page.goto(address_of(replay))
    seen = page.evaluate(
        """() => {
            const seen = [];
            while (byId("slider").value != byId("slider").max) {
                byId("next-turn").click();
                seen.push(byId("told").innerText);
            }
            return seen.join(" ");
        }"""
    )
    with_cards = [
        step.text for step in replay.steps if re.search(r"\b(plays?|places|draws (move|back)-\d)\b", step.text)
    ]
    assert with_cards and [text for text in with_cards if text not in seen] == []


def test_a_move_has_an_address_and_page_down_goes_forwards_from_the_slider(page, carts):
    address = address_of(carts)
    page.goto(f"{address}#move-30")
    expect(page.locator("#words")).to_have_text(carts.steps[30].text)
    page.focus("#slider")
    page.keyboard.press("PageDown")
    end = max(index for index, step in enumerate(carts.steps) if step.turn == carts.steps[31].turn)
    expect(page).to_have_url(f"{address}#move-{end}")
    page.goto(f"{address}#move-999999")
    expect(page.locator("#words")).to_have_text(carts.steps[-1].text)
    page.click("text=All the moves")
    page.click("#moves a[href='#move-12']")
    expect(page.locator("#words")).to_have_text(carts.steps[12].text)


def test_on_a_phone_held_sideways_the_rules_the_board_and_the_words_are_all_in_sight(page, carts):
    page.set_viewport_size({"width": 740, "height": 360})
    page.goto(f"{address_of(carts)}#move-4")
    for part in ("#changes", "#board", "#words"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
    assert not re.search(r"\bcars?\b", page.inner_text("body") + page.get_attribute("#race", "aria-label"))
    assert "Equal totals are a hit." in Path("game.html").read_text("utf-8").partition('id="controls"')[0]
