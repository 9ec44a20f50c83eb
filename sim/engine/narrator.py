"""Listen to the engine as it plays one game, and note down each move."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from sim.engine.game import Game
from sim.engine.referee import CHOSE, DEALT
from sim.engine.schema import Rules


@dataclass
class Step:
    turn: int
    seat: int  # from 1; 0 for the set-up and the end
    text: str
    shown: str  # the card or the roll
    cars: list[dict[str, Any]]  # by seat: cell, off, heading and steps_left
    decisions: list[dict[str, Any]] = field(default_factory=list)  # seat, decision, options, cells and chosen
    events: list[dict[str, Any]] = field(default_factory=list)  # as the rows of `sim.events`

    @property
    def line(self) -> str:
        return f"{f'Turn {self.turn}' if self.turn else 'Set-up':>9}  {self.text}"


class Narrator:
    """A game's narrator says how its cars stand, what its options mean, and what its events are."""

    def __init__(
        self, rules: Rules, game: Game, state: Any, names: Sequence[str] = (), viewer: int | None = None
    ) -> None:
        """`names` are the strategies'. Given a `viewer`, it names no card that is hidden from that seat."""
        self.rules, self.game, self.state, self.race = rules, game, state, state.race
        self.cards, self._names, self._viewer = list(rules.cards), names, viewer
        self.steps: list[Step] = []
        self.clauses: list[str] = []  # all that has been said
        self.shown = ""
        self._said: list[str] = []
        self._decisions: list[dict[str, Any]] = []

    def hides(self, seat: int) -> bool:
        return self._viewer not in (None, seat)

    @property
    def decision(self) -> str:
        return self.game.decisions(self.race.decision).name.lower().replace("_", " ")

    def options(self) -> list[Any]:
        return [self.game.unpack(packed) for packed in self.race.options[: self.race.option_count]]

    def car(self, seat: int) -> dict[str, Any]:
        raise NotImplementedError

    def cars(self) -> list[dict[str, Any]]:
        return [self.car(seat) for seat in range(self.rules.players)]

    def option(self, option: Any) -> tuple[str, int | None]:
        """What it means, and the cell that it points to."""
        raise NotImplementedError

    def deed(self, option: Any) -> str:
        """What a player who takes it does, as in "discards nitro"."""
        raise NotImplementedError

    def opening(self, seat: int) -> str:
        raise NotImplementedError

    def on_event(self, event: int, a: int, b: int, c: int) -> None:
        raise NotImplementedError

    def say(self, clause: str) -> None:
        self._said.append(clause)
        self.clauses.append(clause)

    def end_step(self, seat: int | None = None) -> None:
        """Make a step of what has been said, by default about the seat whose turn it is."""
        if not self._said:
            return
        seat = self.race.me + 1 if seat is None else seat
        text = "; ".join(self._said) + "."
        cars = self.cars()
        self.steps.append(
            Step(self.race.turn, seat, f"Seat {seat} {text}" if seat else text, self.shown, cars, self._decisions)
        )
        self._said, self._decisions = [], []

    def end_turn(self) -> None:
        """A last choice to do nothing has no words, and joins the step before it."""
        self.end_step()
        if self._decisions:
            self.steps[-1].decisions += self._decisions
            self._decisions = []

    def hear(self, event: int, a: int, b: int, c: int) -> None:
        if event == CHOSE:
            texts, cells = zip(*map(self.option, self.options()), strict=True)
            self._decisions.append(
                {"seat": self.race.me + 1, "decision": self.decision, "options": texts, "cells": cells, "chosen": a}
            )
        elif event == DEALT:
            self._said = []
            for seat in range(self.rules.players):
                self.say(f"({self._names[self.state.referee.outcome.strategy[seat]]}) {self.opening(seat)}")
                self.end_step(seat + 1)
        elif event >= 0:
            self.on_event(event, a, b, c)

    @property
    def last_decision(self) -> dict[str, Any]:
        return self._decisions[-1]

    def finish(self, winner: int, name: str, is_over: bool = True) -> None:
        self.end_turn()
        self.shown, turns = "", self.race.turn
        unwon = f"The game is unfinished after {turns} turns" if is_over else f"Play stopped in turn {turns}"
        self.say(f"Seat {winner} ({name}) wins on turn {turns}" if winner else unwon)
        self.end_step(0)
