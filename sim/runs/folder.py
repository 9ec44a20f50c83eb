"""A run's folder on disk. Every file appears whole or not at all, so a run can be killed at any moment."""

import json
import logging
import re
import shutil
import time
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import count
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from sim.common.errors import InputError
from sim.common.files import read_json, write_file
from sim.version import __version__

log = logging.getLogger("insidelane")
FORMAT = 1
RISK_SHARE = "risk_share"  # in the run.json of a trial that might have stopped elsewhere
_LOCK, _SCORES = ".lock", "search.jsonl"
# Ours, and what Finder and Explorer leave in any folder that they have shown.
_LEFTOVERS = {_LOCK, ".run.json.partial", ".DS_Store", "._.DS_Store", ".localized", "Thumbs.db", "desktop.ini"}
# A part's name holds its games and its checksum: there is no index that could fall out of step.
_PART = re.compile(r"part-(\d{12})-(\d{12})-([0-9a-f]{8})\.parquet")


def new_folder_under(parent: Path, prefix: str) -> Path:
    stamp = time.strftime("%Y%m%d-%H%M%S")
    for attempt in count(1):
        path = parent / (f"{prefix}-{stamp}" + (f"-{attempt}" if attempt > 1 else ""))
        try:
            path.mkdir(parents=True)
        except OSError as error:
            if path.exists():
                continue
            raise InputError(f"Cannot make the folder {path}: {error.strerror}. Choose another with --out.") from None
        break
    return path


class RunFolder:
    def __init__(self, path: Path, is_ours: bool = False) -> None:
        """`is_ours` says that the folder was made for this run, and may be removed with it."""
        self.path, self.games, self._is_ours = path, path / "games", is_ours

    @property
    def is_run(self) -> bool:
        return (self.path / "run.json").exists()

    @property
    def is_empty(self) -> bool:
        return not self.path.exists() or all(entry.name in _LEFTOVERS for entry in self.path.iterdir())

    @contextmanager
    def taken(self, is_new: bool) -> Iterator[None]:
        """Make the folder, and keep other writers out of it."""
        with ExitStack() as held:
            try:
                self._is_ours |= not self.path.exists()
                self.path.mkdir(parents=True, exist_ok=True)
                held.enter_context(FileLock(self.path / _LOCK, timeout=0))
            except Timeout:
                raise InputError(f"Another insidelane is writing to {self.path}. Wait for it, or stop it.") from None
            except OSError as error:
                raise InputError(f"Cannot write in {self.path}: {error.strerror}.") from None
            if is_new and not self.is_empty:
                raise InputError(f"Another insidelane has just written to {self.path}. Give a new --out.")
            yield

    def discard_if_no_games(self) -> None:
        if any(self.path.glob("**/part-*")) or any(self.path.glob("training-*")):
            return
        for made in ("games", "trials", "boards", "players"):
            shutil.rmtree(self.path / made, ignore_errors=True)
        for made in ("run.json", _SCORES, _LOCK):
            (self.path / made).unlink(missing_ok=True)
        if self._is_ours:
            self.path.rmdir()

    def scores(self) -> dict[str, Any]:
        """Those of a search, whose games are not kept."""
        path, scores = self.path / _SCORES, {}
        for line in path.read_text("utf-8").splitlines() if path.exists() else ():
            try:
                scores.update(json.loads(line))
            except ValueError:
                log.warning("A line of %s is damaged; its games will be played again.", path)
        return scores

    def keep_scores(self, scores: dict[str, Any]) -> None:
        write_file(self.path / _SCORES, "".join(json.dumps({key: score}) + "\n" for key, score in scores.items()))

    def description(self) -> dict[str, Any]:
        if not self.is_run:
            raise InputError(f"{self.path} is not a run folder: it has no run.json.")
        data = read_json(self.path / "run.json")
        if isinstance(data.get("format"), int) and data["format"] > FORMAT:
            raise InputError(
                f"{self.path} has format {data['format']}, from a newer insidelane than this {__version__}."
            )
        if missing := {"format", "kind", "rules", "strategies", "seed", "fixed_seats", "settings"} - set(data):
            raise InputError(f"{self.path / 'run.json'} is damaged: it has no {', '.join(sorted(missing))}.")
        return data

    def describe(self, description: dict[str, Any]) -> None:
        data = {"format": FORMAT, "version": __version__, **description}
        write_file(self.path / "run.json", json.dumps(data, indent=1, ensure_ascii=False) + "\n")

    def add_part(self, games: range, parquet: bytes) -> None:
        name = f"part-{games.start:012}-{games.stop:012}-{zlib.crc32(parquet):08x}.parquet"
        write_file(self.games / name, parquet)

    def parts(self, repair: bool = False, within: range | None = None) -> Iterator[tuple[range, bytes]]:
        """The games and content of each sound part with any of those `within`, in order.

        `repair` deletes the damaged ones.
        """
        reached = 0
        for path in sorted(self.games.glob("part-*")):
            named = _PART.fullmatch(path.name)
            games = range(int(named[1]), int(named[2])) if named else range(0)
            if not named or games.start < reached:
                raise InputError(f"{path} is not one of this run's parts. Move it out of the folder.")
            reached = games.stop
            if within is not None and not range(max(within.start, games.start), min(within.stop, games.stop)):
                continue
            content = path.read_bytes()
            if zlib.crc32(content) == int(named[3], 16):
                yield games, content
            elif repair:
                log.warning("%s is damaged; its games will be played again.", path)
                path.unlink()
            else:
                raise InputError(f"{path} is damaged. Repeat the run's command with --resume to play it again.")
