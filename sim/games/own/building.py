"""From the rules of a designer's game to a state that can be played."""

import ctypes
import functools
import re
import threading
from collections.abc import Iterable
from itertools import chain
from typing import Any

import numpy as np

from sim.common.errors import InputError, suggest
from sim.common.limits import MAX_PLAYERS
from sim.games.own import kernels, keys, lookahead
from sim.games.own.cards import COUNT, FIRST_COLUMN, FRACTION, NAME, NAME_KIND, WORD, Card
from sim.games.own.cells import ME, MOST_CELLS, MOST_NUMBER, MOST_OPTIONS, OWN, GameCells, State, View
from sim.games.own.choosing import words_of
from sim.games.own.definition import definition_of
from sim.games.own.fields import Count, Word, seers_of
from sim.games.own.layout import Layout, layout_of, live_cells
from sim.games.own.piles import FIRST, NEED, NEED_AT, OWNER, SEERS, Pile, PileOfCards
from sim.games.own.rows import Graph, Several
from sim.games.own.schema import OwnRules, columns_of
from sim.games.own.settings import Setting, amount_in
from sim.games.own.texts import GameError
from sim.jit.compiler import compiled
from sim.jit.records import address_of, fill
from sim.jit.translating.program import Fault, fault_in, fault_of
from sim.jit.translating.values import SEAT, WHOLE, Group, List, Scalar, Value, bits_of
from sim.jit.translating.workspace import LIST_CELLS, blame, word_code

_SPARE_ROOM = 100  # in each pile of a game that makes new cards
_OF_THE_RULES = slice(View.cards_at.offset, View.is_checking.offset)  # type: ignore[attr-defined]
LOCK = threading.RLock()


def _loosely(word: str) -> str:
    return re.sub(r"[\W_]+", "", word.casefold()) or word


def _word_kinds(rules: OwnRules) -> dict[str, str]:
    """A column that is meant for numbers holds words if one cell does, so a slip names that cell."""
    kinds = {}
    for column in (name for name, holds in rules.columns.items() if holds == WORD):
        cells = {name: card.model_dump()[column] for name, card in rules.cards.items()}
        odd = next(
            (name for name, cell in cells.items() if cell and columns_of({name: {column: cell}})[column] == WORD), ""
        )
        kinds[f"cards.{column}"] = f"a word: the column {column} has {cells[odd]!r} for {odd}" if odd else "a word"
    return kinds


def layout_for(rules: OwnRules) -> Layout:
    with LOCK:
        layout = layout_of(definition_of(rules.source, rules.game), tuple(rules.columns.items()))
        layout.translate_game(_word_kinds(rules))
        return layout


class Spellings:
    """The sheet's words, in the capitals that the code gives them."""

    def __init__(self, layout: Layout, rules: OwnRules) -> None:
        self._layout, self._rules, definition = layout, rules, layout.definition
        self._cards = {name: card.model_dump() for name, card in rules.cards.items()}
        declared = (each.innermost for each in definition.fields.values())
        own = [word for each in declared if isinstance(each, Word) for word in each.words if word]
        in_sheet = [cell for card in self._cards.values() for cell in card.values() if isinstance(cell, str)]
        compared = [word for kind, word in layout.expected if kind.startswith(NAME_KIND)]
        # The last of each spelling stands.
        words = (*reversed(in_sheet), *self._cards, *sorted(definition.words), *own, *reversed(compared))
        self._spelt = {word.casefold(): word for word in words}

    def __call__(self, word: str) -> str:
        return self._spelt[word.casefold()]

    def _known(self, kind: str) -> Iterable[Any] | None:
        definition, (section, _, name) = self._layout.definition, kind.partition(".")
        if kind == NAME_KIND:
            return map(self, self._cards)
        if section == NAME_KIND:  # A study may have changed the last card that had the word.
            cards = (*self._cards.values(), *self._rules.declared.cards.values())
            return (self._spelt.get(str(card.get(name)).casefold(), "") for card in cards)
        if section == "rules" and name:
            return definition.settings[name].choices
        if kind == "@move":
            return (words_of(key) for key in self._layout.shapes)
        field = definition.fields.get(section)
        while name and isinstance(field, Several) and not isinstance(field, Graph):
            field = field.item
        return field.names if isinstance(field, Graph) and name else getattr(field and field.innermost, "words", None)

    def check(self) -> None:
        """Refuse a word in the code that can never come up."""
        for (kind, word), place in self._layout.expected.items():
            if (known := self._known(kind)) is None or word in (
                known := [each for each in dict.fromkeys(known) if each]
            ):
                continue
            section, _, name = kind.partition(".")
            what = {NAME_KIND: f"There is no card {word!r}", "@move": f"There is no move or question {word!r}"}.get(
                kind
            )
            what = what or (f"No card has the {name} {word!r}" if section == NAME_KIND else f"{kind} is never {word!r}")
            raise GameError(str(Fault(f"{what}. {suggest(word, map(str, known))}", place)))


