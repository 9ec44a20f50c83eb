"""Train a player of a designer's game by self-play.

Training goes in stages, each as long as all before it, and each ending with steps that shrink to nothing. So a longer
training passes through the end of every shorter one, and a stage is kept only if a fixed panel finds it no worse.
Lengths are in work and not in seconds, so that a seed gives the same player on every machine.
"""

import functools
import math
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from sim.engine.loop import start_thinking
from sim.engine.streams import fresh_seed
from sim.games.own.schema import OwnRules
from sim.jit.compiler import compiled
from sim.jit.records import address_of, fill
from sim.jit.vectors import LARGEST, ONE, WIDTH
from sim.learning.own.gradients import TABLE_ROWS, Gradients, Optimiser, take_step
from sim.learning.own.playing import Table, play
from sim.learning.own.policy import OUTPUT, Notes
from sim.learning.weights import OWN_FEATURES, Weights, aligned, aligned_record
from sim.matches.match import Match
from sim.matches.simulator import Simulator
from sim.matches.strategy import Strategy
from strategies.own.learned import learned

SHAPE = 2, TABLE_ROWS, WIDTH
_SHARES, _DECISIONS = 2, 256  # Each share of a batch is played by one thread, and has so many decisions.
_LEARNING_RATES = 0.0025, 0.006  # of the critic and the actor
_MEMORY, _EPSILON = 100, 0.3
_TD_LAMBDAS = 0.4, 0.75  # The second is for a game with secrets, where the critic's own estimates tell less.
_FIRST_PULL, _LAST_PULL = 0.3, 0.06  # in a game of two decisions
_AVERAGED_FROM, _AVERAGED_EVERY = 0.4, 0.025  # of a stage
_SHORT_GAME = 8  # decisions
_TOGETHER_PULL = 1.25
_FIRST_WEIGHTS, _FIRST_OUTPUTS = 0.07, 0.08  # their standard deviations
_RANDOM_SHARE, _FEWEST_FOR_RANDOM = 0.25, 5  # the second in decisions a game
_HINT_WEIGHT = 0.15  # of a usual lead, against 1 for a win
_SELDOM_WON = 0.02
_NOTED_DECISIONS, _NOTED_WORDS = 1 << 14, 1 << 23
_NO_LIMIT = 1 << 30


class Seating:
    """One player against another, or with no other against itself, on one thread."""

    def __init__(self, rules: OwnRules, first: Strategy, second: Strategy | None, seed: int) -> None:
        lineup = [first.named("first"), *([second] if second else [])][: rules.players]
        # That a player has learned other rules is no news here.
        lineup = [replace(each, weights=tuple(replace(own, rules=rules) for own in each.weights)) for each in lineup]
        self._simulator = Simulator(Match(rules, lineup, seed))
        self.state: Any = self._simulator.new_state()
        self.table = table = Table()
        table.state_at, table.is_self_play, table.seed, table.scale = address_of(self.state), second is None, seed, 1
        table.has_score, table.is_cooperative, table.hint_scale = rules.declared.has_score, rules.is_cooperative, 1
        self._play = compiled(play, "training").call

    @property
    def results(self) -> "Spread":
        """Of the first player."""
        return _spread(self.table.results, self.table.squares, self.table.game)

    def play(self, games: int, decisions: int = _NO_LIMIT) -> None:
        try:
            self._play(address_of(self.table), games, decisions)
        except Exception as error:
            raise self._simulator.blame(self.state, error, self.table.game, "a game of training") from None


class Spread(NamedTuple):
    mean: float
    deviation: float


def _spread(total: float, squares: float, count: int) -> Spread:
    return Spread(total / count, math.sqrt(max(squares / count - (total / count) ** 2, 0)))


class Survey(NamedTuple):
    """Of random play."""

    decisions: float  # a game
    results: Spread
    hints: Spread


def surveyed(rules: OwnRules, random: Strategy) -> Survey:
    seating = Seating(rules, random, None, 0)
    table, table.hint_weight = seating.table, 1
    seating.play(2000, 100_000)
    return Survey(table.decisions / table.game, seating.results, _spread(table.hints, table.hint_squares, table.game))


