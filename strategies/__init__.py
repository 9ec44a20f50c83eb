"""Define strategies, and find them by name or file. docs/strategies.md shows how."""

from sim.lazy import exports

_HOMES = {
    **dict.fromkeys(["Parameter", "strategy"], "define"),
    **dict.fromkeys(["built_in", "find", "lineup", "of_run", "yardsticks"], "lookup"),
}
__all__ = list(_HOMES)
__getattr__ = exports(__name__, _HOMES)
