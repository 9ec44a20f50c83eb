"""Search combinations of values of rules for those nearest to some targets."""

import logging
import math
from collections.abc import Iterator, Sequence
from itertools import product
from random import Random

import pandas as pd

from sim.common.context import set_to
from sim.common.errors import InputError
from sim.engine.schema import PLAYERS, Rules
from sim.matches.fitting import adapting
from sim.results.parts import Settings
from sim.rules.loading import load_rules
from sim.runs.trial import Trial
from sim.stats.measures import is_comparable
from sim.studies.comparing.lineups import REACH, Lineups, score
from sim.studies.comparing.targets import Target, blur, distance
from sim.studies.comparing.varying import Values
from sim.studies.running.study import Study

log = logging.getLogger("insidelane")
Point = tuple[int, ...]  # for each key, which of its values
_EXHAUSTIVE, _SAMPLED, _CLIMBS = 150, 64, 12
_EARLY_SHARES, _FEWEST_GAMES = (8, 4, 2), 500  # an eighth of the games, and so on


def first_points(study: Study, varied: Values) -> list[Point]:
    sizes = [len(values) for values in varied.values()]
    if math.prod(sizes) <= _EXHAUSTIVE:
        return list(product(*map(range, sizes)))
    rng = Random(study.fresh_seed("sample"))
    return [tuple(map(rng.randrange, sizes)) for _ in range(_SAMPLED)]


def _settings(varied: Values, point: Point) -> Settings:
    return {key: values[index] for (key, values), index in zip(varied.items(), point, strict=True)}


def require_some_rules(study: Study, base: Rules, varied: Values) -> None:
    """So that a misspelt key is refused before any player is compiled or trained."""
    errors = []
    for point in first_points(study, varied):
        try:
            load_rules(base, _settings(varied, point), warn=False)
            return
        except InputError as error:
            errors.append(error)
    raise errors[0]


class Search:
    def __init__(self, study: Study, base: Rules, lineups: Lineups, varied: Values, targets: dict[str, Target]) -> None:
        self.study, self.base, self.lineups, self.varied, self.targets = study, base, lineups, varied, targets
        self.sizes = [len(values) for values in varied.values()]
        self.found: dict[Point, dict[str, float]] = {}
        self.refused: dict[Point, InputError] = {}

    def settings(self, point: Point) -> Settings:
        return _settings(self.varied, point)

    def rules(self, point: Point) -> Rules:
        return load_rules(self.base, self.settings(point), warn=False)

    def playable(self, points: Sequence[Point]) -> dict[Point, Rules]:
        valid = {}
        for point in (point for point in points if point not in self.found and point not in self.refused):
            try:
                rules = self.rules(point)
                with set_to(adapting, False):
                    self.lineups.matches(rules, 0)
                valid[point] = rules
            except InputError as error:
                self.refused[point] = error
        return valid

    def _neighbours(self, point: Point) -> Iterator[Point]:
        for key, size in enumerate(self.sizes):
            for step in {-1, 1, -(size // 8), size // 8} - {0}:
                if 0 <= point[key] + step < size:
                    yield (*point[:key], point[key] + step, *point[key + 1 :])

    def distance(self, point: Point, values: dict[str, float]) -> float:
        """A gap from par is smaller at a larger table, so it is scaled to the table of the rules as given."""
        scale = int(str(self.settings(point).get(PLAYERS, self.base.players))) / self.base.players
        alike = {name: value and value * scale for name, value in values.items() if not is_comparable(name, True)}
        return distance(values | alike, self.targets)

    def best(self, count: int) -> list[Point]:
        return sorted(self.found, key=lambda point: self.distance(point, self.found[point]))[:count]

    def best_for_each_target(self) -> list[Point]:
        aims = [{name: aim} for name, aim in self.targets.items() if name != "finished"]
        return [min(self.found, key=lambda point: distance(self.found[point], aim)) for aim in aims]

    def _screen(self, candidates: dict[Point, Rules], games: int, finalists: int) -> None:
        """One that falls out of reach of the finalists keeps the values of the games that it has had."""
        may_drop, begun = self.study.stops_early and not self.lineups.bars, dict[str, Trial]()
        for few in (games // share for share in _EARLY_SHARES):
            if not may_drop or few < _FEWEST_GAMES or len(candidates) <= finalists:
                continue
            scores, blurs = score(self.study, self.lineups, list(candidates.values()), few, self.targets, begun), {}
            for point, values in zip(candidates, scores, strict=True):
                self.found[point] = {name: value for name, value in values.items() if not name.startswith(REACH)}
                blurs[point] = blur({name: values.get(REACH + name) for name in self.targets}, self.targets)
            distances = {point: self.distance(point, values) for point, values in self.found.items()}
            to_beat = distances[self.best(finalists)[-1]]
            candidates = {at: each for at, each in candidates.items() if not distances[at] - blurs[at] > to_beat}
        scores = score(self.study, self.lineups, list(candidates.values()), games, begun=begun or None)
        self.found.update(zip(candidates, scores, strict=True))

    def run(self, candidates: dict[Point, Rules], games: int, finalists: int) -> None:
        """Score the candidates, and then the untried neighbours of the best, until there are none."""
        for _ in range(_CLIMBS):
            self._screen(candidates, games, finalists)
            candidates = self.playable([near for point in self.best(3) for near in self._neighbours(point)])
            if not candidates:
                break
        if errors := list(self.refused.values()):
            log.warning("%d combinations cannot be played and were left out. One: %s", len(errors), errors[0])

    def table(self, values: dict[Point, dict[str, float]]) -> pd.DataFrame:
        rows = []
        for point, found in values.items():
            aims = {name: found.get(name) for name in self.targets}
            rows.append({**self.settings(point), **aims, "distance": self.distance(point, found)})
        return pd.DataFrame(rows).sort_values("distance", kind="stable", ignore_index=True)
