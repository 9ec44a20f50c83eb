"""The keys and values that `sweep` and `balance` vary."""

import math
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from typing import Any

from sim.common.errors import InputError, quoted
from sim.rules.loading import parse_value
from sim.runs.result import plain

Varied = Mapping[str, Iterable[Any] | str] | Sequence[str]
MOST_VALUES = 200


def _steps(text: str) -> list[Any]:
    try:
        first, last, step = map(Decimal, text.split(":"))
        count = math.floor((last - first) / step) + 1
    except (ValueError, ArithmeticError):
        count = 0
    if count < 1:
        raise InputError(f"{quoted(text)} must be FIRST:LAST:STEP, such as 0:1:0.1, or a list such as 1,2,3.")
    values = (first + index * step for index in range(min(count, MOST_VALUES + 1)))
    return [int(value) if value == int(value) else float(value) for value in values]


def _values(key: str, given: Iterable[Any] | str) -> list[Any]:
    if isinstance(given, str):
        given = _steps(given) if ":" in given else map(parse_value, given.split(","))
    values = plain(list(given))
    if not 0 < len(values) <= MOST_VALUES or any(value in ("", None) for value in values):
        raise InputError(f"{key} needs from 1 to {MOST_VALUES} values, none of them empty.")
    if len(set(map(repr, values))) < len(values):
        raise InputError(f"{key} has a value twice.")
    return values


def parse_varied(varied: Varied) -> dict[str, list[Any]]:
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
