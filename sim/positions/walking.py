"""Walk through a game that has been played, decision by decision."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sim.engine.loop import start_thinking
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


def moves_of(setup: Setup, labels: Sequence[str], block: int, choices: Sequence[int]) -> list[int]:
    """For each decision, the number of the replay's step that tells it."""
    stepper = Stepper(setup.rules)
    stepper.seat(setup, labels)
    narrator = stepper.narrator(setup.names)
    with stepper.watched_by(narrator.hear):
        stepper.deal(setup.seed, block, choices)
    narrator.finish(stepper.results())
    return [move for move, step in enumerate(narrator.steps) for _ in step.decisions]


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