def _card_table(layout: Layout, rules: OwnRules, spelt: Spellings) -> np.ndarray:
    table = np.zeros((max(len(rules.cards), 1), layout.card_width), np.int64)
    for row, (name, card) in zip(table, rules.cards.items(), strict=False):
        values = card.model_dump()
        row[NAME], row[COUNT] = word_code(spelt(name)), values["count"]
        for index, (column, holds) in enumerate(rules.columns.items(), FIRST_COLUMN):
            value = values[column]
            row[index] = word_code(spelt(value)) if holds == WORD else bits_of(value) if holds == FRACTION else value
    names = list(rules.cards)
    for wanted, on, function in layout.definition.effects:
        kinds = [kind for kind, name in enumerate(names) if name.casefold() == wanted.casefold()]
        kinds = kinds or [kind for kind, name in enumerate(names) if _loosely(name) == _loosely(wanted)]
        if len(kinds) != 1:
            raise blame(function, f"There is no card {wanted!r}. {suggest(wanted.replace('_', ' '), names)}")
        index, functions = layout.effects[on]
        table[kinds[0], index] = next(number for number, each, _ in functions if each is function)
    return table


def _parts_of(shape: Value) -> list[int]:
    """What each cell of an option holds."""
    if isinstance(shape, Group):
        is_card = isinstance(shape.tag, type) and issubclass(shape.tag, Card)
        return [keys.CARD] if is_card else [part for each in shape.parts for part in _parts_of(each)]
    if isinstance(shape, List):
        items = _parts_of(shape.item) if shape.item else []
        is_flat = all(each < keys.LIST for each in items)
        return [keys.LIST + (items[0] + 16 * len(items) if items and is_flat else 0)]
    if isinstance(shape, Scalar):
        return [keys.SEAT if shape.note == SEAT else keys.NUMBER if shape.kind == WHOLE else keys.CATEGORY]
    return []


def _can_change(shape: Value | None) -> bool:
    if isinstance(shape, List):
        return not shape.is_tuple or _can_change(shape.item)
    return isinstance(shape, Group) and any(map(_can_change, shape.parts))


