"""A turn so far in a replay's words: from a snapshot to the words, and from the words to a snapshot."""

from collections import deque
from collections.abc import Container, Sequence
from itertools import takewhile
from typing import NamedTuple

from sim.common.errors import InputError, quoted
from sim.engine.position_format import PositionFormat
from sim.engine.referee import CHOSE, TURN_BEGINS
from sim.engine.schema import RulesProblem
from sim.engine.stepping import ANY, AT_THE_DECISION
from sim.positions.stepper import Snapshot, Stepper

_MOST_SHOWN = 24


class Narrated(NamedTuple):
    event: int
    clauses: list[str]
    deed: str  # of a choice
    cell: int | None  # of the acting seat, afterwards


def narrate(stepper: Stepper, snapshot: Snapshot, *more: int) -> tuple[list[Narrated], Snapshot]:
    """Every event from the start of the snapshot's turn to the next pause, and the snapshot there."""
    narrator, words, events = stepper.narrator(), stepper.words, []

    def listen(event: int, a: int, b: int, c: int) -> None:
        said = len(narrator.clauses)
        narrator.hear(event, a, b, c)
        deed = words.deed(words.options()[a]) if event == CHOSE else ""
        events.append(Narrated(event, narrator.clauses[said:], deed, stepper.views.cell(stepper.view.me)))

    with stepper.watched_by(listen):
        reached = stepper.go_on(snapshot, *more)
    return events, reached


def words_for(stepper: Stepper, form: PositionFormat, snapshot: Snapshot) -> list[str]:
    """The draws, rolls and choices of the snapshot's turn, as `so_far` takes them."""
    words = []
    for event, clauses, deed, _ in narrate(stepper, snapshot)[0]:
        if deed:
            words.append(deed)
        elif event in form.luck_events:
            if form.luck_in(form.as_compared(clauses[0], stepper.view.me), event) is None:
                raise InputError(f"A position file cannot hold {quoted(clauses[0])}. Save an earlier position.")
            words.append(clauses[0])
    return words


def before_luck(stepper: Stepper, events: Sequence[Narrated]) -> list[Narrated]:
    """Or before the next turn."""
    ends = (TURN_BEGINS, *stepper.game.position_format.luck_events)
    return list(takewhile(lambda each: each.event not in ends, events))


