"""The user's cache folder, and the small notes that are kept in it."""

import hashlib
import os
import tempfile
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_dir


def cache_folder() -> Path | None:
    """The first that can be used, or None: then nothing is remembered between runs."""
    chosen = os.environ.get("INSIDELANE_CACHE")
    user = os.getuid() if hasattr(os, "getuid") else None
    with suppress(OSError, RuntimeError):
        preferred = Path(chosen or user_cache_dir("insidelane"))
        preferred.mkdir(parents=True, exist_ok=True)
        if os.access(preferred, os.W_OK):
            return preferred
    with suppress(OSError):
        spare = Path(tempfile.gettempdir()) / f"insidelane-cache-{user}"
        spare.mkdir(mode=0o700, exist_ok=True)
        status = spare.lstat()
        # What is found here gets executed, so nobody else may be able to put it there.
        if user is None or (status.st_uid == user and not status.st_mode & 0o022):
            return spare
    return None


def _note_file(kind: str, key: str) -> Path | None:
    """Two users may share a cache folder, but not their notes."""
    digest = hashlib.sha256(f"{os.path.expanduser('~')}\0{key}".encode(errors="backslashreplace")).hexdigest()
    folder = cache_folder()
    return folder and folder / kind / digest


def remember(kind: str, key: str, note: str = "") -> None:
    with suppress(OSError, ValueError):
        if file := _note_file(kind, key):
            file.parent.mkdir(exist_ok=True)
            file.write_text(note, "utf-8")


def recall(kind: str, key: str) -> str | None:
    with suppress(OSError, ValueError):
        if file := _note_file(kind, key):
            return file.read_text("utf-8")
    return None
