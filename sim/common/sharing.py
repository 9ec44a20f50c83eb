"""Paths as they are written into files that may be shared. A whole path would give away the user's name."""

import os
import re
from collections.abc import Callable
from pathlib import Path

from sim.common.words import command_line

ELSEWHERE = "..."
_OF_THIS_MACHINE = "--out", "--threads", "--scheduler"
_OF_THIS_TIME = "--resume", "--json", "--quiet", "--details", "--trust", "--no-report"
_PART = r"""'[^']*'|"[^"]*"|[^\s'"]+"""  # of a word on a command line
_WORD = re.compile(f"(?:{_PART})++")
# A path that begins at a root or climbs out of the folder: alone, or as the value or one of the values of a key.
_OUTSIDE_PATH = re.compile(r"""(?:^|(?<=[=,]))(["']?)((?:[A-Za-z]:|\.\.)?[/\\][^,"']*)""")


def short_path(path: str | Path) -> str:
    """From the present folder if it lies within that, and otherwise only its name."""
    whole, here, home = Path(path).resolve(), Path.cwd().resolve(), Path(os.path.expanduser("~")).resolve()
    if whole.is_relative_to(here) and here not in home.parents:
        return whole.relative_to(here).as_posix()
    return f"{ELSEWHERE}/{whole.name}"


def shared_path(path: str | Path) -> str:
    """As `short_path`, or else from ~, where a command can still find it."""
    short, whole, home = short_path(path), Path(path).resolve(), Path(os.path.expanduser("~")).resolve()
    if short.startswith(f"{ELSEWHERE}/") and whole.is_relative_to(home) and home != home.parent:
        return f"~/{whole.relative_to(home).as_posix()}"
    return short


def path_between(folder: Path, path: Path) -> str | None:
    """From a folder to a file, unless that would name a folder from outside both it and the present one."""
    folder, path = folder.resolve(), path.resolve()
    is_beside = folder.is_relative_to(path.parent) or path.is_relative_to(folder)
    if is_beside or not any(short_path(each).startswith(f"{ELSEWHERE}/") for each in (folder, path)):
        return Path(os.path.relpath(path, folder)).as_posix()
    return None


def shared_word(word: str) -> str:
    """A word of a command, such as /home/me/a.py:rate=1 or deck=/home/me/cards.csv."""
    return _OUTSIDE_PATH.sub(lambda found: found[1] + shared_path(found[2]), word)


def with_words(command: str, change: Callable[[str], str]) -> str:
    """A command line with each of its words changed."""

    def changed(quoted: re.Match[str]) -> str:
        word = "".join(part[1:-1] if part[0] in "'\"" else part for part in re.findall(_PART, quoted[0]))
        return quoted[0] if change(word) == word else command_line([change(word)])

    return _WORD.sub(changed, command)


def command_to_repeat(command: str, seed: int) -> str:
    """With its seed, and less the options that change no figure."""
    typed, words = _WORD.findall(command), []
    for before, word in zip(("", *typed), typed, strict=False):
        if before not in _OF_THIS_MACHINE and word.partition("=")[0] not in (*_OF_THIS_MACHINE, *_OF_THIS_TIME):
            words.append(word)
    return " ".join(words if any(word.partition("=")[0] == "--seed" for word in words) else [*words, f"--seed {seed}"])
