"""Ranges and names as a reader sees them."""

import math
import re
from collections.abc import Mapping, Sequence

from sim.common.errors import setting
from sim.common.limits import PACE
from sim.common.words import MISSING, counted, is_known, listed, number, percent


def printable(text: object) -> str:
    """Control characters spelt out, so that a name cannot steer a terminal or break a label."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", lambda match: repr(match[0])[1:-1], str(text))


def decimals(low: float, high: float) -> int:
    """Enough for the two ends of an interval to read differently."""
    width = high - low if is_known(low) and is_known(high) else 0
    return min(max(1, math.ceil(-math.log10(width) + 0.3)), 3) if width > 0 else 1


def scale_of(unit: str) -> int:
    return 1 if unit == "number" else 100


def figure_and_range(value: float, low: float, high: float, unit: str, change: bool = False) -> tuple[str, str]:
    """A figure and its interval. A `change` is signed, and a change in a rate is in points."""
    value, low, high = (scale_of(unit) * (math.nan if x is None else x) for x in (value, low, high))
    is_whole = unit == "number" and all(is_known(x) and x == int(x) for x in (value, low, high))
    places = 0 if is_whole else decimals(low, high)
    suffix = {"number": "", "rate": " points" if change else "%", "points": " points"}[unit]
    span = f"{number(low, places, change)} to {number(high, places, change, suffix if suffix == '%' else '')}"
    span = f"exactly {number(low, places, change)}" if low == high else span  # a median, or no change of rules
    return number(value, places, change, suffix), span if is_known(low) and is_known(high) else MISSING


def with_range(value: float, low: float, high: float, unit: str = "rate", change: bool = False) -> str:
    figure, span = figure_and_range(value, low, high, unit, change)
    return figure if span == MISSING else f"{figure} ({span})"


def lower_first(text: str) -> str:
    return text[:1].lower() + text[1:]


def upper_first(text: str) -> str:
    return text[:1].upper() + text[1:]


def settings_text(values: Mapping[str, object]) -> str:
    return ", ".join(f"{key}={setting(value)}" for key, value in values.items())


def some_of(items: Sequence[object], most: int, noun: str = "other", last: str = "and") -> str:
    """A list that names `most` at most, and counts the rest."""
    if len(items) <= most + 1:
        return listed(items, last)
    return listed([*items[:most], counted(len(items) - most, noun)], last)


def points(margin: float) -> str:
    return "1 point" if margin == 1 else f"{margin:g} points"


def short_count(count: int) -> str:
    """As -n takes it."""
    return next(
        (f"{count // size}{sign}" for size, sign in ((10**6, "M"), (1000, "k")) if count % size == 0), str(count)
    )


def equal_share(par: float) -> str:
    return f"an equal share ({percent(par, int(not (100 * par).is_integer()))})"


def amount(value: float, noun: str, places: int) -> str:
    shown = number(value, places)
    return f"1 {noun}" if shown == "1" else f"{shown} {noun}s"


def rounds_and_minutes(turns: float, players: int) -> str:
    return f"{amount(turns / players, 'round', 1)} or about {amount(turns * PACE / 60, 'minute', 0)}"
