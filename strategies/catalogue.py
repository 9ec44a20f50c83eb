"""The built-in strategies."""

import functools
import pkgutil
from importlib import import_module
from types import ModuleType

from sim.games.registry import module_of
from sim.matches.strategy import Strategy


def package_of(game: str) -> ModuleType:
    return module_of(game, "strategies.{}")


@functools.cache
def _built_in(game: str) -> dict[str, Strategy]:
    package = package_of(game)
    names = sorted(module.name for module in pkgutil.iter_modules(package.__path__))
    modules = (import_module(f"{package.__name__}.{name}") for name in names)
    return {item.name: item for module in modules for item in vars(module).values() if isinstance(item, Strategy)}


def built_in(game: str) -> dict[str, Strategy]:
    """A game's built-in strategies by name: every one defined in its package."""
    return dict(_built_in(game))
