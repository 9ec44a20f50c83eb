"""The decorator that makes a function a strategy."""

import inspect
import keyword
from collections.abc import Callable, Iterable
from importlib import import_module
from typing import Any

from sim.errors import StrategyError, quoted
from sim.games import game_named
from sim.limits import MAX_PARAMETERS
from sim.strategy import Parameter, Strategy

_RESERVED = {"chance", "luck", "memory", "table", "layout"}


def family(game: str) -> str:
    """The package of a game's strategies."""
    return f"strategies.{game_named(game).key.replace('-', '_')}"


def _parameter(name: str, declared: Any) -> Parameter:
    if name in _RESERVED or name.startswith("_") or keyword.iskeyword(name):
        raise StrategyError(f"A parameter cannot be called {name!r}.")
    parameter = declared if isinstance(declared, Parameter) else Parameter(declared)
    if not isinstance(parameter.default, int | float) or not parameter.low <= parameter.default <= parameter.high:
        raise StrategyError(
            f"The default of {name} must be a number within its range, not {quoted(parameter.default)}."
        )
    return parameter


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
    known = game_named(game).decisions
    decisions = list(known if on is None else on if isinstance(on, Iterable) else [on])
    if not decisions or not all(isinstance(decision, known) for decision in decisions):
        raise StrategyError(f"on= takes decisions of {game}: {', '.join(f'Decision.{d.name}' for d in known)}.")
    if len(parameters) > MAX_PARAMETERS:
        raise StrategyError(f"A strategy may have {MAX_PARAMETERS} parameters at most.")
    declared = {key: _parameter(key, value) for key, value in parameters.items()}

    def make(function: Callable[..., Any]) -> Strategy:
        function = getattr(function, "py_func", function)
        takes = ("race", "params") if picks else ("race", "option", "params")
        if len(inspect.signature(function).parameters) != len(takes):
            raise StrategyError(f"{function.__name__} must take ({', '.join(takes)}).")
        title = name or function.__name__.replace("_", "-")
        partial = len(set(decisions)) < len(known)
        return Strategy(
            game=game,
            name=title,
            function=function,
            decisions=frozenset(map(int, decisions)),
            picks=picks,
            parameters=declared,
            prepare=prepare,
            fallback=import_module(f"{family(game)}.basic").greedy if partial else None,
            source=title if function.__module__.startswith("strategies.") else "",
        )

    return make
