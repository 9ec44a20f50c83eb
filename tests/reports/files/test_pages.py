"""The report and the replay page, in a real browser."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest
from playwright.sync_api import expect, sync_playwright

import reports
import sim
from sim.games.registry import GAME_KEYS
from tests.support.command import run

NAMES = ["<script>document.title='x'</script>", "=1+1 $x^$ [bold]b[/bold]", "../../up"]


@pytest.fixture(scope="module")
def browser():
    if not shutil.which("chromium"):
        pytest.skip("these tests need chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser):
    page, faults = browser.new_page(), []
    page.route(lambda url: not url.startswith("file:"), lambda route: (faults.append(route.request.url), route.abort()))
    page.on("pageerror", faults.append)
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    yield page
    page.close()
    assert not faults


def visit(page, path):
    page.goto(Path(path).resolve().as_uri())


@pytest.mark.parametrize("game", GAME_KEYS)
def test_the_report_stands_alone_and_its_replay_plays(page, game):
    run(f"simulate {game} -s expert -s greedy -n 400 --seed 1 --out r")
    shutil.rmtree("r/charts")
    visit(page, "r/report.html")
    expect(page.locator(".verdict p").first).to_contain_text("expert wins most")
    assert page.evaluate("document.images.length >= 5 && [...document.images].every(image => image.naturalWidth > 500)")
    page.click("text=a typical game")
    steps = reports.replay("r").steps
    words, last = page.locator("#words"), len(steps) - 1
    page.click("#step")
    expect(words).to_have_text(steps[1].text)
    page.click("#play")
    expect(page.locator("#slider")).to_have_value("3")
    page.click("#play")
    paused = page.input_value("#slider")
    page.wait_for_timeout(1000)
    assert page.input_value("#slider") == paused
    choice = next(index for index, step in enumerate(steps) if len(step.decisions) == 1 and step.shown)
    page.fill("#slider", str(choice))
    (decision,) = steps[choice].decisions
    expect(page.locator("#options span")).to_have_text(list(decision["options"]))
    expect(page.locator("#options .chosen")).to_have_text(decision["options"][decision["chosen"]])
    expect(page.locator("#shown")).to_have_text(steps[choice].shown)
    places = "[...document.querySelectorAll('#cars > g')].map(car => car.style.transform)"
    before = page.evaluate(places)
    page.fill("#slider", str(last))
    expect(words).to_contain_text("wins on turn")
    assert page.evaluate(places) != before and page.locator("#race polyline").count() == 4


def write_oddly_named(name):
    text = json.dumps(name)
    Path("odd.toml").write_text(
        f"extends = 'fast111'\nname = {text}\n[cards]\n{text} = {{ count = 30, effect = 'ahead', spaces = 3 }}"
    )
    Path("player.toml").write_text(f"strategy = 'blocker'\nname = {text}")


@pytest.mark.parametrize("name", NAMES)
def test_names_stay_text(page, name, tmp_path):
    write_oddly_named(name)
    printed = run("simulate odd.toml -s player.toml -s greedy -n 40 --seed 1").stdout
    (folder,) = Path("runs").iterdir()
    assert printed.count(name) >= 3 and f"draws {name};" in run(f"replay {folder}").stdout
    assert {path.name for path in tmp_path.iterdir()} == {"odd.toml", "player.toml", "runs"}
    cells = set(pd.read_csv(folder / "summary.csv")["name"])
    assert ("'" * name.startswith("=") + name) in cells
    label = reports.figures(sim.open_run(folder))["strategies"].axes[0].get_yticklabels()[0]
    assert "".join(label.get_text().split()) == "".join(name.split()) and not label.get_parse_math()
    visit(page, folder / "report.html")
    assert page.title() == page.inner_text("h1") == name and page.locator("script").count() == 0
    page.click("text=the biggest comeback")
    expect(page.locator("#seats")).to_contain_text(name)
    assert page.title().startswith(name)


@pytest.mark.parametrize(
    "line",
    [
        "tournament odd.toml -s player.toml -s greedy",
        "sweep odd.toml -s player.toml -s greedy --vary strategy.weight=0,1",
        "sweep odd.toml --vary rules.mirror=true,false --vary rules.players=2,3",
        "tune odd.toml -s player.toml --generations 1",
        "compare fast111 odd.toml --robust 2",
        "cards odd.toml",
        "checkup odd.toml fast111 --style player.toml --style greedy",
        "habits odd.toml --style player.toml --style greedy",
        "simulate odd.toml --style player.toml --style greedy",
        "balance odd.toml --vary rules.head_start.4=0,1 --target seat_advantage=0",
    ],
)
def test_every_study_writes_a_report_that_can_be_rebuilt_with_no_label_cut_off(line):
    write_oddly_named(NAMES[1] + " and a name that is far longer than any sensible one would be")
    run(f"{line} -n 200 --seed 1 --out r")
    page = Path("r/report.html").read_text()
    Path("r/report.html").unlink()
    run("report r")
    assert Path("r/report.html").read_text() == page and Path("r/summary.csv").exists()
    for figure in reports.figures(sim.open_run("r")).values():
        figure.draw_without_rendering()
        drawn, frame = figure.get_tightbbox(), figure.bbox_inches.padded(0.02)
        assert frame.contains(drawn.x0, drawn.y0) and frame.contains(drawn.x1, drawn.y1)


def test_control_characters_in_a_name_do_not_reach_the_terminal():
    write_oddly_named("a\x1b[2Jb")
    printed = run("check odd.toml --no-report").stdout
    assert "\x1b" not in printed and "a\\x1b[2Jb" in printed
