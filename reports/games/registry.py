"""Each game's board."""

from reports.games.shapes import Board
from sim.engine.schema import Rules
from sim.games.registry import module_of


def board_of(rules: Rules) -> Board:
    return module_of(rules.game, "reports.games.{}.board").lay_out(rules)
