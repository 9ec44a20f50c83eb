"""Goofspiel at random, by listing every way to bid. Level highest bids discard the prize."""

from itertools import permutations, product

import numpy as np


def at_random(ranks: int, players: int) -> tuple[float, float, float]:
    """A seat's chance of winning, the chance of a draw, and a seat's mean score.

    Random bids take no notice of the prizes, so these can come in order.
    """
    prizes = np.arange(1, ranks + 1)
    bids = np.array(list(product(permutations(range(ranks)), repeat=players)))  # by game, seat and prize
    is_highest = bids == bids.max(axis=1, keepdims=True)
    scores = (is_highest & (is_highest.sum(axis=1, keepdims=True) == 1)) @ prizes
    drawn = float(((scores == scores.max(axis=1, keepdims=True)).sum(axis=1) > 1).mean())
    return (1 - drawn) / players, drawn, float(scores.mean())
