"""Listen to the engine as it plays one game, and note down each move."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

from sim.engine.game import Game
from sim.engine.parts import required
from sim.engine.referee import CHOSE, DEALT
from sim.engine.schema import Rules
from sim.house_rules.hooks.state import QUESTION, RuleEvent
from sim.house_rules.keeping import Keeping
from sim.house_rules.wording import Answer, Wording

_NAMES_A_SEAT = re.compile(r"(?:seat|cart?) (\d)")
_HAS_A_SUBJECT = re.compile(r"(?:seat|cart?) \d|(?:its?|the|a) |\S+ goes from ")


def in_a_line(clauses: Sequence[str], seat: int | None = None) -> str:
    """A turn's clauses. After one about somebody else, the next says that it is about the turn's `seat` again."""
    told, is_anothers = [], False
    for clause in clauses:
        if named := _NAMES_A_SEAT.match(clause):
            is_anothers = int(named[1]) != seat
        elif is_anothers and not _HAS_A_SUBJECT.match(clause):
            clause, is_anothers = f"{f'seat {seat}' if seat else 'the player to move'} {clause}", False
        told.append(clause)
    return "; ".join(told)


@dataclass
class Step:
    turn: int
    seat: int  # from 1; 0 for the set-up and the end
    text: str
    shown: str  # the card or the roll
    cars: list[dict[str, Any]]  # by seat: cell, off, heading and steps_left
    decisions: list[dict[str, Any]] = field(default_factory=list)  # seat, decision, options, cells and chosen
    events: list[dict[str, Any]] = field(default_factory=list)  # as the rows of `sim.events`
    symbols: list[tuple[int, str]] = field(default_factory=list)  # of house rules, each with its cell
    house: dict[str, Any] | None = None  # the rest of what house rules keep

    @property
    def line(self) -> str:
        return f"{f'Turn {self.turn}' if self.turn else 'Set-up':>9}  {self.text}"


class Narrator:
    """A game's narrator says how its cars stand, what its options mean, and what its events are."""

    car_word: ClassVar[str]

    def __init__(
        self, rules: Rules, game: Game, state: Any, names: Sequence[str] = (), viewer: int | None = None
    ) -> None:
        """`names` are the strategies'. Given a `viewer`, it names no card that is hidden from that seat."""
        self.rules, self.game, self.state, self.race = rules, game, state, state.seen
        self.cards, self._names, self._viewer = list(rules.cards), names, viewer
        self.steps: list[Step] = []
        self.clauses: list[str] = []  # all that has been said
        self.shown = ""
        self._said: list[str] = []
        self._decisions: list[dict[str, Any]] = []
        self._opens_with_rule = False
        self.keeping, self._status = Keeping(rules, state, game, self.space_in_words), state.hooks.status
        self._wording = Wording(rules, state, self.car_word, self.space_in_words)

    def hides(self, seat: int) -> bool:
        return self._viewer not in (None, seat)

    @property
    def is_rule_acting(self) -> bool:
        return self._status.depth > 0

    @property
    def decision(self) -> str:
        if self.race.decision == QUESTION or self.is_rule_acting:
            return self._wording.rule
        return self.game.decisions(self.race.decision).name.lower().replace("_", " ")

    def options(self) -> list[Any]:
        unpack = Answer if self.race.decision == QUESTION else self.game.unpack
        return [unpack(packed) for packed in self.race.options[: self.race.option_count]]

    def car(self, seat: int) -> dict[str, Any]:
        raise NotImplementedError

    def cars(self) -> list[dict[str, Any]]:
        out = self.race.out_cars
        return [self.car(seat) | ({"out": True} if out >> seat & 1 else {}) for seat in range(self.rules.players)]

    def cell(self, seat: int) -> int:
        raise NotImplementedError

    def space_in_words(self, space: int) -> str:
        raise NotImplementedError

    def own_option(self, option: Any) -> tuple[str, int | None]:
        raise NotImplementedError

    def own_deed(self, option: Any) -> str:
        raise NotImplementedError

    def option(self, option: Any) -> tuple[str, int | None]:
        """What it means, and the cell that it points to."""
        if isinstance(option, Answer):
            return self.deed(option), self._wording.space_of(
                option.number, required(self.game.board).spaces(self.rules)
            )
        return self.own_option(option)

    def deed(self, option: Any) -> str:
        """What a player who takes it does, as in "discards nitro"."""
        return self._wording.answer(option.number) if isinstance(option, Answer) else self.own_deed(option)

    def opening(self, seat: int) -> str:
        raise NotImplementedError

    def on_own_event(self, event: int, a: int, b: int, c: int) -> None:
        raise NotImplementedError

    def on_event(self, event: int, a: int, b: int, c: int) -> None:
        if event < min(RuleEvent):
            self.on_own_event(event, a, b, c)
        elif clause := self._wording.clause(event, a, b, c, self.hides):
            self._opens_with_rule |= not self._said and event in (RuleEvent.ACTS, RuleEvent.SAID)
            is_new_step = self._status.is_between_turns and event in (
                RuleEvent.SAID,
                RuleEvent.ANSWERED,
                RuleEvent.DREW,
            )
            if is_new_step and self._said:  # The choice that has just been made belongs to the new one.
                latest = [self._decisions.pop()] if event == RuleEvent.ANSWERED and self._decisions else []
                self.end_step()
                self._decisions += latest
            self.say(clause)
        if event in (RuleEvent.DONE, RuleEvent.SAT_OUT, RuleEvent.TAKEN_OUT):
            self.end_step()

    def say(self, clause: str) -> None:
        self._said.append(clause)
        self.clauses.append(clause)

    def end_step(self, seat: int | None = None) -> None:
        """Make a step of what has been said, by default about the seat whose turn it is."""
        if not self._said:
            return
        seat = (self.race.me + 1) * (not self._status.is_between_turns) if seat is None else seat
        text = (in_a_line(self._said, seat) if seat else "; ".join(self._said)) + "."
        text = f"Seat {seat}{':' * self._opens_with_rule} {text}" if seat else text[0].upper() + text[1:]
        self.steps.append(
            Step(self.race.turn, seat, text, self.shown, self.cars(), self._decisions, symbols=self.keeping.symbols())
        )
        self._said, self._decisions, self._opens_with_rule = [], [], False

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
