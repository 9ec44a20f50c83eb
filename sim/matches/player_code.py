"""A strategy as the records of a player, with the address of the code that takes each decision."""

from collections.abc import Callable
from functools import partial

from sim.engine.players import Player
from sim.games.registry import game_named
from sim.jit.fingerprint import is_ours
from sim.jit.records import fill
from sim.matches.compiling import compile_answering, compile_scorer, compile_stand_in, compile_strategy
from sim.matches.plain_python import link_to_python
from sim.matches.strategy import Strategy


def is_compiled_by_us(strategy: Strategy) -> bool:
    """Whether its code is our own, and the same under any rules."""
    return is_ours(strategy.function.__module__) and not (strategy.install or strategy.is_python)


def _by_decision(strategy: Strategy, address_for: Callable[[Strategy], int]) -> list[int]:
    """For each decision, the code of the strategy or of the fallback that takes it."""
    own, decisions = address_for(strategy), game_named(strategy.game).decisions
    if strategy.decisions >= set(decisions) or strategy.fallback is None:
        return [own] * len(decisions)
    if strategy.fallback in strategy.parts:
        others = [compile_stand_in(strategy.game).address] * len(decisions)
    else:
        others = _by_decision(strategy.fallback, address_for)
    return [own if decision in strategy.decisions else others[decision] for decision in decisions]


def _choosing(strategy: Strategy) -> int:
    if strategy.install:  # Its code depends on the rules, and is put in as it takes its seat.
        return 0
    if strategy.is_python:
        return link_to_python().address
    return compile_strategy(strategy).address


def _scoring(whole: Strategy, strategy: Strategy) -> int:
    """0 where it only picks, or plays as greedy does."""
    return 0 if strategy.picks or strategy.name == "greedy" else compile_scorer(strategy, whole).address


def answering(strategy: Strategy) -> int:
    """A compiled strategy knows nothing of a house rule's questions, so it goes by what the rule says of them."""
    if (strategy.is_python and strategy.fallback is None) or strategy.source == "random" or strategy.weights:
        return _choosing(strategy)
    return compile_answering(strategy.game).address


def _player(strategy: Strategy, chooses: bool = True, scores_for: Strategy | None = None) -> Player:
    player = Player()
    fill(player.params._values, list(strategy.values.values()))
    fill(player.code, _by_decision(strategy, _choosing) if chooses else [])
    fill(player.scorers, _by_decision(strategy, partial(_scoring, scores_for)) if scores_for else [])
    return player


def with_parts(strategy: Strategy) -> list[Player]:
    """A player for the strategy, and then one for each of its parts."""
    has_base = strategy.fallback in strategy.parts
    return [_player(strategy), *(_player(part, has_base, strategy) for part in strategy.parts_as_set())]
