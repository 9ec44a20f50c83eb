"""A designer's own strategies, translated against the game that they play."""

import math
from dataclasses import dataclass, make_dataclass
from types import FunctionType
from typing import Any, ClassVar

from sim.common.errors import InputError, suggest
from sim.engine.players import Player
from sim.engine.streams import WYRAND
from sim.games.own.building import LOCK, built
from sim.games.own.cells import GameCells
from sim.games.own.chance import random_bits
from sim.games.own.choosing import row_of, words_of
from sim.games.own.declaring import MARK
from sim.games.own.definition import definition_of
from sim.games.own.layout import Layout
from sim.games.own.moves import required_of
from sim.games.own.schema import OwnRules
from sim.games.own.texts import names_in
from sim.jit.bits import high_product
from sim.jit.translating.program import Entry
from sim.jit.translating.stored_values import load_value
from sim.jit.translating.workspace import NEXT_LIST, blame, load, load_fraction, store, word_code

_STREAM_AT, _VALUES_AT = (vars(Player)[name].offset for name in ("stream", "params"))


class _Name(str):
    """A move's, so that a text that it is compared with is checked."""

    word_kind = "@move"


@dataclass(eq=False)
class _Params:
    noun: ClassVar = "a strategy's parameters"
    _player: int
    chance: float  # from 0 to 1, new at each decision


def _parameter(index: int) -> property:
    return property(lambda params: load_fraction(params._player + _VALUES_AT + 8 * index))


def _kinds_of_move(layout: Layout) -> tuple[tuple[int, str, type, bool], ...]:
    """For each move and question: its code, its key, the class that a strategy gets it as, and whether it is a move."""
    names = {move.name: move.names for move in layout.moves}
    lacking = dict.fromkeys(["answer", *(name for each in names.values() for name in each)])
    kinds = []
    for key in layout.shapes:
        own = names.get(key, ("answer",))
        members = {name: None for name in lacking if name not in own}
        members |= {"noun": "a move", "name": _Name(words_of(key))}  # type: ignore[dict-item]
        kinds.append((word_code(key), key, make_dataclass("Move", own, namespace=members, eq=False), key in names))
    return tuple(kinds)


def _next_bits(player: int) -> int:
    store(player + _STREAM_AT, load(player + _STREAM_AT) + WYRAND[0])
    return random_bits(load(player + _STREAM_AT))


def _chooser(layout: Layout, function: FunctionType) -> Entry:
    kinds, takes_params = _kinds_of_move(layout), len(required_of(function)) == 3
    own = {name: _parameter(index) for index, name in enumerate(vars(function)[MARK].parameters)}
    params_class = type("Params", (_Params,), own)

    def score(m: GameCells, row: int, params: Any) -> Any:
        for code, key, cls, is_move in kinds:
            if m[row] == code:
                value = load_value(m, row, key)
                move = cls(*value) if is_move else cls(value)
                s = m.game.state(m.looking)
                return function(s, move, params) if takes_params else function(s, move)
        return 0

    def choose(m: GameCells, player: int, count: int) -> int:
        params = params_class(player, high_product(_next_bits(player), 1 << 53) * 2.0**-53)
        best, highest, level, lists = 0, -math.inf, 0, m[NEXT_LIST]
        for index in range(count):
            points = score(m, row_of(index), params)
            m[NEXT_LIST] = lists
            if points is None or points != points:
                raise blame(function, "A strategy must give a number for every move and answer. End it with return 0.")
            if points >= highest:
                level = level + 1 if points == highest else 1
                if level == 1 or high_product(_next_bits(player), level) == 0:
                    best, highest = index, points
        return best

    return choose


def strategies_in(names: dict[str, Any]) -> dict[str, FunctionType]:
    """Among the globals of a file."""
    marked = {name: each for name, each in names.items() if isinstance(each, FunctionType) and MARK in vars(each)}
    return {
        name.replace("_", "-").lower(): each for name, each in marked.items() if vars(each)[MARK].parameters is not None
    }


@dataclass(frozen=True)
class WrittenStrategy:
    """One in the game's own text, so that each version of a game has its own; or one in a text of its own."""

    name: str
    text: str = ""
    file: str = ""

    def _function(self, rules: OwnRules) -> FunctionType:
        known = (
            strategies_in(names_in(self.text, self.file))
            if self.text
            else definition_of(rules.source, rules.game).strategies
        )
        if self.name not in known:
            raise InputError(f"{rules.game} has no strategy {self.name}. {suggest(self.name, known)}")
        return known[self.name]

    def __call__(self, rules: Any, state: Any, player: Player, strategy: object) -> None:
        shared, function = built(rules), self._function(rules)
        with LOCK:
            entries = {"choose": _chooser(shared.layout, function)}
            shared.layout.translate(self, entries, f"{self} {rules.game} {rules.source} {rules.columns}", {})
            shared.spelt.check()
            player.code[0] = shared.layout.addresses(self, entries, f"the strategy {self.name}")["choose"]
