"""The decorators that make a user's function a strategy."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from numpy.typing import ArrayLike

from sim.common.errors import StrategyError, quoted
from sim.common.parameter import Parameter as Parameter
from sim.engine.schema import Rules
from sim.games.registry import is_own
from sim.matches.strategy import Strategy
from strategies.catalogue import built_in, players_of
from strategies.define import define, define_in_python
from strategies.lookup import find


def _base(game: str, name: str | None) -> Strategy:
    if not isinstance(game, str):
        raise StrategyError('The decorator needs the game, as in @strategy("fast111").')
    base = find(game, name or players_of(game).usual)
    if base.source not in built_in(game) or (name and base.name == "random"):
        raise StrategyError(
            f"base= takes the name of one built-in strategy that scores its options, not {quoted(name)}."
        )
    return base


def _on_its_base(made: Strategy, base: Strategy) -> Strategy:
    return replace(made, parts=() if base.name == players_of(base.game).usual else (base,))


def strategy(
    game: str,
    *,
    on: int | Iterable[int] | None = None,
    name: str | None = None,
    picks: bool = False,
    prepare: Callable[[Rules], ArrayLike] | None = None,
    base: str | float | Parameter | None = None,
    **parameters: float | Parameter,
) -> Callable[[Callable[..., object]], Strategy]:
    """Make `score(race, option, params)` a strategy: the highest score is taken, and ties are random.

    on: the decisions that it takes (all by default); its base takes the rest.
    base: the built-in strategy that it builds on, `greedy` by default, whose scores `base_score` gives.
    picks: the function is `pick(race, params)` and returns an option's index.
    prepare: a Python function from the rules to numbers, which the strategy reads as `params.table`.
    Any other keyword declares a parameter: its default, or a `Parameter` with a range.
    """
    if isinstance(base, int | float | Parameter):  # A parameter may have this name too.
        parameters, base = {**parameters, "base": base}, None
    fallback = _base(game, base)
    if is_own(game):
        raise StrategyError(f"A compiled strategy for {game} takes @strategy from sim.game, with no game in brackets.")
    make = define(game, fallback, on=on, name=name, picks=picks, prepare=prepare, **parameters)
    return lambda function: _on_its_base(make(function), fallback)


def python_strategy(
    game: str,
    *,
    on: int | Iterable[int] | None = None,
    name: str | None = None,
    base: str | None = None,
    **parameters: float | Parameter,
) -> Callable[[Callable[..., object]], Strategy]:
    """Make `choose(view, options, params)` a strategy. It is not compiled, so it is slow and may use any library.

    It returns an option or its index, and may leave out `params`. The keywords are those of `strategy`.
    """
    fallback = _base(game, base)
    return lambda function: _on_its_base(define_in_python(game, function, fallback, on, name, parameters), fallback)
