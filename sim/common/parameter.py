"""A number that a strategy or a house rule reads."""

import math
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Parameter:
    """Its value must lie between `low` and `high`, which is also where `tune` searches."""

    default: Any  # a number or, for a house rule, also a flag or a text
    low: float = -math.inf
    high: float = math.inf
    about: str = ""
