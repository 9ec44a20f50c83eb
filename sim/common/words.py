"""Numbers and lists as a reader sees them, so that a figure reads the same wherever it is shown."""

import math
import os
import re
import shlex
from collections.abc import Iterable
from decimal import ROUND_HALF_UP, Context, Decimal

MISSING = "n/a"


def rounded(value: float, places: int) -> Decimal:
    """Halves go up, as by hand. The noise of binary fractions is dropped first, or it would decide them."""
    return Decimal(f"{value:.12g}").quantize(Decimal(10) ** -places, ROUND_HALF_UP, Context(prec=400)) + 0


def is_known(number: float | None) -> bool:
    return number is not None and math.isfinite(number)


def number(value: float, places: int = 1, signed: bool = False, suffix: str = "") -> str:
    if not is_known(value):
        return MISSING
    shown = rounded(value, places)
    return f"{shown:{'+' if signed and shown else ''},.{places}f}".replace("-", "−") + suffix


def percent(rate: float, places: int = 1) -> str:
    return number(100 * rate, places, suffix="%") if is_known(rate) else MISSING


def listed(items: Iterable[object], last: str = "and") -> str:
    texts = [str(item) for item in items]
    return f"{', '.join(texts[:-1])} {last} {texts[-1]}" if len(texts) > 1 else "".join(texts)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def command_line(words: Iterable[object]) -> str:
    """As it would be typed at this system's prompt. cmd.exe and PowerShell agree only on double quotes."""
    if os.name != "nt":
        # A shell expands ~ only outside quotes.
        return " ".join(f"~/{shlex.quote(w[2:])}" if w.startswith("~/") else shlex.quote(w) for w in map(str, words))
    return " ".join(word if re.fullmatch(r"[\w.:=+/\\-]+", word) else f'"{word}"' for word in map(str, words))


def key_spelling(text: str) -> str:
    return re.sub(r"[\s-]+", "_", text.strip().lower())
