"""A whole move: one option, and how a strategy would go on from it until luck or the next turn comes."""

from collections.abc import Sequence
from typing import NamedTuple

from sim.engine.loop import start_thinking
from sim.positions.so_far import before_luck, narrate
from sim.positions.stepper import Snapshot, Stepper


class Move(NamedTuple):
    choices: list[int]  # the mover's own
    clauses: list[str]
    cells: list[int]  # of a board, that the mover passes through


def whole_move(stepper: Stepper, snapshot: Snapshot, given: Sequence[int] = (), with_cards: bool = True) -> Move:
    """The strategy goes on from the `given` choices. Other seats do nothing, so that no hand is given away."""
    view, referee = stepper.view, stepper.state.referee
    events, _ = narrate(stepper, snapshot)
    mover, cell = view.me, stepper.views.cell(view.me)
    move = Move([], [], [] if cell is None else [cell])
    start_thinking(referee.by_lineup[referee.player_in[mover]], 0, mover)
    while True:
        choice = 0
        if view.me == mover:
            choice = given[len(move.choices)] if len(move.choices) < len(given) else stepper.strategy_choice()
            move.choices.append(choice)
        known = len(events)
        events, snapshot = narrate(stepper, snapshot, choice)
        certain = before_luck(stepper, events[known:])
        move.clauses.extend(clause for each in certain for clause in each.clauses)
        move.cells.extend(each.cell for each in certain if each.clauses and each.cell is not None)
        goes_on = with_cards or view.decision in stepper.words.move_decisions
        if known + len(certain) < len(events) or not stepper.control.is_paused or not goes_on:
            return move
