"""What `balance` aims for, and how far a set of rules is from it."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import pandas as pd

from sim.common.errors import InputError, quoted, suggest
from sim.stats.judging import NOT_COMPARABLE
from sim.studies.comparing.card_strength import STRENGTH

Targets = Mapping[str, float | str | tuple[float, float]] | Sequence[str]
MEETS, MAY_MEET, MISSES = "meets", "may meet", "misses"
_RATE_TOLERANCE, _NUMBER_TOLERANCE, _LEAST_TOLERANCE = 0.02, 0.05, 0.01


class Target(NamedTuple):
    value: float
    tolerance: float

    def outcome(self, low: float, high: float) -> str:
        """Of a figure with this range."""
        least, most = self.value - self.tolerance, self.value + self.tolerance
        if least <= low and high <= most:
            return MEETS
        return MAY_MEET if low <= most and least <= high else MISSES

    def is_further_off(self, low: float, high: float, before: float) -> bool:
        """Whether the whole range lies beyond the tolerance, and further away than the figure before."""
        return max(low - self.value, self.value - high) > max(abs(before - self.value), self.tolerance)


def _number(name: str, given: float | str, unit: str) -> float:
    text = str(given).strip()
    try:
        number = float(text.removesuffix("%")) / (100 if text.endswith("%") and unit != "number" else 1)
    except ValueError:
        number = math.nan
    if not math.isfinite(number) or (text.endswith("%") and unit == "number"):
        raise InputError(f"The target for {name} must be VALUE or VALUE:TOLERANCE in numbers, not {quoted(given)}.")
    if unit != "number" and not (-1 if name.startswith(STRENGTH) else 0) <= number <= 1:
        raise InputError(
            f"{name} is {'in points' if unit == 'points' else 'a rate'}, so write {quoted(given)} as a fraction or "
            f"with a per cent sign: {'0.02 or 2% for 2 points' if unit == 'points' else '0.6 or 60%'}."
        )
    return number


def _pairs(targets: Targets) -> list[tuple[str, float | str | tuple[float, float]]]:
    if isinstance(targets, Mapping):
        return list(targets.items())
    return [(name.strip(), value) for name, _, value in (text.partition("=") for text in targets)]


def strengths_among(targets: Targets) -> list[str]:
    """Their names as they were typed."""
    return [name for name, _ in _pairs(targets) if name.lower().startswith(STRENGTH)]


def parse_targets(
    targets: Targets,
    units: Mapping[str, str],
    margin: float,
    spellings: Mapping[str, str] | None = None,
    tolerances: Mapping[str, float] | None = None,
) -> dict[str, Target]:
    """From {"turns": 40} or texts such as "turns=40:2". `units` are those of the measures that there are.

    `spellings` gives the measure for a name as it was typed, and `tolerances` the default where the unit does not.
    """
    pairs = [((spellings or {}).get(name, name), given) for name, given in _pairs(targets)]
    if not pairs or len(dict(pairs)) < len(pairs):
        raise InputError("Give at least one target, such as seat_advantage=0, and each measure once.")
    parsed = {}
    for name, given in pairs:
        if name not in units:
            raise InputError(f"Unknown measure {quoted(name)}. {suggest(name, [*units, STRENGTH + 'CARD'])}")
        parts = given if isinstance(given, tuple) else str(given).split(":", 1)
        value, *tolerance = (_number(name, part, units[name]) for part in parts)
        of_a_number = max(_NUMBER_TOLERANCE * abs(value), _LEAST_TOLERANCE)
        usual = {"points": margin / 100, "rate": _RATE_TOLERANCE, "number": of_a_number}[units[name]]
        parsed[name] = Target(value, tolerance[0] if tolerance else (tolerances or {}).get(name, usual))
        if parsed[name].tolerance <= 0:
            raise InputError(f"The tolerance for {name} must be above 0.")
    # Rules under which games stall must not win by default.
    return {**parsed, "finished": parsed.get("finished", Target(1, _RATE_TOLERANCE))}


def distance(values: Mapping[str, float | None], targets: Mapping[str, Target]) -> float:
    """The root of the summed squares of the misses, each in units of its tolerance."""
    found = {name: math.nan if (value := values.get(name)) is None else value for name in targets}
    misses = [(found[name] - aim.value) / aim.tolerance for name, aim in targets.items()]
    return math.inf if any(map(math.isnan, misses)) else math.hypot(*misses)


def blur(reaches: Mapping[str, float | None], targets: Mapping[str, Target]) -> float:
    """How far luck may have moved a distance, from how far the range of each measure reaches."""
    return distance(reaches, {name: Target(0, aim.tolerance) for name, aim in targets.items()})


def further_off(changes: pd.DataFrame, targets: Mapping[str, Target]) -> list[str]:
    rows = changes[changes["name"].isin(list(targets)) & (changes["outcome"] != NOT_COMPARABLE)].itertuples()
    return [
        row.name for row in rows if targets[row.name].is_further_off(row.variant_low, row.variant_high, row.baseline)
    ]


def nearer(changes: pd.DataFrame, targets: Mapping[str, Target]) -> list[str]:
    """The targets whose whole range afterwards is nearer than the figure before, or that clearly changed that way."""
    names = []
    for row in changes[changes["name"].isin(list(targets))].itertuples():
        figures = row.baseline, row.variant, row.variant_low, row.variant_high
        before, after, *ends = (abs(each - targets[row.name].value) for each in figures)
        if max(ends) < before or (after < before and (row.changed or row.outcome == NOT_COMPARABLE)):
            names.append(row.name)
    return names
