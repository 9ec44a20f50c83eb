"""Playing by hand, through a real terminal."""

import json
import os
import re
import subprocess
from pathlib import Path

import pexpect
import pytest

import reports
import sim
from tests.support.command import COMMAND, refusal, run
from tests.support.positions import texts

PROMPT = "or quit: "


def begin(line):
    terminal = pexpect.spawn(
        COMMAND[0], [*COMMAND[1:], "play", *line.split()], encoding="utf-8", timeout=240, dimensions=(50, 160)
    )
    terminal.delaybeforesend = None
    return terminal


def shown(terminal, typed=None, until=PROMPT):
    if typed is not None:
        terminal.sendline(typed)
    terminal.expect(until)
    return re.sub(r"\x1b\[[0-9;]*[A-Za-z]|\r", "", terminal.before)


def options_in(screen):
    return re.findall(r"(?m)^ +\d+  (\w.*?) *$", screen.rpartition("is to decide")[2])


def my_moves():
    return [move["option"] for move in json.loads(Path("game/moves.json").read_text())["moves"] if move["seat"] == 1]


def test_a_whole_game_with_slips_a_hint_an_undo_and_a_save():
    terminal = begin("fast111 -s greedy --seed 1 --out game")
    first = shown(terminal)
    assert options_in(first) == texts(sim.new_game("fast111", 1)) and "1>" in first
    for slip in ("0", "99", "one", "1 2", "²"):
        assert "is not on offer" in shown(terminal, slip)
    assert "nothing to undo" in shown(terminal, "undo")
    hint = shown(terminal, "hint")
    assert re.search(r"wins \d.*best", hint) and "if champion plays on" in hint
    assert options_in(shown(terminal, " 3 ")) != options_in(first) and my_moves() == [2]
    assert options_in(shown(terminal, "UNDO")) == options_in(first) and my_moves() == []
    assert "Wrote" in shown(terminal, "save here.toml") and texts(sim.load_position("here.toml")) == options_in(first)
    assert "never overwritten" in shown(terminal, "save here.toml")
    while "wins on turn" not in (screen := shown(terminal, "1", [PROMPT, pexpect.EOF])):
        pass
    assert terminal.wait() == 0
    replay = reports.replay("game")
    assert replay.steps[-1].text in screen and replay.seats == ["person", "greedy", "greedy", "greedy"]
    assert {asked["chosen"] for step in replay.steps for asked in step.decisions if asked["seat"] == 1} == {0}
    run("replay game --html game.html --position first.toml --turn 1")
    assert texts(sim.load_position("first.toml")) == options_in(first)
    assert "played by hand" in refusal("report game")


@pytest.mark.parametrize(("leave", "code"), [("sendintr", 130), ("sendeof", 0)])
@pytest.mark.slow
def test_leaving_loses_nothing(leave, code):
    terminal = begin("fast111 -s greedy --out game")
    last = [shown(terminal, typed) for typed in (None, "2", "1", "2")][-1]
    getattr(terminal, leave)()
    assert "--out game --resume" in shown(terminal, until=pexpect.EOF) and terminal.wait() == code
    assert "Play stopped" in run("replay game").stdout
    terminal = begin("fast111 -s greedy --out game --resume")
    assert options_in(shown(terminal)) == options_in(last) and my_moves() == [1, 0, 1]
    shown(terminal, "quit", pexpect.EOF)


@pytest.mark.slow
def test_formula_c_hides_other_hands_and_takes_a_whole_move():
    terminal = begin("formula-c -s greedy --seed 3 --out game")
    screens = [shown(terminal)]
    while "Turn 12 " not in screens[-1] and len(screens) < 60:
        move = re.search(r"whole move: (.*)", screens[-1].replace("\n", " "))
        screens.append(shown(terminal, "m" if move else "1"))
    shown(terminal, "quit", pexpect.EOF)
    seen, replay = " ".join(" ".join(screens).split()), reports.replay("game")
    assert seen.count("3 cards in hand") == 3 and set(re.findall(r"Seat (\d) holds", seen)) == {"1"}
    others = [step.text for step in replay.steps if step.seat > 1 and " draws " in step.text]
    assert others and not any(text in seen for text in others) and "draws a card" in seen
    suggested = re.search(r"whole move: (.*?) 1 to", seen)[1].split("; ")
    played = "; ".join(step.text.removeprefix("Seat 1 ").rstrip(".") for step in replay.steps if step.turn == 1)
    assert len(suggested) > 1 and "; ".join(suggested) in played


@pytest.mark.slow
def test_two_people_pass_the_keyboard():
    terminal = begin("formula-c --seat 1 --seat 2 --set rules.players=2 --seed 3 --out game")
    assert "Seat 1 is next" in shown(terminal, until="press Enter: ")
    screen = shown(terminal, "")
    while "Seat 2 is next" not in screen:
        assert "Seat 2 holds" not in screen
        screen = shown(terminal, "1", [PROMPT, "press Enter: "])
    screen = " ".join(shown(terminal, "").split())
    assert "Seat 2 holds" in screen and re.search(r"Seat 1 \(person\) starts [^.]* 3 cards in hand", screen)
    shown(terminal, "quit", pexpect.EOF)


def test_the_hint_says_what_is_certain():
    """On a track of one row, a card that moves a car takes it over the line."""
    others = "".join(f"{name}.count = 0\n" for name in sim.load_rules("fast111").cards if name != "move-1")
    Path("row.toml").write_text(f'extends = "fast111"\nrules.players = 2\ntrack.map = "SS"\n[cards]\n{others}')
    told = run("play row.toml -s greedy --seat 1 --seed 1 --out game", typed="hint\nquit\n").stdout
    assert "its own car over the line: best, a certain win" in told and "car 2 over the line: a certain loss" in told


def test_a_tilde_is_the_home_folder(monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(Path("home").resolve()))
    run("play fast111 -s greedy --seed 1 --out game", typed="save ~/x.toml\nquit\n")
    assert Path("home/x.toml").exists() and not Path("~").exists()


def test_a_closed_standard_input_ends_play_as_quit_does():
    line = [*COMMAND, "play", "fast111", "-s", "greedy", "--out", "game"]
    ended = subprocess.run(line, capture_output=True, text=True, preexec_fn=lambda: os.close(0), check=False)
    assert ended.returncode == 0 and "--out game --resume" in ended.stdout and "Traceback" not in ended.stderr


def test_refusals():
    assert "from 1 to 4" in refusal("play fast111 --seat 5")
    assert "3 free seats" in refusal("play fast111" + " -s greedy" * 4)
