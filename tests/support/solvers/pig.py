"""Pig for two, with no holding at 0 and a win as soon as the goal is reached.

A policy is an array of the chance of holding, by the mover's score, the rival's score and the pot.
"""

import numpy as np


def _solve(goal: int, policies: list[np.ndarray | None]) -> tuple[np.ndarray, np.ndarray]:
    """The mover's chance of winning, and of holding, by seat, score, rival's score and pot. None plays its best.

    A hold raises the sum of the scores, so the sums are solved from the highest down, each by iteration.
    One policy serves for both seats, in half the time.
    """
    wins, holds = np.ones((len(policies), goal, goal, goal + 6)), np.zeros((len(policies), goal, goal, goal))
    for total in range(2 * goal - 2, -1, -1):
        scores = np.arange(max(0, total - goal + 1), min(goal, total + 1))
        change = 1.0
        while change > 1e-9:
            before = wins[:, scores, total - scores, 0]
            for seat, policy in enumerate(policies):
                for pot in range(goal - scores[0] - 1, -1, -1):
                    mine = scores[: goal - pot - scores[0]]
                    theirs = total - mine
                    bust = 1 - wins[seat - 1, theirs, mine, 0]
                    roll = (bust + wins[seat, mine, theirs, pot + 2 : pot + 7].sum(axis=1)) / 6
                    hold = 1 - wins[seat - 1, theirs, mine + pot, 0]
                    chance = 0 if pot == 0 else hold > roll if policy is None else policy[mine, theirs, pot]
                    holds[seat, mine, theirs, pot] = chance
                    wins[seat, mine, theirs, pot] = roll + chance * (hold - roll)
            change = np.abs(wins[:, scores, total - scores, 0] - before).max()
    return wins, holds


def at_random(goal: int) -> np.ndarray:
    return np.full((goal, goal, goal), 0.5)


def hold_at(goal: int, limit: int) -> np.ndarray:
    return np.broadcast_to(np.arange(goal) >= limit, (goal, goal, goal)).astype(float)


def perfect(goal: int) -> np.ndarray:
    return _solve(goal, [None])[1][0]


def first_seat_wins(goal: int, first: np.ndarray | None = None, second: np.ndarray | None = None) -> float:
    """A seat with no policy plays the best reply to the other, so with neither this is perfect play."""
    return float(_solve(goal, [first] if first is second else [first, second])[0][0, 0, 0, 0])
