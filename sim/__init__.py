"""The simulator: rules, engines, runs, statistics and studies. docs/reference/python.md shows its use."""

from importlib import import_module

from sim.common import display
from sim.common.lazy import exports
from sim.version import __version__ as __version__

__insidelane__ = True  # see jit/fingerprint.py
display.draw_with(lambda: import_module("reports.notebook"))

_STUDIES = "advise balance cards checkup compare habits review simulate sweep tournament train tune".split()
_HOMES = {
    "InputError": "common.errors",
    "InsidelaneError": "common.errors",
    "StrategyError": "common.errors",
    **dict.fromkeys(["Position", "load_position", "new_game"], "positions.position"),
    "Result": "results.result",
    "Rules": "engine.schema",
    "Run": "results.kinds",
    "Strategy": "matches.strategy",
    "events": "studies.events",
    "pettingzoo_env": "positions.pettingzoo",
    "load_rules": "rules.loading",
    "open_run": "results.opening",
    **{name: f"studies.{name}" for name in _STUDIES},
}
__all__ = list(_HOMES)
__getattr__ = exports(__name__, _HOMES)
