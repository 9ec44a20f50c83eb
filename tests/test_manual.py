"""The manual's commands work, and print what it shows."""

import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support.command import COMMAND, run
from tests.support.manual import COMMANDS, PAGES, ROOT, blocks, hold_to, text_of
from tests.support.slow import slow

# The files that a page tells its reader to save, by the language of their blocks.
SAVED = {
    "docs/tutorials/house-rule.md": {"toml": "club.toml"},
    "docs/tutorials/own-game.md": {"python": "brawl.py", "csv": "cards.csv"},
    "docs/how-to/write-a-house-rule.md": {"python": "turbo.py", "toml": "turbo.toml"},
}
# A command, and all that it prints. Output that ends in a line of dots is only the beginning.
TRANSCRIPT = re.compile(r"(?m)^(\$ insidelane ((?:.*\\\n)*.*)\n)((?:(?!\$ |```).*\n)*)")
# What these show rests on `champion`'s usual training, which conftest.py cuts short in this process.
LEARNING = "README.md", "docs/tutorials/own-game.md"
# A later option overrules the manual's own.
SMALL = {"--games": "60", "--generations": "1", "--trial-games": "20"}
# The other pages run much the same studies again, or train a player.
QUICK = "tutorials/own-game", "write-a-house-rule", "your-box", "advice", "strategies", "measures"


def commands_of(page):
    """Without those that the test of its output runs in `make test`."""
    opening = r"(?:    |\$ )" if page in LEARNING else "    "
    lines = re.findall(rf"(?m)^{opening}insidelane (.*)", text_of(page).replace("\\\n", ""))
    return [shlex.split(line, comments=True) for line in lines]


def follow(page):
    shutil.copytree(ROOT / "examples", "examples")
    page = "docs/tutorials/own-game.md" if page == "README.md" else page  # It shows that tutorial's game.
    for language, name in SAVED.get(page, {}).items():
        Path(name).write_text(blocks(page, language)[0])


def printed_by(words, page):
    if page not in LEARNING:
        return run(words).stdout
    done = subprocess.run([*COMMAND, *words], capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize(
    "page", [slow(page) if page in LEARNING else page for page in PAGES if "```console" in text_of(page)]
)
def test_a_page_shows_what_each_command_prints(page, unrendered_charts):
    def fresh(found):
        printed = printed_by(shlex.split(found[2].replace("\\\n", "")), page).replace("\\", "/")
        lines, shown = [line.rstrip() for line in printed.splitlines()], found[3].splitlines()
        if shown[-1:] == ["..."]:
            lines = [*lines[: len(shown) - 1], "..."]
        return found[1] + "".join(f"{line}\n" for line in lines)

    follow(page)
    text, transcripts = TRANSCRIPT.subn(fresh, text_of(page))
    assert transcripts >= len(blocks(page, "console"))
    hold_to(page, text)


@pytest.mark.parametrize(
    "page", [page if page.removesuffix(".md").endswith(QUICK) else slow(page) for page in PAGES if commands_of(page)]
)
@pytest.mark.slow
def test_each_pages_commands_run_in_order(page):
    follow(page)
    for words in commands_of(page):
        if "--scheduler" in words:  # tests/sim/runs/test_cluster.py has a cluster.
            continue
        words = [word.replace("GAMES", "60").replace("GAME", "fast111").replace("=N", "=2") for word in words]
        flags = {flag for parameter in COMMANDS[words[0]].params for flag in parameter.opts}
        small = [word for flag in SMALL if flag in flags for word in (flag, SMALL[flag])]
        if "--precision" in words or (words[0] == "replay" and "--review" not in words):
            small = []
        run([*words, *small, *["--no-report"] * ("--no-report" in flags)], typed="quit\n")
