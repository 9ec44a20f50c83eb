"""Train a player: play some games at each of a few tables, learn from them all, and again."""

import functools
import hashlib
import io
import json
import logging
import time
import zipfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from sim.common.counts import parse_count
from sim.common.errors import InputError
from sim.common.files import write_file
from sim.engine.schema import Rules
from sim.engine.streams import fresh_seed
from sim.jit.compiler import Compiled, compiled
from sim.jit.records import address_of
from sim.jit.vectors import WIDTH
from sim.learning.lessons import Lesson, learn
from sim.learning.mind import OUTPUTS, Diary
from sim.learning.weights import Weights, aligned, aligned_record, as_whole
from sim.matches.match import Match
from sim.matches.naming import Recipe, catalogue, found
from sim.matches.simulator import Simulator
from sim.matches.strategy import Strategy
from sim.studies.tools.study import Study

log = logging.getLogger("insidelane")
_ENTRIES, _WORDS = 1 << 16, 1 << 23  # of a diary. Decisions beyond that, in games that drag on, are not learned from.
_MOMENTUM, _MEMORY = 0.9, 0.999  # Adam's β1 and β2
_FIRST_WEIGHTS, _CURIOSITY = 0.03, (0.002, 0.0004)
_SECONDS_BETWEEN_SAVES, _SHARE_IN_A_STUDY, _ROWS_A_SHARE = 5, 3, 1024


@functools.cache
def _learning() -> Compiled:
    return compiled(learn, "learning")


def _simulator(weights: Weights, opponents: tuple[str, ...], seed: int) -> Simulator:
    rules = weights.rules
    lineup = [catalogue().learned(rules.game, weights), *found(rules.game, opponents)]
    return Simulator(Match(rules, lineup[: rules.players], seed))


def feature_rows(rules: Rules) -> int:
    """Found by letting the player look at some positions."""
    simulator = _simulator(Weights(rules, aligned((2, OUTPUTS, WIDTH), np.int16)), ("greedy",), 0)
    state = simulator.new_state()
    state.minds[0].is_measuring, state.race.rules.max_turns = True, min(rules.house.max_turns, 50)
    simulator.play(0, 50, state)
    if not state.minds[0].rows:
        raise InputError("Under these rules a player has no choice to make, so there is nothing to learn.")
    return state.minds[0].rows


class _Table:
    """Its share of the games is fixed, and so is the order in which slopes are summed, whatever the threads."""

    def __init__(self, number: int, weights: Weights, recipe: Recipe, seed: int) -> None:
        self._simulator = _simulator(weights, recipe.tables[number], fresh_seed(seed, f"table {number}"))
        self._state, self._diary, self._lesson = self._simulator.new_state(), Diary(), aligned_record(Lesson)
        self._games, self.slopes = recipe.games, aligned(weights.numbers.shape)
        self._diary.entries, self._diary.words = np.zeros(_ENTRIES, np.int32), np.zeros(_WORDS, np.int32)
        self._diary.table = recipe.tables.index(recipe.tables[number])
        for mind in self._state.minds.values():
            mind.diary = address_of(self._diary)
        lesson = self._lesson
        lesson.players, lesson.patience, lesson.is_open = weights.rules.players, recipe.patience, recipe.is_open
        lesson.critic_slopes, lesson.actor_slopes = (table.ctypes.data for table in self.slopes)

    def play(self, round_: int, curiosity: float) -> None:
        first, lesson = round_ * self._games, self._lesson
        lesson.winners = self._simulator.play(first, first + self._games, self._state)["winner"]
        lesson.curiosity = curiosity
        self.slopes.fill(0)
        _learning().call(address_of(self._state.minds[0]), address_of(lesson))


