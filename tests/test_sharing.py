"""What is written for sharing holds no whole path, and each suggested command runs as it is printed."""

import base64
import re
import shlex
import shutil
import zipfile
from pathlib import Path

import pytest

import sim
from sim.common.sharing import shared_word, with_words
from tests.support.command import run, run_json

PRIVATE = "a-private-name"


@pytest.fixture
def files(tmp_path, monkeypatch):
    """A folder of the user's own, with a strategy and a house rule, that is not the one that they work in."""
    folder = tmp_path / PRIVATE / "my games"
    folder.mkdir(parents=True)
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    run(["new", "strategy", "fast111", str(folder / "my.py")])
    run(["new", "house-rule", "fast111", str(folder / "rule.py")])
    (folder / "mine.toml").write_text('extends = "fast111"\n[house_rules.rule]\nfile = "rule.py"\n')
    return folder


def leaks_in(folder):
    def content(path):
        if path.suffix == ".npz":
            return zipfile.ZipFile(path).read("about.json") if path.parent.name == "players" else b""
        embedded = re.findall(rb"text/csv[^,]*base64,([\w+/=]+)", path.read_bytes())
        return path.read_bytes() + b"".join(map(base64.b64decode, embedded))

    written = [path for path in Path(folder).rglob("*") if path.is_file()]
    assert len(written) > 3
    return [path.name for path in written if PRIVATE.encode() in content(path)]


@pytest.mark.parametrize(
    "line",
    [
        "simulate {}/mine.toml -s {}/my.py -s greedy -n 4k",
        "compare fast111 --change house_rules.rule={}/rule.py --style {}/my.py -n 100",
        "checkup {}/mine.toml --set rules.players=3 --style {}/my.py -n 2k",
        "tune fast111 -s {}/my.py --generations 1 -n 100 --save {}/tuned.toml",
        "balance fast111 -s greedy --vary rules.head_start.4=0,2 --target seat_advantage=0 -n 400 --save {}/b.toml",
    ],
    ids=lambda line: line.split()[0],
)
@pytest.mark.one_in(3)
def test_a_run_folder_holds_no_whole_path(files, line, monkeypatch):
    words = [*(word.format(files) for word in line.split()), "--seed", "1", "--out", str(files / "run")]
    monkeypatch.setattr("sys.argv", ["insidelane", *words])
    run(words)
    assert leaks_in(files / "run") == []
    run(["report", str(files / "run")])
    assert leaks_in(files / "run") == []


def test_a_plug_in_from_elsewhere_is_found_again_though_another_has_its_name(files):
    run(["simulate", "fast111", "-s", str(files / "my.py"), "-s", "greedy", "-n", "40", "--out", "run", "--no-report"])
    Path("my.py").write_text("raise SystemExit")
    assert "(my)" in run("replay run").stdout


def test_words_that_are_paths(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path / "me"))
    (tmp_path / "me" / "work").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "me" / "work")
    assert shared_word(f"{tmp_path}/me/work/a/my.py:rate=1,b=2") == "a/my.py:rate=1,b=2"
    assert shared_word(f"deck={tmp_path}/me/b/cards.csv") == "deck=~/b/cards.csv"
    assert shared_word("../../you/x.toml") == ".../x.toml"
    assert with_words("a 'b c' rules.laps=1,2 runs/x", shared_word) == "a 'b c' rules.laps=1,2 runs/x"


def suggestions(printed):
    return [shlex.split(line) for line in re.findall(r"(?m)^  +(?:[^`\n]*`)?insidelane ([^`\n]*)", printed)]


def setup_of(words):
    shutil.rmtree("next", ignore_errors=True)
    run([*words, "-n", "40", "--out", "next", "--no-report"])
    return sim.open_run("next").setup


@pytest.mark.parametrize(
    ("line", "players"),
    [
        ("simulate own.toml -s inside-lane:weight=0.7 -n 8k", ["inside-lane:weight=0.7"]),
        ("simulate own.toml --set cards.flat.count=1 -s my.py -s greedy -n 8k", ["my", "greedy"]),
        ("simulate own.toml -s blocker+attacker:rate=0.1 --style greedy -n 8k", ["blocker+attacker", "greedy"]),
        ("checkup own.toml --style inside-lane -n 4k", ["inside-lane"]),
        ("cards own.toml -s blocker -n 100", ["blocker"]),
        ("sweep own.toml -s blocker --vary rules.trailer_bonus=0,1,2 -n 100", ["blocker"]),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
@pytest.mark.usefixtures("unrendered_charts")
@pytest.mark.one_in(3)
def test_a_suggestion_runs_and_asks_about_the_same_game_and_players(line, players):
    Path("own.toml").write_text('extends = "fast111"\n[rules]\nmirror = true\nplayers = 2\nhead_start = { 1 = 6 }\n')
    run("new strategy fast111 my.py")
    printed = run(f"{line} --seed 1 --out 'my run' --no-report").stdout
    asked = sim.open_run("my run").setup
    assert ("own.toml" in suggestions(printed)[0]) == ("--set" not in line)
    Path("my run").rename("moved run")
    for words in (suggestions(run("report 'moved run'").stdout)[0], *suggestions(printed)[: "--set" not in line]):
        again = setup_of(words)
        assert again.rules.cards == asked.rules.cards and again.rules.house == asked.rules.house
        assert [each.values for each in again.entrants] == [each.values for each in asked.entrants]
        assert all(name.startswith(start) for name, start in zip(again.names, players, strict=True))


def test_a_result_has_a_format_and_a_later_one_is_refused():
    run_json("simulate fast111 -s greedy -n 40 --out run --no-report")
    results = Path("run/results.json")
    assert results.read_text().startswith('{"format": 1,')
    results.write_text(results.read_text().replace('"format": 1', '"format": 2'))
    assert "from a newer insidelane" in run("report run", code=2).stderr


def test_a_tuned_plug_in_from_elsewhere_names_no_folder_and_still_plays(files):
    run(["tune", "fast111", "-s", str(files / "my.py"), "--generations", "1", "-n", "40", "--out", "run"])
    assert leaks_in("run") == []
    assert run_json("simulate fast111 -s run/tuned.toml -n 40 --no-report")["strategies"][0]["name"] == "tuned"


def test_a_variants_deck_is_not_called_the_built_in_one():
    printed = run("compare fast111 --change cards.flat.count=9 -s greedy -n 40 --no-report --details").stdout
    assert "Before the change, the board and the deck are the built-in" in printed
