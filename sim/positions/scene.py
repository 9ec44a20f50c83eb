"""What there is to show of a position."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field

from sim.engine.referee import NOBODY
from sim.engine.results import Results
from sim.engine.words import Data
from sim.positions.files import Situation
from sim.positions.stepper import Stepper


@dataclass(frozen=True)
class Scene:
    """The repr is part of how a stored `advise` run names its position."""

    seat: int  # that is to decide, or has won alone, or else whose turn it is
    so_far: list[str]  # the turn in a replay's words, as that seat saw it
    cars: list[Data]  # where each seat stands on the board, if there is one
    view: Data
    decision: str | None  # None where luck, a hand that is not known or the end of the game comes first
    deeds: list[str]
    cells: list[int | None]  # where each option points
    facings: list[str | None]  # and which way the seat would then face
    symbols: list[tuple[int, str]]  # of house rules, each with its cell
    winner: int | None
    results: Results | None = field(repr=False)  # of a game that is finished
    lines: list[str] = field(repr=False)  # the view as text, in a game with no board

    def marks(self, order: Iterable[int] | None = None) -> list[tuple[int | None, str | None]]:
        """Of the options, for a picture."""
        marks = list(zip(self.cells, self.facings, strict=True))
        return marks if order is None else [marks[index] for index in order]

    def drawing(self) -> Data:
        """For a picture of the board."""
        return {"cars": self.cars, "marks": self.marks(), "symbols": self.symbols}

    @property
    def identity(self) -> str:
        return hashlib.sha256(repr(self).encode()).hexdigest()[:16]


def _scene(stepper: Stepper, viewer: int, so_far: list[str], is_asked: bool) -> Scene:
    views, words, results = stepper.views, stepper.words, stepper.results()
    options, seen = words.options() if is_asked else [], views.of(None if viewer == NOBODY else viewer, is_asked)
    winner = results.winner if results else None
    return Scene(
        seat=stepper.view.me if winner is None else winner,
        so_far=list(so_far),
        cars=views.on_board(),
        view=seen,
        decision=seen["decision"],
        deeds=[words.deed(option) for option in options],
        cells=[words.label(option)[1] for option in options],
        facings=[words.data(option).get("facing") for option in options],
        symbols=views.symbols(),
        winner=winner,
        results=results,
        lines=[] if stepper.game.board else views.lines(seen),
    )


def scene_of(stepper: Stepper, situation: Situation) -> Scene:
    """Luck that has yet to come is not shown, though the stepper plays on past it."""
    narrator, early = stepper.narrator(viewer=situation.viewer), []

    def listen(event: int, a: int, b: int, c: int) -> None:
        narrator.hear(event, a, b, c)
        if stepper.control.events_passed + 1 == situation.luck_at:
            early.append(_scene(stepper, situation.viewer, narrator.clauses, False))

    with stepper.watched_by(listen):
        stepper.go_on(situation.snapshot)
    return early[0] if early else _scene(stepper, situation.viewer, narrator.clauses, stepper.control.is_paused)
