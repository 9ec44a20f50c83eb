"""Listen to the engine as it plays one game, and note down each move."""

from dataclasses import dataclass, field
from typing import Any

from sim.engine.referee import CHOSE, DEALT
from sim.matches.match import Setup


@dataclass
class Step:
    turn: int
    seat: int  # from 1; 0 for the set-up and the end
    text: str
    shown: str  # the card or the roll
    cars: list[dict[str, Any]]  # by seat: cell, off, heading and steps_left
    decisions: list[dict[str, Any]] = field(default_factory=list)  # seat, decision, options, cells and chosen


class Narrator:
    """A game's narrator says how its cars stand, what its options mean, and what its events are."""

    def __init__(self, setup: Setup, state: Any) -> None:
        self.setup, self.state, self.race = setup, state, state.race
        self.cards = list(setup.rules.cards)
        self.steps: list[Step] = []
        self.shown = ""
        self._said: list[str] = []
        self._decisions: list[dict[str, Any]] = []

    def car(self, seat: int) -> dict[str, Any]:
        raise NotImplementedError

    def option(self, option: Any) -> tuple[str, int | None]:
        """What it means, and the cell that it points to."""
        raise NotImplementedError

    def opening(self, seat: int) -> str:
        raise NotImplementedError

    def on_event(self, event: int, a: int, b: int, c: int) -> None:
        raise NotImplementedError

    def say(self, clause: str) -> None:
        self._said.append(clause)

    def end_step(self, seat: int | None = None) -> None:
        """Make a step of what has been said, by default about the seat whose turn it is."""
        if not self._said:
            return
        seat = self.race.me + 1 if seat is None else seat
        text = "; ".join(self._said) + "."
        cars = [{**self.car(s), "steps_left": self.race.steps_left[s]} for s in range(self.setup.players)]
        self.steps.append(
            Step(self.race.turn, seat, f"Seat {seat} {text}" if seat else text, self.shown, cars, self._decisions)
        )
        self._said, self._decisions = [], []

    def hear(self, event: int, a: int, b: int, c: int) -> None:
        if event == CHOSE:
            game, race = self.setup.game, self.race
            texts, cells = zip(*(self.option(game.option_at(race, i)) for i in range(race.option_count)), strict=True)
            decision = game.decisions(race.decision).name.lower().replace("_", " ")
            self._decisions.append(
                {"seat": race.me + 1, "decision": decision, "options": texts, "cells": cells, "chosen": a}
            )
        elif event == DEALT:
            self._said = []
            for seat in range(self.setup.players):
                self.say(f"({self.setup.names[self.state.referee.outcome.strategy[seat]]}) {self.opening(seat)}")
                self.end_step(seat + 1)
        elif event >= 0:
            self.on_event(event, a, b, c)

    def finish(self, winner: int, name: str) -> None:
        self.shown = ""
        turns = self.race.turn
        self.say(
            f"Seat {winner} ({name}) wins on turn {turns}" if winner else f"The game is unfinished after {turns} turns"
        )
        self.end_step(0)
