"""Learned players: those that `train` saves, and `champion`."""

import functools
from dataclasses import replace
from pathlib import Path

from sim.games.registry import module_of
from sim.learning.weights import Weights, read_weights
from sim.matches.strategy import LEARNED, Strategy
from strategies.catalogue import built_in
from strategies.define import define

CHAMPION = "champion"


def learned(game: str, *weights: Weights) -> Strategy:
    """With weights for each number of players that it can play."""
    learner = module_of(game, "strategies.{}.learner")
    teacher = built_in(game)["expert"]
    made = define(game, teacher, on=learner.DECISIONS, name=LEARNED, picks=True)(learner.think)
    return replace(made, weights=weights, parts=(teacher,), needs_its_board=learner.NEEDS_ITS_BOARD)


@functools.cache
def champion(game: str) -> Strategy:
    files = sorted(Path(__file__).with_name("champions").glob(f"{game}-*.npz"))
    return replace(learned(game, *map(read_weights, files)), name=CHAMPION)
