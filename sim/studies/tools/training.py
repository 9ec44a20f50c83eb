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
from sim.jit.records import address_of, fill
from sim.jit.vectors import WIDTH
from sim.learning.adam import MEMORY, Adam, take_step
from sim.learning.lessons import Lesson, learn
from sim.learning.mind import OUTPUTS, Diary
from sim.learning.weights import Weights, aligned, aligned_record, as_whole
from sim.matches.match import Match
from sim.matches.simulator import Simulator
from sim.matches.strategy import Strategy
from sim.studies.tools.study import Study
from strategies.game_players import Recipe
from strategies.learned import learned, learner_of
from strategies.lookup import find_all

log = logging.getLogger("insidelane")
_ENTRIES, _WORDS = 1 << 16, 1 << 23  # of a diary. Decisions beyond that, in games that drag on, are not learned from.
_FIRST_WEIGHTS, _CURIOSITY = 0.03, (0.002, 0.0004)
_SECONDS_BETWEEN_SAVES, _SHARE_IN_A_STUDY = 5, 3


@functools.cache
def _learning() -> Compiled:
    return compiled(learn, "lessons")


def _simulator(weights: Weights, opponents: tuple[str, ...], seed: int) -> Simulator:
    rules = weights.rules
    lineup = [learned(rules.game, weights), *find_all(rules.game, opponents)]
    return Simulator(Match(rules, lineup[: rules.players], seed))


def feature_rows(rules: Rules) -> int:
    """Found by letting the player look at some positions."""
    simulator = _simulator(Weights(rules, aligned((2, OUTPUTS, WIDTH), np.int16)), ("greedy",), 0)
    state = simulator.new_state()
    state.minds[0].is_measuring, state.seen.rules.max_turns = True, min(rules.house.max_turns, 50)
    simulator.play(0, 50, state)
    if not state.minds[0].rows:
        raise InputError("Under these rules a player has no choice to make, so there is nothing to learn.")
    return state.minds[0].rows


class _Table:
    """Its share of the games is fixed, and so is the order in which slopes are summed, whatever the threads."""

    def __init__(self, number: int, weights: Weights, slopes: np.ndarray, recipe: Recipe, seed: int) -> None:
        self._simulator = _simulator(weights, recipe.tables[number], fresh_seed(seed, f"table {number}"))
        self._state, self._diary, self._lesson = self._simulator.new_state(), Diary(), aligned_record(Lesson)
        self._games, self._slopes = recipe.games, slopes
        self._diary.entries, self._diary.words = np.zeros(_ENTRIES, np.int32), np.zeros(_WORDS, np.int32)
        self._diary.table = recipe.tables.index(recipe.tables[number])
        for mind in self._state.minds.values():
            mind.diary = address_of(self._diary)
        lesson = self._lesson
        lesson.players, lesson.patience, lesson.is_open = weights.rules.players, recipe.patience, recipe.is_open
        lesson.critic_slopes, lesson.actor_slopes = (net.ctypes.data for net in slopes)

    def play(self, round_: int, curiosity: float, nets: int) -> None:
        first, lesson = round_ * self._games, self._lesson
        lesson.winners = self._simulator.play(first, first + self._games, self._state)["winner"]
        lesson.curiosity = curiosity
        self._slopes[:nets].fill(0)
        _learning().call(address_of(self._state.minds[0]), address_of(lesson))


def _adam_for(kept: np.ndarray, slopes: np.ndarray, weights: Weights, recipe: Recipe) -> Adam:
    adam = Adam()
    adam.numbers, adam.drift, adam.spread = kept
    adam.whole, adam.slopes, adam.damping = weights.numbers, slopes, recipe.damping
    adam.tables, _, adam.rows, _ = slopes.shape
    return adam


def games_a_round(recipe: Recipe) -> int:
    return recipe.games * len(recipe.tables)


def trained(
    rules: Rules, games: int, seed: int, threads: int, saved: Path | None, advance: Callable[[int, int], None]
) -> Weights:
    """It goes on from the file `saved`, and keeps that up to date. `advance` hears of the games done, and in all."""
    recipe = learner_of(rules.game).recipe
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
    weights, slopes = Weights(rules, aligned(shape, np.int16)), aligned((len(recipe.tables), *shape))
    weights.numbers[:] = as_whole(numbers)
    tables, save_at = [_Table(number, weights, each, recipe, seed) for number, each in enumerate(slopes)], 0.0
    nets = 1 if recipe.is_open and not rules.in_force else 2  # With no questions, the actor has no part.
    adam = _adam_for(kept, slopes, weights, recipe)
    shares = [nets * shape[1] * n // threads for n in range(threads + 1)]
    _learning()  # Compiles here, where Ctrl-C can reach it.
    step = functools.partial(compiled(take_step, "learning").call, address_of(adam))
    with ThreadPoolExecutor(threads) as pool:
        for round_ in range(done, rounds):
            advance(round_ * size, rounds * size)
            left = 1 - round_ / rounds
            curiosity = left * _CURIOSITY[0] + (1 - left) * _CURIOSITY[1]
            list(pool.map(functools.partial(_Table.play, round_=round_, curiosity=curiosity, nets=nets), tables))
            fill(adam.steps, left * np.array(recipe.steps))
            adam.forgetting = max(1 - MEMORY, 1 / (round_ + 1))
            list(pool.map(step, shares[:-1], shares[1:]))
            if saved and (time.monotonic() > save_at or round_ == rounds - 1):
                np.savez(content := io.BytesIO(), kept=kept, done=round_ + 1)
                write_file(saved, content.getvalue())
                save_at = time.monotonic() + _SECONDS_BETWEEN_SAVES
    advance(rounds * size, rounds * size)
    return Weights(rules, weights.numbers)  # A new one, as the old has its first fingerprint.


def games_to_learn(rules: Rules, learn: bool | int | str) -> int:
    """For each player that another study trains, or 0 for none."""
    if isinstance(learn, bool):
        return learn * learner_of(rules.game).recipe.usual_games // _SHARE_IN_A_STUDY
    return parse_count(learn, "The number of games to learn from")


def train_in(study: Study, rules: Rules, games: int, number: int = 1) -> Strategy:
    """The study's folder keeps its progress. Players of one `number` have the same luck under any rules."""
    if rules.players == 1:
        raise InputError("A player learns from winning, so it needs at least 2 players.")
    name = hashlib.sha256(json.dumps([rules.as_played(), games, number]).encode()).hexdigest()[:12]
    saved, seed = study.path and study.path / f"training-{name}.npz", study.fresh_seed(f"training {number}")
    advance = functools.partial(study.report, f"Learning {rules.name}")
    return learned(rules.game, trained(rules, games, seed, study.threads, saved, advance))
