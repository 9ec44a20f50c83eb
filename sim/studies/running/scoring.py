"""A match of a search, which is read as soon as its games are in."""

from collections.abc import Callable
from dataclasses import replace
from typing import Generic, TypeVar

from sim.matches.match import Match
from sim.matches.simulator import Simulator
from sim.runs.parts import Part
from sim.runs.trial import Trial
from sim.stats.totals import Totals

S = TypeVar("S")


class Scoring(Generic[S]):
    score: S  # once the backlog has been played

    def __init__(self, match: Match, blocks: int, read: Callable[[Trial], S], begun: dict[str, Trial] | None) -> None:
        """It goes on from its trial in `begun`, and leaves that there."""
        trial = (begun or {}).get(match.setup.identity)
        if trial is None or trial.totals.blocks >= blocks:
            trial = Trial(match.setup)
        if begun is not None:
            begun[match.setup.identity] = trial
        left = trial.backlog(Simulator(match), blocks, keep_rows=False)

        def accept(part: Part) -> None:
            left.accept(part)
            if trial.totals.blocks == blocks:
                self.score = read(trial)
                if begun is None:
                    trial.totals = Totals()  # They take a few MB, and a search may have hundreds.

        self.backlog = replace(left, accept=accept)
