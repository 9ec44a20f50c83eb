"""The Royal Game of Ur by Finkel's rules, solved by value iteration. It is practical for up to three pieces.

A position is the mover's squares and the rival's, each sorted, with 0 for the start and 15 for home.
"""

from collections.abc import Iterator

import numpy as np

Position = tuple[tuple[int, ...], tuple[int, ...]]
_THROWS = np.array([1, 4, 6, 4, 1]) / 16


def _moves(position: Position, throw: int) -> Iterator[tuple[Position, bool]]:
    """Each position that can follow, as its own mover sees it, and whether that is the same player."""
    mine, theirs = position
    for square in set(mine) if throw else ():
        end = square + throw
        if end > 15 or (end < 15 and end in mine) or (end == 8 and end in theirs):
            continue
        moved = list(mine)
        moved[moved.index(square)] = end
        ours = tuple(sorted(moved))
        rivals = tuple(sorted(0 if other == end and 5 <= end <= 12 else other for other in theirs))
        yield ((ours, rivals), True) if end in (4, 8, 14) else ((rivals, ours), False)


def values(pieces: int, *, perfect: bool) -> dict[Position, float]:
    """The mover's chance of winning before the throw, when both play perfectly or both at random."""
    positions: list[Position] = [((0,) * pieces, (0,) * pieces)]
    numbers, starts, targets, is_same = {positions[0]: 0}, [], [], []
    for position in positions:  # The list grows as new ones are reached.
        mine, theirs = position
        for throw in range(5):
            starts.append(len(targets))
            moves = [(position, True)] if min(theirs) == 15 else list(_moves(position, throw))
            for after, same in moves or [((theirs, mine), False)]:
                if after not in numbers:
                    numbers[after] = len(positions)
                    positions.append(after)
                targets.append(numbers[after])
                is_same.append(same)
    first, target, stays = np.array(starts), np.array(targets), np.array(is_same)
    counts = np.diff(first, append=len(target))
    wins, change = np.array([0.0 if min(theirs) == 15 else 0.5 for _, theirs in positions]), 1.0
    while change > 1e-11:
        worth = np.where(stays, wins[target], 1 - wins[target])
        by_throw = np.maximum.reduceat(worth, first) if perfect else np.add.reduceat(worth, first) / counts
        wins, before = by_throw.reshape(-1, 5) @ _THROWS, wins
        change = np.abs(wins - before).max()
    return dict(zip(positions, wins.tolist(), strict=True))


def first_seat_wins(pieces: int, *, perfect: bool) -> float:
    return values(pieces, perfect=perfect)[(0,) * pieces, (0,) * pieces]
