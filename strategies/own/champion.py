"""`champion` teaches itself a designer's game on first use, and is kept by the game's text, settings and cards."""

import functools
import hashlib
import json
import logging
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import Any

import sim.games.own
import sim.learning.own
from sim.common.cache import cache_folder
from sim.common.cpus import usable_cpus
from sim.common.errors import InputError
from sim.common.files import WriteError, write_file
from sim.games.own.schema import OwnRules
from sim.learning.weights import OWN_FEATURES, Weights, read_weights
from sim.matches.fitting import adapting, learning_progress
from sim.matches.strategy import Strategy
from strategies.own import simple
from strategies.own.learned import learned
from strategies.own.panel import Mean, games_within, is_clearly_worse, mean_result, unused_moves
from strategies.own.training import Learner, surveyed, untrained

log = logging.getLogger("insidelane")
USUAL_WORK = 1.2e9  # about fifteen seconds of one core; see Nets.work
# A game that would get fewer games than this, or than so many for each decision that it has, gets more work.
_WANTED_GAMES, _GAMES_A_DECISION, _MOST_TIMES = 40_000, 2000, 6
_FIRST_STAGE, _COPYING = 0.25, 0.5  # the second of the first
_REPLY_AGE = 4  # It takes the small steps of a long training, or it would lose more than it found.
_MOST_WRITTEN, _FAR_BEHIND = 3, 0.1
# Of the usual work.
_PILOT, _A_MEMBER, _BEST_REPLY, _A_VARIANT, _OTHER_PLAYERS = 0.01, 0.012, 0.15, 0.2, 0.5
_PANEL_PLAYOUTS, _KEPT_PLAYERS = 50, 200


class Training:
    """Of one set of rules. With `games` it lasts for so many, and otherwise for an amount of work."""

    def __init__(self, rules: OwnRules, seed: int, games: int | None = None) -> None:
        self.rules, self._seed, self._games, self._threads = rules, seed, games, usable_cpus()
        self._survey, self._title = surveyed(rules, simple.RANDOM), f"Learning {rules.name}"
        self._work_a_game, self._played, self._planned = 1.0, 0, 0
        if self._survey.decisions:
            pilot = Learner(rules, self._survey, seed, None)
            pilot.learn(lambda: pilot.work / (_PILOT * USUAL_WORK), (0, 0), self._threads)
            self._work_a_game = pilot.work / pilot.games
        wanted = min(max(_WANTED_GAMES, _GAMES_A_DECISION * self._survey.decisions), 2 * _WANTED_GAMES)
        self._times = min(max(wanted * self._work_a_game / USUAL_WORK, 1), _MOST_TIMES)

    def _learn(self, learner: Learner, work: float, ages: tuple[float, float]) -> Weights:
        """`work` is the learner's own by the end."""
        first_games, by_games = learner.games, self._games is not None
        first, end = (learner.games, work / self._work_a_game) if by_games else (learner.work, work)

        def progress() -> float:
            done = self._played + learner.games - first_games
            learning_progress.get()(self._title, done, max(self._planned, done))
            return ((learner.games if by_games else learner.work) - first) / max(end - first, 1)

        weights = learner.learn(progress, ages, self._threads)
        self._played += learner.games - first_games
        return weights

    def _result(self, weights: Weights, rival: Strategy, work_a_game: float | None = None) -> Mean:
        games = games_within(_A_MEMBER * USUAL_WORK, work_a_game or self._work_a_game / 3, self.rules.players)
        return mean_result(self.rules, learned(weights), rival, games, self._threads)

    def _panel(self) -> list[tuple[Strategy, float | None]]:
        """Each member, with the work of a game against it if that is unusual."""
        searching = self._work_a_game * self._survey.decisions * _PANEL_PLAYOUTS / 100
        own = [(each, None) for each in simple.written_for(self.rules.declared)[:_MOST_WRITTEN]]
        search = simple.SEARCH.using(playouts=_PANEL_PLAYOUTS).named("search")
        return [] if self.rules.is_cooperative else [(simple.RANDOM, None), (search, searching / 4), *own]

    def _gain(self, new: Weights, old: Weights) -> Mean:
        """Of the new player among the old, over the old one's own result."""
        if self.rules.is_cooperative:
            return self._result(new, learned(new)).minus(self._result(old, learned(old)))
        return self._result(new, learned(old), self._work_a_game / 8).edge

    def _reported(self, weights: Weights, **facts: Any) -> Weights:
        games = games_within(_A_MEMBER * USUAL_WORK, self._work_a_game, 1)
        unused = unused_moves(self.rules, learned(replace(weights, rules=self.rules)), simple.RANDOM, games)
        report = {"work_a_game": round(self._work_a_game), "unused_moves": unused, **facts}
        return replace(weights, rules=self.rules, report=report)

    def _copy_if_better(self, learner: Learner, weights: Weights, work: float) -> None:
        """In a long game, self-play may take very long to find what a designer's own strategy knows already."""
        for written in simple.written_for(self.rules.declared)[:_MOST_WRITTEN]:
            if self.rules.is_cooperative:
                games = games_within(_A_MEMBER * USUAL_WORK, self._work_a_game, 1)
                theirs = mean_result(self.rules, written, None, games, self._threads)
                behind = theirs.minus(self._result(weights, written))
            else:
                behind = Mean(0, 0).minus(self._result(weights, written).edge)
            if behind.value > 3 * behind.error + _FAR_BEHIND:
                with learner.copying(written):
                    self._learn(learner, work, (0, 0))
                return

    def _best_reply(self, weights: Weights, work: float) -> dict[str, Any]:
        """What a player gets that begins as this one, and then learns only to beat it."""
        player = learned(weights)
        learner = Learner(self.rules, self._survey, self._seed + 1, weights, player)
        reply = self._learn(learner, work, (_REPLY_AGE, _REPLY_AGE))
        return {"best_reply": self._result(reply, player, self._work_a_game / 8).as_range()}

    def from_nothing(self, effort: float) -> Weights:
        if not self._survey.decisions:
            return replace(untrained(self.rules), report={"work_a_game": 1, "has_no_choices": True})
        usual = self._times * USUAL_WORK
        effort = effort if self._games is None else self._games * self._work_a_game / usual
        self._planned = round((effort + _BEST_REPLY * min(effort, 1)) * usual / self._work_a_game)
        learner, panel = Learner(self.rules, self._survey, self._seed, None), self._panel()
        # One that is shorter than the usual is squeezed into the same stages, so that it too ends well.
        unit, ends = min(effort, 1), [0.0, _FIRST_STAGE]
        while ends[-1] < effort / unit:
            ends.append(min(2 * ends[-1], effort / unit))
        kept, results, gain, games = None, list[Mean](), Mean(0, 0), 0
        for ages in pairwise(ends):
            weights = self._learn(learner, ages[1] * unit * usual, ages)
            if ages[1] == _FIRST_STAGE:
                self._copy_if_better(learner, weights, (1 + _COPYING) * ages[1] * unit * usual)
                continue
            own = [self._result(weights, *member) for member in panel]
            gain = self._gain(weights, kept) if kept else gain
            if kept is None or not is_clearly_worse([gain, *map(Mean.minus, own, results)]):
                kept, results, games = weights, own, learner.games
        assert kept is not None
        mean, deviation = self._survey.results
        has_draws = not self.rules.declared.plays_for_score and deviation**2 < mean * (1 - mean) - 1e-9
        facts: dict[str, Any] = {"trained_games": games, "gain": gain.as_range(), "has_draws": has_draws}
        facts["panel"] = {member.label: result.as_range() for (member, _), result in zip(panel, results, strict=True)}
        reply = {} if self.rules.is_cooperative else self._best_reply(kept, _BEST_REPLY * unit * usual)
        return self._reported(kept, **facts, **reply)

    def from_the_baseline(self, start: Weights, effort: float) -> Weights:
        """It stays the same player unless it clearly gains, or the luck of training would pass for an effect."""
        if not self._survey.decisions:
            return self.from_nothing(effort)
        is_other_table = start.rules.players != self.rules.players or start.report.get("has_no_choices")
        work = effort * USUAL_WORK * (_OTHER_PLAYERS * self._times if is_other_table else _A_VARIANT)
        self._planned = round(work / self._work_a_game)
        weights = self._learn(Learner(self.rules, self._survey, self._seed, start), work, (0.5, 1))
        gain = self._gain(weights, start)
        has_adapted = bool(is_other_table) or gain.value > 2 * gain.error
        return self._reported(weights if has_adapted else start, has_adapted=has_adapted, gain=gain.as_range())


