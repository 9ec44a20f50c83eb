"""Files that appear whole or not at all, and are never overwritten by surprise."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sim.common.errors import InputError, InsidelaneError


class WriteError(InsidelaneError):
    """The disk is full, or otherwise will not take a file."""


@contextmanager
def writing(path: Path) -> Iterator[Path]:
    """A file to write, which takes the path's name once it is whole."""
    partial = path.with_name(f".{path.name}.partial")  # pandas passes over names that begin with a dot
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield partial
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise WriteError(f"Cannot write {path}: {error.strerror}.") from error


def write_file(path: Path, content: bytes | str) -> None:
    with writing(path) as partial:
        partial.write_bytes(content.encode() if isinstance(content, str) else content)


def read_json(path: Path) -> dict[str, Any]:
    try:
        data = json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise InputError(f"{path} cannot be read: {getattr(error, 'strerror', None) or 'it is damaged'}.") from None
    if not isinstance(data, dict):
        raise InputError(f"{path} cannot be read: it is damaged.")
    return data


def require_new_file(path: str | Path | None, *suffixes: str) -> None:
    if path is None:
        return
    if Path(path).suffix.lower() not in suffixes:
        raise InputError(f"The name {path} must end in {' or '.join(suffixes)}.")
    if Path(path).exists():
        raise InputError(f"{path} already exists and is never overwritten. Choose another name.")
