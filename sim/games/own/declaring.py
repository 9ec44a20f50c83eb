"""The class that a game's file builds on, and the marks that it puts on its functions."""

import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from types import FunctionType
from typing import Any, ClassVar, TypeVar

from sim.common.errors import nearest
from sim.common.parameter import Parameter
from sim.games.own import verbs
from sim.games.own.cells import ACTIVE, MAX_TURNS, ME, PLAYERS, SEAT, TURN, GameCells
from sim.games.own.fields import Field
from sim.games.own.settings import Setting
from sim.jit.translating.workspace import Slip, as_seat

F = TypeVar("F", bound=Callable[..., Any])
# What a class may say of the game as a whole. Any other number, flag or word in it is a setting.
TRAITS = {"title": str, "lowest_wins": bool, "plays_for": str}
MARK = "_insidelane_marks"


class _Given:
    """What the engine keeps."""

    def __init__(self, cell: int, why_fixed: str, is_seat: bool = False) -> None:
        self.cell, self.why_fixed, self.is_seat = cell, why_fixed, is_seat

    def __get__(self, s: Any, owner: type) -> int:
        # To a strategy that is asked out of turn, s.seat is its own.
        cell = ME if self.cell == SEAT and s._m.is_looking else self.cell
        return as_seat(s._m[cell]) if self.is_seat else s._m[cell]

    def __set__(self, s: Any, value: object) -> None:
        raise Slip(self.why_fixed)


_PASS_ON = "Write end_turn(s) or end_turn(s, next=seat); or pass_to(s, seat) for a move within this turn."
GIVEN = {
    "seat": _Given(SEAT, f"s.seat cannot be set. {_PASS_ON}", is_seat=True),
    "active": _Given(ACTIVE, f"s.active cannot be set. {_PASS_ON}", is_seat=True),
    "turn": _Given(TURN, "s.turn counts the turns by itself. Write end_turn(s)."),
    "players": _Given(PLAYERS, "s.players cannot change. To put a seat out, write eliminate(s, seat)."),
    "max_turns": _Given(MAX_TURNS, "s.max_turns is a setting, and no move can change it."),
}


class _Body(dict[str, Any]):
    """Makes a setting of a plain value at once, so that Number(start=lives) follows rules.lives."""

    def __setitem__(self, name: str, value: Any) -> None:
        if name in self and not name.startswith("_"):
            raise Slip(f"{name!r} is used twice in this class. Give one of them another name.")
        is_plain = name.startswith("_") or name in TRAITS or name.isupper()
        super().__setitem__(name, Setting(value) if isinstance(value, int | float | str) and not is_plain else value)


class _GameType(type):
    @classmethod
    def __prepare__(cls, name: str, bases: tuple[type, ...], /, **keywords: Any) -> dict[str, Any]:
        return _Body() if bases and not name.startswith("_") else {}


@dataclass(eq=False, repr=False, frozen=False)
class Game(metaclass=_GameType):
    """A game: its settings, its state and its moves. Each function gets the game in play first, as `s`.

    s.seat is the seat whose move it is, from 0, and s.active the seat whose turn it is. s.turn counts from 1.
    """

    noun: ClassVar = "the game"
    _m: GameCells
    seat: ClassVar[int]
    active: ClassVar[int]
    turn: ClassVar[int]
    players: ClassVar[Any]

    def __setattr__(self, name: str, value: object) -> None:
        if name != "_m" and not hasattr(inspect.getattr_static(type(self), name, None), "__set__"):
            raise Slip(self._lacks(name))
        super().__setattr__(name, value)

    @classmethod
    def _lacks(cls, name: str) -> str:
        if isinstance(getattr(verbs, name, None), FunctionType):
            return f"The game has no {name!r}. Write {name}(s, ...), and import {name} from sim.game."
        match = nearest(name, (each for each in dir(cls) if not each.startswith("_") and each != "noun"))
        hint = f"Did you mean {match!r}?" if match else f"Declare it in the class, as in {name} = Number()."
        return f"The game has no {name!r}. {hint}"


@dataclass
class Marks:
    """What the decorators have said of a function."""

    move: dict[str, Any] | None = None
    effects: list[tuple[str, str]] = field(default_factory=list)  # each card's name, and when
    parameters: dict[str, Any] | None = None  # of a strategy
    is_always: bool = False
    is_example: bool = False


def marks_of(function: object) -> Marks:
    if not isinstance(function, FunctionType):
        raise Slip("This goes on the line above a def.")
    return vars(function).setdefault(MARK, Marks())


def move(
    function: Any = None,
    /,
    *,
    when: Callable[..., object] | None = None,
    phase: str | Iterable[str] = (),
    together: bool = False,
    secret: bool = False,
    **choices: Field[Any] | Iterable[Any] | Callable[..., Iterable[Any]],
) -> Any:
    """Make a function a move, which is on offer `when` its condition holds and s.phase is `phase`.

    Each further argument of the function gets a keyword, with what to choose it from: card=hand, space=board,
    target=others, suit=SUITS or bet=lambda s: range(s.chips[s.seat]). All seats choose `together` moves at the same
    time. The other seats are not told what was chosen in a `secret` one.
    """

    def mark(marked: F) -> F:
        phases = (phase,) if isinstance(phase, str) else tuple(phase)
        marks_of(marked).move = {
            "when": when,
            "phases": phases,
            "together": together,
            "secret": secret,
            "choices": choices,
        }
        return marked

    if function is not None and getattr(function, "__name__", "<lambda>") == "<lambda>":
        raise Slip("Name what @move is given, as in @move(when=lambda s: s.pot > 0) or @move(card=hand).")
    return mark if function is None else mark(function)


def effect(*cards: Any, on: str = "") -> Any:
    """Give some cards a function, which resolve(s, card) runs. With no names, it is for the card of its own name.

    A card may have several, each with a word for `on`, which resolve(s, card, on=...) picks among.
    """

    def mark(marked: F) -> F:
        marks_of(marked).effects += [(name, on) for name in cards or [marked.__name__]]
        return marked

    if len(cards) == 1 and callable(function := cards[0]):
        cards = ()
        return mark(function)
    if not all(isinstance(name, str) for name in cards):
        raise Slip('@effect takes the names of cards, as in @effect("Spark", "Blaze").')
    return mark


def strategy(function: Any = None, /, **parameters: float | Parameter) -> Any:
    """Make score(s, move) a strategy: it takes the move with the highest score, and ties are random.

    Each keyword declares a parameter, which it reads from a third argument, as in params.limit.
    """

    def mark(marked: F) -> F:
        marks_of(marked).parameters = parameters
        return marked

    return mark if function is None else mark(function)


def always(function: F) -> F:
    """Say what must be so after every move. `check` tries it."""
    marks_of(function).is_always = True
    return function


def example(function: F) -> F:
    """A worked example: set the state, call make_move, and assert the result. `check` runs it."""
    marks_of(function).is_example = True
    return function
