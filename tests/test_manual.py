"""The manual's commands work, and print what it shows."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
import typer

import cli
from tests.support.command import run
from tests.support.slow import slow

ROOT = Path(__file__).parents[1]
PAGES = {page.name: page.read_text("utf-8") for page in (ROOT / "README.md", *(ROOT / "docs").glob("*.md"))}
COMMANDS = {
    name: [
        shlex.split(line, comments=True) for line in re.findall(r"(?m)^    insidelane (.*)", text.replace("\\\n", ""))
    ]
    for name, text in PAGES.items()
}
# A later option overrules the manual's own.
SMALL = {"--games": "60", "--generations": "1", "--trial-games": "20"}
# These run the studies of the other pages again.
REPEATING = "findings.md", "balance.md", "checkup.md", "learning.md"
WITH_COMMANDS = [slow(name) if name in REPEATING else name for name in sorted(COMMANDS) if COMMANDS[name]]


def test_the_first_study_prints_what_it_shows():
    text = PAGES["first-study.md"]
    Path("head-start.toml").write_text(re.search(r"```toml\n(.*?)```", text, re.DOTALL)[1])
    transcripts = re.findall(r"```console\n\$ insidelane (.*?)\n(.*?)```", text, re.DOTALL)
    for line, shown in transcripts:
        printed = " ".join(run(line).stdout.replace("\\", "/").split())
        assert [part for part in shown.split("...") if " ".join(part.split()) not in printed] == []
    assert len(transcripts) == 3


@pytest.mark.parametrize("page", WITH_COMMANDS)
def test_each_pages_commands_run_in_order(page):
    shutil.copytree(ROOT / "examples", "examples")
    for name in ("my-rules.toml", "turbo.toml", "my.toml"):
        if f"new rules fast111 {name}" not in PAGES[page]:
            Path(name).write_text("extends = 'fast111'")
    if page == "house-rules.md":
        for name, language in (("turbo.py", "python"), ("turbo.toml", "toml")):
            Path(name).write_text(re.search(rf"```{language}\n(.*?)```", PAGES[page], re.DOTALL)[1])
    if page == "tutorial.md":
        for name, language in (("brawl.py", "python"), ("cards.csv", "csv")):
            Path(name).write_text(re.search(rf"```{language}\n(.*?)```", PAGES[page], re.DOTALL)[1])
    if page == "positions.md":
        run("play fast111 --seed 1 --out runs/tonight", typed="1\n" * 200)
    commands = typer.main.get_command(cli.app).commands
    for words in COMMANDS[page]:
        if "--scheduler" in words:  # tests/sim/runs/test_cluster.py has a cluster.
            continue
        words = [word.replace("GAMES", "60").replace("GAME", "fast111").replace("=N", "=2") for word in words]
        flags = {flag for parameter in commands[words[0]].params for flag in parameter.opts}
        small = [word for flag in SMALL if flag in flags for word in (flag, SMALL[flag])]
        small *= words[0] != "replay" or "--review" in words
        run([*words, *small, *["--no-report"] * ("--no-report" in flags)], typed="quit\n")
