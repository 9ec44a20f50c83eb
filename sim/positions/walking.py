"""Walk through a game that has been played, decision by decision."""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from sim.engine.loop import start_thinking
from sim.engine.narrator import Step
from sim.matches.match import Setup
from sim.matches.simulator import Simulator
from sim.positions.files import Situation
from sim.positions.stepper import Stepper


class Taken(NamedTuple):
    situation: Situation  # as the deciding seat knew it
    turn: int
    chosen: int
    advised: int  # the option that the judge would have taken
    deeds: list[str]

    @property
    def seat(self) -> int:
        return self.situation.viewer


def _move_that_tells(steps: Sequence[Step], move: int, seat: int) -> int:
    """Of moves that are made together, the first step holds all the decisions, and each seat's is told in its own."""
    if steps[move].seat in (0, seat):
        return move
    told_after = takewhile(lambda later: steps[later].turn == steps[move].turn, range(move + 1, len(steps)))
    return next((later for later in told_after if steps[later].seat == seat and not steps[later].decisions), move)


def moves_of(setup: Setup, labels: Sequence[str], block: int, choices: Sequence[int]) -> list[int]:
    """For each decision, the number of the replay's step that tells it."""
    stepper = Stepper(setup.rules)
    stepper.seat(setup, labels)
    narrator = stepper.narrator(setup.names)
    with stepper.watched_by(narrator.hear):
        stepper.deal(setup.seed, block, choices)
    narrator.finish(stepper.results())
    steps = narrator.steps
    return [_move_that_tells(steps, move, each["seat"]) for move, step in enumerate(steps) for each in step.decisions]


def decisions_of(
    setup: Setup, labels: Sequence[str], block: int, choices: Sequence[int], judge: Simulator
) -> Iterator[Taken]:
    """`labels` say who sat where in a game of the block."""
    stepper, judging = Stepper(setup.rules), Stepper(setup.rules, judge)
    stepper.seat(setup, labels)
    words, snapshot = stepper.words, stepper.deal(setup.seed, block)
    for number, chosen in enumerate(choices):
        seat = stepper.view.me
        judging.go_on(snapshot)
        start_thinking(judging.state.referee.by_lineup[seat], number, seat)
        deeds = [words.deed(option) for option in words.options()]
        yield Taken(Situation(setup.rules, snapshot, seat), stepper.view.turn, chosen, judging.strategy_choice(), deeds)
        snapshot = stepper.go_on(snapshot, chosen)