def _take_step(
    weights: Weights, kept: np.ndarray, tables: list[_Table], steps: np.ndarray, round_: int, share: tuple[slice, slice]
) -> None:
    """Adam, on some rows of the weights. Each number's step is its own, so threads may share the rows out."""
    numbers, drift, spread = (each[share] for each in kept)
    slopes = tables[0].slopes[share]
    for table in tables[1:]:
        slopes += table.slopes[share]
    drift += np.float32(1 - _MOMENTUM) * (slopes - drift)
    spread += np.float32(max(1 - _MEMORY, 1 / (round_ + 1))) * (slopes * slopes - spread)
    numbers -= steps[share[0]] * drift / (np.sqrt(spread) + np.float32(catalogue().recipe(weights.rules.game).damping))
    weights.numbers[share] = as_whole(numbers)


def games_a_round(recipe: Recipe) -> int:
    return recipe.games * len(recipe.tables)


def trained(
    rules: Rules, games: int, seed: int, threads: int, saved: Path | None, advance: Callable[[int, int], None]
) -> Weights:
    """It goes on from the file `saved`, and keeps that up to date. `advance` hears of the games done, and in all."""
    recipe = catalogue().recipe(rules.game)
    size, shape = games_a_round(recipe), (2, feature_rows(rules) + OUTPUTS, WIDTH)
    rounds, done = -(-games // size), 0
    kept = aligned((3, *shape))
    numbers = kept[0]
    numbers[:] = np.random.default_rng(fresh_seed(seed, "weights")).normal(0, _FIRST_WEIGHTS, shape)
    numbers[1, -OUTPUTS:] = 0  # It begins by playing as its teacher does.
    if saved and saved.exists():
        try:
            with np.load(saved) as stored:
                kept[:], done = stored["kept"], int(stored["done"])
        except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile):
            log.warning("%s is damaged, so that training begins again.", saved)
    weights, steps = Weights(rules, aligned(shape, np.int16)), np.array(recipe.steps).reshape(2, 1, 1)
    weights.numbers[:] = as_whole(numbers)
    tables, save_at = [_Table(number, weights, recipe, seed) for number in range(len(recipe.tables))], 0.0
    nets = slice(1 if recipe.is_open and not rules.in_force else 2)  # With no questions, the actor has no part.
    shares = [(nets, slice(first, first + _ROWS_A_SHARE)) for first in range(0, shape[1], _ROWS_A_SHARE)]
    _learning()  # Compiles here, where Ctrl-C can reach it.
    with ThreadPoolExecutor(threads) as pool:
        for round_ in range(done, rounds):
            advance(round_ * size, rounds * size)
            left = 1 - round_ / rounds
            curiosity = left * _CURIOSITY[0] + (1 - left) * _CURIOSITY[1]
            list(pool.map(_Table.play, tables, [round_] * len(tables), [curiosity] * len(tables)))
            step = functools.partial(_take_step, weights, kept, tables, (left * steps).astype(np.float32), round_)
            list(pool.map(step, shares))
            if saved and (time.monotonic() > save_at or round_ == rounds - 1):
                np.savez(content := io.BytesIO(), kept=kept, done=round_ + 1)
                write_file(saved, content.getvalue())
                save_at = time.monotonic() + _SECONDS_BETWEEN_SAVES
    advance(rounds * size, rounds * size)
    return Weights(rules, weights.numbers)  # A new one, as the old has its first fingerprint.


def games_to_learn(rules: Rules, learn: bool | int | str) -> int:
    """For each player that another study trains, or 0 for none."""
    if isinstance(learn, bool):
        return learn * catalogue().recipe(rules.game).usual_games // _SHARE_IN_A_STUDY
    return parse_count(learn, "The number of games to learn from")


def train_in(study: Study, rules: Rules, games: int, number: int = 1) -> Strategy:
    """The study's folder keeps its progress. Players of one `number` have the same luck under any rules."""
    if rules.players == 1:
        raise InputError("A player learns from winning, so it needs at least 2 players.")
    name = hashlib.sha256(json.dumps([rules.as_played(), games, number]).encode()).hexdigest()[:12]
    saved, seed = study.path and study.path / f"training-{name}.npz", study.fresh_seed(f"training {number}")
    advance = functools.partial(study.report, f"Learning {rules.name}")
    return catalogue().learned(rules.game, trained(rules, games, seed, study.threads, saved, advance))
