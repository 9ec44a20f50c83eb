"""The report and the replay page, in a real browser."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest
from playwright.sync_api import expect

import reports
import sim
from sim.games.registry import GAME_KEYS
from tests.support.browsers import chromium
from tests.support.command import run

NAMES = ["<script>document.title='x'</script>", "=1+1 $x^$ [bold]b[/bold]", "../../up"]


@pytest.fixture(scope="module")
def browser():
    with chromium() as each:
        yield each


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
    steps, summary = reports.replay("r").steps, Path("r/summary.csv").read_bytes()
    shutil.copy("r/report.html", "alone.html")
    shutil.rmtree("r")
    visit(page, "alone.html")
    expect(page.locator(".verdict p").first).to_contain_text("expert wins most")
    assert page.locator("figure svg").count() >= 9
    with page.expect_download() as download:
        page.click("text=Download every figure")
    assert Path(download.value.path()).read_bytes() == summary
    page.click("text=a typical game")
    replay = page.frame_locator("#watch-typical iframe")
    words, slider, last = replay.locator("#words"), replay.locator("#slider"), len(steps) - 1
    replay.locator("#step").click()
    expect(words).to_have_text(steps[1].text)
    replay.locator("#play").click()
    expect(slider).to_have_value("3")
    replay.locator("#play").click()
    paused = slider.input_value()
    page.wait_for_timeout(1000)
    assert slider.input_value() == paused
    choice = next(index for index, step in enumerate(steps) if len(step.decisions) == 1 and step.shown)
    slider.fill(str(choice))
    (decision,) = steps[choice].decisions
    expect(replay.locator("#options span")).to_have_text(list(decision["options"]))
    expect(replay.locator("#options .chosen")).to_have_text(decision["options"][decision["chosen"]])
    expect(replay.locator("#shown")).to_have_text(steps[choice].shown)
    places = "cars => cars.map(car => car.style.transform)"
    before = replay.locator("#cars > g").evaluate_all(places)
    slider.fill(str(last))
    expect(words).to_contain_text("wins on turn")
    assert replay.locator("#cars > g").evaluate_all(places) != before and replay.locator("#race polyline").count() == 4
    page.go_back()
    expect(page.locator("#watch-typical")).to_be_hidden()


@pytest.mark.slow
def test_a_replay_steps_by_turn_shows_how_the_carts_stand_and_survives_the_browsers_back(page):
    played = sim.simulate(sim.load_rules("formula-c", {"rules.laps": 2}), "greedy", games=1, seed=1)
    replay = reports.replay(played, game=0)
    visit(page, reports.write_replay(replay, "game.html"))
    ends = {step.turn: index for index, step in enumerate(replay.steps)}
    page.fill("#slider", str(ends[20]))
    for button, turn in (("#next-turn", 21), ("#next-turn", 22), ("#last-turn", 21)):
        page.click(button)
        expect(page.locator("#slider")).to_have_value(str(ends[turn]))
    for line, cart in zip(page.locator("#seats > div").all_inner_texts(), replay.steps[ends[21]].cars, strict=True):
        assert f"Laps done: {cart['laps']}" in line
        assert all(card in line for card in (*cart["hand"], *cart["powerups"], *cart["pits"]))
    expect(page.locator("#rules")).to_contain_text("rules.laps: 3 → 2")
    expect(page.locator("#cards")).to_contain_text("nitro: Used once: +2 DV.")
    page.goto("about:blank")
    page.go_back()
    expect(page.locator("#words")).to_have_text(replay.steps[int(page.input_value("#slider"))].text)
    page.clock.install()
    page.fill("#slider", "0")
    page.select_option("#speed", "10")
    page.clock.pause_at(page.evaluate("Date.now() / 1000") + 100)
    page.click("#play")
    page.clock.run_for(800)
    assert page.input_value("#slider") == "10"


def write_oddly_named(name):
    text = json.dumps(name)
    Path("odd.toml").write_text(
        f"extends = 'fast111'\nname = {text}\n[cards]\n{text} = {{ count = 30, effect = 'ahead', spaces = 3 }}"
    )
    Path("player.toml").write_text(f"strategy = 'blocker'\nname = {text}")


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.one_in(3)
def test_names_stay_text(page, name, tmp_path):
    write_oddly_named(name)
    printed = run("simulate odd.toml -s player.toml -s greedy -n 40 --seed 1 --details").stdout
    (folder,) = Path("runs").iterdir()
    assert printed.count(name) >= 3 and f"draws {name};" in run(f"replay {folder}").stdout
    assert {path.name for path in tmp_path.iterdir()} == {"odd.toml", "player.toml", "runs"}
    cells = set(pd.read_csv(folder / "summary.csv")["name"])
    assert ("'" * name.startswith("=") + name) in cells
    label = reports.figures(sim.open_run(folder))["strategies"].axes[0].get_yticklabels()[0]
    assert "".join(label.get_text().split()) == "".join(name.split()) and not label.get_parse_math()
    visit(page, folder / "report.html")
    assert page.title() == page.inner_text("h1") == name and page.locator("script").count() == 0
    page.click("text=a typical game")
    replay = page.frame_locator("#watch-typical iframe")
    expect(replay.locator("#seats")).to_contain_text(name)
    assert replay.locator("h1").inner_text().startswith(name) and replay.locator("script").count() == 2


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
@pytest.mark.slow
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
