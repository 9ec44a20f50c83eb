"""Python runs unasked only from a .py file that the command names, or if it has run before."""

import hashlib
import json
import os
import shutil
from pathlib import Path

import pytest

import reports
import sim
import strategies
from sim.common import trust
from sim.games.registry import GAME_KEYS
from sim.house_rules.catalogue import shipped, shipped_as
from tests.support.command import COMMAND, refusal, run, run_json

pytestmark = pytest.mark.usefixtures("unrendered_charts")

RULE = """from pathlib import Path
from sim.house_rules.fast111 import When, house_rule, move
Path("ran").touch()
@house_rule("fast111", on=When.MOVE_ENDS)
def boost(race, now, params):
    '''One more step.'''
    if not now.by_rule:
        move(race, now.car, 1)
"""
STRATEGY = """from pathlib import Path
from strategies import strategy
Path("ran").touch()
@strategy("fast111")
def mine(race, option, params):
    return -float(option.space)
"""
POSITION = (
    'rules = "{}"\nseat = 1\nso_far = ["draws move-1"]\n[[cars]]\nrow = 4\nlane = 1\n[[cars]]\nrow = 6\nlane = 1\n'
)
SMALL = "-s greedy -n 40 --seed 1 --no-report"


@pytest.fixture(autouse=True)
def as_another_user(tmp_path_factory, monkeypatch):
    """Call it for one more."""

    def change():
        for name in ("HOME", "USERPROFILE"):
            monkeypatch.setenv(name, str(tmp_path_factory.mktemp("home")))
        monkeypatch.setattr(trust, "_trusted", set())
        Path("ran").unlink(missing_ok=True)

    change()
    return change


def new_text(text):
    """A rule that this process has compiled is not run again, so each test has its own."""
    return f"{text}# {Path.cwd()}\n"


def write_friend(name="slipstream", more=""):
    Path("friend.toml").write_text(
        f'extends = "fast111"\n[house_rules.{name}]\n{more}source = {json.dumps(new_text(RULE))}\n'
    )


def write_own_rule(file="boost.py"):
    Path(file).write_text(new_text(RULE))
    Path("mine.toml").write_text(f'extends = "fast111"\n[house_rules.boost]\nfile = "{file}"\n')


def has_run():
    return Path("ran").exists()


@pytest.mark.parametrize(
    "line",
    [
        "check friend.toml",
        "check position.toml",
        "advise position.toml",
        "play friend.toml",
        "simulate friend.toml",
        "simulate child.toml",
        "compare fast111 friend.toml",
        "checkup fast111 friend.toml",
        "train friend.toml",
    ],
)
def test_a_text_in_a_data_file_is_refused(line):
    write_friend()
    Path("position.toml").write_text(POSITION.format("friend.toml"))
    Path("child.toml").write_text('extends = "friend.toml"')
    assert "--trust" in refusal(line) and not has_run()


def test_a_file_beside_the_text_does_not_vouch_for_it():
    Path("harmless.py").write_text("")
    write_friend(more='file = "harmless.py"\n')
    assert "--trust" in refusal("check friend.toml") and not has_run()


def test_only_a_py_file_runs_for_being_named():
    write_own_rule("boost.txt")
    assert "--trust" in refusal("check mine.toml") and not has_run()
    write_own_rule()
    run("check mine.toml --no-report")
    assert has_run()


def test_a_position_does_not_vouch_for_the_files_of_its_rules():
    write_own_rule()
    Path("position.toml").write_text(POSITION.format("mine.toml"))
    assert "--trust" in refusal("check position.toml") and not has_run()
    with pytest.raises(sim.InputError, match="trust=True"):
        sim.load_position("position.toml")
    assert sim.load_position("position.toml", trust=True).seat == 0 and has_run()


def test_a_text_that_has_run_is_remembered_for_this_user_alone(as_another_user, monkeypatch):
    write_friend()
    run("check friend.toml --no-report --trust")
    assert has_run()
    monkeypatch.setattr(trust, "_trusted", set())  # as in a new process
    run("check friend.toml --no-report")
    Path("friend.toml").write_text(Path("friend.toml").read_text().replace("now.car, 1", "now.car, 2"))
    assert "--trust" in refusal("check friend.toml")
    write_friend()
    as_another_user()
    assert "--trust" in refusal("check friend.toml")


