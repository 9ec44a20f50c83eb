"""Tell a designer's game from its events and its declared state: a step for each move, with what it changed."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from sim.common.words import counted, listed
from sim.engine.narrator import AFFECTS, CARD, Mark, Narrator, Step
from sim.engine.referee import CHOSE, DEALT, GAME_ENDED, TURN_BEGINS
from sim.engine.words import Data
from sim.games.own.cards import Card, card_of
from sim.games.own.cells import NEW_TURN, Event
from sim.games.own.fields import NO_OWNER, Leaf, Number
from sim.games.own.piles import SEERS, Pile
from sim.games.own.words import Option, OwnViews, cards_among, leaf_in_words, option_at, option_in_words
from sim.jit.translating.program import text_in

_MOST_NAMED, _MOST_CHANGES = 6, 6  # cards that move together, and values of one field


@dataclass
class _Choice:
    option: Option
    seat: int
    hidden: set[Card]  # its cards that the viewer could not see before it


@dataclass
class _Moving:
    """Cards that go one after another between the same piles, or that are shown where they lie."""

    source: int
    target: int
    names: list[str | None] = field(default_factory=list)
    shown_to: str = ""


class OwnNarrator(Narrator):
    """Without a viewer it tells everything, and each step has the whole state after it."""

    views: OwnViews

    def __init__(self, views: OwnViews, names: Sequence[str] = (), viewer: int | None = None) -> None:
        super().__init__(views, names, viewer)
        self._m, self._seats = views.m, 0 if viewer is None else views.all_seats if viewer < 0 else 1 << viewer
        self._labels = {leaf.at: leaf.label for leaf in views.leaves}
        self._values = [leaf for leaf in views.leaves if not isinstance(leaf.field, Pile)]
        self._secret_moves = {move.name for move in self._m.game.moves if move.secret}
        # A roll may go into a hidden value, and then nobody else has seen it.
        self._tells_rolls = viewer is None or all(leaf.field.seen_by == "all" for leaf in self._values)
        self._is_open = False

    def _seen(self) -> list[Any]:
        return [self.views.seen(leaf, self._seats) for leaf in self._values]

    def _open(self, turn: int, seat: int) -> None:
        """`seat` is the mover, from 1, or 0 for none."""
        self._turn, self._seat, self._is_open = turn, seat, True
        self._out, self._before = self.view.out, self._seen()
        self._parts: list[str | _Choice | _Moving] = []  # They are worded last, when all that was shown is known.
        self._asked: list[Data] = []
        self._passed_in_secret: set[Card] = set()
        self._shown: set[Card] = set()

    def _is_alone(self) -> bool:
        """Whether only the mover has had a say, so that what is its own needs no seat."""
        return all(part.seat + 1 == self._seat for part in self._parts if isinstance(part, _Choice))

    def _short(self, label: str) -> str:
        return re.sub(rf" of seat {self._seat}\b", "", label) if self._is_alone() else label

    def _choice_in_words(self, choice: _Choice, hidden: set[Card]) -> str:
        is_first = choice is self._parts[0] and choice.seat + 1 == self._seat
        who = "" if is_first or self._is_alone() else f"seat {choice.seat + 1}: "
        if self.hides(choice.seat) and (choice.option.name in self._secret_moves or choice.option.is_secret):
            return f"{who}{choice.option.name.replace('_', ' ')}, in secret"
        return who + option_in_words(choice.option, hidden if self.hides(choice.seat) else ())

    def _moving_in_words(self, moving: _Moving) -> str:
        names = moving.names
        kinds = [name if count == 1 else f"{count} × {name}" for name, count in Counter(names).items()]
        is_named = None not in names and len(kinds) <= (_MOST_NAMED if self._turn else 3 * _MOST_NAMED)
        cards = listed(kinds) if is_named else "a card" if len(names) == 1 else counted(len(names), "card")
        source, target = (self._short(self._labels.get(at, "")) for at in (moving.source, moving.target))
        if moving.shown_to:
            return f"{cards} in {source} shown to {moving.shown_to}"
        before = self._parts[max(next(n for n, part in enumerate(self._parts) if part is moving) - 1, 0)]
        if isinstance(before, _Choice) and is_named and cards == listed(map(repr, cards_among(before.option.values))):
            return f"({source or 'new'} → {target or 'out of the game'})"
        return cards + (f" from {source}" if source else "") + (f" to {target}" if target else " out of the game")

    def _in_words(self, part: str | _Choice | _Moving) -> str:
        if isinstance(part, _Choice):
            return self._choice_in_words(part, self._passed_in_secret - self._shown)
        return part if isinstance(part, str) else self._moving_in_words(part)

    def _change(self, leaf: Leaf, old: Any, new: Any) -> str:
        if isinstance(leaf.field, Number) and self._turn:
            return f"{self._short(leaf.label)}: {old} → {new}"
        return f"{self._short(leaf.label)} is {'now ' if self._turn else ''}{leaf_in_words(leaf.field, new)}"

    def _changes(self) -> list[str]:
        by_field, sides = defaultdict(list), self._m.game.definition.sides
        for leaf, old, new in zip(self._values, self._before, self._seen(), strict=True):
            if old != new or (not self._turn and sides and leaf.field is sides.item):
                by_field[leaf.path[0]].append(self._change(leaf, old, new))
        clauses = []
        for name, changes in by_field.items():
            is_few = len(changes) <= max(_MOST_CHANGES, self.view.players)
            clauses += changes if is_few else [f"{name.replace('_', ' ')} changes in {len(changes)} places"]
        leaving = self.view.out & ~self._out
        return clauses + [f"seat {seat + 1} is out" for seat in range(self.view.players) if leaving >> seat & 1]

    def _marks(self) -> list[Mark]:
        """The cards that were chosen, and the other seats that lost something by the move, for good or ill."""
        choices = [part for part in self._parts if isinstance(part, _Choice)]
        marks = [Mark(CARD, repr(card)) for choice in choices for card in cards_among(choice.option.values)]
        for leaf, old, new in zip(self._values, self._before, self._seen(), strict=True):
            is_anothers = choices and self._seat and leaf.owner not in (NO_OWNER, self._seat - 1)
            if is_anothers and isinstance(leaf.field, Number) and new < old:
                marks.append(Mark(AFFECTS, f"Affects seat {leaf.owner + 1}", leaf.owner + 1))
        return list(dict.fromkeys(marks))

    def _close(self) -> None:
        clauses = [*map(self._in_words, self._parts), *self._changes()] if self._is_open else []
        self._is_open = False
        if clauses:
            text = (f"Seat {self._seat}: " if self._seat else "") + "; ".join(clauses).replace("; (", " (")
            step = Step(turn=self._turn, seat=self._seat, text=f"{text[0].upper()}{text[1:]}.", decisions=self._asked)
            if self._viewer is None:
                step.state, step.marks = self.views.lines(self.views.known_to(self._seats)), self._marks()
            self.steps.append(step)

    def _note_choice(self, option: Option, seat: int) -> None:
        if not option.is_answer and any(isinstance(part, _Choice) for part in self._parts):
            self._close()  # Of moves that are made together, each has a step.
            self._open(self._turn, seat + 1)
        piles = (self.views.seen(leaf, self._seats) for leaf in self.views.leaves if isinstance(leaf.field, Pile))
        known = {name for pile in piles for name in pile}
        choice = _Choice(option, seat, {card for card in cards_among(option.values) if repr(card) not in known})
        self._parts.append(choice)

    def _note_card(self, kind: int, source: int, target: int, known: int, shown_to: str = "") -> None:
        seers, card = known | (self._m[source + SEERS] if source else 0), card_of(self._m, kind)
        is_seen = seers & self._seats == self._seats
        (self._shown if is_seen else self._passed_in_secret).add(card)
        moving = None
        for part in reversed(self._parts):  # A deal goes round the hands, and is told hand by hand.
            if not isinstance(part, _Moving) or part.source != source:
                break
            moving = moving or (part if (part.target, part.shown_to) == (target, shown_to) else None)
        if moving is None:
            self._parts.append(moving := _Moving(source, target, [], shown_to))
        moving.names.append(repr(card) if is_seen else None)

    def _so_far(self) -> list[str]:
        """A card that is chosen from a hidden pile may yet go face down, so it is named only once it has been seen."""
        clauses = []
        for part in self._parts:
            if isinstance(part, _Choice):
                text = self._choice_in_words(part, (part.hidden | self._passed_in_secret) - self._shown)
                clauses.append(text if text.startswith("seat ") else f"seat {part.seat + 1}: {text}")
            elif isinstance(part, str):
                clauses.append(part)
        return clauses

    def hear(self, event: int, a: int, b: int, c: int) -> None:
        view = self.view
        first, second, third, fourth = view.event
        if event == DEALT:
            super().hear(event, a, b, c)
        elif event in (TURN_BEGINS, GAME_ENDED):
            self._close()
            turn = view.turn + (view.stage == NEW_TURN)
            self._open(turn, view.seat + 1 if turn else 0)
        elif event == CHOSE:
            self._asked.append(self.note_decision(a))
        elif event in (Event.MOVED, Event.ANSWERED):
            self._note_choice(option_at(self._m, first), second)
        elif event == Event.REVEALING:
            self._close()
            self._open(self._turn, 0)
        elif event == Event.CARD:
            self._note_card(first, second, third, fourth)
        elif event == Event.SHOWN:
            self._note_card(first, second, second, fourth, "all" if third < 0 else f"seat {third + 1}")
        elif event == Event.ROLLED and self._tells_rolls:
            last = self._parts[-1] if self._parts else None
            is_next = isinstance(last, str) and re.fullmatch(r"rolls [\d, ]+", last)
            self._parts.append(f"{self._parts.pop()}, {first}" if is_next else f"rolls {first}")
        elif event == Event.SHUFFLED:
            self._parts.append(f"{self._labels[first]} is shuffled")
        elif event == Event.SAID:
            self._parts.append(str(text_in(self._m.playing)).rstrip("."))
        if self._is_open:
            self.clauses[:] = self._so_far()
