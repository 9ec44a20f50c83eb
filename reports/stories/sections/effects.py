"""Changes in the balance measures, ranked by their size against what a table would notice."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import pandas as pd

from reports.stories.sections.changes import comparable
from reports.stories.sections.measure_words import LENGTHS
from reports.stories.sections.shared import name_of, skilled_first
from reports.words import scale_of
from sim.common.words import number
from sim.results.kinds import BeforeAndAfter
from sim.stats.judging import CHANGED
from sim.stats.measures import is_detail

# What people would notice over some evenings: of a rate, of a gap or the skill, and as shares of a length and a count.
_RATE, _GAP, _LENGTH, _COUNT = 0.1, 0.05, 0.1, 0.3
# Measures that tell much the same story. The first that has changed speaks for the rest.
_FAMILIES = (
    LENGTHS,
    ("runaway_50", "comeback_50", "runaway_75", "comeback_75", "runaway_25", "comeback_25"),
    ("lead_changes", "drama"),
    ("score", "score_p90", "score_p10"),
)
_UNITS = {"drama": " steps", "seat_edge": " shares", "start_edge": " shares", "side_edge": " shares"}


class Shift(NamedTuple):
    """One measure's move, for one style."""

    name: str
    label: str
    unit: str
    before: float
    after: float

    @property
    def size(self) -> float:
        """1 is about what a table would notice."""
        change = abs(self.after - self.before)
        if self.name == "skill" or self.unit == "points":
            return change / _GAP
        if self.unit == "rate":
            return change / _RATE
        return change / (max(abs(self.before), abs(self.after)) * (_LENGTH if self.name in LENGTHS else _COUNT) or 1)

    def figure(self, pace: float | None) -> str:
        """With the fewest decimals that tell the two apart. With no `pace`, a length stays in turns."""
        scale = pace / 60 if pace and self.name in LENGTHS else scale_of(self.unit)
        is_small = self.unit == "points" or max(abs(self.before), abs(self.after)) * scale < 10
        fewest = 2 if self.name == "skill" else int(is_small)
        ends = [[number(scale * end, places) for end in (self.before, self.after)] for places in range(fewest, 4)]
        before, after = next((pair for pair in ends if pair[0] != pair[1]), ends[0])
        if self.unit == "rate":
            return f"{before}% → {after}%"
        if self.name in LENGTHS:
            return f"{before} → {after} {'min' if pace else 'turns'}"
        return f"{before} → {after}{' points' if self.unit == 'points' else _UNITS.get(self.name, '')}"


class Effect(NamedTuple):
    shift: Shift  # of the most skilled style that shows it
    styles: list[str]  # that clearly show it, that one first
    against: list[str]  # that clearly show the reverse
    size: float


def _is_overshadowed(name: str, names: Iterable[str]) -> bool:
    family = next((each for each in _FAMILIES if name in each), (name,))
    return bool(set(family[: family.index(name)]) & set(names))


def ranked(shifts: Mapping[str, Sequence[Shift]]) -> list[Effect]:
    """From the clear changes of each style, the most skilled first. What only some styles show counts for less."""
    effects, names = [], dict.fromkeys(shift.name for each in shifts.values() for shift in each)
    for name in (name for name in names if not _is_overshadowed(name, names)):
        shown = {style: shift for style, each in shifts.items() for shift in each if shift.name == name}
        first = next(iter(shown.values()))
        same = [style for style, each in shown.items() if (each.after > each.before) == (first.after > first.before)]
        weight = 0.5 + 0.5 * len(same) / len(shifts) if name != "skill" else 1
        weight *= 0.3 if is_detail(name) or name.endswith(("_25", "_75")) else 1
        effects.append(Effect(first, same, [style for style in shown if style not in same], weight * first.size))
    return sorted(effects, key=lambda effect: -effect.size)


def changes_by_style(result: BeforeAndAfter, variant: str) -> dict[str, pd.DataFrame]:
    """The most skilled first."""
    return {name_of(each): each.changes_under(variant) for each in skilled_first(result)}


def effects_in(tables: Mapping[str, pd.DataFrame]) -> list[Effect]:
    """From each style's table of differences, the most skilled first."""
    changed = {style: comparable(rows).loc[lambda each: each["outcome"] == CHANGED] for style, rows in tables.items()}
    columns = ["name", "label", "unit", "baseline", "variant"]
    return ranked({style: [Shift(*row) for row in rows[columns].to_numpy()] for style, rows in changed.items()})