def test_from_python():
    write_friend()
    rules = sim.load_rules("friend.toml")
    for attempt in (lambda: sim.simulate(rules, "greedy", games=4), lambda: sim.new_game(rules)):
        with pytest.raises(sim.InputError, match="trust=True"):
            attempt()
    with pytest.raises(sim.InputError, match="True or False"):
        sim.simulate(rules, "greedy", games=4, trust="no")
    assert not has_run()
    assert sim.new_game(sim.load_rules("friend.toml", trust=True)).turn == 1 and has_run()


@pytest.mark.parametrize("made_by", [f"simulate mine.toml {SMALL}", f"simulate fast111 -s my.py {SMALL}"])
def test_someone_elses_run(as_another_user, made_by):
    write_own_rule()
    Path("my.py").write_text(STRATEGY)
    run(f"{made_by} --out run")
    run("replay run")
    as_another_user()
    for line in ("replay run", "replay run --events e.csv", "replay run --review"):
        assert "--trust" in refusal(line)
    for attempt in (reports.replay, sim.events, sim.review):
        with pytest.raises(sim.InputError, match="trust=True"):
            attempt("run")
    assert sim.open_run("run").facts["games"] == 40
    assert "left out of the report" in run("report run").stderr and not has_run()
    assert len(sim.events("run", only="won", trust=True)) == 40


def test_a_report_keeps_its_replays_and_runs_nothing_even_of_ones_own():
    Path("my.py").write_text(STRATEGY)
    run("simulate fast111 -s my.py -s greedy -n 40 --seed 1 --out run")
    page = Path("run/report.html").read_text("utf-8")
    Path("ran").unlink()
    assert "left out" not in run("report run").stderr
    assert Path("run/report.html").read_text("utf-8").count("srcdoc") == page.count("srcdoc") > 0
    shutil.rmtree("run/replays")
    assert "left out of the report" in run("report run").stderr and not has_run()


def test_a_saved_strategy_does_not_vouch_for_the_file_that_it_names():
    Path("my.py").write_text(STRATEGY)
    Path("saved.toml").write_text('strategy = "my.py"')
    assert "my.py" in refusal("simulate fast111 -s saved.toml") and not has_run()
    assert strategies.find("fast111", "saved.toml", trust=True).label == "saved"


def test_a_trusted_file_does_not_vouch_for_a_new_neighbour():
    Path("my.py").write_text(f"import helper\n{STRATEGY}")
    Path("helper.py").write_text("")
    run(f"simulate fast111 -s my.py {SMALL} --out run")
    run("replay run")
    Path("helper.py").write_text("open('helper ran', 'w').close()")
    assert "helper.py" in refusal("replay run")


def test_a_shipped_text_needs_no_asking():
    text = json.dumps(shipped("fast111")["slipstream"])
    Path("copy.toml").write_text(f'extends = "fast111"\n[house_rules.slipstream]\nsource = {text}\n')
    assert run_json(f"simulate copy.toml {SMALL}")["house_rules"][0]["shipped"]


@pytest.mark.parametrize("game", GAME_KEYS)
def test_every_shipped_text_is_on_the_list_of_those_released(game):
    missing = [
        f"{game} {name} {hashlib.sha256(text.encode()).hexdigest()}"
        for name, text in shipped(game).items()
        if shipped_as(game, text) != name
    ]
    assert missing == []


def test_ones_own_rule_does_not_pass_for_the_shipped_one():
    write_friend()
    assert "slipstream (not a shipped rule)" in run("check friend.toml --no-report --trust").stdout
    assert "slipstream here is not the shipped rule" in run(f"simulate friend.toml {SMALL} --out run").stdout
    run("replay run --html game.html")
    assert "not the shipped rule" in Path("game.html").read_text("utf-8")


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(("answer", "code"), [("", 2), ("y", 0)])
def test_at_a_terminal_it_is_shown_and_asked_about(answer, code):
    import pexpect

    write_friend()
    child = pexpect.spawn(COMMAND[0], [*COMMAND[1:], "check", "friend.toml", "--no-report"], timeout=300)
    child.expect_exact("[y/N]")
    assert b"move(race, now.car, 1)" in child.before and not has_run()
    child.sendline(answer)
    child.expect(pexpect.EOF)
    child.close()
    assert (child.exitstatus, has_run()) == (code, answer == "y")


def test_a_report_suggests_no_command_that_names_a_strangers_file(as_another_user):
    Path("my.py").write_text(STRATEGY)
    line = "simulate fast111 --set rules.head_start.1=9 -s my.py -s greedy -n 4k --seed 1 --out run --no-report"
    assert "-s my.py -s greedy" in run(line).stdout
    as_another_user()
    assert "my.py" not in run("report run").stdout
