"""The decorator that makes a user's function a strategy."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from sim.common.errors import StrategyError, quoted
from sim.matches.strategy import Parameter as Parameter
from sim.matches.strategy import Strategy
from strategies.catalogue import built_in
from strategies.define import define
from strategies.lookup import find


def strategy(
    game: str,
    *,
    on: int | Iterable[int] | None = None,
    name: str | None = None,
    picks: bool = False,
    prepare: Callable[[Any], Any] | None = None,
    base: str | float | Parameter | None = None,
    **parameters: float | Parameter,
) -> Callable[[Callable[..., Any]], Strategy]:
    """Make `score(race, option, params)` a strategy: the highest score is taken, and ties are random.

    on: the decisions that it takes (all by default); its base takes the rest.
    base: the built-in strategy that it builds on, `greedy` by default, whose scores `base_score` gives.
    picks: the function is `pick(race, params)` and returns an option's index.
    prepare: a Python function from the rules to numbers, which the strategy reads as `params.table`.
    Any other keyword declares a parameter: its default, or a `Parameter` with a range.
    """
    if not isinstance(game, str):
        raise StrategyError('The decorator needs the game, as in @strategy("fast111").')
    if isinstance(base, int | float | Parameter):  # A parameter may have this name too.
        parameters, base = {**parameters, "base": base}, None
    fallback = find(game, base or "greedy")
    if fallback.source not in built_in(game) or fallback.name == "random":
        raise StrategyError(
            f"base= takes the name of one built-in strategy that scores its options, not {quoted(base)}."
        )
    make = define(game, fallback, on=on, name=name, picks=picks, prepare=prepare, **parameters)
    return lambda function: replace(make(function), parts=(fallback,) * (fallback.name != "greedy"))
