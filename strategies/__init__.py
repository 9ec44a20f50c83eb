"""Define strategies, and find them by name or file. docs/reference/own-strategy.md shows how."""

from sim.common.lazy import exports

__insidelane__ = True  # see sim/jit/fingerprint.py
_HOMES = {
    **dict.fromkeys(["Parameter", "python_strategy", "strategy"], "decorator"),
    "built_in": "catalogue",
    **dict.fromkeys(["find", "of_run"], "lookup"),
}
__all__ = list(_HOMES)
__getattr__ = exports(__name__, _HOMES)
