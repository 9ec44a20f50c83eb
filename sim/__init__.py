"""The simulator: rules, engines, runs, statistics and studies. docs/python.md shows its use."""

from sim.lazy import exports
from sim.version import __version__ as __version__

_HOMES = {
    "InputError": "errors",
    "InsidelaneError": "errors",
    "StrategyError": "errors",
    "Result": "result",
    "Rules": "rules.schema",
    "Run": "result",
    "Strategy": "strategy",
    "load_rules": "rules.loading",
    "open_run": "studies.opening",
    **{name: f"studies.{name}" for name in ("balance", "cards", "compare", "simulate", "sweep", "tournament", "tune")},
}
__all__ = list(_HOMES)
__getattr__ = exports(__name__, _HOMES)
