"""A run's folder on disk. Every file appears whole or not at all, so a run can be killed at any moment."""

import json
import logging
import re
import time
import zlib
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any

from sim.errors import InputError, InsidelaneError
from sim.version import __version__

log = logging.getLogger("insidelane")
FORMAT = 1
LOCK = ".lock"
# A part's name holds its games and its checksum: there is no index that could fall out of step.
_PART = re.compile(r"part-(\d{12})-(\d{12})-([0-9a-f]{8})\.parquet")


class WriteError(InsidelaneError):
    """The disk is full, or otherwise will not take a file."""


def write_file(path: Path, content: bytes | str) -> None:
    partial = path.with_name(f".{path.name}.partial")  # pandas passes over names that begin with a dot
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            partial.write_bytes(content.encode() if isinstance(content, str) else content)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise WriteError(f"Cannot write {path}: {error.strerror}.") from error


def read_json(path: Path) -> dict[str, Any]:
    try:
        data = json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise InputError(f"{path} cannot be read: {getattr(error, 'strerror', None) or 'it is damaged'}.") from None
    if not isinstance(data, dict):
        raise InputError(f"{path} cannot be read: it is damaged.")
    return data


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
    def __init__(self, path: Path) -> None:
        self.path, self.games = path, path / "games"

    @property
    def is_run(self) -> bool:
        return (self.path / "run.json").exists()

    @property
    def is_empty(self) -> bool:
        leftovers = {LOCK, ".run.json.partial"}
        return not self.path.exists() or all(entry.name in leftovers for entry in self.path.iterdir())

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

    def parts(self, repair: bool = False, holding: int | None = None) -> Iterator[tuple[range, bytes]]:
        """The games and content of each sound part, in order. `repair` deletes the damaged ones."""
        reached = 0
        for path in sorted(self.games.glob("part-*")):
            named = _PART.fullmatch(path.name)
            games = range(int(named[1]), int(named[2])) if named else range(0)
            if not named or games.start < reached:
                raise InputError(f"{path} is not one of this run's parts. Move it out of the folder.")
            reached = games.stop
            if holding is not None and holding not in games:
                continue
            content = path.read_bytes()
            if zlib.crc32(content) == int(named[3], 16):
                yield games, content
            elif repair:
                log.warning("%s is damaged; its games will be played again.", path)
                path.unlink()
            else:
                raise InputError(f"{path} is damaged. Repeat the run's command with --resume to play it again.")
