"""Search ranges of rules for those nearest to some targets."""

import logging
import math
from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path
from random import Random
from typing import Any, Unpack

import pandas as pd

from sim.common.errors import InputError
from sim.engine.schema import Rules
from sim.matches.strategy import Strategy
from sim.rules.loading import RulesSource, load_rules
from sim.rules.writing import extends_text
from sim.runs.result import Result
from sim.stats.estimates import ALPHA
from sim.stats.measures import is_comparable, units_of
from sim.studies.tools.changes import paired_differences
from sim.studies.tools.lineups import Lineups, lineup_facts, measure, score
from sim.studies.tools.options import Options
from sim.studies.tools.study import Study
from sim.studies.tools.targets import Target, Targets, distance, parse_targets
from sim.studies.tools.varying import PLAYERS, Varied, at_edge, parse_varied, same_games

log = logging.getLogger("insidelane")
Point = tuple[int, ...]  # for each key, which of its values
_EXHAUSTIVE, _SAMPLED, _CLIMBS, _CONFIRMED = 150, 64, 12, 5


class _Search:
    def __init__(
        self, study: Study, base: Rules, lineups: Lineups, varied: dict[str, list[Any]], targets: dict[str, Target]
    ) -> None:
        self.study, self.base, self.lineups, self.varied, self.targets = study, base, lineups, varied, targets
        self.sizes = [len(values) for values in varied.values()]
        self.found: dict[Point, dict[str, float]] = {}
        self.refused: dict[Point, InputError] = {}

    def settings(self, point: Point) -> dict[str, Any]:
        return {key: values[index] for (key, values), index in zip(self.varied.items(), point, strict=True)}

    def rules(self, point: Point) -> Rules:
        return load_rules(self.base, self.settings(point), warn=False)

    def playable(self, points: Sequence[Point]) -> dict[Point, Rules]:
        valid = {}
        for point in (point for point in points if point not in self.found and point not in self.refused):
            try:
                rules = self.rules(point)
                self.lineups.matches(rules, 0)
                valid[point] = rules
            except InputError as error:
                self.refused[point] = error
        return valid

    def first_points(self) -> list[Point]:
        if math.prod(self.sizes) <= _EXHAUSTIVE:
            return list(product(*map(range, self.sizes)))
        rng = Random(self.study.fresh_seed("sample"))
        return [tuple(map(rng.randrange, self.sizes)) for _ in range(_SAMPLED)]

    def _neighbours(self, point: Point) -> Iterator[Point]:
        for key, size in enumerate(self.sizes):
            for step in {-1, 1, -(size // 8), size // 8} - {0}:
                if 0 <= point[key] + step < size:
                    yield (*point[:key], point[key] + step, *point[key + 1 :])

    def distance(self, point: Point, values: dict[str, float]) -> float:
        """A gap from par is smaller at a larger table, so it is scaled to the table of the rules as given."""
        scale = int(self.settings(point).get(PLAYERS, self.base.players)) / self.base.players
        alike = {name: value and value * scale for name, value in values.items() if not is_comparable(name, True)}
        return distance(values | alike, self.targets)

    def best(self, count: int) -> list[Point]:
        return sorted(self.found, key=lambda point: self.distance(point, self.found[point]))[:count]

    def run(self, candidates: dict[Point, Rules], games: int) -> None:
        """Score the candidates, and then the untried neighbours of the best, until there are none."""
        for _ in range(_CLIMBS):
            self.found.update(
                zip(candidates, score(self.study, self.lineups, list(candidates.values()), games), strict=True)
            )
            candidates = self.playable([near for point in self.best(3) for near in self._neighbours(point)])
            if not candidates:
                break
        if self.refused:
            log.warning(
                "%d combinations cannot be played and were left out. One: %s",
                len(self.refused),
                next(iter(self.refused.values())),
            )

    def table(self, values: dict[Point, dict[str, float]]) -> pd.DataFrame:
        rows = [
            self.settings(point)
            | {name: found.get(name) for name in self.targets}
            | {"distance": self.distance(point, found)}
            for point, found in values.items()
        ]
        return pd.DataFrame(rows).sort_values("distance", kind="stable", ignore_index=True)


def balance(
    rules: RulesSource,
    strategies: Sequence[Strategy],
    vary: Varied,
    targets: Targets,
    *,
    greedy: Strategy,
    expert: Strategy,
    save: str | Path | None = None,
    **options: Unpack[Options],
) -> Result:
    """Screen candidates on a tenth of `games`, confirm the best few, and measure the winner once more."""
    with Study("balance", options) as study:
        study.check_save(save)
        base, varied, all_lineups = load_rules(rules), parse_varied(vary), Lineups(strategies, greedy, expert)
        main = all_lineups.matches(base, study.seed)["lineup"]
        wanted = parse_targets(targets, units_of(main.setup), study.margin)
        lineups = all_lineups if "skill" in wanted else Lineups(strategies, greedy, None)
        search = _Search(study, base, lineups, varied, wanted)
        candidates = search.playable(search.first_points())
        if not candidates:
            raise next(iter(search.refused.values()))
        study.open(main.setup, {"vary": varied, "targets": wanted})
        games = study.size(main.setup.game.usual_games, [main])
        search.run(candidates, max(games // 10, min(games, 1000)))

        finalists = search.best(_CONFIRMED)
        if math.isinf(search.distance(finalists[0], search.found[finalists[0]])):
            raise InputError("The targets could not be measured under any of these rules. Do the games finish?")
        entries = [(search.rules(point), lineups) for point in finalists]
        confirmed = {
            point: {name: named.measure.estimate().value for name, named in measured.measures.items()}
            for point, measured in zip(
                finalists, measure(study, entries, games, study.fresh_seed("confirm"), "Confirming"), strict=True
            )
        }
        best = min(finalists, key=lambda point: search.distance(point, confirmed[point]))
        winner = load_rules(base, {**search.settings(best), "name": f"{base.name[:150]}, balanced"})
        before, after = measure(
            study, [(base, all_lineups), (winner, all_lineups)], games, study.fresh_seed("winner"), "The winner"
        )

        aims = ", ".join(f"{name} = {target.value:g}" for name, target in wanted.items())
        text = extends_text(winner, f"Found by insidelane balance, aiming for {aims}.")
        saved = study.save("balanced.toml", text)
        facts: dict[str, Any] = {
            "keys": list(varied),
            "winner": search.settings(best),
            "saved": study.save_outside(save, text) or saved,
            "at_edge": at_edge(varied, search.settings(best), lambda point: load_rules(base, point, warn=False)),
            "same_games": same_games([*map(search.settings, search.found)], [*map(repr, search.found.values())]),
            **lineup_facts(before, all_lineups),
        }
        facts |= {
            "targets": {name: target._asdict() for name, target in wanted.items()},
            "combinations": math.prod(search.sizes),
        }
        tables = {"differences": paired_differences(before, {winner.name: after}, study.margin, ALPHA, wanted)}
        return study.result(
            facts, tables | {"confirmed": search.table(confirmed), "searched": search.table(search.found)}
        )
