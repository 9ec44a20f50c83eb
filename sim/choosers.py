"""Wrap a strategy's function as compiled code that takes a decision."""

import functools
import math
from collections.abc import Callable
from typing import Any

from sim.games import game_named
from sim.limits import MAX_PARAMETERS
from sim.native.bits import either, rarely, shift_down
from sim.native.compiler import Compiled, compiled, kernel
from sim.native.records import DOUBLE, LONG, address_of, field, record, record_at, table, view_at
from sim.referee import MEMORY_CELLS, Driver
from sim.strategy import Strategy
from sim.strategy_errors import explain_compile_error
from sim.streams import next_word

Chooser = Callable[[int, int, int], int]
_TO_FRACTION = 2.0**-53


@functools.cache
def params_view(names: tuple[str, ...]) -> Any:
    """A record laid out as referee.Params, with a name for each value."""
    members = {
        **{name: field(DOUBLE) for name in names},
        "_unused": field(DOUBLE, MAX_PARAMETERS - len(names)),
        "chance": field(DOUBLE),
        "luck": field(LONG),
        "memory": field(DOUBLE, MEMORY_CELLS, scratch=True),
        "table": table(DOUBLE),
    }
    return record(type("Params", (), members))


@kernel
def _draw_chance(driver: Driver) -> None:
    driver.params.luck = next_word(driver.stream)
    driver.params.chance = shift_down(driver.params.luck, 11) * _TO_FRACTION


def _picker(race_type: Any, params_type: Any, pick: Callable[..., Any]) -> Chooser:
    def choose(race_address: int, driver_address: int, count: int) -> int:
        driver = record_at(Driver, driver_address)
        record_at(race_type, race_address).option_count = count
        _draw_chance(driver)
        index = pick(view_at(race_type, race_address), view_at(params_type, address_of(driver.params)))
        if rarely((index != int(index)) | (index < 0) | (index >= count)):
            raise ValueError("it picked an option that is not on offer")
        return int(index)

    return choose


def _scorer(race_type: Any, params_type: Any, score: Callable[..., Any], option_at: Callable[..., Any]) -> Chooser:
    def choose(race_address: int, driver_address: int, count: int) -> int:
        race, driver = view_at(race_type, race_address), record_at(Driver, driver_address)
        record_at(race_type, race_address).option_count = count
        _draw_chance(driver)
        params = view_at(params_type, address_of(driver.params))
        best, best_score, best_lot = 0, -math.inf, -1
        for index in range(count):
            points = float(score(race, option_at(race, index), params))
            if rarely(math.isnan(points)):
                raise ValueError("it scored an option as NaN (not a number)")
            # Each option draws a lot, and the highest lot settles a tie: fair, and needs no second pass.
            lot = shift_down(next_word(driver.stream), 1)
            better = (points > best_score) | ((points == best_score) & (lot > best_lot))
            best, best_lot = either(better, index, best), either(better, lot, best_lot)
            best_score = max(best_score, points)
        return best

    return choose


def _compile(game: str, function: Callable[..., Any], picks: bool, names: tuple[str, ...], name: str) -> Compiled:
    race_type, option_at, params_type = game_named(game).race, game_named(game).option_at, params_view(names)
    entry = _picker(race_type, params_type, function) if picks else _scorer(race_type, params_type, function, option_at)
    return compiled(entry, f"the strategy {name}", is_chooser=True)


# Ours cannot change while the program runs. A user's is looked over for edits every time.
_compile_once = functools.cache(_compile)


def chooser(strategy: Strategy) -> Compiled:
    make = _compile_once if strategy.function.__module__.startswith("strategies.") else _compile
    try:
        return make(strategy.game, strategy.function, strategy.picks, tuple(strategy.parameters), strategy.name)
    except Exception as error:  # Numba reports a user's mistakes under many types.
        raise explain_compile_error(strategy, error) from error
