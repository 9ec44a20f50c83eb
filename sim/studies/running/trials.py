"""The trials whose figures a study reports, each of which is a run folder of its own under trials/."""

from collections.abc import Sequence
from typing import Any

from sim.matches.match import Match, Setup
from sim.matches.simulator import Simulator
from sim.runs.folder import RISK_SHARE, RunFolder
from sim.runs.runner import Backlog
from sim.runs.trial import Trial
from sim.stats.looks import Look
from sim.studies.running.resuming import check_same_strategies


class Trials:
    def __init__(self, folder: RunFolder | None, has_precision: bool) -> None:
        self._folder, self._has_precision = folder, has_precision
        self._by_identity: dict[str, Trial] = {}
        self._simulators: dict[str, Simulator] = {}  # of the last stage, whose matches may play again in the next

    def __getitem__(self, match: Match) -> Trial:
        return self._by_identity[match.setup.identity]

    def keep_only(self, identities: set[str]) -> None:
        self._by_identity = {name: trial for name, trial in self._by_identity.items() if name in identities}

    def _up_to(self, setup: Setup, blocks: int) -> Trial:
        """A new one that holds no more than these, as figures may rest on the sums of an earlier one."""
        if (trial := self._by_identity.get(setup.identity)) and trial.totals.blocks <= blocks:
            return trial.as_it_stands(1)
        return Trial(setup, self._folder and RunFolder(self._folder.path / "trials" / setup.identity))

    def _backlog(self, simulator: Simulator, blocks: int, look: Look | None) -> Backlog:
        setup = simulator.setup
        self._by_identity[setup.identity] = trial = self._up_to(setup, blocks)
        if (folder := trial.folder) is None:
            return trial.backlog(simulator, blocks, keep_rows=False)
        stored: dict[str, Any] = folder.description() if folder.is_run else {}
        if stored:
            check_same_strategies(stored, setup, folder.path)
        planned = setup.blocks_for(stored.get("games", 0))
        if self._has_precision:  # A trial that had to grow goes on at the size that it grew to.
            blocks = max(blocks, planned)
        backlog = trial.backlog(simulator, blocks, keep_rows=True, may_hold_more=bool(look) or RISK_SHARE in stored)
        if blocks >= planned or RISK_SHARE not in stored:
            described = {"kind": "simulate", **setup.as_dict(), "settings": {}, "games": blocks * setup.block_size}
            folder.describe(described | ({RISK_SHARE: look.risk_share} if look else {}))
        return backlog

    def backlogs(self, matches: Sequence[Match], counts: Sequence[int], look: Look | None) -> list[Backlog]:
        """What is left to play of so many blocks of each match. At a `look`, its trial then holds just those."""
        backlogs, simulators = [], {}
        for match, blocks in zip(matches, counts, strict=True):
            name = match.setup.identity
            has_enough = name in self._by_identity and self._by_identity[name].totals.blocks >= blocks
            if name not in simulators and (look or not has_enough):
                simulators[name] = self._simulators.get(name) or Simulator(match)
                backlogs.append(self._backlog(simulators[name], blocks, look))
        self._simulators = simulators
        return backlogs
