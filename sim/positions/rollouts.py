"""Play a position out many times, on all threads."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import islice

import numpy as np

from sim.matches.simulator import Simulator
from sim.positions.files import Situation
from sim.positions.stepper import Stepper

_BATCHES = 4096
_SMALLEST_PART, _LARGEST_PART = 16, 2048


@dataclass(frozen=True)
class Wins:
    """Of one option. Rollout r counts in batch r mod 4096 and has the same luck for every option, so they pair up."""

    by_batch: np.ndarray  # [batch, winner]; seats count from 1, and 0 is nobody
    turns_by_winner: np.ndarray  # played in all

    def __add__(self, other: "Wins") -> "Wins":
        return Wins(self.by_batch + other.by_batch, self.turns_by_winner + other.turns_by_winner)

    @property
    def turns(self) -> int:
        return int(self.turns_by_winner.sum())

    @property
    def games(self) -> int:
        return int(self.by_batch.sum())

    @property
    def unfinished(self) -> int:
        return int(self.by_batch[:, 0].sum())


class Rollouts:
    def __init__(
        self, situation: Situation, simulator: Simulator, threads: int, advance: Callable[[int], None]
    ) -> None:
        """`advance` hears of the games in each finished part."""
        self._situation, self._simulator, self._threads, self._advance = situation, simulator, threads, advance
        self._own = threading.local()

    def _stepper(self) -> Stepper:
        if not hasattr(self._own, "stepper"):
            self._own.stepper = stepper = Stepper(self._situation.rules, self._simulator)
            control = stepper.control
            control.hand_over_at, control.viewer, control.pausing_seats = (
                self._situation.luck_at,
                self._situation.viewer,
                0,
            )
        return self._own.stepper

    def _part(self, option: int | None, seed: int, games: range) -> Wins:
        stepper, columns = self._stepper(), self._situation.rules.players + 1
        stepper.rewind(self._situation.snapshot)
        turns_before = stepper.view.turn
        winners, turns = stepper.roll_out(self._situation.snapshot, option, seed, games)
        cells = np.arange(games.start, games.stop) % _BATCHES * columns + winners
        by_batch = np.bincount(cells, minlength=_BATCHES * columns).reshape(_BATCHES, columns)
        return Wins(by_batch, np.bincount(winners, turns - turns_before, columns))

    def play(self, options: Sequence[int | None], seed: int, games: range) -> list[Wins]:
        """None for an option leaves the decision, if there is one, to the strategy."""
        columns = self._situation.rules.players + 1
        nothing = Wins(np.zeros((_BATCHES, columns), np.int64), np.zeros(columns))
        totals = dict.fromkeys(options, nothing)
        size = min(max(len(games) * len(options) // (8 * self._threads), _SMALLEST_PART), _LARGEST_PART)
        parts = ((option, games[first : first + size]) for first in range(0, len(games), size) for option in options)
        with ThreadPoolExecutor(self._threads) as pool:
            while some := list(islice(parts, 32 * self._threads)):  # so that few wait in memory, or after Ctrl-C
                for (option, part), wins in zip(
                    some, pool.map(lambda job: self._part(job[0], seed, job[1]), some), strict=True
                ):
                    totals[option] += wins
                    self._advance(len(part))
        return list(totals.values())
