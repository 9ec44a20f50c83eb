"""Play a position out many times, on all threads."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import islice

import numpy as np

from sim.engine.outcome import SeatResult
from sim.matches.simulator import Simulator
from sim.positions.files import Situation
from sim.positions.stepper import Stepper

_BATCHES = 4096
_SMALLEST_PART, _LARGEST_PART = 16, 2048


@dataclass(frozen=True)
class Wins:
    """Of one option. Rollout r counts in batch r mod 4096 and has the same luck for every option, so they pair up."""

    by_batch: np.ndarray  # [batch, seat]. A game may have several winners, or none.
    games_by_batch: np.ndarray
    turns_to_win: np.ndarray  # by seat, those played in the games that it won
    turns: int  # played in all
    unfinished: int

    def __add__(self, other: "Wins") -> "Wins":
        return Wins(*(mine + theirs for mine, theirs in zip(vars(self).values(), vars(other).values(), strict=True)))

    @property
    def games(self) -> int:
        return int(self.games_by_batch.sum())


def _wins(games: range, turns: np.ndarray, results: np.ndarray) -> Wins:
    """`results` are by seat and game."""
    batches, won = np.arange(games.start, games.stop) % _BATCHES, results == SeatResult.WON
    by_batch = np.column_stack([np.bincount(batches[seat], minlength=_BATCHES) for seat in won])
    unfinished = int((results[0] == SeatResult.UNFINISHED).sum())
    return Wins(by_batch, np.bincount(batches, minlength=_BATCHES), won @ turns, int(turns.sum()), unfinished)


class Rollouts:
    def __init__(
        self, situation: Situation, simulator: Simulator, threads: int, advance: Callable[[int], None]
    ) -> None:
        """`advance` is called with the number of games in each finished part."""
        self._situation, self._simulator, self._threads, self._advance = situation, simulator, threads, advance
        self._own = threading.local()

    def _stepper(self) -> Stepper:
        if not hasattr(self._own, "stepper"):
            self._own.stepper = stepper = Stepper(self._situation.rules, self._simulator)
            stepper.control.hand_over_at, stepper.control.viewer = self._situation.luck_at, self._situation.viewer
            stepper.control.pausing_seats = 0
        return self._own.stepper

    def _part(self, option: int | None, seed: int, games: range) -> Wins:
        stepper = self._stepper()
        stepper.rewind(self._situation.snapshot)
        turns_before = stepper.view.turn
        rows = stepper.roll_out(self._situation.snapshot, option, seed, games)
        return _wins(games, rows[0].astype(np.int64) - turns_before, rows[1:])

    def play(self, options: Sequence[int | None], seed: int, games: range) -> list[Wins]:
        """None for an option leaves the decision, if there is one, to the strategy."""
        nothing = _wins(range(0), np.zeros(0, np.int64), np.zeros((self._situation.rules.players, 0)))
        totals = dict.fromkeys(options, nothing)
        size = min(max(len(games) * len(options) // (8 * self._threads), _SMALLEST_PART), _LARGEST_PART)
        parts = ((option, games[first : first + size]) for first in range(0, len(games), size) for option in options)
        with ThreadPoolExecutor(self._threads) as pool:
            while some := list(islice(parts, 32 * self._threads)):  # so that few wait in memory, or after Ctrl-C
                played = pool.map(lambda job: self._part(job[0], seed, job[1]), some)
                for (option, part), wins in zip(some, played, strict=True):
                    totals[option] += wins
                    self._advance(len(part))
        return list(totals.values())
