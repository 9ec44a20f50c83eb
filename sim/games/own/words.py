"""A designer's game in words: its options, and what each seat sees."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from sim.common.words import counted, listed
from sim.engine.views import Views
from sim.engine.words import Data, Words
from sim.games.own.cards import Card
from sim.games.own.cells import GameCells
from sim.games.own.choosing import QUESTION, SECRET_QUESTION, row_of, words_of
from sim.games.own.fields import Count, Flag, Leaf, Seat, seers_of
from sim.games.own.piles import FIRST, KIND, KNOWN, LENGTH, Pile
from sim.games.own.rows import Each, Graph, Grid, Several
from sim.jit.translating.stored_values import load_value
from sim.jit.translating.values import MAYBE, SEAT, Group, List, Scalar, Value
from sim.jit.translating.workspace import word_of

UNKNOWN = "?"  # in a view, for a value that the seat cannot see
_MOST_LISTED = 12  # cards of one pile, beyond which equal ones are counted


class Option(NamedTuple):
    name: str  # of the move, or the words of the question
    is_answer: bool
    names: tuple[str, ...]  # of its values
    values: tuple[Any, ...]
    shapes: tuple[Value, ...]
    is_secret: bool = False  # of an answer


def option_at(m: GameCells, row: int) -> Option:
    key = word_of(m[row])
    value, shape = load_value(m.reading, row, key), m.shapes[key]
    if key.startswith(QUESTION):
        return Option(words_of(key), True, ("answer",), (value,), (shape,), key.startswith(SECRET_QUESTION))
    return Option(key, False, next(move.names for move in m.game.moves if move.name == key), value, shape.parts)


def cards_among(value: object) -> Iterator[Card]:
    if isinstance(value, Card):
        yield value
    for each in value if isinstance(value, tuple | list) else ():
        yield from cards_among(each)


def is_seat(shape: Value | None) -> bool:
    if isinstance(shape, Group) and shape.tag == MAYBE:
        return is_seat(shape.parts[1])
    return isinstance(shape, Scalar) and shape.note == SEAT


def value_in_words(value: Any, shape: Value | None, hidden: Iterable[Card] = ()) -> str:
    if isinstance(shape, Group) and shape.tag == MAYBE:
        shape = shape.parts[1]
    if isinstance(value, tuple | list):
        shapes = shape.parts if isinstance(shape, Group) else [getattr(shape, "item", None)] * len(value)
        texts = [value_in_words(*pair, hidden) for pair in zip(value, shapes, strict=True)]
        return (listed(texts) or "nothing") if isinstance(shape, List) else f"({', '.join(texts)})"
    if value is None or isinstance(value, bool):
        return "none" if value is None else "yes" if value else "no"
    if isinstance(value, Card):
        return "a card" if value in hidden else repr(value)
    return f"seat {value + 1}" if is_seat(shape) else str(getattr(value, "name", value))


def option_in_words(option: Option, hidden: Iterable[Card] = ()) -> str:
    """As in "play Spark, target seat 2"."""
    texts = [value_in_words(*pair, hidden) for pair in zip(option.values, option.shapes, strict=True)]
    if option.is_answer:
        return f"{option.name.rstrip(':')}{'' if option.name.endswith('?') else ':'} {texts[0]}"
    named = (
        text if text.startswith(name) else f"{name.replace('_', ' ')} {text}"
        for name, text in zip(option.names[1:], texts[1:], strict=True)
        if text != "none"
    )
    return ", ".join([" ".join([option.name.replace("_", " ").strip(), *texts[:1]]), *named])


def as_data(value: Any) -> Any:
    if isinstance(value, tuple | list):
        return [as_data(each) for each in value]
    return value if value is None or isinstance(value, int | float | str) else repr(value)


class OwnWords(Words[Option]):
    def __init__(self, *given: Any) -> None:
        super().__init__(*given)
        self.m: GameCells = self.state.cells  # type: ignore[attr-defined]

    @property
    def decision(self) -> str:
        key = word_of(self.m[row_of(0)])
        return words_of(key) if key.startswith(QUESTION) else "move"

    def options(self) -> list[Option]:
        return [option_at(self.m, row_of(index)) for index in range(self.view.option_count)]

    def deed(self, option: Option) -> str:
        return option_in_words(option)

    def data(self, option: Option) -> Data:
        return {"move": option.name} | dict(zip(option.names, map(as_data, option.values), strict=True))


def cards_in_words(cards: Sequence[str]) -> str:
    """Of a pile as a view has it."""
    known, hidden = [card for card in cards if card != UNKNOWN], cards.count(UNKNOWN)
    if len(known) > _MOST_LISTED:
        counts = Counter(known)
        top = [f"{known[-1]} on top"] if cards[-1] != UNKNOWN else []
        known = [name if count == 1 else f"{count} × {name}" for name, count in counts.items()] + top
    return ", ".join([*known, *([counted(hidden, "hidden card")] if hidden else [])]) or "empty"


def leaf_in_words(field: Any, value: Any) -> str:
    if isinstance(field, Pile):
        return cards_in_words(value)
    if isinstance(field, Seat) and isinstance(value, int):
        return f"seat {value + 1}"
    return value_in_words(tuple(value) if isinstance(value, list) else value, None)


class OwnViews(Views):
    """A pile is a list of names from the bottom up. A Grid is a list of rows, and a Graph a dict."""

    def __init__(self, words: Words) -> None:
        super().__init__(words)
        state: Any = self.state
        self.m, self.layout = state.cells.reading, state.built.layout
        self.leaves: list[Leaf] = [leaf for leaf in state.built.leaves if not isinstance(leaf.field, Count)]
        self._names, self.all_seats = list(self.rules.cards), (1 << self.rules.players) - 1

    @property
    def has_secrets(self) -> bool:
        moves = self.layout.moves
        return any(leaf.field.seen_by != "all" for leaf in self.leaves) or any(m.together or m.secret for m in moves)

    def seen(self, leaf: Leaf, seats: int) -> Any:
        """What all of some seats know of it, given a bit for each."""
        m = self.m
        if isinstance(leaf.field, Pile):
            places = (m[at] for at in range(leaf.at + FIRST, leaf.at + FIRST + m[leaf.at + LENGTH]))
            return [self._names[place & KIND] if place >> KNOWN & seats == seats else UNKNOWN for place in places]
        is_seen = seers_of(m, leaf.field.seen_by, leaf.owner) & seats == seats
        return as_data(leaf.field.decoded(m, m[leaf.at])) if is_seen else UNKNOWN

    def nested(self, field: Any, values: Any) -> Any:
        """One field's data, from an iterator over its leaves' own."""
        if not isinstance(field, Several):
            return next(values)
        items = [self.nested(field.item, values) for _ in range(field.length(self.m))]
        if isinstance(field, Grid):
            width = field.space_at(self.m, len(items) - 1)[0] + 1
            return [items[first : first + width] for first in range(0, len(items), width)]
        return dict(zip(map(str, field.names), items, strict=True)) if isinstance(field, Graph) else items

    def fields(self) -> dict[str, Any]:
        return {
            name: each for name, each in self.layout.definition.fields.items() if not isinstance(each.innermost, Count)
        }

    def known_to(self, seats: int) -> Data:
        values = (self.seen(leaf, seats) for leaf in self.leaves)
        return {name: self.nested(field, values) for name, field in self.fields().items()}

    def order(self) -> Data:
        """Of play."""
        view = self.view
        out = [each for each in range(view.players) if view.out >> each & 1]
        return {"active": view.active, "direction": view.direction, "skips": view.skips[: view.players], "out": out}

    def own_keys(self, seat: int | None, decision: int | None) -> Data:
        own = self.known_to(self.all_seats if seat is None else 1 << seat)
        return own | {key: value for key, value in self.order().items() if key not in own}

    def _lines(self, label: str, field: Any, data: Any) -> list[str]:
        if not isinstance(field, Several):
            return [f"{label}: {leaf_in_words(field, data)}"]
        is_flat = not isinstance(field.item, Several | Pile)
        if isinstance(field, Grid) and is_flat:
            rows = [[_on_a_grid(field.item, each) for each in row] for row in data]
            width = max(len(text) for row in [*rows, [str(len(rows[0]) - 1)]] for text in row)
            head = f"{'':>3} " + " ".join(f"{x:>{width}}" for x in range(len(rows[0])))
            body = (f"{y:>3} " + " ".join(f"{text:>{width}}" for text in row) for y, row in enumerate(rows))
            return [f"{label}, with x across and y down:", head, *body]
        items = (
            [each for row in data for each in row]
            if isinstance(field, Grid)
            else [*data.values()]
            if isinstance(data, dict)
            else data
        )
        pairs = list(zip(field.spaces(self.m), items, strict=True))
        if not is_flat:
            return [
                line for space, each in pairs for line in self._lines(field.label_of(label, space), field.item, each)
            ]
        if isinstance(field, Each):
            return [f"{label}, by seat: {', '.join(leaf_in_words(field.item, each) for each in items)}"]
        if isinstance(field.item, Flag):
            marked = (f"{space}{UNKNOWN if each == UNKNOWN else ''}" for space, each in pairs if each)
            return [f"{label}, where it is so: {', '.join(marked) or 'nowhere'}"]
        filled = (
            f"{leaf_in_words(field.item, each)} at {space}"
            for space, each in pairs
            if each is not None and (each or isinstance(field.item, Seat))
        )
        return [f"{label}: {', '.join(filled) or 'empty'}"]

    def lines(self, view: Data) -> list[str]:
        lines = [
            line
            for name, field in self.fields().items()
            for line in self._lines(name.replace("_", " "), field, view[name])
        ]
        if "out" not in self.fields() and view.get("out"):
            lines.append(f"out: {listed(f'seat {seat + 1}' for seat in view['out'])}")
        return lines


def _on_a_grid(field: Any, value: Any) -> str:
    if value is None or value is False:
        return "."
    return (
        str(value + 1)
        if isinstance(field, Seat) and value != UNKNOWN
        else "x"
        if value is True
        else leaf_in_words(field, value)
    )
