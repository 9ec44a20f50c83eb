"""What there is to show of a position."""

import hashlib
from collections.abc import Iterable
from typing import Any, NamedTuple

from sim.engine.referee import NOBODY
from sim.games.registry import narrator_of, pieces_of
from sim.matches.views import view_of
from sim.positions.files import Situation
from sim.positions.stepper import Stepper


class Scene(NamedTuple):
    seat: int  # that is to decide, or else whose turn it is
    so_far: list[str]  # the turn in a replay's words, as that seat saw it
    cars: list[dict[str, Any]]  # as in a replay's steps
    view: dict[str, Any]
    decision: str | None  # None where luck, a hand that is not known or the end of the game comes first
    deeds: list[str]
    cells: list[int | None]  # where each option points
    facings: list[str | None]  # and which way the car would then face
    symbols: list[tuple[int, str]]  # of house rules, each with its cell
    winner: int | None

    def marks(self, order: Iterable[int] | None = None) -> list[tuple[int | None, str | None]]:
        """Of the options, for a picture."""
        return [
            (self.cells[index], self.facings[index]) for index in (range(len(self.cells)) if order is None else order)
        ]

    @property
    def identity(self) -> str:
        return hashlib.sha256(repr(self).encode()).hexdigest()[:16]


def scene_of(stepper: Stepper, situation: Situation) -> Scene:
    """Luck that has yet to come is not shown, though the stepper plays on past it."""
    view, viewer, rules = stepper.view, situation.viewer, situation.rules
    narrator, pieces = narrator_of(rules, stepper.state, viewer=viewer), pieces_of(rules, stepper.state)
    scenes: list[Scene] = []

    def note_scene(is_asked: bool) -> None:
        options = narrator.options() if is_asked else []
        seen = view_of(narrator, pieces, None if viewer == NOBODY else viewer, is_asked)
        seat = view.me if view.winner == NOBODY else view.winner
        deeds, cells = [*map(narrator.deed, options)], [narrator.option(option)[1] for option in options]
        facings = [pieces.option_data(option).get("facing") for option in options]
        scenes.append(
            Scene(
                seat,
                list(narrator.clauses),
                narrator.cars(),
                seen,
                seen["decision"],
                deeds,
                cells,
                facings,
                narrator.keeping.symbols(),
                None if view.winner == NOBODY else seat,
            )
        )

    def listen(event: int, a: int, b: int, c: int) -> None:
        if event >= 0:
            narrator.on_event(event, a, b, c)
        if stepper.control.events_heard + 1 == situation.luck_at:
            note_scene(False)

    with stepper.watched_by(listen):
        stepper.go_on(situation.snapshot)
    if not scenes:
        note_scene(stepper.control.is_paused)
    return scenes[0]
