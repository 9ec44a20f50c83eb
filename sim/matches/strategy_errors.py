"""Turn a strategy's failure in play into a file and a line."""

import traceback
from collections.abc import Callable
from types import FunctionType

from sim.common.errors import StrategyError
from sim.jit.faults import place_in_code
from sim.jit.fingerprint import Fingerprint
from sim.matches.strategy import Strategy


def _own_files(strategy: Strategy) -> list[str]:
    if strategy.is_python:
        return [strategy.function.__code__.co_filename] if isinstance(strategy.function, FunctionType) else []
    return [each.__code__.co_filename for each in Fingerprint(strategy.function, users_only=True).functions]


def explain_failure(
    strategy: Strategy, error: Exception, game: int, seed: int, moment: str, rerun: Callable[[], object]
) -> StrategyError:
    """Compiled code has no traceback, so `rerun` repeats the decision in plain Python to find the line."""
    cause = str(error) if str(error).startswith("it ") else f"{type(error).__name__}: {error}"
    message = f"The strategy {strategy.label} failed in game {game} of seed {seed}: {cause}."
    try:
        rerun()
    except type(error) as again:
        own = _own_files(strategy)
        frames = [frame for frame in traceback.extract_tb(again.__traceback__) if frame.filename in own]
        if frames:
            message += f" See {place_in_code(frames[-1].filename, frames[-1].lineno or 0)}"
    except Exception:  # Plain Python failed in some other way, which says nothing about this failure.
        pass
    return StrategyError(f"{message}\n{moment}")
