"""Play stored games again, and check that they come out as they were stored."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from sim.common.errors import InputError, ReplayMismatch
from sim.engine.referee import State
from sim.matches.match import Setup
from sim.matches.simulator import Simulator, Watcher
from sim.runs.parts import read_parquet, to_parquet

CORRECTED = "insidelane has corrected how this game is played since the run"


def check_first_block(simulator: Simulator, games: range, parquet: bytes, path: Path) -> None:
    """Before resuming. It catches whatever no fingerprint shows."""
    size = simulator.setup.block_size
    again = read_parquet(to_parquet(simulator.setup, simulator.play(games.start, games.start + size)))
    if again.to_pydict() != read_parquet(parquet).slice(0, size).to_pydict():
        raise InputError(
            f"Cannot resume {path}: its games no longer come out the same, so a strategy or insidelane has changed."
        )


def as_stored(setup: Setup, game: int, cells: Mapping[str, float]) -> dict[str, Any]:
    """The engine's row as a run stores it."""
    columns = {
        name: np.array([value], float if isinstance(value, float) else np.int32) for name, value in cells.items()
    }
    (row,) = read_parquet(to_parquet(setup, {**columns, "game": np.array([game])})).to_pylist()
    return row


def watched_row(simulator: Simulator, game: int, state: State, watcher: Watcher) -> dict[str, Any]:
    return as_stored(simulator.setup, game, simulator.watch(game, state, watcher))


def check_row(stored: dict[str, Any], row: dict[str, Any], then: Setup, now: Setup) -> None:
    differing = [name for name, value in stored.items() if row.get(name) != value]
    if not differing:
        return
    if edited := then.edited_since(now):
        cause = f"The strategy {', '.join(sorted(edited))} has changed since the run"
    elif then.behaviour != now.behaviour:
        cause = f"No strategy was edited: {CORRECTED}"
    else:
        cause = "A strategy or insidelane itself has changed since the run"
    shown = next((name for name in ("winner", "turns") if name in differing), differing[0])
    raise ReplayMismatch(
        f"Game {stored['game']} does not replay as it was stored: {shown} was {stored[shown]} "
        f"and is now {row.get(shown)}. {cause}."
    )
