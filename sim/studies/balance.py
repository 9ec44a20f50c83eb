"""Search ranges of rules for those nearest to some targets."""

import logging
import math
from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path
from random import Random
from typing import Any, Unpack

import pandas as pd

from sim.errors import InputError
from sim.lab import Lab
from sim.measures import units_of
from sim.options import Options, require_new_file
from sim.result import Result
from sim.rules.loading import RulesSource, load_rules
from sim.rules.schema import Rules
from sim.rules.writing import extends_text
from sim.runs.folder import write_file
from sim.strategy import Strategy
from sim.studies.panel import Panel, measure, paired_differences, score
from sim.studies.ranges import Ranges, parse_ranges
from sim.studies.targets import Target, Targets, distance, parse_targets

log = logging.getLogger("insidelane")
Point = tuple[int, ...]  # for each key, which of its values
_EXHAUSTIVE, _SAMPLED, _CLIMBS, _CONFIRMED = 150, 64, 12, 5


class _Search:
    def __init__(
        self, lab: Lab, base: Rules, panel: Panel, ranges: dict[str, list[Any]], targets: dict[str, Target]
    ) -> None:
        self.lab, self.base, self.panel, self.ranges, self.targets = lab, base, panel, ranges, targets
        self.sizes = [len(values) for values in ranges.values()]
        self.found: dict[Point, dict[str, float]] = {}
        self.refused: dict[Point, InputError] = {}

    def settings(self, point: Point) -> dict[str, Any]:
        return {key: values[index] for (key, values), index in zip(self.ranges.items(), point, strict=True)}

    def rules(self, point: Point) -> Rules:
        return load_rules(self.base, self.settings(point), warn=False)

    def playable(self, points: Sequence[Point]) -> dict[Point, Rules]:
        valid = {}
        for point in (point for point in points if point not in self.found and point not in self.refused):
            try:
                rules = self.rules(point)
                self.panel.jobs(rules, 0)
                valid[point] = rules
            except InputError as error:
                self.refused[point] = error
        return valid

    def first_points(self) -> list[Point]:
        if math.prod(self.sizes) <= _EXHAUSTIVE:
            return list(product(*map(range, self.sizes)))
        rng = Random(self.lab.fresh_seed("sample"))
        return [tuple(map(rng.randrange, self.sizes)) for _ in range(_SAMPLED)]

    def _neighbours(self, point: Point) -> Iterator[Point]:
        for key, size in enumerate(self.sizes):
            for step in {-1, 1, -(size // 8), size // 8} - {0}:
                if 0 <= point[key] + step < size:
                    yield (*point[:key], point[key] + step, *point[key + 1 :])

    def best(self, count: int) -> list[Point]:
        return sorted(self.found, key=lambda point: distance(self.found[point], self.targets))[:count]

    def run(self, candidates: dict[Point, Rules], games: int) -> None:
        """Score the candidates, and then the untried neighbours of the best, until there are none."""
        for _ in range(_CLIMBS):
            self.found.update(
                zip(candidates, score(self.lab, self.panel, list(candidates.values()), games), strict=True)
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
            | {"distance": distance(found, self.targets)}
            for point, found in values.items()
        ]
        return pd.DataFrame(rows).sort_values("distance", kind="stable", ignore_index=True)


def balance(
    rules: RulesSource,
    strategies: Sequence[Strategy],
    vary: Ranges,
    targets: Targets,
    *,
    greedy: Strategy,
    expert: Strategy,
    save: str | Path | None = None,
    **options: Unpack[Options],
) -> Result:
    """Screen candidates on a tenth of `games`, confirm the best few, and measure the winner once more."""
    with Lab("balance", options) as lab:
        require_new_file(save, ".toml")
        base, ranges, whole_panel = load_rules(rules), parse_ranges(vary), Panel(strategies, greedy, expert)
        main = whole_panel.jobs(base, lab.seed)["lineup"]
        wanted = parse_targets(targets, units_of(main.setup), lab.margin)
        panel = whole_panel if "skill" in wanted else Panel(strategies, greedy, None)
        search = _Search(lab, base, panel, ranges, wanted)
        candidates = search.playable(search.first_points())
        if not candidates:
            raise next(iter(search.refused.values()))
        lab.open(main.setup, {"vary": ranges, "targets": wanted})
        games = lab.size(main.setup.game.usual_games, [main])
        search.run(candidates, max(games // 10, min(games, 1000)))

        finalists = search.best(_CONFIRMED)
        if math.isinf(distance(search.found[finalists[0]], wanted)):
            raise InputError("The targets could not be measured under any of these rules. Do the games finish?")
        entries = [(search.rules(point), panel) for point in finalists]
        confirmed = {
            point: {name: named.measure.estimate().value for name, named in measures.items()}
            for point, measures in zip(
                finalists, measure(lab, entries, games, lab.fresh_seed("confirm"), "Confirming"), strict=True
            )
        }
        best = min(finalists, key=lambda point: distance(confirmed[point], wanted))
        winner = load_rules(base, {**search.settings(best), "name": f"{base.name[:150]}, balanced"})
        before, after = measure(
            lab, [(base, whole_panel), (winner, whole_panel)], games, lab.fresh_seed("winner"), "The winner"
        )

        aims = ", ".join(f"{name} = {target.value:g}" for name, target in wanted.items())
        text = extends_text(winner, f"Found by insidelane balance, aiming for {aims}.")
        saved = lab.save("balanced.toml", text)
        if save:
            write_file(Path(save), text)
        facts: dict[str, Any] = {
            "keys": list(ranges),
            "winner": search.settings(best),
            "saved": str(save) if save else saved,
        }
        facts |= {
            "targets": {name: target._asdict() for name, target in wanted.items()},
            "combinations": math.prod(search.sizes),
        }
        tables = {"differences": paired_differences(before, {winner.name: after}, lab.margin)}
        return lab.result(
            facts, tables | {"confirmed": search.table(confirmed), "searched": search.table(search.found)}
        )
