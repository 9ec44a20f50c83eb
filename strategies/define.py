"""Make a function a strategy. The built-in ones use this, and users' ones the decorator over it."""

import inspect
import keyword
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial

from numpy.typing import ArrayLike

from sim.common.errors import StrategyError, quoted
from sim.common.limits import MAX_PARAMETERS
from sim.common.parameter import Parameter
from sim.engine.schema import Rules
from sim.games.registry import game_named
from sim.jit.fingerprint import is_ours
from sim.matches.plain_python import takes_params
from sim.matches.strategy import Strategy

_RESERVED = {"chance", "luck", "memory", "table", "layout"}


def _parameter(name: str, declared: float | Parameter) -> Parameter:
    if name in _RESERVED or name.startswith("_") or keyword.iskeyword(name):
        raise StrategyError(f"A parameter cannot be called {name!r}.")
    parameter = declared if isinstance(declared, Parameter) else Parameter(declared)
    if not isinstance(parameter.default, int | float) or not parameter.low <= parameter.default <= parameter.high:
        raise StrategyError(
            f"The default of {name} must be a number within its range, not {quoted(parameter.default)}."
        )
    return parameter


def _decisions(game: str, on: int | Iterable[int] | None) -> frozenset[int]:
    known = game_named(game).decisions
    decisions = list(known if on is None else on if isinstance(on, Iterable) else [on])
    if not decisions or not all(isinstance(decision, known) for decision in decisions):
        raise StrategyError(f"on= takes decisions of {game}: {', '.join(f'Decision.{d.name}' for d in known)}.")
    return frozenset(map(int, decisions))


def _declare(
    game: str, fallback: Strategy | None, on: int | Iterable[int] | None, parameters: Mapping[str, float | Parameter]
) -> Callable[..., Strategy]:
    """Check what a decorator was given. What is returned takes the name, the function and the other fields."""
    decisions = _decisions(game, on)
    if len(parameters) > MAX_PARAMETERS:
        raise StrategyError(f"A strategy may have {MAX_PARAMETERS} parameters at most.")
    checked = {key: _parameter(key, value) for key, value in parameters.items()}
    rest = fallback if decisions != _decisions(game, None) else None
    return partial(Strategy, game_named(game).key, decisions=decisions, parameters=checked, fallback=rest)


def define_in_python(
    game: str,
    function: Callable[..., object],
    fallback: Strategy,
    on: int | Iterable[int] | None = None,
    name: str | None = None,
    parameters: Mapping[str, float | Parameter] | None = None,
) -> Strategy:
    title = name or getattr(function, "__name__", type(function).__name__).strip("<>").replace("_", "-")
    try:
        inspect.signature(function).bind(*range(2 + takes_params(function)))
    except (TypeError, ValueError):
        raise StrategyError(f"{title} must take (view, options) or (view, options, params).") from None
    made = _declare(game, fallback, on, parameters or {})(title, function, picks=True, is_python=True)
    return replace(made, plans=made.fallback is not None)


def define(
    game: str,
    fallback: Strategy | None = None,
    /,
    *,
    on: int | Iterable[int] | None = None,
    name: str | None = None,
    picks: bool = False,
    prepare: Callable[[Rules], ArrayLike] | None = None,
    **parameters: float | Parameter,
) -> Callable[[Callable[..., object]], Strategy]:
    """As `strategies.strategy`, with `fallback` to take the decisions that are not in `on`."""
    declared = _declare(game, fallback, on, parameters)

    def make(function: Callable[..., object]) -> Strategy:
        function = getattr(function, "py_func", function)
        takes = ("race", "params") if picks else ("race", "option", "params")
        if len(inspect.signature(function).parameters) != len(takes):
            raise StrategyError(f"{function.__name__} must take ({', '.join(takes)}).")
        title = name or function.__name__.replace("_", "-")
        source = title if is_ours(function.__module__) else ""
        return declared(title, function, picks=picks, prepare=prepare, source=source)

    return make
