"""Train a player: play some games at each of a few tables, learn from them all, and again."""

import functools
import hashlib
import io
import json
import logging
import time
import zipfile
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from sim.common.counts import parse_count
from sim.common.errors import InputError
from sim.common.files import write_file
from sim.engine.schema import Rules
from sim.engine.streams import fresh_seed
from sim.house_rules.hooks.state import When
from sim.jit.compiler import compiled
from sim.jit.records import address_of, fill
from sim.jit.vectors import LARGEST, ONE, WIDTH
from sim.learning.adam import BETA_2, Adam, take_step
from sim.learning.gradients import Gradients, add_gradients
from sim.learning.network import OUTPUTS, TABLES
from sim.learning.trajectory import Trajectory
from sim.learning.weights import Weights, aligned, aligned_record
from sim.matches.match import Match
from sim.matches.simulator import Simulator
from sim.matches.strategy import Strategy
from sim.stats.outcomes import outcomes_of
from sim.studies.running.study import Study
from strategies.game_players import EARLIER, START, Recipe
from strategies.learned import champion, learned, learner_of
from strategies.lookup import find_all

log = logging.getLogger("insidelane")
_ENTRIES, _WORDS = 1 << 16, 1 << 23  # of a trajectory. Decisions beyond, in games that drag on, are not learned from.
_FIRST_WEIGHTS = 0.03  # their standard deviation
_ENTROPY_WEIGHTS = 0.002, 0.0004  # at first, and at the end
_EARLIER_SELVES = 8  # in one training, each of which is an opponent until the next
_RATE_GOING_ON = 0.5  # of the recipe's, for a player that has much to forget
_SECONDS_BETWEEN_SAVES, _SHARE_IN_A_STUDY = 5, 3


def _simulator(weights: Weights, opponents: Sequence[str | Strategy], seed: int) -> Simulator:
    rules = weights.rules
    lineup = [learned(rules.game, weights), *find_all(rules, opponents)]
    return Simulator(Match(rules, lineup[: rules.players], seed))


def feature_rows(rules: Rules, features: int | None = None) -> int:
    """Found by letting the player look at some positions."""
    empty = Weights(rules, aligned((2, OUTPUTS, WIDTH), np.int16), learner_of(rules.game, features).features)
    simulator = _simulator(empty, ("greedy",), 0)
    state = simulator.new_state()
    state.networks[0].is_measuring, state.seen.rules.max_turns = True, min(rules.house.max_turns, 50)
    simulator.play(0, 50, state)
    if not state.networks[0].rows:
        raise InputError("Under these rules a player has no choice to make, so there is nothing to learn.")
    return state.networks[0].rows


class _Table:
    """Its share of the games is fixed, and so is the order in which gradients are summed, whatever the threads."""

    def __init__(
        self, number: int, weights: Weights, sums: np.ndarray, recipe: Recipe, seed: int, selves: Mapping[str, Strategy]
    ) -> None:
        opponents = [selves.get(name, name) for name in recipe.tables[number]]
        self._simulator = _simulator(weights, opponents, fresh_seed(seed, f"table {number}"))
        self._state, self._games, self._sums = self._simulator.new_state(), recipe.games, sums
        self._trajectory = Trajectory()
        self._trajectory.entries, self._trajectory.words = np.zeros(_ENTRIES, np.int32), np.zeros(_WORDS, np.int32)
        self._trajectory.table = recipe.tables.index(recipe.tables[number])
        for place in range(1 if opponents else weights.rules.players):
            self._state.networks[place].trajectory = address_of(self._trajectory)
        self._gradients = gradients = aligned_record(Gradients)
        gradients.players, gradients.td_lambda = weights.rules.players, recipe.td_lambda
        gradients.critic, gradients.actor = (net.ctypes.data for net in sums)
        gradients.shared_view = recipe.shared_view
        fill(gradients.teams, self._state.seen.teams[: gradients.players])
        self._add_gradients = compiled(add_gradients, "the gradients").call

    def play(self, round_: int, entropy_weight: float, nets: int) -> None:
        first = round_ * self._games
        won = outcomes_of(self._simulator.play(first, first + self._games, self._state), self._gradients.players)
        self._gradients.winners = np.bincount(won.games_won, 1 << won.winners, self._games).astype(np.int32)
        self._gradients.entropy_weight = entropy_weight
        self._sums[:nets].fill(0)
        self._add_gradients(address_of(self._state.networks[0]), address_of(self._gradients))


def _adam_for(kept: np.ndarray, gradients: np.ndarray, weights: Weights, recipe: Recipe) -> Adam:
    adam = Adam()
    adam.weights, adam.means, adam.squares = kept
    adam.rounded, adam.gradients, adam.epsilon = weights.numbers, gradients, recipe.epsilon
    adam.tables, _, adam.rows, _ = gradients.shape
    return adam


