"""Piles of cards, and what each seat knows of them.

A place in a pile holds a card's kind, a bit for each seat that knows it, and its group. Cards that have been shuffled
together are one group. A redeal swaps the cards that a seat does not know within each group, so it keeps roles out of
the deck, and each seat's own deck its own.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, ClassVar

from sim.games.own.cards import Card, KindsOfCard, card_of, kind_of
from sim.games.own.cells import (
    BARRED_CARD,
    BARRED_CODES,
    BARRED_SEAT,
    DIRECTION,
    END,
    EVERYONE,
    FIRST_PILE,
    GROUPS,
    ME,
    OUT,
    PLAYERS,
    ROOM,
    SEAT,
    SHUFFLES,
    TURN,
    Event,
    GameCells,
    note,
    require_playing,
    require_seat,
)
from sim.games.own.chance import below
from sim.games.own.fields import Field, hidden_from
from sim.games.own.rows import Values
from sim.jit.translating.workspace import Slip

# A pile's cells. Its OWNER counts from 1. HELD has a bit for each kind in an open one, for speed.
# NEED is the cell that keeps the most cards that its field has needed, and in the low bits how many it began with.
LENGTH, SEERS, OWNER, HELD, NEED, FIRST = range(6)
NEED_AT, _BEGAN_WITH = 16, 0xFFFF  # a shift, and a mask
HELD_KINDS = 62
KIND, KNOWN, GROUP = 0xFFFF, 16, 24  # a mask, and two shifts
_KNOWN_TO_ALL = EVERYONE << KNOWN


def _regroup(m: GameCells, old: int, new: int) -> None:
    for pile in range(m[FIRST_PILE], m[END], FIRST + m[ROOM]):
        for at in range(pile + FIRST, pile + FIRST + m[pile + LENGTH]):
            if m[at] >> GROUP == old:
                m[at] += (new - old) << GROUP


def _mix(m: GameCells, pile: int, forgetting: int) -> None:
    """Some seats no longer know which of its cards is where."""
    group, first, end = 0, pile + FIRST, pile + FIRST + m[pile + LENGTH]
    unplayed = (EVERYONE << m[PLAYERS] & EVERYONE) << KNOWN
    for at in range(first, end):
        if (m[at] | unplayed) & _KNOWN_TO_ALL != _KNOWN_TO_ALL:
            group = group or m[at] >> GROUP
            if m[at] >> GROUP != group:
                _regroup(m, m[at] >> GROUP, group)
    if not group:
        group = m[GROUPS] = m[GROUPS] + 1
    for at in range(first, end):
        m[at] = m[at] & (KIND | _KNOWN_TO_ALL) & ~(forgetting << KNOWN) | group << GROUP


def _note_held(m: GameCells, pile: int) -> None:
    """A pile that began empty needs the most cards that it ever holds."""
    need = m[pile + NEED]
    if not need & _BEGAN_WITH and m[pile + LENGTH] > m[need >> NEED_AT]:
        m[need >> NEED_AT] = m[pile + LENGTH]


def _note_out(m: GameCells, pile: int) -> None:
    """One that began full needs the most that are ever out. A card on its way back to it is not, so this comes last."""
    need = m[pile + NEED]
    out = (need & _BEGAN_WITH) - m[pile + LENGTH]
    if out > m[need >> NEED_AT]:
        m[need >> NEED_AT] = out


def _put(m: GameCells, place: int, source: int, pile: int, bottom: bool) -> None:
    length = m[pile + LENGTH]
    if length == m[ROOM]:
        raise Slip(
            f"{m.game.label_at(m, pile)} is full at {length} cards. Give it more, as in Pile(room={2 * length})."
        )
    place |= m[pile + SEERS] << KNOWN
    if bottom:
        for at in range(pile + FIRST + length, pile + FIRST, -1):
            m[at] = m[at - 1]
    m[pile + FIRST + (0 if bottom else length)] = place
    m[pile + LENGTH] = length + 1
    _note_held(m, pile)
    if place & KIND < HELD_KINDS:
        m[pile + HELD] |= (m[pile + SEERS] == EVERYONE) << (place & KIND)
    note(m, Event.CARD, place & KIND, source, pile, place >> KNOWN & EVERYONE)


def _take(m: GameCells, pile: int, index: int) -> int:
    require_playing(m)
    place, last = m[pile + FIRST + index], pile + FIRST + m[pile + LENGTH] - 1
    for at in range(pile + FIRST + index, last):
        m[at] = m[at + 1]
    m[last] = 0  # Equal positions must have equal cells.
    m[pile + LENGTH] -= 1
    if place & KIND < HELD_KINDS and m[pile + HELD]:
        if not any(m[at] & KIND == place & KIND for at in range(last - 1, pile + FIRST - 1, -1)):
            m[pile + HELD] &= ~(1 << (place & KIND))
    return place


def _bury_barred(m: GameCells, pile: int, to: int) -> None:
    """If the seat that is to draw may not have the top card. No luck is used up, so the rest of the deal stands."""
    first, length = pile + FIRST, m[pile + LENGTH]
    top = first + length - 1
    if m[BARRED_CODES] or m[pile + SEERS] or (m[to + OWNER] or m[SEAT] + 1) != m[BARRED_SEAT]:
        return
    start = (m[SHUFFLES] >> 20 & 0xFFFFF) + m[TURN] * 7919
    for step in range(length if m[top] & KIND == m[BARRED_CARD] else 0):
        other = first + (start + step) % length
        if m[other] & KIND != m[BARRED_CARD]:
            m[top], m[other] = m[other], m[top]
            return


def _pass_on(m: GameCells, piles: list[int]) -> None:
    """Each pile's cards go to the next, and the last one's to the first."""
    require_playing(m)
    held = [[m[pile + FIRST + index] for index in range(m[pile + LENGTH])] for pile in piles]
    for pile in piles:
        for index in range(m[pile + LENGTH]):
            m[pile + FIRST + index] = 0
        m[pile + LENGTH] = m[pile + HELD] = 0
    for index in range(len(piles)):
        for place in held[index]:
            _put(m, place, piles[index], piles[(index + 1) % len(piles)], False)
    for pile in piles:
        _note_out(m, pile)


def pass_round(s: Any, piles: "Values[PileOfCards]", backwards: bool = False) -> None:
    """Each seat that is still in hands its pile to the next, in the order of play or against it."""
    if not isinstance(piles, Values):
        raise Slip("pass_round() takes a pile that each seat has, as in pass_round(s, s.hand).")
    m = s._m
    passing = [piles[seat]._at for seat in range(m[PLAYERS]) if not m[OUT] >> seat & 1]
    _pass_on(m, passing[::-1] if (m[DIRECTION] < 0) != backwards else passing)


def _whole(count: Any) -> int:
    if count is None or not isinstance(count, int | float) or count < 0 or count != int(count):
        raise Slip(f"A number of cards must be whole and not below 0, and this is {count!r}.")
    return int(count)


def _at(pile: Any) -> int:
    if pile is None or not isinstance(pile, PileOfCards):
        raise Slip("Cards go to one pile. For a pile that each seat has, say whose, as in to=s.hand[s.seat].")
    return pile._at


@dataclass(eq=False, repr=False)
class PileOfCards:
    """It reads as a list of cards, from the bottom up. Wherever it takes a card, it takes a card's name too."""

    noun: ClassVar = "a pile"
    _m: GameCells
    _at: int

    def _kind_at(self, index: int) -> int:
        m = self._m
        place = m[self._at + FIRST + index]
        if m.is_looking and not place >> KNOWN >> m[ME] & 1:
            raise hidden_from(m, f"a card in {m.game.label_at(m, self._at)}")
        return place & KIND

    def __len__(self) -> int:
        return self._m[self._at + LENGTH]

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return list(self)[index]
        if not -len(self) <= index < len(self):
            raise Slip(f"{self._m.game.label_at(self._m, self._at)} has {len(self)} cards, and so no card {index}.")
        return card_of(self._m, self._kind_at(index + len(self) if index < 0 else index))

    def __iter__(self) -> Iterator[Card]:
        m = self._m
        if m.is_read_only:
            for index in range(len(self)):
                yield card_of(m, self._kind_at(index))
        else:  # A copy, as the loop may move them.
            for kind in [self._kind_at(index) for index in range(len(self))]:
                yield card_of(m, kind)

    def __contains__(self, card: Card | str) -> bool:
        m, kind = self._m, kind_of(self._m, card)
        if m[self._at + SEERS] == EVERYONE and kind < HELD_KINDS:
            return m[self._at + HELD] >> kind & 1 != 0
        return self.count(card) > 0

    def __eq__(self, other: Any) -> bool:
        if isinstance(other, PileOfCards):
            return self._at == other._at
        return list(self) == list(other)

    def __repr__(self) -> str:
        return f"[{', '.join(map(repr, self))}]"

    @property
    def top(self) -> Any:
        """The last card that was put on it, or None."""
        return card_of(self._m, self._kind_at(len(self) - 1)) if len(self) else None

    def count(self, card: Card | str) -> int:
        kind = kind_of(self._m, card)
        return sum(self._kind_at(index) == kind for index in range(len(self)))

    def known(self) -> list[Card]:
        """Those of its cards that the deciding seat knows."""
        m = self._m
        places = (m[self._at + FIRST + index] for index in range(len(self)))
        return [card_of(m, place & KIND) for place in places if place >> KNOWN >> m[ME] & 1]

    def shuffle(self) -> None:
        m, first = self._m, self._at + FIRST
        require_playing(m)
        for index in range(1, len(self)):
            other = first + below(m, SHUFFLES, index + 1)
            m[first + index], m[other] = m[other], m[first + index]
        if m[self._at + SEERS] != EVERYONE:
            _mix(m, self._at, EVERYONE & ~m[self._at + SEERS])
        note(m, Event.SHUFFLED, self._at)

    def draw(self, count: int = 1, *, to: "PileOfCards", refill: "PileOfCards | None" = None) -> Any:
        """From the top, as many as there are. If it runs out, `refill` is shuffled into it. Gives the last, or None."""
        m, kind = self._m, -1
        for _ in range(_whole(count)):
            if refill is not None and not len(self) and len(refill):
                refill.move_all(to=self)
                self.shuffle()
            if not len(self):
                break
            if m[BARRED_SEAT]:
                _bury_barred(m, self._at, _at(to))
            place = _take(m, self._at, len(self) - 1)
            _put(m, place, self._at, _at(to), False)
            _note_out(m, self._at)
            kind = place & KIND
        return None if kind < 0 else card_of(m, kind)

    def deal(self, count: int, *, to: "Values[PileOfCards]") -> None:
        """So many to each of some piles, one at a time."""
        if not isinstance(to, Values):
            raise Slip("deal() gives cards to several piles, as in to=s.hand. For one pile, write draw().")
        for _ in range(_whole(count)):
            for pile in to:
                self.draw(to=pile)

    def _index_of(self, card: Card | str) -> int:
        """Of equal cards the best known, as nobody can tell that it was another."""
        m, kind, best = self._m, kind_of(self._m, card), -1
        for index in range(len(self) - 1, -1, -1):
            place = m[self._at + FIRST + index]
            if place & KIND == kind:
                if place & _KNOWN_TO_ALL == _KNOWN_TO_ALL:
                    return index
                if best < 0 or place & _KNOWN_TO_ALL > m[self._at + FIRST + best] & _KNOWN_TO_ALL:
                    best = index
        if best < 0:
            raise Slip(f"There is no {card} in {m.game.label_at(m, self._at)}. Ask first whether there is, with `in`.")
        return best

    def _pick_out(self, index: int, to: int, bottom: bool) -> None:
        m = self._m
        require_playing(m)
        blind = EVERYONE & ~(m[self._at + SEERS] | m[to + SEERS])
        if blind and m[self._at + SEERS]:
            _mix(m, self._at, blind)
        _put(m, _take(m, self._at, index), self._at, to, bottom)
        _note_out(m, self._at)

    def move(self, card: Card | str, *, to: "PileOfCards", bottom: bool = False) -> None:
        """One card, onto the top of the other pile or under it."""
        self._pick_out(self._index_of(card), _at(to), bottom)

    def move_at_random(self, *, to: "PileOfCards") -> Any:
        """Gives the card, or None."""
        if not len(self):
            return None
        index = below(self._m, SHUFFLES, len(self))
        card = self[index]
        self._pick_out(index, _at(to), False)
        return card

    def move_all(self, *, to: "PileOfCards", bottom: bool = False) -> None:
        """They keep their order."""
        m, first, target = self._m, self._at + FIRST, _at(to)
        require_playing(m)
        if target != self._at:
            length, m[self._at + LENGTH], m[self._at + HELD] = len(self), 0, 0
            for index in range(length):
                at = first + (length - 1 - index if bottom else index)
                _put(m, m[at], self._at, target, bottom)
                m[at] = 0
            _note_out(m, self._at)

    def swap(self, other: "PileOfCards") -> None:
        """Each pile gets all the other's cards."""
        _pass_on(self._m, [self._at, _at(other)])

    def add(self, card: Card | str, count: int = 1) -> None:
        """New copies, from outside the game."""
        require_playing(self._m)
        for _ in range(_whole(count)):
            _put(self._m, kind_of(self._m, card) | _KNOWN_TO_ALL, 0, self._at, False)

    def remove(self, card: Card | str) -> None:
        """Out of the game, for all to see."""
        note(self._m, Event.CARD, _take(self._m, self._at, self._index_of(card)) & KIND, self._at, 0, EVERYONE)
        _note_out(self._m, self._at)

    def clear(self) -> None:
        while len(self):
            self.remove(self.top)

    def show(self, card: Card | str | None = None, *, to: int | None = None, top: int | None = None) -> None:
        """A card, the top few or all of them; to one seat, or to all. They are known until they are shuffled."""
        m = self._m
        require_playing(m)
        first = self._index_of(card) if card is not None else 0 if top is None else max(len(self) - _whole(top), 0)
        for index in range(first, len(self) if card is None else first + 1):
            at, seers = self._at + FIRST + index, EVERYONE if to is None else 1 << require_seat(m, to)
            if seers & ~m[self._at + SEERS]:
                m[at] |= seers << KNOWN
                note(m, Event.SHOWN, m[at] & KIND, self._at, -1 if to is None else to, m[at] >> KNOWN & EVERYONE)