class Learner:
    """With `rival`, it learns only to beat that player."""

    def __init__(
        self, rules: OwnRules, survey: Survey, seed: int, start: Weights | None, rival: Strategy | None = None
    ) -> None:
        self.rules, self._survey, self.work, self.games = rules, survey, 0, 0
        self._weights, self._squares = aligned(SHAPE), aligned(SHAPE)
        self._weights[:] = _first_weights(seed)
        self._rounded, self._steps = aligned(SHAPE, np.int16), np.zeros(2 * TABLE_ROWS, np.int32)
        self._is_known = np.zeros(SHAPE[:2], bool) if start is None else start.numbers.any(axis=2)
        if start is not None:
            self._weights[self._is_known] = start.numbers[self._is_known] / ONE
        self._rounded[:] = np.rint(self._weights * ONE).clip(-LARGEST, LARGEST)
        player = learned(Weights(rules, self._rounded, OWN_FEATURES))
        self._seatings = [Seating(rules, player, rival, fresh_seed(seed, f"share {share}")) for share in range(_SHARES)]
        self._gradients = [self._prepare(seating) for seating in self._seatings]
        self._optimiser = optimiser = Optimiser()
        optimiser.weights_at, optimiser.squares_at = self._weights.ctypes.data, self._squares.ctypes.data
        optimiser.rounded_at, optimiser.steps = self._rounded.ctypes.data, self._steps
        optimiser.shares, optimiser.memory, optimiser.epsilon = (
            np.array([*map(address_of, self._gradients)]),
            _MEMORY,
            _EPSILON,
        )
        self._step = functools.partial(compiled(take_step, "learning").call, address_of(optimiser))
        # A short game with secrets is played so often that the usual steps would keep its mix from settling.
        pace = min(survey.decisions / _SHORT_GAME, 1) if self._seatings[0].state.networks[0].mixes else 1
        self._learning_rates = _LEARNING_RATES[0], pace * _LEARNING_RATES[1]
        self._typical, self._hints, self._wins = 0.4, survey.hints, survey.results.mean

    def _prepare(self, seating: Seating) -> Gradients:
        gradients, notes, table, survey = aligned_record(Gradients), Notes(), seating.table, self._survey
        notes.starts, notes.words = np.empty(_NOTED_DECISIONS, np.int32), np.empty(_NOTED_WORDS, np.int32)
        gradients.sums, gradients.notes, gradients.td_lambda = (
            aligned(SHAPE),
            notes,
            _TD_LAMBDAS[bool(seating.state.built.secrets)],
        )
        gradients.sums_at, table.gradients_at = gradients.sums.ctypes.data, address_of(gradients)
        gradients.is_used, gradients.used = np.zeros(2 * TABLE_ROWS, np.uint8), np.zeros(2 * TABLE_ROWS + 1, np.int32)
        nets = seating.state.networks[0]
        nets.notes_at, table.middle = address_of(notes), survey.results.mean
        table.scale = 2 * (survey.results.deviation or 1) if self.rules.declared.plays_for_score else 1
        # In a short game with secrets, a random opening would teach the other seats to expect what never happens.
        if table.is_self_play and (survey.decisions >= _FEWEST_FOR_RANDOM or not nets.mixes):
            table.random_share, table.random_decisions = _RANDOM_SHARE, math.ceil(survey.decisions / 2)
        return gradients

    def _follow_results(self) -> None:
        """Hints are judged against those of recent games."""
        tables = [seating.table for seating in self._seatings]
        games, before = sum(table.game for table in tables) - self.games, self._hints
        share = min(games / 300, 1)
        mean = before.mean + share * (sum(table.hints for table in tables) / games - before.mean)
        squares = before.mean**2 + before.deviation**2
        self._hints = _spread(
            mean, squares + share * (sum(table.hint_squares for table in tables) / games - squares), 1
        )
        self._wins += share * (sum(table.results for table in tables) / games - self._wins)
        self.games += games

    def _hint_weight(self, age: float) -> float:
        """It fades, so that in the end only the result counts; but not while a co-op is seldom won."""
        if self.rules.declared.plays_for_score or not self._survey.hints.deviation:
            return 0
        is_stuck = self.rules.is_cooperative and self._wins < _SELDOM_WON
        return _HINT_WEIGHT * (1 if is_stuck else max(1 - 2 * age, 0))

    def _pull_scale(self) -> float:
        """What the pull costs adds up over a game's decisions. But choices made together must stay hard to guess."""
        if self._seatings[0].state.built.layout.together:
            return _TOGETHER_PULL
        return max(self._survey.decisions / 2, 1) ** -0.5

    def _batch(self, pool: ThreadPoolExecutor, rate: float, pull: float, hint_weight: float) -> None:
        for seating, gradients in zip(self._seatings, self._gradients, strict=True):
            gradients.pull, gradients.typical, gradients.used_count = pull, self._typical, 0
            table, table.hint_weight = seating.table, hint_weight
            table.hint_middle, table.hint_scale = self._hints.mean, self._hints.deviation or 1
            gradients.squares = gradients.decisions = table.results = table.hints = table.hint_squares = 0
        list(pool.map(lambda seating: seating.play(_DECISIONS, _DECISIONS), self._seatings))
        fill(self._optimiser.learning_rates, [rate * each for each in self._learning_rates])
        list(pool.map(self._step, range(2)))
        if decisions := sum(each.decisions for each in self._gradients):
            squares = sum(each.squares for each in self._gradients) / decisions
            self._typical = max(math.sqrt(0.95 * self._typical**2 + 0.05 * squares), 0.02)
        self.work = sum(seating.state.networks[0].work for seating in self._seatings)
        self._follow_results()

    @contextmanager
    def copying(self, model: Strategy) -> Iterator[None]:
        """Meanwhile it learns to play as a written strategy does, and what that wins."""
        models = [Seating(self.rules, model, None, share) for share in range(_SHARES)]
        for share, (seating, other) in enumerate(zip(self._seatings, models, strict=True)):
            start_thinking(player := other.state.referee.by_lineup[0], share, 0)
            seating.state.networks[0].model_at = address_of(player)
        yield
        for seating in self._seatings:
            seating.state.networks[0].model_at = 0

    def learn(self, progress: Callable[[], float], ages: tuple[float, float], threads: int) -> Weights:
        """Until `progress` is 1. `ages` say where that stretch lies in a usual training, which goes from 0 to 1.

        It gives the mean of the weights over the later part, as they circle round a mix and never quite settle.
        """
        total, count = np.zeros(SHAPE, np.float32), 0
        with ThreadPoolExecutor(min(threads, _SHARES)) as pool:
            while (done := progress()) < 1:
                age = min(ages[0] + done * (ages[1] - ages[0]), 1)
                pull = (_LAST_PULL + (_FIRST_PULL - _LAST_PULL) * (1 - age) ** 2) * self._pull_scale()
                rate = min(1.0, 1.5 * (1 - done) + 0.02) / math.sqrt(max(ages[1], 1))
                self._batch(pool, rate, pull, self._hint_weight(age))
                if done >= _AVERAGED_FROM + count * _AVERAGED_EVERY:
                    total, count = np.add(total, self._weights, out=total), count + 1
        numbers = aligned(SHAPE, np.int16)
        is_known = self._is_known | (self._steps.reshape(SHAPE[:2]) > 0)
        mean = (total[is_known] + self._weights[is_known]) / np.float32(count + 1)
        numbers[is_known] = np.rint(mean * ONE).clip(-LARGEST, LARGEST)
        return Weights(self.rules, numbers, OWN_FEATURES)


def untrained(rules: OwnRules) -> Weights:
    return Weights(rules, aligned(SHAPE, np.int16), OWN_FEATURES)


@functools.lru_cache(maxsize=2)
def _first_weights(seed: int) -> np.ndarray:
    """Uniform, as NumPy may change how it draws from other distributions."""
    weights = np.random.Generator(np.random.PCG64(fresh_seed(seed, "weights"))).random(SHAPE, np.float32) - np.float32(
        0.5
    )
    weights[:, :OUTPUT] *= np.float32(_FIRST_WEIGHTS * 12**0.5)
    weights[:, OUTPUT] *= np.float32(_FIRST_OUTPUTS * 12**0.5)
    return weights