def _first_numbers(shape: tuple[int, int, int], seed: int, start: Weights | None) -> np.ndarray:
    if start is None:
        numbers = np.random.default_rng(fresh_seed(seed, "weights")).normal(0, _FIRST_WEIGHTS, shape)
        numbers[1, -OUTPUTS:] = 0  # It begins by playing as its base strategy does.
        return numbers
    # Later features have their rows before the older ones.
    return np.insert(start.numbers / ONE, [TABLES] * (shape[1] - start.numbers.shape[1]), 0, axis=1)


def trained(
    rules: Rules,
    games: int,
    seed: int,
    threads: int,
    saved: Path | None,
    advance: Callable[[int, int], None],
    start: Weights | None = None,
) -> Weights:
    """It goes on from the file `saved`, and keeps that up to date. `advance` hears of the games done, and in all.

    `start` is a player to improve on, of the same cards, house rules and number of players.
    """
    learner = learner_of(rules.game)
    recipe = learner.recipe
    if recipe.td_lambda_if_finish_ruled and any(
        When.FINISH.name in rule.declared.moments for rule in rules.in_force.values()
    ):
        recipe = recipe._replace(td_lambda=recipe.td_lambda_if_finish_ruled)
    size, shape = recipe.games * len(recipe.tables), (2, feature_rows(rules) + OUTPUTS, WIDTH)
    rounds, done = -(-games // size), 0
    kept = aligned((3, *shape))
    numbers = kept[0]
    numbers[:] = _first_numbers(shape, seed, start)
    weights, earlier = (Weights(rules, aligned(shape, np.int16), learner.features) for _ in range(2))
    if saved and saved.exists():
        try:
            with np.load(saved) as stored:
                earlier.numbers[:] = stored.get("earlier", 0)
                kept[:], done = stored["kept"], int(stored["done"])
        except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile):
            log.warning("%s is damaged, so that training begins again.", saved)
    gradients, save_at = aligned((len(recipe.tables), *shape)), 0.0
    weights.numbers[:] = np.rint(numbers * ONE).clip(-LARGEST, LARGEST)
    selves = {
        name: learned(rules.game, each).named(name) for name, each in ((EARLIER, earlier), (START, start or earlier))
    }
    tables = [_Table(number, weights, each, recipe, seed, selves) for number, each in enumerate(gradients)]
    rates = np.array(recipe.learning_rates) * (_RATE_GOING_ON if start else 1)
    nets = 1 if recipe.shared_view and not rules.in_force else 2  # With no questions, the actor has no part.
    adam = _adam_for(kept, gradients, weights, recipe)
    shares = [nets * shape[1] * n // threads for n in range(threads + 1)]
    step = functools.partial(compiled(take_step, "learning").call, address_of(adam))
    with ThreadPoolExecutor(threads) as pool:
        for round_ in range(done, rounds):
            advance(round_ * size, rounds * size)
            if round_ % -(-rounds // _EARLIER_SELVES) == 0:
                earlier.numbers[:] = weights.numbers
            left = 1 - round_ / rounds
            weight = left * _ENTROPY_WEIGHTS[0] + (1 - left) * _ENTROPY_WEIGHTS[1]
            list(pool.map(functools.partial(_Table.play, round_=round_, entropy_weight=weight, nets=nets), tables))
            fill(adam.learning_rates, left * rates)
            adam.decay = max(1 - BETA_2, 1 / (round_ + 1))
            list(pool.map(step, shares[:-1], shares[1:]))
            if saved and (time.monotonic() > save_at or round_ == rounds - 1):
                np.savez(content := io.BytesIO(), kept=kept, earlier=earlier.numbers, done=round_ + 1)
                write_file(saved, content.getvalue())
                save_at = time.monotonic() + _SECONDS_BETWEEN_SAVES
    advance(rounds * size, rounds * size)
    return Weights(rules, weights.numbers, weights.features)  # A new one, as the old has its first fingerprint.


def games_to_learn(rules: Rules, learn: bool | int | str) -> int:
    """For each player that another study trains, or 0 for none."""
    if isinstance(learn, bool):
        return learner_of(rules.game).recipe.usual_games // _SHARE_IN_A_STUDY if learn else 0
    return parse_count(learn, "The number of games to learn from")


def champion_to_improve(rules: Rules) -> Weights | None:
    shipped = champion(rules.game).weights if learner_of(rules.game).improves_champion else ()
    return next((each for each in shipped if each.has_the_rows_of(rules)), None)


def train_in(study: Study, rules: Rules, games: int, number: int = 1) -> Strategy:
    """The study's folder keeps its progress. Players of one `number` have the same luck under any rules."""
    if rules.players == 1:
        raise InputError("A player learns from winning, so it needs at least 2 players.")
    rules = rules.one_race
    name = hashlib.sha256(json.dumps([rules.as_played(), games, number]).encode()).hexdigest()[:12]
    saved, seed = study.path and study.path / f"training-{name}.npz", study.fresh_seed(f"training {number}")
    advance = functools.partial(study.report, f"Learning {rules.name}")
    return learned(rules.game, trained(rules, games, seed, study.threads, saved, advance, champion_to_improve(rules)))