class Pile(Field[PileOfCards]):
    """`seen_by` is "all", "owner", "team", "others" or "nobody". Everyone may count its cards.

    `full` is True for a pile that begins with all the cards, or a function that says which cards it begins with.
    """

    is_fixed_size = False

    def __init__(self, *, seen_by: str = "", full: bool | Callable[[Card], bool] = False, room: int = 0) -> None:
        if not seen_by:
            raise Slip('Say who sees the cards in this pile: Pile(seen_by="all"), "owner" or "nobody".')
        if not (isinstance(full, bool) or callable(full)):
            raise Slip('full is True, or a function such as lambda card: card.type == "event".')
        self._set_seen_by(seen_by)
        self.full, self.room = full, room

    def size(self, m: GameCells) -> int:
        return FIRST + m[ROOM]

    def read(self, m: GameCells, at: int, owner: int) -> PileOfCards:
        return PileOfCards(m, at)

    def write(self, m: GameCells, at: int, owner: int, value: Iterable[Card | str]) -> None:
        if not m.script:
            raise Slip(
                "A pile cannot be assigned to. Move its cards with move_all(to=...), swap(other) or pass_round(s, ...)."
            )
        cards, pile = list(value), PileOfCards(m, at)
        pile.clear()
        for card in cards:
            pile.add(card)

    def first_cards(self, m: GameCells) -> list[Card]:
        if not self.full:
            return []
        return [card for card in KindsOfCard(m) if self.full is True or self.full(card) for _ in range(card.count)]
