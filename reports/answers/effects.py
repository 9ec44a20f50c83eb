"""Changes in the balance measures, ranked by their size against what a table would notice."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import pandas as pd

from reports.answers.answer import Line
from reports.stories.sections.changes import comparable
from reports.stories.sections.measure_words import LENGTHS, movement, noun_of
from reports.words import scale_of, some_of, upper_first
from sim.common.words import listed, number
from sim.stats.judging import CHANGED, TOO_SMALL, UNRESOLVED
from sim.stats.measures import HEADLINES, is_detail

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
_TOPICS = {"turns": "length", "skill": "skill", "finished": "stalled games", "runaway_50": "the leader's hold"}
_TOPICS |= {f"{thing}_{kind}": f"the {thing}s" for thing in ("seat", "start", "side") for kind in ("advantage", "edge")}
_TOPICS |= {"draws": "draws", "score": "scores", "won": "wins", "lead_changes": "lead changes"}
_FAIRNESS = "less fair", "fairer"
_QUALITIES = {  # when the measure rises, and when it falls
    "turns": ("longer", "shorter"),
    "skill": ("more a matter of skill", "more a matter of luck"),
    "runaway_50": ("easier to lead", "harder to lead"),
    "lead_changes": ("more changeable", "steadier"),
    "finished": ("less likely to stall", "more likely to stall"),
    "won": ("easier to win", "harder to win"),
    "draws": ("more often a draw", "less often a draw"),
    "score": ("higher in its scores", "lower in its scores"),
    **{f"{thing}_{kind}": _FAIRNESS for thing in ("seat", "start", "side") for kind in ("advantage", "edge")},
}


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

    def figure(self, pace: float) -> str:
        """With the fewest decimals that tell the two apart."""
        scale = pace / 60 if self.name in LENGTHS else scale_of(self.unit)
        is_small = self.unit == "points" or max(abs(self.before), abs(self.after)) * scale < 10
        fewest = 2 if self.name == "skill" else int(is_small)
        ends = [[number(scale * end, places) for end in (self.before, self.after)] for places in range(fewest, 4)]
        before, after = next((pair for pair in ends if pair[0] != pair[1]), ends[0])
        if self.unit == "rate":
            return f"{before}% → {after}%"
        unit = " min" if self.name in LENGTHS else " points" if self.unit == "points" else _UNITS.get(self.name, "")
        return f"{before} → {after}{unit}"


class Effect(NamedTuple):
    shift: Shift  # of the most skilled style that shows it
    styles: list[str]  # that clearly show it, that one first
    against: list[str]  # that clearly show the reverse
    size: float

    @property
    def quality(self) -> str:
        return _QUALITIES.get(self.shift.name, ("", ""))[self.shift.after < self.shift.before]

    def line(self, styles: int, pace: float) -> Line:
        name, label, _, before, after = self.shift
        who = "every style" if len(self.styles) == styles > 1 else ", ".join(self.styles)
        who += f"; the reverse for {', '.join(self.against)}" if self.against else ""
        return Line(upper_first(movement(name, after - before, label)), self.shift.figure(pace), who)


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


def effects_in(tables: Mapping[str, pd.DataFrame]) -> list[Effect]:
    """From each style's table of differences, the most skilled first."""
    changed = {style: comparable(rows).loc[lambda each: each["outcome"] == CHANGED] for style, rows in tables.items()}
    columns = ["name", "label", "unit", "baseline", "variant"]
    return ranked({style: [Shift(*row) for row in rows[columns].to_numpy()] for style, rows in changed.items()})


def in_a_phrase(effects: Sequence[Effect]) -> str:
    """As in "longer, and more a matter of luck". It is empty where no word fits the largest effect."""
    qualities = [each.quality for each in effects[:4] if each.quality and not each.against]
    if set(_FAIRNESS) <= set(qualities) or not effects or not effects[0].quality:
        return ""
    return ", and ".join(sorted(list(dict.fromkeys(qualities))[:2], key=len))


def quiet_notes(tables: Iterable[pd.DataFrame], told: Iterable[str] = ()) -> list[str]:
    """Of the main measures that changed for no style, and are not `told` of already."""
    rows = pd.concat([*map(comparable, tables)])
    outcomes = rows[rows["name"].isin(set(HEADLINES) - set(told))].groupby("name", sort=False)["outcome"].agg(set)
    topics = {name: _TOPICS[name] for name in outcomes.index if name in _TOPICS}
    same = [topic for name, topic in topics.items() if outcomes[name] == {TOO_SMALL}]
    open_ = [topic for name, topic in topics.items() if UNRESOLVED in outcomes[name] and CHANGED not in outcomes[name]]
    parts = [f"No change: {', '.join(same[:4])}."] if same else []
    parts += [f"Too few games to tell: {', '.join(open_[:4])}."] if open_ else []
    return [" ".join(parts)] if parts else []


def more_notes(effects: Sequence[Effect]) -> list[str]:
    """Of those that found no room."""
    nouns = [_TOPICS.get(each.shift.name) or noun_of(each.shift.name, each.shift.label) for each in effects]
    return [f"Smaller changes: {some_of(nouns, 2) if nouns[3:] else listed(nouns)}."] if nouns else []