class Follower:
    """Finds the choices and the luck that make a turn go as some words tell it."""

    def __init__(self, stepper: Stepper, form: PositionFormat, items: Sequence[str], unknown: Container[int]) -> None:
        """The stepper's state is set as the turn begins. `unknown` are the seats whose hands are not known."""
        self._stepper, self._left, self._unknown = stepper, deque(items), unknown
        self._words, self._form = stepper.words, form
        self._snapshot, self._seat, self._is_begun = stepper.copy_state(), stepper.view.me, bool(items)
        self._events_read = 0
        self._has_passed_a_move = False  # Later choices rest on a guess, so a refusal does not list them.
        self._passed_over: list[str] = []  # what could have been said since the last item
        self._echo = ""  # the item just taken as a choice, which the replay's words may repeat

    def _plain(self, clause: str) -> str:
        return self._form.as_compared(clause, self._seat)

    def _refusal(self, why: str) -> RulesProblem:
        others = list(dict.fromkeys(self._passed_over))
        shown = [f'"{each}"' for each in others[:_MOST_SHOWN]]
        if len(others) > _MOST_SHOWN:
            shown.append(f"{len(others) - _MOST_SHOWN} more")
        possible = f" The choices on offer: {', '.join(shown)}." if others else ""
        item = self._left[0]
        return RulesProblem(("so_far", item), f"cannot go on with {quoted(item)}. {why}{possible}".strip())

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
        if self._seat in self._unknown and event == self._form.secret_draw:
            if self._left[0] == "draws a card":
                self._take_item()
                return ANY
            if not self._left[0].startswith("draws "):
                return ANY
        if (wanted := self._form.luck_in(self._left[0], event)) is None:
            raise self._refusal(f"Before that must come {self._form.luck_events[event]}.")
        if wanted == ANY:
            self._take_item()
        return wanted

    def _read_events(self, events: Sequence[Narrated]) -> int | None:
        """Up to the first luck that is not settled yet, whose place is returned."""
        luck_read = sum(each.event in self._form.luck_events for each in events[: self._events_read])
        for index in range(self._events_read, len(events)):
            event, clauses, *_ = events[index]
            if event == TURN_BEGINS and index:
                self._is_begun = False
                if self._left:
                    raise self._refusal("" if self._passed_over else "The turn is over by then.")
            if event in self._form.luck_events:
                if luck_read == len(self._snapshot.luck):
                    return index
                if (wanted := self._snapshot.luck[luck_read]) != ANY:
                    if self._form.luck_in(self._plain(clauses[0]), event) != wanted:
                        raise self._refusal(self._form.why_impossible(event))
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
            after = narrate(self._stepper, self._snapshot, option)[0][self._events_read :]
            clauses = [self._plain(clause) for each in before_luck(self._stepper, after) for clause in each.clauses]
            told = len(list(takewhile(lambda pair: pair[0] == pair[1], zip(clauses, self._left, strict=False))))
            # Doing nothing may begin in the same words, as a drive does whether or not an attack ends it.
            if told and (idle is None or told == len(clauses)):
                fits[option] = told, told == len(clauses)
        best = [option for option, fit in fits.items() if fit == max(fits.values())]
        if len(best) > 1:
            self._passed_over = [deeds[option] for option in best]
            raise self._refusal("More than one choice leads to that.")
        return best[0] if best else None

    def _is_secret(self) -> bool:
        """Whether the options come from a hand that is not known."""
        view = self._stepper.view
        return view.me in self._unknown and view.decision in self._words.hand_decisions

    def _choice(self) -> int:
        words, seat, options = self._words, self._stepper.view.me, self._words.options()
        deeds, idle, is_secret = [words.deed(each) for each in options], words.idle_option(), self._is_secret()
        self._echo = ""
        for index, (deed, option) in enumerate(zip(deeds, options, strict=True)):
            if self._left[0] in map(self._plain, (deed, f"seat {seat + 1} {deed}", words.label(option)[0])):
                self._take_item()
                self._echo = self._plain(self._form.as_told(option))
                return index
        chosen = self._told_by_outcome(deeds, idle)
        is_past_a_steer = self._has_passed_a_move and bool(self._passed_over)
        self._passed_over += [] if is_secret or is_past_a_steer else deeds
        self._has_passed_a_move = is_past_a_steer or words.decision == self._form.steering
        if chosen is None and idle is None and not is_secret:
            raise self._refusal("")
        return (idle or 0) if chosen is None else chosen

    def follow(self) -> tuple[Snapshot, int]:
        """The snapshot, and the number of its events that come before luck does, or AT_THE_DECISION."""
        while True:
            events, _ = narrate(self._stepper, self._snapshot)
            if (lucky := self._read_events(events)) is not None:
                if not self._left:
                    return self._snapshot, lucky
                wanted = self._luck_for(events[lucky].event)
                self._snapshot = self._snapshot._replace(luck=(*self._snapshot.luck, wanted))
                continue
            if not self._stepper.control.is_paused:
                if self._left:
                    raise self._refusal("The game is over by then.")
                return self._snapshot, AT_THE_DECISION
            if self._left:
                choice = self._choice()
            elif not self._is_secret():
                return self._snapshot, AT_THE_DECISION
            elif self._is_begun:  # Nothing was seen to come of a hand that is not known.
                choice = 0
            else:
                return self._snapshot, len(events)
            self._snapshot = self._snapshot._replace(choices=(*self._snapshot.choices, choice))
