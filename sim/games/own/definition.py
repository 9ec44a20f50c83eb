"""What a designer's text defines, checked as far as that can be done without its cards."""

import ast
import functools
import hashlib
import math
from collections.abc import Callable, Iterator
from pathlib import PurePath
from types import FunctionType
from typing import Any

from sim.common.errors import nearest, suggest
from sim.common.limits import MAX_NAME, MAX_PARAMETERS, MAX_PLAYERS
from sim.common.parameter import Parameter
from sim.games.own.cards import Cards
from sim.games.own.cells import MOST_NUMBER
from sim.games.own.declaring import GIVEN, MARK, TRAITS, Game, Marks
from sim.games.own.fields import Count, Field, Number, Word
from sim.games.own.moves import move_of, required_of
from sim.games.own.piles import Pile
from sim.games.own.rows import Each, Several, Sides
from sim.games.own.schema import Declared, DeclaredCount, DeclaredSetting, DeclaredStrategy
from sim.games.own.settings import Amount, Setting
from sim.games.own.texts import GameError, names_in
from sim.jit.translating.program import fault_of
from sim.jit.translating.workspace import Slip, blame, place_in

HOOKS = "setup", "start_turn", "reveal"
_USUAL_TURNS, _MOST_TURNS = 1000, 1_000_000
_BUILT_IN = "learned", "random", "greedy", "casual", "champion", "search", "perfect"


def about(thing: object) -> str:
    return " ".join((thing.__doc__ or "").strip().split("\n\n")[0].split())


def declared_strategy(function: FunctionType) -> DeclaredStrategy:
    given = vars(function)[MARK].parameters
    if len(required_of(function)) not in (2, 3) or len(given) > MAX_PARAMETERS or "chance" in given:
        raise blame(
            function, f"A strategy takes (s, move) or (s, move, params), and {MAX_PARAMETERS} parameters at most."
        )
    parameters = {}
    for name, each in given.items():
        each = each if isinstance(each, Parameter) else Parameter(each)
        if not isinstance(each.default, int | float) or not each.low <= each.default <= each.high:
            raise blame(function, f"{name} must be a number, or one with its range, as in Parameter(20, 1, 50).")
        parameters[name] = (
            each.default,
            *(None if math.isinf(end) else end for end in (each.low, each.high)),
            each.about,
        )
    return DeclaredStrategy(about=about(function), parameters=parameters)  # type: ignore[arg-type]


