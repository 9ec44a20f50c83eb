"""Learned players: those that `train` saves, and `champion`."""

import functools
from dataclasses import replace
from pathlib import Path

from sim.common.errors import InputError
from sim.engine.parts import required
from sim.games.registry import is_own
from sim.learning.weights import Weights, read_weights
from sim.matches.revision import LEARNED_STEERING, revision_in_use
from sim.matches.strategy import LEARNED, Strategy
from strategies.catalogue import built_in, players_of
from strategies.define import define
from strategies.game_players import Learner

CHAMPION = "champion"
_CHAMPIONS = Path(__file__).with_name("champions")


def learner_of(game: str, features: int | None = None) -> Learner:
    """For weights with these features, or else the one that trains new players in the revision in use."""
    if is_own(game):
        raise InputError("In a game of your own, champion learns each set of rules by itself. Leave --learn out.")
    players = players_of(game)
    if players.learner is None:
        raise InputError(f"No player can learn {game}: nothing says what it would look at.")
    learners = [*players.older_learners, players.learner]
    if features is None:
        return learners[-1 if revision_in_use() >= LEARNED_STEERING else 0]
    for learner in learners:
        if learner.features == features:
            return learner
    raise InputError(f"That player of {game} is from another version of insidelane. Train it again with this one.")


def learned(game: str, *weights: Weights) -> Strategy:
    """With weights for each number of players that it can play, all of the same features."""
    learner = learner_of(game, weights[0].features if weights else None)
    base = built_in(game)[required(players_of(game).expert)]
    made = define(game, base, on=learner.decisions, name=LEARNED, picks=True)(learner.policy)
    fallback = base if learner.calls_expert else made.fallback
    parts = (base,) if learner.asks_expert else ()
    return replace(made, weights=weights, parts=parts, fallback=fallback, needs_its_board=learner.needs_its_board)


@functools.cache
def _champion_in(folder: Path, game: str) -> Strategy:
    return replace(learned(game, *map(read_weights, sorted(folder.glob(f"{game}-*.npz")))), name=CHAMPION)


def champion(game: str) -> Strategy:
    """A run goes on with the champion that began it, and the oldest runs hold no copy of its weights."""
    former = _CHAMPIONS / "revision-2"
    is_former = revision_in_use() < LEARNED_STEERING and any(former.glob(f"{game}-*.npz"))
    return _champion_in(former if is_former else _CHAMPIONS, game)
