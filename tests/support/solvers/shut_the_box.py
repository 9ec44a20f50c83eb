"""Shut the Box, always with two dice."""

from functools import cache
from itertools import combinations
from statistics import fmean


@cache
def chance_from(tiles: frozenset[int], perfect: bool) -> float:
    """Of shutting these open tiles, before the roll. Random play takes each set that makes the total equally often."""
    if not tiles:
        return 1.0
    sets = [chosen for size in range(1, 5) for chosen in combinations(tiles, size) if sum(chosen) <= 12]
    chance = 0.0
    for total in range(2, 13):
        if after := [chance_from(tiles.difference(chosen), perfect) for chosen in sets if sum(chosen) == total]:
            chance += (6 - abs(total - 7)) / 36 * (max(after) if perfect else fmean(after))
    return chance


def wins(tiles: int, *, perfect: bool) -> float:
    return chance_from(frozenset(range(1, tiles + 1)), perfect)
