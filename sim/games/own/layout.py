"""A definition with the columns of its cards: where each thing lies, and its machine code.

Settings and the numbers on cards are only data here, so changing them compiles nothing.
"""

import functools
import logging
import weakref
from collections.abc import Iterator, Mapping
from ctypes import c_void_p, cast
from types import new_class
from typing import Any

from sim.common.words import listed
from sim.games.own import turns
from sim.games.own.cards import FIRST_COLUMN, NAME_KIND, Card, Column
from sim.games.own.cells import CARDS_AT, MOST_MOVES, OWN, SEAT, TURN, GameCells
from sim.games.own.choosing import row_of
from sim.games.own.declaring import GIVEN
from sim.games.own.definition import Definition
from sim.games.own.fields import NO_OWNER, Leaf
from sim.games.own.moves import required_of
from sim.games.own.piles import Pile
from sim.games.own.settings import Amount, amount_in
from sim.games.own.texts import GameError, import_hint
from sim.jit.compiler import is_uncompiled
from sim.jit.translating.program import Entry, Program, Refused, in_plain_python
from sim.jit.translating.workspace import Slip, place_of, word_of

log = logging.getLogger("insidelane")
live_cells: weakref.WeakValueDictionary[int, GameCells] = weakref.WeakValueDictionary()  # by their address
_ENTRIES: dict[str, Entry] = {"play": turns.play, "lead": turns.lead}
_HINTS = {
    **dict.fromkeys(
        ["str()", "format()", "repr()"], "A word can only be compared. To tell something, write say(s, f'...')."
    ),
    **dict.fromkeys(["getattr()", "setattr()", "hasattr()"], "Write the name out, or keep the values in a Row."),
    "permutations()": "Write a loop within a loop.",
}


def _hint_for(name: str) -> str:
    if name.endswith("()"):
        return _HINTS.get(name, "docs/reference/own-game.md lists the Python that a game can use.")
    return import_hint(name)


def _in_the_class(definition: Definition, name: str) -> str:
    return f"What the class declares is reached through the game: s.{name}." if name in definition.members else ""