class Definition:
    def __init__(self, text: str, file: str, names: dict[str, Any]) -> None:
        self.text, self.file, self._names, self._tree = text, file, names, ast.parse(text)
        classes = [each for each in names.values() if isinstance(each, type) and issubclass(each, Game)]
        games = [each for each in dict.fromkeys(classes) if not any(each in other.__mro__[1:] for other in classes)]
        if len(games) != 1 or games == [Game]:
            raise Slip(
                f"{file} must define one game, as in class MyGame(Game). To begin one: insidelane new game pig my.py"
            )
        self.cls = games[0]
        self.members = {name: each for cls in self.cls.__mro__[-3::-1] for name, each in vars(cls).items()}
        self.settings = self._settings()
        self.fields: dict[str, Field[Any]] = self._of_class(Field)
        self.cards = self._only(Cards)
        self.sides = self._only(Sides)
        self.hooks = {name: self._hook(name) for name in HOOKS}
        self.moves = tuple(move_of(name, each) for name, each, marks in self._marked() if marks.move)
        self.effects = [(card, on, each) for _, each, marks in self._marked() for card, on in marks.effects]
        self.always = tuple(each for _, each, marks in self._marked() if marks.is_always)
        self.examples = {name: each for name, each, marks in self._marked() if marks.is_example}
        self.strategies = {
            name.replace("_", "-").lower(): each for name, each, marks in self._marked() if marks.parameters is not None
        }
        self.score = self._score()
        self.lowest_wins: bool = self.members.get("lowest_wins", False)
        self._check_members()
        self._check_fields()
        self._check_moves()

    def slip(self, name: str, message: str) -> Slip:
        """At the line that declares the name."""
        stores = (
            each for each in ast.walk(self._tree) if name in (getattr(each, "id", None), getattr(each, "name", None))
        )
        lines = [each.lineno for each in stores if not isinstance(getattr(each, "ctx", None), ast.Load)]  # type: ignore[attr-defined]
        slip = Slip(message)
        slip.place = place_in(self.file, lines[0], self._names) if lines else None
        return slip

    @functools.cached_property
    def words(self) -> set[str]:
        """All that are written in it."""
        return {
            each.value
            for each in ast.walk(self._tree)
            if isinstance(each, ast.Constant) and isinstance(each.value, str)
        }

    @functools.cached_property
    def attributes(self) -> set[str]:
        return {each.attr for each in ast.walk(self._tree) if isinstance(each, ast.Attribute)}

    def _of_class(self, cls: type) -> dict[str, Any]:
        return {name: each for name, each in self.members.items() if isinstance(each, cls)}

    def _only(self, cls: type) -> Any:
        found = self._of_class(cls)
        if len(found) > 1:
            hint = " Put all the cards in one, with a column to tell the decks apart." if cls is Cards else ""
            raise self.slip([*found][1], f"A game has one {cls.__name__} at most.{hint}")
        return next(iter(found.values()), None)

    def _marked(self) -> Iterator[tuple[str, FunctionType, Marks]]:
        for name, each in (*self.members.items(), *self._names.items()):
            if isinstance(each, FunctionType) and MARK in vars(each):
                yield name, each, vars(each)[MARK]

    def _settings(self) -> dict[str, Setting]:
        own = self._of_class(Setting)
        if "players" not in own:
            hint = "Say how many play, as in players = 2 or players = Setting(4, low=2, high=6)."
            raise self.slip("players" if "players" in self.members else self.cls.__name__, hint)
        players, turns = own["players"], own.get("max_turns", Setting(_USUAL_TURNS))
        if players.high == MOST_NUMBER:  # none was given
            players.low, players.high = (players.low, MAX_PLAYERS) if players.low else (players.default,) * 2
        if MAX_PLAYERS < players.high:
            raise self.slip("players", f"A game has {MAX_PLAYERS} players at most.")
        players.low, turns.low, turns.high = max(players.low, 1), 1, _MOST_TURNS
        for name, each, most in (("players", players, MAX_PLAYERS), ("max_turns", turns, _MOST_TURNS)):
            if type(each.default) is not int or not 1 <= each.default <= most:
                raise self.slip(name, f"{name} must be a whole number from 1 to {most:,}.")
        players.about = players.about or "How many play."
        turns.about = turns.about or "After this many turns a game counts as unfinished."
        turns.name = "max_turns"
        return {"players": players, "max_turns": turns} | own

    def _hook(self, name: str) -> FunctionType | None:
        function = self.members.get(name)
        if not isinstance(function, FunctionType) or MARK in vars(function):
            return None
        if len(required_of(function)) != 1:
            raise blame(function, f"Write def {name}(s).")
        return function

    def _score(self) -> Callable[[Any, int], Any] | None:
        score = self.members.get("score")
        if isinstance(score, FunctionType) and MARK not in vars(score):
            return score if len(required_of(score)) == 2 else lambda s, seat: score(s)
        if isinstance(score, Each) and isinstance(score.item, Number):
            return lambda s, seat: s.score[seat]
        return (lambda s, seat: s.score) if isinstance(score, Number) else None

    def _check_members(self) -> None:
        for name, each in self.members.items():
            if (name in GIVEN and name not in self.settings) or (name in ("seat", "active", "turn") and each):
                raise self.slip(name, f"Every game has s.{name} already. Take this line out, or use another name.")
            if name in TRAITS and not isinstance(each, TRAITS[name]):
                raise self.slip(name, f"{name} must be {'True or False' if TRAITS[name] is bool else 'a text'}.")
            if isinstance(each, type) and issubclass(each, Field):
                raise self.slip(name, f"Add the brackets, as in {name} = {each.__name__}().")
            if (
                isinstance(each, FunctionType)
                and MARK not in vars(each)
                and name not in (*HOOKS, "score", *self.attributes)
            ):
                is_used = any(isinstance(node, ast.Name) and node.id == name for node in ast.walk(self._tree))
                if not is_used and not name.startswith("_"):
                    match = nearest(name, (*HOOKS, "score"))
                    hint = (
                        f"Did you mean {match}?"
                        if match
                        else "If it is a move, put @move above it. If not, take it out."
                    )
                    raise blame(each, f"Nothing calls {name}. {hint}")
        for name in self.members.get("__annotations__", {}).keys() - self.members.keys():
            raise self.slip(name, f"Declare it with =, as in {name} = Number().")
        if self.members.get("plays_for", "win") not in ("win", "score" if self.score else "win"):
            raise self.slip("plays_for", 'plays_for is "win" or, in a game that has a score, "score".')
        for name in set(self.strategies) & set(_BUILT_IN):
            raise blame(self.strategies[name], f"{name} is the name of a built-in strategy. Call this one otherwise.")

    def _check_fields(self) -> None:
        for name, field in self.fields.items():
            levels = [field]
            while isinstance(levels[-1], Several):
                levels.append(levels[-1].item)
            if field.innermost.seen_by in ("owner", "team", "others") and not any(isinstance(e, Each) for e in levels):
                raise self.slip(name, f"{name} has no owner. Give one to each seat: Each(...).")
            if isinstance(field.innermost, Pile) and self.cards is None:
                raise self.slip(name, 'A pile needs cards. Add cards = Cards("cards.csv") or cards = playing_cards().')
            if isinstance(field.innermost, Count) and [type(each) for each in levels[:-1]] not in ([], [Each]):
                raise self.slip(name, "A count is a Count() or, to keep one for each seat, an Each(Count()).")
            if any(isinstance(each, Setting) and (each.choices or each.is_fraction) for each in field.amounts):
                raise self.slip(name, "Only a setting that is a whole number or a flag can be used here.")

    def _check_moves(self) -> None:
        if not self.moves:
            raise self.slip(self.cls.__name__, "This game has no move. Put @move above a function of the class.")
        phase = self.fields.get("phase")
        for move in self.moves:
            for name in move.phases:
                if not isinstance(phase, Word):
                    raise blame(move.function, f'Declare the phases first, as in phase = Word("{name}", ...).')
                if name not in phase.words:
                    raise blame(move.function, f"There is no phase {name!r}. {suggest(name, map(str, phase.words))}")
        for card, on, function in self.effects:
            if not required_of(function) or self.cards is None:
                raise blame(function, "An effect takes (s) or (s, card), in a game that has cards.")
            if sum((card.casefold(), on) == (each[0].casefold(), each[1]) for each in self.effects) > 1:
                raise blame(function, f"{card} has two effects. Join them, or tell them apart with on=.")

    @property
    def amounts(self) -> list[Amount]:
        """Each needs a cell."""
        used = [each for field in self.fields.values() for each in field.amounts if isinstance(each, Amount)]
        return list(
            {id(each): each for each in (*self.settings.values(), *self._of_class(Amount).values(), *used)}.values()
        )

    def declared(self) -> Declared:
        settings = {
            name: DeclaredSetting(
                default=each.default, low=each.low, high=each.high, choices=each.choices, about=each.about
            )
            for name, each in self.settings.items()
        }
        if self.sides:
            settings["sides"] = DeclaredSetting(default=list(self.sides.names), about="Those that take part.")
        counts = {
            name: DeclaredCount(label=count.label or name.replace("_", " ").capitalize(), per_seat=count is not field)
            for name, field in self.fields.items()
            if isinstance(count := field.innermost, Count)
        }
        return Declared(
            digest=hashlib.sha256(ast.unparse(self._tree).encode()).hexdigest()[:24],
            title=(self.members.get("title") or PurePath(self.file).stem)[:MAX_NAME],
            about=about(self.cls)
            if self.members.get("__doc__")
            else " ".join((self._names.get("__doc__") or "").split()),
            settings=settings,
            sides=tuple(dict.fromkeys(self.sides.names)) if self.sides else (),
            counts=counts,
            piles={
                name: bool(pile.full) for name, each in self.fields.items() if isinstance(pile := each.innermost, Pile)
            },
            has_score=self.score is not None,
            plays_for_score=self.members.get("plays_for") == "score",
            lowest_wins=self.lowest_wins,
            strategies={name: declared_strategy(function) for name, function in self.strategies.items()},
        )


@functools.lru_cache(maxsize=64)
def _definition(text: str, file: str) -> Definition:
    try:
        definition = Definition(text, file, names_in(text, file))
        definition.declared()
    except Slip as slip:
        raise GameError(str(fault_of(slip))) from None
    return definition


def definition_of(text: str, key: str) -> Definition:
    """`key` is the name of the game's file, or of a shipped game."""
    file = key if key.lower().endswith(".py") else f"{key}.py"
    names_in(text, file)  # It must be trusted now, even if it has run before.
    return _definition(text, file)
