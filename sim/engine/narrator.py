"""Listen to the engine as it plays one game, and tell it in steps."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from sim.engine.record_data import data_in_words
from sim.engine.referee import CHOSE, DEALT
from sim.engine.results import Results
from sim.engine.views import Views
from sim.engine.words import Data

CARD, ATTACK, LAP, AFFECTS = "card", "attack", "lap", "affects"


class Mark(NamedTuple):
    """Something in a step that a watcher should not miss."""

    kind: str  # one of the four above
    text: str  # a card's name, or a few words
    target: int = 0  # the seat on the receiving end, from 1


@dataclass(kw_only=True)
class Step:
    turn: int
    seat: int  # from 1; 0 for the set-up and the end
    text: str
    decisions: list[Data]  # seat, decision, options, cells and chosen
    events: list[Data] = field(default_factory=list)  # as the rows of `sim.events`
    state: list[str] = field(default_factory=list)  # afterwards, in a designer's game
    race: int = 0  # of a series, from 1
    marks: list[Mark] = field(default_factory=list)

    @property
    def line(self) -> str:
        return f"{f'Turn {self.turn}' if self.turn else 'Set-up':>9}  {self.text}"

    def as_json(self) -> Data:
        told = {key: value for key, value in vars(self).items() if key != "marks"}
        return {key: value for key, value in told.items() if value or key not in ("state", "race")}


class Narrator:
    """By default a game is told by its decisions, each with what the seat saw."""

    def __init__(self, views: Views, names: Sequence[str] = (), viewer: int | None = None) -> None:
        """`names` are the strategies'. Given a `viewer`, it tells nothing that is hidden from that seat."""
        self.views, self.words, self.view = views, views.words, views.view
        self._names, self._viewer = names, viewer
        self.steps: list[Step] = []
        self.clauses: list[str] = []  # all that has been said
        self.decisions: list[Data] = []  # all that have been taken
        self.logged: list[tuple[int, bytes]] = []  # the rows of an event log, each after the index of its step

    def hides(self, seat: int) -> bool:
        return self._viewer not in (None, seat)

    def player_in(self, seat: int) -> str:
        return self._names[self.views.state.referee.outcome.strategy[seat]]

    def note_decision(self, chosen: int) -> Data:
        labels, cells = zip(*map(self.words.label, self.words.options()), strict=True)
        asked = {"seat": self.view.me + 1, "decision": self.words.decision}
        self.decisions.append(asked | {"options": labels, "cells": cells, "chosen": chosen})
        return self.decisions[-1]

    def announce(self, text: str) -> None:
        """A step that is about no one seat."""
        self.steps.append(Step(turn=self.view.turn, seat=0, text=f"{text[0].upper()}{text[1:]}.", decisions=[]))

    def hear(self, event: int, a: int, b: int, c: int) -> None:
        if event == DEALT:
            self.announce("; ".join(f"seat {seat + 1} is {self.player_in(seat)}" for seat in range(self.view.players)))
        elif event == CHOSE:
            seat, asked, deed = self.view.me, self.note_decision(a), self.words.deed(self.words.options()[a])
            self.clauses.append(deed)
            text = f"Seat {seat + 1} {deed}."
            if not self.hides(seat) and (seen := self.views.own_keys(seat, self.view.decision)):
                asked["view"], text = seen, f"{text} It saw: {data_in_words(seen)}."
            self.steps.append(Step(turn=self.view.turn, seat=seat + 1, text=text, decisions=[asked]))

    def finish(self, results: Results | None, is_over: bool = True) -> None:
        turn = self.view.turn
        if results is None:
            text = f"the game is unfinished after {turn} turns" if is_over else f"play stopped in turn {turn}"
        else:
            seats = [f"seat {seat + 1} ({self.player_in(seat)})" for seat in range(self.view.players)]
            text = f"{results.in_words(seats)} on turn {turn}"
            if results.scores:
                text += f". The scores, by seat: {', '.join(map(str, results.scores))}"
        self.announce(text)
