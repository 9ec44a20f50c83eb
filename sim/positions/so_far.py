"""A turn so far in a replay's words: from a snapshot to the words, and from the words to a snapshot."""

import re
from collections import deque
from collections.abc import Container, Sequence
from itertools import takewhile
from typing import NamedTuple

from sim.common.errors import quoted
from sim.engine.referee import CHOSE, TURN_BEGINS
from sim.engine.schema import RulesProblem
from sim.engine.stepping import ANY, AT_THE_DECISION
from sim.games.racing.pieces import plain_words
from sim.games.registry import narrator_of, pieces_of
from sim.house_rules.hooks.state import RuleEvent
from sim.house_rules.wording import Answer
from sim.positions.stepper import Snapshot, Stepper

_MOST_SHOWN = 24


class Heard(NamedTuple):
    event: int
    clauses: list[str]
    deed: str  # of a choice
    cell: int  # of the acting seat's car, afterwards


def hear(stepper: Stepper, snapshot: Snapshot, *more: int) -> tuple[list[Heard], Snapshot]:
    """Every event from the start of the snapshot's turn to the next pause, and the snapshot there."""
    narrator, heard = narrator_of(stepper.rules, stepper.state), []

    def listen(event: int, a: int, b: int, c: int) -> None:
        said = len(narrator.clauses)
        if event >= 0:
            narrator.on_event(event, a, b, c)
        deed = narrator.deed(narrator.options()[a]) if event == CHOSE else ""
        heard.append(Heard(event, narrator.clauses[said:], deed, narrator.car(stepper.view.me)["cell"]))

    with stepper.watched_by(listen):
        reached = stepper.go_on(snapshot, *more)
    return heard, reached


def words_for(stepper: Stepper, snapshot: Snapshot) -> list[str]:
    """The draws, rolls and choices of the snapshot's turn, as `so_far` takes them."""
    luck_events = pieces_of(stepper.rules, stepper.state).luck_events
    told = (
        each.deed or each.clauses[0] for each in hear(stepper, snapshot)[0] if each.deed or each.event in luck_events
    )
    return list(told)


def _as_compared(clause: str, seat: int) -> str:
    clause = re.sub(rf"^(turn \d+ )?seat {seat + 1}:? ", "", plain_words(clause))
    return re.sub(rf"\b(car {seat + 1}|(my|its|his|her|their)( own)? car)\b", "its own car", clause)


def items_of(so_far: Sequence[str], seat: int) -> list[str]:
    """One clause each, so that whole lines can be pasted from a replay."""
    return [item for line in so_far for each in line.split(";") if (item := _as_compared(each, seat))]


