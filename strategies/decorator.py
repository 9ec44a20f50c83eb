"""The decorator that makes a user's function a strategy."""

from collections.abc import Callable, Iterable
from typing import Any

from sim.common.errors import StrategyError
from sim.matches.strategy import Parameter as Parameter
from sim.matches.strategy import Strategy
from strategies.catalogue import built_in
from strategies.define import define


def strategy(
    game: str,
    *,
    on: int | Iterable[int] | None = None,
    name: str | None = None,
    picks: bool = False,
    prepare: Callable[[Any], Any] | None = None,
    **parameters: float | Parameter,
) -> Callable[[Callable[..., Any]], Strategy]:
    """Make `score(race, option, params)` a strategy: the highest score is taken, and ties are random.

    on: the decisions that it takes (all by default); `greedy` takes the rest.
    picks: the function is `pick(race, params)` and returns an option's index.
    prepare: a Python function from the rules to numbers, which the strategy reads as `params.table`.
    Any other keyword declares a parameter: its default, or a `Parameter` with a range.
    """
    if not isinstance(game, str):
        raise StrategyError('The decorator needs the game, as in @strategy("fast111").')
    return define(game, built_in(game)["greedy"], on=on, name=name, picks=picks, prepare=prepare, **parameters)
