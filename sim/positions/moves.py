"""A whole move: one option, and how a strategy would go on from it until luck or the next turn comes."""

from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from sim.engine.loop import start_thinking
from sim.engine.referee import TURN_BEGINS
from sim.games.registry import narrator_of, pieces_of
from sim.positions.so_far import hear
from sim.positions.stepper import Snapshot, Stepper


class Move(NamedTuple):
    choices: list[int]  # the mover's own
    clauses: list[str]
    cells: list[int]  # that its car passes through


def whole_move(stepper: Stepper, snapshot: Snapshot, given: Sequence[int] = (), with_cards: bool = True) -> Move:
    """The strategy goes on from the `given` choices. Other seats do nothing, so that no hand is given away."""
    pieces, view, referee = pieces_of(stepper.rules, stepper.state), stepper.view, stepper.state.referee
    heard, _ = hear(stepper, snapshot)
    mover, move = view.me, Move([], [], [narrator_of(stepper.rules, stepper.state).car(view.me)["cell"]])
    start_thinking(referee.by_lineup[referee.player_in[mover]], 0, mover)
    while True:
        choice = 0
        if view.me == mover:
            choice = given[len(move.choices)] if len(move.choices) < len(given) else stepper.strategy_choice()
            move.choices.append(choice)
        known = len(heard)
        heard, snapshot = hear(stepper, snapshot, choice)
        certain = list(takewhile(lambda each: each.event not in (TURN_BEGINS, *pieces.luck_events), heard[known:]))
        move.clauses.extend(clause for each in certain for clause in each.clauses)
        move.cells.extend(each.cell for each in certain if each.clauses)
        goes_on = with_cards or view.decision in pieces.move_decisions
        if known + len(certain) < len(heard) or not stepper.control.is_paused or not goes_on:
            return move
