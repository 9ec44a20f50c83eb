"""The keys and values that `sweep` and `balance` vary."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from typing import Any

from sim.common.errors import InputError, quoted
from sim.engine.schema import PLAYERS
from sim.games.racing.teams import seatings_in
from sim.results.fields import plain
from sim.results.parts import Settings
from sim.rules.loading import parse_value

Varied = Mapping[str, Iterable[object] | str] | Sequence[str]
Values = dict[str, list[Any]]  # by key
MOST_VALUES = 200


def _steps(text: str) -> list[float]:
    try:
        first, last, step = map(Decimal, text.split(":"))
        count = math.floor((last - first) / step) + 1
    except (ValueError, ArithmeticError):
        count = 0
    if count < 1:
        raise InputError(f"{quoted(text)} must be FIRST:LAST:STEP, such as 0:1:0.1, or a list such as 1,2,3.")
    values = (first + index * step for index in range(min(count, MOST_VALUES + 1)))
    return [int(value) if value == int(value) else float(value) for value in values]


def _values(key: str, given: Iterable[object] | str) -> list[object]:
    if isinstance(given, str) and key == "rules.teams" and "+" in given:
        given = seatings_in(given)
    elif isinstance(given, str):
        given = _steps(given) if ":" in given else map(parse_value, given.split(","))
    values = plain(list(given))
    if not 0 < len(values) <= MOST_VALUES or any(value in ("", None) for value in values):
        raise InputError(f"{key} needs from 1 to {MOST_VALUES} values, none of them empty.")
    if len(set(map(repr, values))) < len(values):
        raise InputError(f"{key} has a value twice.")
    return values


def parse_varied(varied: Varied) -> Values:
    """From {"rules.laps": [1, 2]} or from texts such as "strategy.rate=0:1:0.1"."""
    if isinstance(varied, Mapping):
        pairs = list(varied.items())
    else:
        texts = [varied] if isinstance(varied, str) else varied
        if malformed := [text for text in texts if "=" not in text]:
            raise InputError(f"{quoted(malformed[0])} must be KEY=VALUES, such as rules.laps=1,2,3.")
        pairs = [(key.strip(), values) for key, _, values in (text.partition("=") for text in texts)]
    if not pairs or len(dict(pairs)) < len(pairs):
        raise InputError("Give at least one key to vary, and each key once.")
    return {key: _values(key, values) for key, values in pairs}


def at_edge(varied: Values, best: Settings, play: Callable[[Settings], object]) -> list[str]:
    """The keys whose best value is the first or last of those tried, though `play` accepts one beyond it."""
    keys = []
    for key, values in varied.items():
        if len(values) < 2 or not all(type(value) in (int, float) for value in values) or key == PLAYERS:
            continue
        step = 1e-6 if key.startswith("strategy.") else 1
        for end, beyond in ((min(values), -step), (max(values), step)):
            with suppress(InputError):
                if best[key] == end:
                    play({**best, key: end + beyond})
                    keys.append(key)
    return keys


def same_games(points: Sequence[Settings], signatures: Sequence[object]) -> list[list[Settings]]:
    """The groups of points that played the very same games."""
    groups = defaultdict(list)
    for point, signature in zip(points, signatures, strict=True):
        groups[signature].append(point)
    return [group for group in groups.values() if len(group) > 1]