class Follower:
    """Finds the choices and the luck that make a turn go as some words tell it."""

    def __init__(self, stepper: Stepper, start: Snapshot, items: Sequence[str], unknown_hands: Container[int]) -> None:
        self._stepper, self._left, self._unknown = stepper, deque(items), unknown_hands
        self._narrator, self._pieces = (
            narrator_of(stepper.rules, stepper.state),
            pieces_of(stepper.rules, stepper.state),
        )
        self._snapshot, self._seat, self._is_begun = start, stepper.view.me, bool(items)
        self._events_read = 0
        self._has_passed_a_move = False  # Later choices rest on a guess, so a refusal does not list them.
        self._passed_over: list[str] = []  # what could have been said since the last item
        self._echo = ""  # the item just taken as a choice, which the replay's words may repeat

    def _plain(self, clause: str) -> str:
        return _as_compared(clause, self._seat)

    def _refusal(self, why: str) -> RulesProblem:
        others = list(dict.fromkeys(self._passed_over))
        shown = [f'"{each}"' for each in others[:_MOST_SHOWN]] + (
            [f"{len(others) - _MOST_SHOWN} more"] if len(others) > _MOST_SHOWN else []
        )
        possible = f" The choices on offer: {', '.join(shown)}." if others else ""
        return RulesProblem(
            ("so_far", self._left[0]), f"cannot go on with {quoted(self._left[0])}. {why}{possible}".strip()
        )

    def _take_item(self) -> str:
        self._passed_over = []
        return self._left.popleft()

    def _read_clauses(self, clauses: Sequence[str]) -> None:
        """What follows from a choice may be told or left out."""
        for clause in map(self._plain, clauses):
            if clause == self._echo:
                self._echo = ""
            elif self._left and clause == self._left[0]:
                self._take_item()

    def _luck_for(self, event: int) -> int:
        """The draw or roll that the next item gives."""
        if self._seat in self._unknown and event == self._pieces.secret_draw:
            if self._left[0] == "draws a card":
                self._take_item()
                return ANY
            if not self._left[0].startswith("draws "):
                return ANY
        if (wanted := self._pieces.luck_in(self._left[0], event)) is None:
            raise self._refusal(f"Before that must come {self._pieces.luck_events[event]}.")
        if wanted == ANY:
            self._take_item()
        return wanted

    def _read_events(self, heard: Sequence[Heard]) -> int | None:
        """Up to the first luck that is not settled yet, whose place is returned."""
        luck_read = sum(each.event in self._pieces.luck_events for each in heard[: self._events_read])
        for index in range(self._events_read, len(heard)):
            event, clauses, *_ = heard[index]
            if event == TURN_BEGINS and index:
                self._is_begun = False
                if self._left:
                    raise self._refusal("" if self._passed_over else "The turn is over by then.")
            if event in self._pieces.luck_events:
                if luck_read == len(self._snapshot.luck):
                    return index
                if (wanted := self._snapshot.luck[luck_read]) != ANY:
                    if self._pieces.luck_in(self._plain(clauses[0]), event) != wanted:
                        is_roll = event == RuleEvent.ROLLED
                        raise self._refusal(
                            "The die has no such side." if is_roll else "The draw pile has no such card left."
                        )
                    self._take_item()
                luck_read += 1
            else:
                self._read_clauses(clauses)
            self._events_read = index + 1
        return None

    def _told_by_outcome(self, deeds: Sequence[str], idle: int | None) -> int | None:
        """The option whose consequences the next items tell, as in "car 2 goes off the track"."""
        fits = {}
        for option in set(range(len(deeds))) - {idle}:
            after = hear(self._stepper, self._snapshot, option)[0][self._events_read :]
            certain = takewhile(lambda each: each.event not in (TURN_BEGINS, *self._pieces.luck_events), after)
            clauses = [self._plain(clause) for each in certain for clause in each.clauses]
            told = len(list(takewhile(lambda pair: pair[0] == pair[1], zip(clauses, self._left, strict=False))))
            # Doing nothing may begin in the same words, as a drive does whether or not an attack ends it.
            if told and (idle is None or told == len(clauses)):
                fits[option] = told, told == len(clauses)
        best = [option for option, fit in fits.items() if fit == max(fits.values())]
        if len(best) > 1:
            self._passed_over = [deeds[option] for option in best]
            raise self._refusal("More than one choice leads to that.")
        return best[0] if best else None

    def _choice(self) -> int:
        options = self._narrator.options()
        deeds, idle = [self._narrator.deed(each) for each in options], self._pieces.idle_option(options)
        is_secret = (
            self._stepper.view.me in self._unknown and self._stepper.view.decision in self._pieces.hand_decisions
        )
        self._echo = ""
        for index, (deed, option) in enumerate(zip(deeds, options, strict=True)):
            if self._left[0] in map(
                self._plain, (deed, f"seat {self._stepper.view.me + 1} {deed}", self._narrator.option(option)[0])
            ):
                self._take_item()
                self._echo = self._plain(
                    f"seat {self._stepper.view.me + 1} {deed}" if isinstance(option, Answer) else deed
                )
                return index
        chosen = self._told_by_outcome(deeds, idle)
        is_past_a_steer = self._has_passed_a_move and bool(self._passed_over)
        self._passed_over += [] if is_secret or is_past_a_steer else deeds
        self._has_passed_a_move = is_past_a_steer or self._narrator.decision == "steer"
        if chosen is None and idle is None and not is_secret:
            raise self._refusal("")
        return (idle or 0) if chosen is None else chosen

    def follow(self) -> tuple[Snapshot, int]:
        """The snapshot, and the number of its events that come before luck does, or AT_THE_DECISION."""
        view = self._stepper.view
        while True:
            heard, _ = hear(self._stepper, self._snapshot)
            if (lucky := self._read_events(heard)) is not None:
                if not self._left:
                    return self._snapshot, lucky
                self._snapshot = self._snapshot._replace(
                    luck=(*self._snapshot.luck, self._luck_for(heard[lucky].event))
                )
                continue
            if not self._stepper.control.is_paused:
                if self._left:
                    raise self._refusal("The game is over by then.")
                return self._snapshot, AT_THE_DECISION
            if self._left:
                choice = self._choice()
            elif view.me not in self._unknown or view.decision not in self._pieces.hand_decisions:
                return self._snapshot, AT_THE_DECISION
            elif self._is_begun:  # Nothing was seen to come of a hand that is not known.
                choice = 0
            else:
                return self._snapshot, len(heard)
            self._snapshot = self._snapshot._replace(choices=(*self._snapshot.choices, choice))