class Layout:
    """It is `m.game`, so its attributes are constants of the translated code."""

    def __init__(self, definition: Definition, columns: Mapping[str, str]) -> None:
        self.definition, self.columns = definition, dict(columns)
        self.state: Any = new_class(
            f"_{definition.cls.__name__}", (definition.cls,), None, lambda body: body.update(GIVEN)
        )
        members: dict[str, Any] = {
            name: Column(name, columns[name], at) for at, name in enumerate(columns, FIRST_COLUMN)
        }
        self.card = type("Card", (Card,), members | {"columns": tuple(columns)})
        self.moves, self.score, self.lowest_wins = definition.moves, definition.score, definition.lowest_wins
        self.plays_for_score = definition.members.get("plays_for") == "score"
        self.setup, self.start_turn, self.reveal = definition.hooks.values()
        self.always, self.together = definition.always, tuple(move.code for move in self.moves if move.together)
        # By `on`: a column that has the number of each card's function, and those functions.
        self.effects: dict[str, tuple[int, tuple[tuple[int, Any, int], ...]]] = {}
        for on in dict.fromkeys(each[1] for each in definition.effects):
            functions = dict.fromkeys(function for _, when, function in definition.effects if when == on)
            numbered = tuple((number, each, len(required_of(each))) for number, each in enumerate(functions, 1))
            self.effects[on] = FIRST_COLUMN + len(columns) + len(self.effects), numbered
        self.card_width = FIRST_COLUMN + len(columns) + len(self.effects)
        self.card_names: dict[int, list[str]] = {}  # by the address of their table
        self.shapes: dict[str, Any] = {}
        self.expected: dict[tuple[str, str], Any] = {}
        self._texts: dict[object, str] = {}
        self._callbacks: dict[object, Any] = {}
        self._addresses: dict[object, dict[str, int]] = {}
        self._template = GameCells(self)
        self._place_fields()

    def _place_fields(self) -> None:
        """Those whose size follows the rules come last, the piles at the very end, and a cell says where each lies."""
        fields, at = self.definition.fields.values(), OWN
        self.varying = sorted(
            (each for each in fields if not each.is_fixed_size), key=lambda each: isinstance(each.innermost, Pile)
        )
        for field in self.varying:
            field.at = field.at or Amount(lambda values: 0)
        for amount in (*self.definition.amounts, *(field.at for field in self.varying)):
            amount.at, at = at, at + 1
        for field in fields:
            if field.is_fixed_size:
                field.at, at = at, at + field.size(self._template)
        # No field owns these cells, so nothing that reads the position sees them.
        piles = [field.name for field in self.varying if isinstance(field.innermost, Pile)]
        self.needs_at = {name: cell for cell, name in enumerate(piles, at)}
        self.fixed_end = at + len(piles)

    def leaves(self, m: GameCells) -> Iterator[Leaf]:
        for name, field in self.definition.fields.items():
            yield from field.leaves(m, Leaf((name,), field, amount_in(m, field.at), NO_OWNER, name.replace("_", " ")))

    def label_at(self, m: GameCells, at: int) -> str:
        return next(leaf.label for leaf in self.leaves(m) if leaf.at == at)

    def names_of_cards(self, m: GameCells) -> list[str]:
        return self.card_names[m[CARDS_AT]]

    def why_no_move(self, m: GameCells) -> Slip:
        refusals = []
        for move in self.moves:
            phase = self.state(m.reading).phase if move.phases else None
            why = "is for another phase" if move.phases and phase not in move.phases else "has nothing to choose"
            if move.when and (not move.phases or phase in move.phases):
                why = f"is refused on line {place_of(move.when).line}" + (
                    ", or has nothing to choose" if move.choices else ""
                )
            refusals.append(f"{move.name} {why}")
        slip = Slip(
            f"Seat {m[SEAT] + 1} has no move in turn {m[TURN]}: {'; '.join(refusals)}. "
            "End the game or the turn before that, or add a move such as a pass."
        )
        slip.place = place_of(self.moves[0].when or self.moves[0].function)
        return slip

    def why_endless(self, m: GameCells, count: int) -> Slip:
        names = dict.fromkeys(word_of(m[row_of(index)]) for index in range(count))
        slip = Slip(
            f"Turn {m[TURN]} has had {MOST_MOVES:,} moves, and {listed(names)} can still be made. "
            "See that a move calls end_turn(s), or ends the game."
        )
        slip.place = next((place_of(move.function) for move in self.moves if move.name in names), None)
        return slip

    def translate(
        self, key: object, entries: Mapping[str, Entry], identity: str, word_kinds: Mapping[str, str]
    ) -> None:
        """The game's own entry points come first, as they settle the shapes of its options."""
        if key in self._texts:
            return
        kinds = {NAME_KIND: "a card's name", **word_kinds}
        program = Program(
            identity, self.shapes, lambda name: _in_the_class(self.definition, name) or _hint_for(name), kinds
        )
        try:
            self._texts[key] = program.translated(entries, self._template)
        except Refused as refused:
            raise GameError(str(refused.args[0])) from None
        self.expected |= program.expected

    def addresses(self, key: object, entries: Mapping[str, Entry], title: str) -> dict[str, int]:
        """Of entry points that have been translated."""
        from sim.jit.backend.machine_code import addresses_in

        if is_uncompiled():
            made = {name: in_plain_python(entry, live_cells.__getitem__) for name, entry in entries.items()}
            return {
                name: cast(each, c_void_p).value or 0 for name, each in self._callbacks.setdefault(key, made).items()
            }
        if key not in self._addresses:
            self._addresses[key] = addresses_in(self._texts[key], entries, lambda: log.info("Compiling %s...", title))
        return self._addresses[key]

    def translate_game(self, word_kinds: Mapping[str, str]) -> None:
        self.translate(None, _ENTRIES, f"{self.definition.file} {self.definition.text} {self.columns}", word_kinds)

    def game_addresses(self) -> dict[str, int]:
        return self.addresses(None, _ENTRIES, self.definition.file)


@functools.cache
def layout_of(definition: Definition, columns: tuple[tuple[str, str], ...]) -> Layout:
    return Layout(definition, dict(columns))