@functools.cache
def _learners_version() -> str:
    """A change to the engine or the learner may make another player, which the cache must not hide."""
    folders = (Path(__file__).parent, *(Path(str(each.__file__)).parent for each in (sim.games.own, sim.learning.own)))
    return hashlib.sha256(
        b"".join(path.read_bytes() for folder in folders for path in sorted(folder.glob("*.py")))
    ).hexdigest()


def _key_of(rules: OwnRules) -> str:
    return json.dumps({key: value for key, value in rules.as_played().items() if key not in ("name", "game")})


def _cache_file(described: Sequence[object]) -> Path | None:
    folder, digest = cache_folder(), hashlib.sha256(repr((described, USUAL_WORK, _learners_version())).encode())
    return folder and folder / "players" / f"{digest.hexdigest()[:32]}.npz"


@functools.lru_cache(maxsize=32)
def _taught(rules: OwnRules, baseline: OwnRules | None, seed: int, effort: float) -> Weights:
    file = _cache_file([_key_of(rules), baseline and _key_of(baseline), seed, effort])
    with suppress(InputError, OSError):
        if file and file.exists():
            file.touch()
            return replace(read_weights(file), rules=rules)
    start = baseline and _taught(baseline, None, seed, effort)
    if not start:
        log.info("champion is learning %s (first use only)...", rules.name)
    training = Training(rules, seed)
    weights = training.from_the_baseline(start, effort) if start else training.from_nothing(effort)
    assert weights.features == OWN_FEATURES
    with suppress(WriteError, OSError):  # The cache is only a saving of time.
        if file:
            write_file(file, weights.content)
            for stale in sorted(file.parent.glob("*.npz"), key=lambda path: path.stat().st_mtime)[:-_KEPT_PLAYERS]:
                stale.unlink()
    return weights


@dataclass(frozen=True)
class Teacher:
    baseline: OwnRules | None = None  # the rules of the study, whose player every variant starts from

    def __call__(self, rules: Any, strategy: Strategy) -> Weights:
        seed, effort = int(strategy.values["seed"]), strategy.values["effort"]
        if self.baseline is None or _key_of(rules) == _key_of(self.baseline):
            return _taught(rules, None, seed, effort)
        if not adapting.get() and rules.players == self.baseline.players:
            return replace(_taught(self.baseline, None, seed, effort), rules=rules)
        return _taught(rules, self.baseline, seed, effort)
