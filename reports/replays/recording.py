"""Play a stored game again with a narrator listening."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from reports.replays.narrator import Step
from sim.arena import Arena
from sim.errors import InputError, ReplayMismatch
from sim.job import Job, Setup
from sim.result import Run
from sim.runs.parts import read_parquet, to_parquet
from sim.strategy import Strategy
from sim.studies.opening import open_trial
from sim.studies.picking import pick_game, stored_row
from strategies.lookup import of_run


@dataclass(frozen=True)
class Replay:
    setup: Setup
    row: dict[str, Any]
    steps: list[Step]

    @property
    def title(self) -> str:
        return f"{self.setup.rules.name}: game {self.row['game']} of seed {self.setup.seed}"

    @property
    def seats(self) -> list[str]:
        return [self.row[f"strategy_{seat + 1}"] for seat in range(self.setup.players)]

    def lines(self) -> Iterator[str]:
        """The narration."""
        yield self.title
        for step in self.steps:
            yield f"{f'Turn {step.turn}' if step.turn else 'Set-up':>9}  {step.text}"

    def json_lines(self) -> Iterator[str]:
        """The game's row, and then each step."""
        yield json.dumps({"type": "game", "rules": self.setup.rules.name, "seed": self.setup.seed, **self.row})
        yield from (json.dumps({"type": "step", **asdict(step)}) for step in self.steps)


def record(job: Job, game: int) -> Replay:
    arena, setup = Arena(job), job.setup
    table = arena.new_table()
    narrator = import_module(f"reports.replays.{setup.rules.game.replace('-', '_')}").Narrator(setup, table)
    columns = {
        name: np.array([value], np.int32)
        for name, value in arena.watch(game, table, narrator.hear).items()
        if name != "game"
    }
    (row,) = read_parquet(to_parquet(setup, {"game": np.array([game]), **columns})).to_pylist()
    narrator.finish(row["winner"], row["winner_strategy"])
    return Replay(setup, row, narrator.steps)


def replay(
    run: Run | str | Path, game: int | None = None, pick: str | None = None, strategies: Sequence[Strategy] = ()
) -> Replay:
    """One game of a run or its folder, by number or by `pick` (typical by default).

    `strategies`, one a seat, are needed only for a folder whose strategies were not loaded from files.
    """
    if game is not None and pick is not None:
        raise InputError("Give the game's number or a pick, not both.")
    trial = run.trial if isinstance(run, Run) else open_trial(run)
    stored, setup = (stored_row(trial, pick_game(trial, pick or "typical") if game is None else game), trial.setup)
    lineup = strategies or (run.lineup if isinstance(run, Run) else ()) or of_run(trial)
    job = Job(setup.rules, lineup, setup.seed, setup.fixed_seats)
    replayed = record(job, stored["game"])
    if differing := [name for name, value in stored.items() if replayed.row.get(name) != value]:
        edited = {
            old.label for old, new in zip(setup.entrants, job.setup.entrants, strict=True) if old.code != new.code
        }
        cause = f"The strategy {', '.join(sorted(edited))} has" if edited else "A strategy or insidelane itself has"
        shown = next((name for name in ("winner", "turns") if name in differing), differing[0])
        raise ReplayMismatch(
            f"Game {stored['game']} does not replay as it was stored: {shown} was {stored[shown]} "
            f"and is now {replayed.row.get(shown)}. {cause} changed since the run."
        )
    return replayed
