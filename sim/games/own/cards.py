"""A game's cards: where they come from, and one of them in play."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

from sim.common.errors import suggest
from sim.games.own.cells import CARDS_AT, KINDS, GameCells
from sim.jit.translating.workspace import Slip, expect, load, load_fraction, word_code, word_of

NUMBER, FRACTION, FLAG, WORD = "number", "fraction", "flag", "word"  # what a column holds
NAME_KIND = "cards"
NAME, COUNT, FIRST_COLUMN = range(3)  # of a card's row
SUITS = "clubs", "diamonds", "hearts", "spades"
_FACES = {11: "jack", 12: "queen", 13: "king", 14: "ace"}


def cell_of(m: GameCells, kind: int, column: int) -> int:
    """An address in the table of cards."""
    return m[CARDS_AT] + 8 * (kind * m.game.card_width + column)


@dataclass(eq=False, repr=False, frozen=True)
class Card:
    """It has a `name`, a `count` of its copies, and each column of the sheet, as in card.cost."""

    noun: ClassVar = "a card"
    columns: ClassVar[tuple[str, ...]] = ()
    _m: GameCells
    _kind: int

    @property
    def name(self) -> str:
        return word_of(load(cell_of(self._m, self._kind, NAME)), NAME_KIND)

    @property
    def count(self) -> int:
        return load(cell_of(self._m, self._kind, COUNT))

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Card):
            return self._kind == other._kind
        if self._m.playing.script and isinstance(other, str):  # An example's words are not checked beforehand.
            return self._kind == kind_of(self._m, other)
        return self.name == other

    def __lt__(self, other: "Card") -> bool:
        """In the order of the sheet."""
        return self._kind < other._kind

    def __hash__(self) -> int:
        return hash(self.name)

    def __repr__(self) -> str:
        return self._m.game.names_of_cards(self._m)[self._kind]

    def __format__(self, form: str) -> str:
        return format(repr(self), form)

    @classmethod
    def _lacks(cls, name: str) -> str:
        return f"The cards have no column {name!r}. {suggest(name, ['name', 'count', *cls.columns])}"

    if TYPE_CHECKING:

        def __getattr__(self, column: str) -> Any: ...


class Column:
    def __init__(self, name: str, holds: str, index: int) -> None:
        self.holds, self.index, self.word_kind = holds, index, f"cards.{name}"
        self.why_fixed = "A card's columns never change. Keep what changes in the game's state."

    def __get__(self, card: Card, owner: type) -> Any:
        at = cell_of(card._m, card._kind, self.index)
        if self.holds == FRACTION:
            return load_fraction(at)
        if self.holds == WORD:
            return word_of(load(at), self.word_kind)
        return load(at) != 0 if self.holds == FLAG else load(at)


def card_of(m: GameCells, kind: int) -> Card:
    return m.game.card(m.reading, kind)


def all_cards(m: GameCells) -> list[Card]:
    return [card_of(m, kind) for kind in range(m[KINDS])]


def kind_of(m: GameCells, card: Card | str | None) -> int:
    if card is None:
        raise Slip("This needs a card, and has None. Ask first whether it `is None`.")
    if isinstance(card, Card):
        return card._kind
    if not isinstance(card, str):
        raise Slip(f"This needs a card or its name, and has {card!r}.")
    expect(NAME_KIND, card)
    if m.playing.script:
        card = next((each.name for each in all_cards(m) if each.name.casefold() == card.casefold()), card)
    for kind in range(m[KINDS]):
        if load(cell_of(m, kind, NAME)) == word_code(card):
            return kind
    raise Slip(f"There is no card {card!r}. {suggest(card, m.game.names_of_cards(m))}")


@dataclass(eq=False)
class KindsOfCard:
    """One of each card that has any copies. s.cards["Spark"] gives a card by its name."""

    noun: ClassVar = "the game's cards"
    _m: GameCells

    def __iter__(self) -> Iterator[Card]:
        for kind in range(self._m[KINDS]):
            if load(cell_of(self._m, kind, COUNT)):
                yield card_of(self._m, kind)

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __getitem__(self, name: str) -> Card:
        return card_of(self._m, kind_of(self._m, name))


class Cards:
    """A spreadsheet beside the game's file, a table in a text with commas, or a list with a dict for each kind.

    `name` and `count` give the headings of those columns, if they are unusual. count=1 says that each row is one card.
    """

    why_fixed = "The game's cards never change. Put them into piles."

    def __init__(
        self,
        source: str | Iterable[Mapping[str, Any]],
        *,
        sheet: str | None = None,
        name: str | None = None,
        count: str | int | None = None,
        encoding: str | None = None,
    ) -> None:
        self.source = source if isinstance(source, str) else [dict(row) for row in source]
        self.sheet, self.name, self.count, self.encoding = sheet, name, count, encoding

    def __get__(self, s: Any, owner: type) -> KindsOfCard:
        return KindsOfCard(s._m)


def playing_cards(ranks: Iterable[int] = range(2, 15), copies: int = 1, jokers: int = 0) -> Cards:
    """The usual 52, such as "queen of hearts", with a `suit` and a `rank` from 2 to 14 for the ace."""
    rows = [
        {"name": f"{_FACES.get(rank, rank)} of {suit}", "count": copies, "suit": suit, "rank": rank}
        for rank in ranks
        for suit in SUITS
    ]
    rows.sort(key=lambda row: str(row["suit"]))
    return Cards([*rows, {"name": "joker", "count": jokers, "suit": "", "rank": 0}] if jokers else rows)
