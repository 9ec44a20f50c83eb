"""A number of games as people type it."""

import re
from decimal import Decimal

from sim.common.errors import InputError, quoted
from sim.common.limits import MAX_GAMES


def parse_count(count: int | float | str, what: str = "The number of games") -> int:
    """1000000 from 1000000, 1_000_000, 1,000,000, 1e6 or 1M."""
    text = str(count).strip().lower().replace("_", "")
    if re.fullmatch(r"[0-9]{1,3}(,[0-9]{3})+", text):
        text = text.replace(",", "")
    match = re.fullmatch(r"([0-9]{1,20}(?:\.[0-9]{1,20})?(?:e\+?[0-9]{1,2})?)([km]?)", text)
    number = Decimal(match[1]) * {"": 1, "k": 10**3, "m": 10**6}[match[2]] if match else Decimal(0)
    if not 1 <= number <= MAX_GAMES or number % 1:
        raise InputError(
            f"{what} must be a whole number from 1 to {MAX_GAMES:,}, such as 50k or 2M, not {quoted(count)}."
        )
    return int(number)
