"""Define strategies, and find them by name or file. docs/strategies.md shows how."""

from sim.strategy import Parameter
from strategies.define import strategy
from strategies.lookup import built_in, find, lineup, of_run

__all__ = ["Parameter", "built_in", "find", "lineup", "of_run", "strategy"]
