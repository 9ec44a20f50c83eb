"""One way of rounding, so that a figure reads the same wherever it is shown."""

from decimal import ROUND_HALF_UP, Context, Decimal


def rounded(value: float, places: int) -> Decimal:
    """Halves go up, as by hand. The noise of binary fractions is dropped first, or it would decide them."""
    return Decimal(f"{value:.12g}").quantize(Decimal(10) ** -places, ROUND_HALF_UP, Context(prec=400)) + 0
