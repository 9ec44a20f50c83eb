"""Find a plug-in's file again. A run keeps only the end of its path, and the user's cache keeps the whole."""

import logging
from collections.abc import Iterator
from pathlib import Path

from sim.common.cache import recall, remember
from sim.common.errors import InputError
from sim.matches.strategy import Entrant, is_built_in

log = logging.getLogger("insidelane")
_NOTES = "plug-ins"
_FOLDERS_UP = 4  # from project/runs/study/trials/trial


def remember_file(entrant: Entrant, file: str) -> None:
    if file and not is_built_in(file):
        remember(_NOTES, f"{entrant.source} {entrant.code}", file)


def file_as_run(entrant: Entrant) -> Path | None:
    """Where this user last played this very strategy from, having named it."""
    remembered = recall(_NOTES, f"{entrant.source} {entrant.code}")
    return Path(remembered) if remembered and Path(remembered).is_file() else None


def _likely_places(entrant: Entrant, run_folder: Path | None) -> Iterator[Path]:
    """Version 0.1.0 stored the whole path."""
    stored, run = Path(entrant.source.replace("\\", "/")), run_folder and run_folder.resolve()
    near = [run, *run.parents[:_FOLDERS_UP], Path()] if run else [Path()]
    yield from (folder / stored for folder in near)
    if remembered := file_as_run(entrant):
        yield remembered
    yield from (folder.joinpath(*stored.parts[depth:]) for folder in near for depth in range(1, len(stored.parts)))


def plugin_file(entrant: Entrant, run_folder: Path | None) -> Path:
    for path in _likely_places(entrant, run_folder):
        if path.is_file():
            if path.resolve() != file_as_run(entrant):
                log.info("The strategy %s is read from %s.", entrant.label, path)
            return path
    raise InputError(
        f"The strategy {entrant.label} came from {entrant.source}, which cannot be found. "
        "Put it in the run's folder, with any files that it imports."
    )
