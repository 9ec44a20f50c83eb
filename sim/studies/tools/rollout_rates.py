"""From rollouts to a seat's win rate."""

from sim.positions.rollouts import Wins
from sim.stats.estimates import Ratio


def rate_of(wins: Wins, seat: int) -> Ratio:
    return Ratio(wins.by_batch[:, seat + 1], wins.by_batch.sum(axis=1), wins.games, is_rate=True)
