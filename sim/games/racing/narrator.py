"""A race in words: each row of its event log is a clause, and a few clauses make a step."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar

from sim.common.words import listed
from sim.engine.narrator import Mark, Narrator, Step
from sim.engine.referee import CHOSE, DEALT, NOBODY
from sim.engine.results import Results
from sim.engine.words import Data
from sim.games.racing.events import EventLog, EventRow, Happened, Told
from sim.games.racing.views import RaceViews
from sim.games.racing.words import RaceWords
from sim.house_rules.hooks.shown import sees_hand
from sim.house_rules.hooks.state import HAND, TABLE
from sim.house_rules.wording import ordinal
from sim.jit.records import many

Wordings = dict[int, Callable[[EventRow], str]]  # by `EventRow.wording`; a row that has none is not told
_NAMES_A_SEAT = re.compile(r"(?:seat|cart?) (\d)")
_HAS_A_SUBJECT = re.compile(r"(?:seat|cart?) \d|(?:its?|the|a) |\S+ goes from ")
_BEGIN_A_STEP = Told.RULE_SAID, Told.RULE_DREW, Happened.ANSWERED, Happened.SHOWED, Told.SHOWED_HAND, Told.SENT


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


@dataclass(kw_only=True)
class RaceStep(Step):
    shown: str  # the card or the roll
    cars: list[Data]  # by seat, after the step
    symbols: list[tuple[int, str]]  # of house rules, each with its cell
    house: Data | None  # the rest of what house rules keep
    trails: dict[int, list[int]]  # by seat, the cells that a car went through

    def as_json(self) -> Data:
        return {key: getattr(self, key) for key in "turn seat text shown cars decisions events symbols house".split()}


class RaceNarrator(Narrator):
    """A game's own adds its wordings, and says where its steps end."""

    note_event: ClassVar[Callable[..., None]]
    views: RaceViews
    words: RaceWords

    def __init__(self, views: RaceViews, names: Sequence[str] = (), viewer: int | None = None) -> None:
        super().__init__(views, names, viewer)
        self._status, self._seats = views.state.hooks.status, range(views.rules.players)
        self._wordings = self.wordings()
        self._log = EventLog()
        self._log.wanted = -1
        deck = sum(card.count for card in views.rules.cards.values())
        self._log.rows = self._rows = many(EventRow, 2 * deck + 4)  # A card that is dealt and placed has two.
        self._cells: list[int] = []
        self._last_card_move: tuple[int, ...] = ()  # card, from, to
        self._rules_words = ""  # the last clause, if it is in a house rule's own words
        # Of the step that is being told.
        self.shown, self._opens_with_rule = "", False
        self.said: list[str] = []
        self._decisions: list[Data] = []
        self._trails: dict[int, list[int]] = {}
        self._marks: list[Mark] = []
        self._last_ended: tuple[list[str], bool] = [], False  # what was said in the step before, and how it opened

    def wordings(self) -> Wordings:
        rules = self.words.of_rules
        return {
            Told.RULE_APPLIED: lambda row: f"the rule {rules.rule} applies",
            Told.RULE_SAID: lambda row: f"{rules.filled(row.numbers)} ({rules.rule})",
            Told.RULE_CHANGED: lambda row: f"it becomes {row.numbers[0]} ({rules.rule})",
            Told.RULE_ROLLED: lambda row: f"rolls {row.roll} ({rules.rule})",
            Told.RULE_DREW: lambda row: rules.drew(row.card, row.numbers[0], self.hides),
            Told.RULE_MOVED_CARD: self._moved_card,
            Told.SAT_OUT: lambda row: "sits out the turn",
            Happened.ANSWERED: lambda row: rules.answered(
                row.seat, row.answer, bool(row.numbers[0]) and self._is_another(row.seat)
            ),
            Happened.TAKEN_OUT: lambda row: f"{self.words.car_word} {row.target + 1} is out of the race",
            Happened.TOOK_PLACE: lambda row: f"{self.words.car_word} {row.seat + 1} finishes {ordinal(row.answer)}",
            Happened.SHOWED: self._showed_card,
            Told.SHOWED_HAND: self._showed_hand,
            Told.SENT: lambda row: f"{rules.sent(*row.numbers)} ({rules.rule})",
            Happened.VISITED: lambda row: f"has visited {rules.goal(row.numbers[1])}",
        }

    def _is_another(self, seat: int) -> bool:
        return super().hides(seat)

    def hides(self, seat: int) -> bool:
        viewer = self._viewer
        is_open = viewer is not None and NOBODY not in (viewer, seat) and sees_hand(self.view, viewer, seat)
        return self._is_another(seat) and not is_open

    def _is_shown(self, seat: int, to: int) -> bool:
        return to == TABLE or not (self.hides(seat) and self._is_another(to))

    def _showed_card(self, row: EventRow) -> str:
        seat, to, card = row.numbers
        if self._last_card_move == (card, HAND + to, HAND + seat):  # It has just come from that seat.
            return ""
        return self.words.of_rules.showed(seat, to, self.words.cards[card] if self._is_shown(seat, to) else "a card")

    def _showed_hand(self, row: EventRow) -> str:
        seat, to, stays_open = row.numbers
        hands = self.views.hands()
        cards = (hands[seat] if hands else []) if self._is_shown(seat, to) else None
        return self.words.of_rules.showed_hand(seat, to, stays_open, cards)

    def _moved_card(self, row: EventRow) -> str:
        """Nothing, if the rule has just named the card itself."""
        self._last_card_move = tuple(row.numbers)
        name = re.escape(self.words.cards[row.numbers[0]])
        if re.search(rf"(?<![\w-]){name}(?![\w-])", self._rules_words):
            return ""
        return self.words.of_rules.moved_card(self.hides, *row.numbers)

    def opening(self, seat: int) -> str:
        raise NotImplementedError

    def marks_of(self, row: EventRow) -> list[Mark]:
        raise NotImplementedError

    def hear(self, event: int, a: int, b: int, c: int) -> None:
        if self._cells or event == DEALT:
            self._follow_cars()
        self._log.count = 0
        type(self).note_event(self.views.state, self._log, event, a, b, c)
        rows = self._rows[: self._log.count]
        for row in (row for row in rows if row.event < min(Told)):
            self.logged.append((len(self.steps) + (row.seat if event == DEALT else 0), bytes(row)))
        if event == CHOSE:
            self._decisions.append(self.note_decision(a))
        elif event == DEALT:
            self.said = []
            for seat in self._seats:
                self.say(f"({self.player_in(seat)}) {self.opening(seat)}")
                self.end_step(seat + 1)
        elif event >= 0:
            for row in rows:
                self.tell(row)

    def _follow_cars(self) -> None:
        cells = [self.views.cell(seat) for seat in self._seats]
        for seat, (before, now) in enumerate(zip(self._cells, cells, strict=False)):
            if before != now:
                self._trails.setdefault(seat, [before]).append(now)
        self._cells = cells

    def tell(self, row: EventRow) -> None:
        kind = row.wording
        self._opens_with_rule |= not self.said and kind in (Told.RULE_APPLIED, Told.RULE_SAID)
        if kind == Told.RULE_PICKED and self._viewer is None:
            # No player sees this roll, so it is in no step. A position file needs it.
            self.clauses.append(self._wordings[Told.RULE_ROLLED](row))
        if self.said and self._status.is_between_turns and kind in _BEGIN_A_STEP:
            # It begins a new step, to which the choice that has just been made belongs.
            latest = [self._decisions.pop()] if kind == Happened.ANSWERED and self._decisions else []
            self.end_step()
            self._decisions += latest
        if kind in self._wordings and (clause := self._wordings[kind](row)):
            self.say(clause)
            self._rules_words = clause if kind in (Told.RULE_SAID, Happened.ANSWERED) else ""
        self._marks += self.marks_of(row)
        if kind in (Told.RULE_DONE, Told.SAT_OUT, Happened.TAKEN_OUT):
            self.end_step()
        elif kind == Happened.HEAD_START:
            self.end_step(row.seat + 1)

    def say(self, clause: str) -> None:
        self.said.append(clause)
        self.clauses.append(clause)

    def end_step(self, seat: int | None = None) -> RaceStep | None:
        """Make a step of what has been said, by default about the seat whose turn it is."""
        if not self.said:
            return None
        if seat is None:
            seat = 0 if self._status.is_between_turns else self.view.me + 1
        if seat:
            text = f"Seat {seat}{':' if self._opens_with_rule else ''} {in_a_line(self.said, seat)}"
        else:
            text = "; ".join(self.said)
        views = self.views
        cars = [drawn | views.car(car) for car, drawn in enumerate(views.on_board())]
        for car, hand in zip(cars, views.hands(), strict=False):
            car["hand"] = hand
        step = RaceStep(
            turn=self.view.turn,
            seat=seat,
            text=f"{text[0].upper()}{text[1:]}.",
            decisions=self._decisions,
            shown=self.shown,
            cars=cars,
            symbols=views.symbols(),
            house=views.keeping.view(None) if views.rules.in_force else None,
            trails=self._trails,
            marks=list(dict.fromkeys(self._marks)),
        )
        self.steps.append(step)
        self._last_card_move, self._last_ended = (), (self.said, self._opens_with_rule)
        self.said, self._decisions, self._trails, self._marks, self._opens_with_rule = [], [], {}, [], False
        return step

    def reopen_step(self) -> None:
        """Go on with the step that has just ended, before anything else is said."""
        step = self.steps.pop()
        assert isinstance(step, RaceStep)
        self.said, self._opens_with_rule = self._last_ended
        self._decisions, self._trails, self._marks = step.decisions, step.trails, step.marks

    def end_turn(self) -> None:
        """A last choice to do nothing has no words, and joins the step before it."""
        self.end_step()
        if self.steps:
            self.steps[-1].decisions += self._decisions
            self._decisions = []

    def finish(self, results: Results | None, is_over: bool = True) -> None:
        if results and self._status.places_given:
            order = sorted(self._seats, key=results.places.__getitem__)
            self.announce(listed(f"seat {seat + 1} is {ordinal(results.places[seat])}" for seat in order))
        super().finish(results, is_over)

    def announce(self, text: str) -> None:
        self.end_turn()
        self.shown = ""
        self.say(text)
        self.end_step(0)
