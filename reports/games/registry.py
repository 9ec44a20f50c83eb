"""Each game's board and narrator."""

from typing import Any

from reports.games.narrator import Narrator
from reports.games.shapes import Board
from sim.engine.schema import Rules
from sim.games.registry import module_of
from sim.matches.match import Setup


def board_of(rules: Rules) -> Board:
    return module_of(rules.game, "reports.games.{}.board").lay_out(rules)


def narrator_of(setup: Setup, state: Any) -> Narrator:
    return module_of(setup.rules.game, "reports.games.{}.narrator").Narrator(setup, state)
