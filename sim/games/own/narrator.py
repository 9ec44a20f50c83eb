"""Tell a designer's game from its events and its declared state: a step for each move, with what it changed."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from sim.common.words import counted, listed
from sim.engine.narrator import Narrator, Step
from sim.engine.referee import CHOSE, DEALT, GAME_ENDED, TURN_BEGINS
from sim.engine.words import Data
from sim.games.own.cards import Card, card_of
from sim.games.own.cells import NEW_TURN, Event
from sim.games.own.fields import Leaf, Number
from sim.games.own.piles import SEERS, Pile
from sim.games.own.words import Option, OwnViews, leaf_in_words, option_at, option_in_words
from sim.jit.translating.program import text_in

_MOST_NAMED = 6  # cards that move together


@dataclass
class _Moving:
    """Cards that go one after another between the same piles."""

    source: int
    target: int
    names: list[str | None] = field(default_factory=list)


class OwnNarrator(Narrator):
    """Without a viewer it tells everything, and each step has the whole state after it."""

    views: OwnViews

    def __init__(self, views: OwnViews, names: Sequence[str] = (), viewer: int | None = None) -> None:
        super().__init__(views, names, viewer)
        self._m, self._seats = views.m, 0 if viewer is None else views.all_seats if viewer < 0 else 1 << viewer
        self._labels = {leaf.at: leaf.label for leaf in views.leaves}
        self._values = [leaf for leaf in views.leaves if not isinstance(leaf.field, Pile)]
        self._before: list[Any] = []
        self._parts: list[Callable[[], str] | _Moving] = []  # They are worded last, when all that was shown is known.
        self._asked: list[Data] = []
        self._shown: set[Card] = set()
        self._seat, self._turn, self._is_open = 0, 0, False
        # A roll may go into a hidden value, and then nobody else has seen it.
        self._tells_rolls = viewer is None or all(leaf.field.seen_by == "all" for leaf in self._values)

    def _seen(self) -> list[Any]:
        return [self.views.seen(leaf, self._seats) for leaf in self._values]

    def _choice(self, option: Option, seat: int) -> Callable[[], str]:
        is_secret = any(move.name == option.name and move.secret for move in self._m.game.moves)
        is_own, prefix = (
            not self.hides(seat),
            "" if seat + 1 == self._seat and not self._m.game.together else f"seat {seat + 1}: ",
        )

        def text() -> str:
            if is_secret and not is_own:
                return f"{prefix}{option.name.replace('_', ' ')}, in secret"
            cards = [] if is_own else [card_of(self._m, kind) for kind in range(self.view.kinds)]
            is_from_a_pile = any(isinstance(part, _Moving) for part in self._parts)
            return prefix + option_in_words(
                option, [card for card in cards if is_from_a_pile and card not in self._shown]
            )

        return text

    def _note_card(self, kind: int, source: int, target: int, known: int) -> None:
        seers = known | (self._m[source + SEERS] if source else 0)
        card = card_of(self._m, kind) if seers & self._seats == self._seats else None
        self._shown.update([card] if card else ())
        earlier = (part for part in reversed(self._parts) if isinstance(part, _Moving))
        # A deal goes round the hands, and is told hand by hand.
        last = next(
            (part for part in earlier if (part.source, part.target) == (source, target) or part.source != source), None
        )
        if last is None or last.source != source or not isinstance(self._parts[-1], _Moving):
            self._parts.append(last := _Moving(source, target))
        last.names.append(repr(card) if card else None)

    def _cards_in_words(self, moving: _Moving) -> str:
        names = moving.names
        is_named = None not in names and len(names) <= (_MOST_NAMED if self._turn else 3 * _MOST_NAMED)
        cards = listed(names) if is_named else "a card" if len(names) == 1 else counted(len(names), "card")
        source, target = (self._short(self._labels.get(at, "")) for at in (moving.source, moving.target))
        if cards == self._card_chosen and moving is self._parts[1]:
            return f"({source or 'new'} → {target or 'out of the game'})"
        return cards + (f" from {source}" if source else "") + (f" to {target}" if target else " out of the game")

    def _short(self, label: str) -> str:
        """What is the mover's own needs no seat."""
        return label if self._m.game.together else re.sub(rf" of seat {self._seat}\b", "", label)

    def _change(self, leaf: Leaf, old: Any, new: Any) -> str:
        if isinstance(leaf.field, Number) and self._turn:
            return f"{self._short(leaf.label)} {old} → {new}"
        return f"{self._short(leaf.label)} is {'now ' if self._turn else ''}{leaf_in_words(leaf.field, new)}"

    def _close(self) -> None:
        if not self._is_open:
            return
        self._is_open = False
        clauses = [self._cards_in_words(part) if isinstance(part, _Moving) else part() for part in self._parts]
        changes = zip(self._values, self._before, self._seen(), strict=True)
        clauses += [
            self._change(leaf, old, new)
            for leaf, old, new in changes
            if old != new or (not self._turn and leaf.field is self._side)
        ]
        clauses += [
            f"seat {seat + 1} is out" for seat in range(self.view.players) if (self.view.out & ~self._out) >> seat & 1
        ]
        if clauses:
            text = (
                f"Seat {self._seat}: {'; '.join(clauses)}"
                if self._seat and not self._m.game.together
                else "; ".join(clauses)
            )
            text = text.replace("; (", " (")
            step = Step(
                turn=self._turn,
                seat=self._seat,
                text=f"{text[0].upper()}{text[1:].rstrip('.')}.",
                decisions=self._asked,
            )
            step.state = self.views.lines(self.views.known_to(self._seats)) if self._viewer is None else []
            self.steps.append(step)

    def _open(self) -> None:
        view, sides = self.view, self._m.game.definition.sides
        self._turn, self._out, self._side = view.turn + (view.stage == NEW_TURN), view.out, sides and sides.item
        self._seat, self._before, self._is_open = view.seat + 1 if self._turn else 0, self._seen(), True
        self._parts, self._asked, self._shown, self._card_chosen = [], [], set(), ""

    def _add(self, text: str) -> None:
        self._parts.append(lambda: text)

    def hear(self, event: int, a: int, b: int, c: int) -> None:
        first, second, third, fourth = self.view.event
        if event == DEALT:
            super().hear(event, a, b, c)
        elif event in (TURN_BEGINS, GAME_ENDED):
            self._close()
            if event == TURN_BEGINS:
                self._open()
        elif event == CHOSE:
            self._asked.append(self.note_decision(a))
        elif event in (Event.MOVED, Event.ANSWERED):
            option = option_at(self._m, first)
            self._card_chosen = self._card_chosen if self._parts else next(map(repr, option.values), "")
            self._parts.append(choice := self._choice(option, second))
            self.clauses.append(choice() if not self.hides(second) else f"seat {second + 1} has chosen")
        elif event == Event.CARD:
            self._note_card(first, second, third, fourth)
        elif event == Event.ROLLED and self._tells_rolls:
            self._add(f"rolls {first}")
            self.clauses.append(f"rolls {first}")
        elif event == Event.SHUFFLED:
            self._add(f"{self._labels[first]} is shuffled")
        elif event == Event.SAID:
            self._add(text := str(text_in(self._m.playing)).rstrip("."))
            self.clauses.append(text)
