"""Learned players: those that `train` saves, and `champion`."""

import functools
from dataclasses import replace
from pathlib import Path

from sim.common.errors import InputError
from sim.engine.parts import required
from sim.games.registry import is_own
from sim.learning.weights import Weights, read_weights
from sim.matches.strategy import LEARNED, Strategy
from strategies.catalogue import built_in, players_of
from strategies.define import define
from strategies.game_players import Learner

CHAMPION = "champion"


def learner_of(game: str) -> Learner:
    if is_own(game):
        raise InputError("In a game of your own, champion learns each set of rules by itself. Leave --learn out.")
    if (learner := players_of(game).learner) is None:
        raise InputError(f"No player can learn {game}: nothing says what it would look at.")
    return learner


def learned(game: str, *weights: Weights) -> Strategy:
    """With weights for each number of players that it can play."""
    learner, base = learner_of(game), built_in(game)[required(players_of(game).expert)]
    made = define(game, base, on=learner.decisions, name=LEARNED, picks=True)(learner.policy)
    return replace(made, weights=weights, parts=(base,), needs_its_board=learner.needs_its_board)


@functools.cache
def champion(game: str) -> Strategy:
    files = sorted(Path(__file__).with_name("champions").glob(f"{game}-*.npz"))
    return replace(learned(game, *map(read_weights, files)), name=CHAMPION)
