"""One game of a run, move by move."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from reports.games.narrator import Step
from reports.games.registry import narrator_of
from sim.common.errors import InputError
from sim.matches.match import Match, Setup
from sim.matches.simulator import Simulator
from sim.matches.strategy import Strategy
from sim.runs.opening import open_trial
from sim.runs.picking import pick_game, stored_row
from sim.runs.replaying import check_row, watched_row
from sim.runs.result import Run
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


def record(match: Match, game: int) -> Replay:
    simulator = Simulator(match)
    state = simulator.new_state()
    narrator = narrator_of(match.setup, state)
    row = watched_row(simulator, game, state, narrator.hear)
    narrator.finish(row["winner"], row["winner_strategy"])
    return Replay(match.setup, row, narrator.steps)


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
    match = Match(setup.rules, lineup, setup.seed, setup.fixed_seats)
    replayed = record(match, stored["game"])
    check_row(stored, replayed.row, setup, match.setup)
    return replayed
