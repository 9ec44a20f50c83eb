"""A whole move: one option, and how a strategy would go on from it until luck or the next turn comes."""

from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from sim.engine.loop import start_thinking
from sim.engine.referee import TURN_BEGINS
from sim.games.registry import narrator_of, pieces_of
from sim.positions.stage import Moment, Stage
from sim.positions.telling import hear


class Move(NamedTuple):
    choices: list[int]  # the mover's own
    clauses: list[str]
    cells: list[int]  # that its car passes through


def whole_move(stage: Stage, moment: Moment, given: Sequence[int] = (), with_cards: bool = True) -> Move:
    """The strategy goes on from the `given` choices. Other seats do nothing, so that no hand is given away."""
    pieces, race, referee = pieces_of(stage.rules, stage.state), stage.race, stage.state.referee
    heard, _ = hear(stage, moment)
    mover, move = race.me, Move([], [], [narrator_of(stage.rules, stage.state).car(race.me)["cell"]])
    start_thinking(referee.by_lineup[referee.player_in[mover]], 0, mover)
    while True:
        choice = 0
        if race.me == mover:
            choice = given[len(move.choices)] if len(move.choices) < len(given) else stage.strategy_choice()
            move.choices.append(choice)
        known = len(heard)
        heard, moment = hear(stage, moment, choice)
        certain = list(takewhile(lambda each: each.event not in (TURN_BEGINS, *pieces.luck_events), heard[known:]))
        move.clauses.extend(clause for each in certain for clause in each.clauses)
        move.cells.extend(each.cell for each in certain if each.clauses)
        goes_on = with_cards or race.decision in pieces.move_decisions
        if known + len(certain) < len(heard) or not stage.director.is_paused or not goes_on:
            return move