class Built:
    """What all the states of one set of rules share."""

    def __init__(self, rules: OwnRules) -> None:
        self.rules, self.layout = rules, layout_for(rules)
        self._state = state = State()
        self._view, self._m = state.seen, GameCells(self.layout, address_of(state.seen))
        self.spelt = Spellings(self.layout, rules)
        self.spelt.check()
        try:
            self.table = _card_table(self.layout, rules, self.spelt)
            self.layout.card_names[self.table.ctypes.data] = list(rules.cards)
            self._set_rules()
            self._place_fields()
            self._fill_fields()
        except InputError:
            raise
        except Exception as error:  # `full=` is the designer's own code.
            raise GameError(str(fault_of(error))) from None
        self.blank = np.array([self._m[cell] for cell in range(ME, self._view.end)], np.int64)
        self.of_the_rules = ctypes.string_at(address_of(self._view), _OF_THE_RULES.stop)[_OF_THE_RULES]
        self.shown = np.array(
            [leaf.at - OWN for leaf in self.leaves if not isinstance(leaf.field, Pile | Count)], np.int64
        )
        self.parts = np.zeros((len(self.layout.shapes), keys.PARTS_WIDTH), np.int64)
        for row, (key, shape) in zip(self.parts, self.layout.shapes.items(), strict=True):
            parts = _parts_of(shape)
            row[: 2 + len(parts)] = word_code(key), len(parts), *parts
        del self._state, self._view, self._m

    @property
    def secrets(self) -> str:
        """Something that not every seat sees, in words, if there is anything."""
        hidden = (leaf.path[0] for leaf in self.leaves if leaf.field.seen_by != "all")
        secret = (f"the choices in {move.name}" for move in self.layout.moves if move.together or move.secret)
        return next(chain(hidden, secret), "")

    @property
    def choices(self) -> dict[str, int]:
        """Each move and question, in the order of `parts`, with the cell of its options that holds a card, or 0."""
        cells = ((row[2 : 2 + row[1]] == keys.CARD).nonzero()[0] for row in self.parts)
        return {key: int(at[0]) + 1 if len(at) else 0 for key, at in zip(self.layout.shapes, cells, strict=False)}

    def cells(self) -> GameCells:
        """Of a state that is not played."""
        state: Any = State()
        build_state(state, self.rules, False)
        state.cells.state = state
        return state.cells

    def _set_rules(self) -> None:
        view, values = self._view, self.rules.settings
        view.players, view.max_turns, view.direction = values["players"], values["max_turns"], 1
        view.plays_for_score, view.score_sign = (
            self.rules.declared.plays_for_score,
            -1 if self.layout.lowest_wins else 1,
        )
        view.cards_at, view.kinds = self.table.ctypes.data, len(self.rules.cards)
        teams = values.get("teams") or MAX_PLAYERS
        fill(
            view.teams,
            [sum(1 << each for each in range(seat % teams, view.players, teams)) for seat in range(view.players)],
        )
        for amount in self.layout.definition.amounts:
            value = amount.work_out(values)
            if not isinstance(amount, Setting) and (type(value) is not int or abs(value) > MOST_NUMBER):
                raise GameError(f"A sum of settings in {self.rules.game} comes to {value}, and must be a whole number.")
            self._m[amount.at] = (
                word_code(value) if isinstance(value, str) else bits_of(value) if isinstance(value, float) else value
            )

    def _require_room(self, end: int, name: str) -> None:
        if end - OWN > MOST_CELLS:
            raise self.layout.definition.slip(
                name,
                f"With {name} the state takes {end - OWN:,} places, and the limit is {MOST_CELLS:,}. "
                f"A value takes one, and each pile {FIRST + self._view.room:,}.",
            )

    def _place_fields(self) -> None:
        m, view, definition = self._m, self._view, self.layout.definition
        for name, field in definition.fields.items():
            if any(amount_in(m, each) < 1 for each in field.lengths):
                raise definition.slip(name, f"With these settings {name} has no spaces. Give the setting a low of 1.")
            if field.is_fixed_size:
                self._require_room(field.at + field.size(m), name)
        piles = [field for field in self.layout.varying if isinstance(field.innermost, Pile)]
        dealt = sum(len(field.innermost.first_cards(m)) * field.size(m) // FIRST for field in piles)
        most = max(dealt, sum(card.count for card in self.rules.cards.values()))
        most += _SPARE_ROOM if "add" in definition.attributes else 0
        view.room = max([most, *(field.innermost.room for field in piles)])
        view.end = view.first_pile = self.layout.fixed_end
        for field in self.layout.varying:
            m[field.at.at] = view.end
            view.end += field.size(m)
            view.first_pile = view.first_pile if field in piles else view.end
            self._require_room(view.end, field.name)

    def _fill_fields(self) -> None:
        m, sides, hidden = self._m, self.layout.definition.sides, []
        self.leaves = list(self.layout.leaves(m))
        for leaf in self.leaves:
            field, seers = leaf.field, seers_of(m, leaf.field.seen_by, leaf.owner)
            if isinstance(field, Pile):
                m[leaf.at + SEERS], m[leaf.at + OWNER] = seers, leaf.owner + 1
                cards = field.first_cards(m)
                m[leaf.at + NEED] = self.layout.needs_at[leaf.path[0]] << NEED_AT | len(cards)
                for card in cards:
                    PileOfCards(m, leaf.at).add(card)
                continue
            try:
                m[leaf.at] = field.first(m)
            except Exception as error:
                raise self.layout.definition.slip(leaf.path[0], fault_of(error).message) from None
            if field.seen_by != "all":
                hidden += [leaf.at - OWN, seers, *field.bounds(m)]
        self.hidden = np.array(hidden, np.int64)
        if sides:
            self._view.sides_at = sides.at
            sides.deal_out(m, self.rules.settings["sides"])


@functools.lru_cache(maxsize=512)
def _built(rules: OwnRules) -> Built:
    return Built(rules)


def built(rules: OwnRules) -> Built:
    with LOCK:
        definition_of(rules.source, rules.game)  # It must be trusted now.
        return _built(rules)


@functools.cache
def _address_of(entry: Any) -> int:
    return compiled(entry, "the engine for your own games", is_strategy=True).address


def build_state(state: Any, rules: OwnRules, for_planners: bool) -> None:
    view, state.built = state.seen, built(rules)
    ctypes.memmove(address_of(view) + _OF_THE_RULES.start, state.built.of_the_rules, len(state.built.of_the_rules))
    ctypes.memmove(address_of(view) + 8 * ME, state.built.blank.ctypes.data, state.built.blank.nbytes)
    state.blank, state.hidden = state.built.blank, state.built.hidden
    state.shown, state.parts = state.built.shown, state.built.parts
    state.reads_turn = "turn" in state.built.layout.definition.attributes
    state.has_start_turn = state.built.layout.start_turn is not None
    state.unseen = np.empty(2 * view.end, np.int64)
    state.cells = live_cells[address_of(view)] = GameCells(state.built.layout, address_of(view))
    give_lists(state, LIST_CELLS)
    fill(view.options, np.arange(MOST_OPTIONS))
    with LOCK:
        addresses = state.built.layout.game_addresses()
    view.play_at, view.lead_at, view.tell_at = addresses["play"], addresses["lead"], _address_of(kernels.tell_watcher)
    state.scratch = None
    if for_planners:
        _add_lookahead(state, rules)


def give_lists(state: Any, cells: int) -> None:
    state.lists = np.empty(cells, np.int64)
    state.seen.lists_at = state.seen.workspace.next_list = state.lists.ctypes.data
    state.seen.workspace.lists_end = state.lists.ctypes.data + state.lists.nbytes


def _add_lookahead(state: Any, rules: OwnRules) -> None:
    state.scratch, state.imagined, state.lookahead = State(), State(), (ahead := lookahead.Lookahead())
    for each in (state.scratch, state.imagined):
        build_state(each, rules, False)
        each.referee.players = rules.players
    fill(state.scratch.referee.player_at, [address_of(ahead)] * MAX_PLAYERS)
    for entry in (lookahead.answer_at_random, lookahead.stop_at_question, lookahead.stop_at_luck):
        setattr(ahead, entry.__name__, _address_of(entry))
    ahead.state_at, ahead.scratch_at, ahead.imagined_at = map(address_of, (state, state.scratch, state.imagined))
    ahead.hides_something = bool(state.built.secrets)
    ahead.has_lists_to_change = any(map(_can_change, state.built.layout.shapes.values()))
    state.before, state.option_totals = np.empty_like(state.built.blank), np.empty(MOST_OPTIONS, np.int64)
    state.lookahead_at, state.seen.before_at = address_of(ahead), state.before.ctypes.data


def fault_in_state(state: Any, where: str) -> InputError | None:
    """The slip that has stopped it, if one has. `where` names the game that was being played."""
    for each in filter(None, (state, state.scratch)):
        if each.seen.has_fault:
            each.seen.has_fault = 0
            if isinstance(error := getattr(each.cells, "text", None), BaseException) and not isinstance(
                error, Exception
            ):
                raise error  # such as Ctrl-C, while it ran uncompiled
            when = f"turn {each.seen.turn}" if each.seen.turn else "the set-up"
            tried = "" if each is state else ", as a player tried a move out with the hidden cards dealt afresh"
            return GameError(f"{fault_in(each.cells)}\nIt happened in {when} of {where}{tried}.")
    return None
