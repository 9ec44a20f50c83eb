"""The position files of a designer's game: whose move it is, and the declared state by its own names."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import Annotated, Any

from sim.common.errors import quoted, suggest
from sim.common.limits import MAX_PLAYERS
from sim.engine.position_format import PositionFormat, Sections, Turn
from sim.engine.schema import RulesProblem, to_flag, to_whole, whole
from sim.engine.words import Data
from sim.games.own import examples
from sim.games.own.cells import EVERYONE, MOST_MOVES, MOST_NUMBER, MOVING, SETTING_UP
from sim.games.own.fields import Flag, Leaf, Number, OneCard, Seat
from sim.games.own.piles import FIRST, GROUP, HELD, HELD_KINDS, KIND, KNOWN, LENGTH, SEERS, Pile
from sim.games.own.rows import Graph, Grid, Several
from sim.games.own.texts import GameError
from sim.games.own.words import UNKNOWN, OwnViews, as_data
from sim.jit.translating.program import fault_of
from sim.jit.translating.workspace import Slip

_NONE = ""  # TOML has no word for it.
_ANY = 2**63 - 1
_UNSEEN = ~(EVERYONE << KNOWN)  # a mask that takes a place's knowers off


class OwnTurn(Turn):
    seat: Annotated[int, whole(1, MAX_PLAYERS)] = 1
    turn: Annotated[int, whole(0, MOST_NUMBER)] = 1
    known_to: Annotated[int, whole(1, MAX_PLAYERS)] | None = None  # who knows the cards that it names; else `seat`
    state: Data = {}  # noqa: RUF012
    # What a saved file adds so that it goes on exactly. One that is typed needs none of it.
    engine: Data = {}  # noqa: RUF012
    knowledge: Data = {}  # noqa: RUF012


def _key_of(leaf: Leaf) -> str:
    return " ".join(map(str, leaf.path))


class OwnPositionFormat(PositionFormat):
    """What a file leaves out is as the set-up leaves it. Seats count from 1, and "?" is what is not known."""

    schema = OwnTurn
    views: OwnViews

    def __init__(self, views: OwnViews) -> None:
        self.views, self.rules, self.state, self.view, self.words = (
            views,
            views.rules,
            views.state,
            views.view,
            views.words,
        )
        self._m = views.m.playing
        self._piles = [leaf for leaf in views.leaves if isinstance(leaf.field, Pile)]

    def _engine_limits(self) -> dict[str, tuple[int, int]]:
        players = self.rules.players
        return {
            **{
                "active": (0, players - 1),
                "stage": (SETTING_UP, MOVING),
                "direction": (-1, 1),
                "moves": (0, MOST_MOVES),
            },
            **{
                "out": (0, (1 << players) - 2),
                "groups": (0, MOST_NUMBER),
                "dice": (-_ANY - 1, _ANY),
                "shuffles": (-_ANY - 1, _ANY),
            },
            **{"skips": (0, MOST_NUMBER), "went_out": (0, players)},
        }

    def _places(self, leaf: Leaf) -> range:
        return range(leaf.at + FIRST, leaf.at + FIRST + self._m[leaf.at + LENGTH])

    def _as_typed(self, leaf: Leaf, seats: int) -> Any:
        value = self.views.seen(leaf, seats)
        if isinstance(leaf.field, Pile):
            return len(value) if seats and set(value) == {UNKNOWN} else value
        return _NONE if value is None else value + 1 if isinstance(leaf.field, Seat) and value != UNKNOWN else value

    def _state_known_to(self, seats: int) -> Data:
        values = (self._as_typed(leaf, seats) for leaf in self.views.leaves)
        return {name: self.views.nested(field, values) for name, field in self.views.fields().items()}

    def to_be_edited(self) -> tuple[Data, Sections]:
        """The first move as its seat sees it, since a typed file's seat knows every card that the file names."""
        self.set_turn(OwnTurn(), 0)
        keys = {"players": self.view.players, "seat": self.view.seat + 1, "turn": self.view.turn}
        return keys, [("[state]", self._state_known_to(1 << self.view.seat))]

    def at_turn_start(self) -> tuple[Data, Sections]:
        view, state = self.view, self._state_known_to(0)
        engine = {name: getattr(view, name) for name in self._engine_limits()}
        engine = {name: value if isinstance(value, int) else value[: view.players] for name, value in engine.items()}
        if view.side_count > view.players:
            engine["undealt"] = [self._m[view.sides_at + index] for index in range(view.players, view.side_count)]
        hidden = [leaf for leaf in self._piles if self._m[leaf.at + SEERS] != EVERYONE and self._places(leaf)]
        knowledge = {_key_of(leaf): [self._m[at] >> KNOWN for at in self._places(leaf)] for leaf in hidden}
        keys = {"players": view.players, "seat": view.seat + 1, "turn": view.turn}
        return keys, [("[state]", state), ("[engine]", engine), *([("[knowledge]", knowledge)] if knowledge else [])]

    def _flat(self, field: Any, data: Any) -> Iterator[Any]:
        if not isinstance(field, Several):
            yield data
            return
        spaces = field.spaces(self._m)
        if isinstance(data, dict) and isinstance(field, Graph):
            for name in data.keys() - set(map(str, spaces)):
                raise ValueError(f"has no space {quoted(name)}. {suggest(name, map(str, spaces))}")
            data = [data.get(str(space)) for space in spaces]
        elif isinstance(field, Grid) and isinstance(data, list):
            width = spaces[-1][0] + 1
            is_square = all(isinstance(row, list) and len(row) == width for row in data)
            data = [each for row in data for each in row] if is_square else []
        if data is not None and (not isinstance(data, list) or len(data) != len(spaces)):
            raise ValueError(
                f"must be a list of {len(spaces)} values{', row by row' if isinstance(field, Grid) else ''}."
            )
        for each in data or [None] * len(spaces):
            yield from self._flat(field.item, each)

    def _kind(self, name: object) -> int:
        names = [each.casefold() for each in self.rules.cards]
        if (typed := str(name).strip().casefold()) not in names:
            raise ValueError(f"has no card {quoted(name)}. {suggest(typed, self.rules.cards)}")
        return names.index(typed)

    def _number(self, field: Any, value: Any) -> int:
        if isinstance(field, Flag):
            return to_flag(value)
        if isinstance(field, Number):
            return to_whole(value, *field.bounds(self._m))
        if isinstance(field, Seat | OneCard) and value in (_NONE, 0):
            return 0
        if isinstance(field, Seat | OneCard):
            return to_whole(value, 1, self.rules.players) if isinstance(field, Seat) else self._kind(value) + 1
        numbers = range(field.bounds(self._m)[1] + 1)
        known = [
            _NONE if (each := as_data(field.decoded(self._m, number))) is None else str(each) for number in numbers
        ]
        if (typed := str(value).strip().casefold()) not in (folded := [each.casefold() for each in known]):
            raise ValueError(f"cannot be {quoted(value)}. {suggest(typed, known)}")
        return folded.index(typed)

    def _write_pile(self, leaf: Leaf, places: Sequence[int]) -> None:
        if len(places) > self.view.room:
            raise RulesProblem(("state", leaf.path[0]), f"has {len(places)} cards, and room for {self.view.room}.")
        kinds = {place & KIND for place in places if self._m[leaf.at + SEERS] == EVERYONE}
        self._m[leaf.at + LENGTH], self._m[leaf.at + HELD] = (
            len(places),
            sum(1 << kind for kind in kinds if kind < HELD_KINDS),
        )
        for index in range(self.view.room):
            self._m[leaf.at + FIRST + index] = places[index] if index < len(places) else 0

    def _share_out(self, wanted: dict[Leaf, list[int | None]], reader: int, chance: Random) -> None:
        """The named cards come from wherever the set-up has left them, and the largest hidden pile takes the rest."""
        m = self._m
        held = {leaf: [m[at] for at in self._places(leaf)] for leaf in self._piles}
        others = sorted(
            (leaf for leaf in self._piles if leaf not in wanted),
            key=lambda leaf: (m[leaf.at + SEERS], -len(held[leaf])),
        )
        spare = [place & _UNSEEN for leaf in wanted for place in held[leaf]]
        groups = {leaf: held[leaf][-1] >> GROUP for leaf in wanted if held[leaf]}
        short: list[Leaf] = []  # hands that have given up a card

        def take(leaf: Leaf, kind: int) -> int:
            for source, places in ((None, spare), *((other, held[other]) for other in others)):
                if (found := next((place for place in places if place & KIND == kind), None)) is not None:
                    places.remove(found)
                    short.extend([source] if source and 0 < m[source.at + SEERS] < EVERYONE else [])
                    return found & _UNSEEN | 1 << reader << KNOWN
            if "add" not in m.game.definition.attributes:
                raise RulesProblem(("state", leaf.path[0]), f"has more of {[*self.rules.cards][kind]} than there are.")
            return kind | 1 << reader << KNOWN

        def take_any(leaf: Leaf) -> int:
            for places in (spare, *(held[other] for other in others if not m[other.at + SEERS])):
                if fitting := [each for each in places if groups.get(leaf, each >> GROUP) == each >> GROUP]:
                    places.remove(found := chance.choice(fitting))
                    return found & _UNSEEN
            raise RulesProblem(("state", leaf.path[0]), "has more unknown cards than are left to be hidden.")

        named = {leaf: [kind if kind is None else take(leaf, kind) for kind in kinds] for leaf, kinds in wanted.items()}
        for leaf, places in named.items():
            held[leaf] = [take_any(leaf) if place is None else place for place in places]
        for leaf in short:
            groups |= {leaf: held[leaf][-1] >> GROUP} if held[leaf] else {}
            held[leaf].append(take_any(leaf))
        for place in spare:
            hidden = [leaf for leaf in others if not m[leaf.at + SEERS]]
            if home := next((leaf for leaf in hidden if held[leaf] and held[leaf][0] >> GROUP == place >> GROUP), None):
                held[home].insert(chance.randint(0, len(held[home])), place)
        for leaf, pile in held.items():
            self._write_pile(leaf, [place | m[leaf.at + SEERS] << KNOWN for place in pile])

    def _set_engine(self, given: OwnTurn) -> None:
        view, limits = self.view, self._engine_limits()
        for name, value in given.engine.items():
            try:
                if name == "undealt" and isinstance(value, list):
                    for index, side in zip(range(view.players, view.side_count), value, strict=True):
                        self._m[view.sides_at + index] = to_whole(
                            side, *self._m.game.definition.sides.item.bounds(self._m)
                        )
                elif name not in limits:
                    raise ValueError(f"is not a known key. {suggest(name, limits)}")
                elif isinstance(getattr(view, name), int):
                    setattr(view, name, to_whole(value, *limits[name]))
                else:
                    getattr(view, name)[: view.players] = [to_whole(each, *limits[name]) for each in value]
            except (ValueError, TypeError) as error:
                raise RulesProblem(("engine", name), f"has a wrong {name}: {error}") from None
        view.direction = view.direction or 1

    def _set_saved_piles(self, wanted: dict[Leaf, list[int | None]], knowledge: Data) -> None:
        for leaf, kinds in wanted.items():
            marks, seers = knowledge.get(_key_of(leaf)), self._m[leaf.at + SEERS]
            if not (
                isinstance(marks, list)
                and len(marks) == len(kinds)
                and all(type(each) is int and 0 <= each < 2**40 for each in marks)
            ):
                # A pile that has been edited since is hidden as the cards of the last shuffle are.
                marks = [max(self.view.groups, 1) << GROUP - KNOWN] * len(kinds)
            pairs = zip(kinds, marks, strict=True)
            self._write_pile(leaf, [(kind or 0) | (mark | seers) << KNOWN for kind, mark in pairs])

    def _set_state(self, given: Data) -> dict[Leaf, list[int | None]]:
        """The values. What it returns is for the piles."""
        fields, wanted = {name.lower(): each for name, each in self.views.fields().items()}, {}
        for name, data in given.items():
            if name.lower() not in fields:
                raise RulesProblem(("state", name), f"is not a known key. {suggest(name, fields)}")
            leaves = [leaf for leaf in self.views.leaves if leaf.path[0].lower() == name.lower()]
            try:
                for leaf, value in zip(leaves, self._flat(fields[name.lower()], data), strict=True):
                    if isinstance(leaf.field, Pile) and value is not None:
                        cards = value if isinstance(value, list) else [UNKNOWN] * to_whole(value, 0, self.view.room)
                        wanted[leaf] = [None if card == UNKNOWN else self._kind(card) for card in cards]
                    elif value is not None and value != UNKNOWN:
                        self._m[leaf.at] = self._number(leaf.field, value)
            except ValueError as error:
                raise RulesProblem(("state", name), str(error)) from None
        return wanted

    def _share_out_sides(self, dealt: list[int], given: Data) -> None:
        """The seats that the file leaves open, and the box, get the sides that it has not named."""
        m, view, sides = self._m, self.view, self._m.game.definition.sides
        typed: list[Any] = next((data for name, data in given.items() if name.lower() == sides.name.lower()), [])
        named = [seat for seat, side in enumerate(typed) if side != UNKNOWN]
        for seat in named:
            if m[view.sides_at + seat] in dealt:
                dealt.remove(m[view.sides_at + seat])
            elif len(named) < view.players:  # With all of them named, a move may have changed one.
                raise RulesProblem(("state", sides.name), f"has more of {typed[seat]} than there are.")
        for index, side in zip((each for each in range(view.side_count) if each not in named), dealt, strict=False):
            m[view.sides_at + index] = side

    def set_turn(self, given: Turn, luck: int) -> None:
        assert isinstance(given, OwnTurn)
        view = self.view
        for key, seat in (("seat", given.seat), ("known_to", given.known_to or 1)):
            if seat > view.players:
                raise RulesProblem((key,), f"must be from 1 to {view.players}, not {seat}.")
        if "dice" not in given.engine:
            try:
                examples.set_up(self._m, luck)
            except Slip as slip:
                raise GameError(str(fault_of(slip))) from None
            finally:
                self._m.script = None
        view.stage, view.turn = MOVING, given.turn
        view.me = view.seat = view.active = given.seat - 1 if "seat" in given.model_fields_set else view.seat
        self._set_engine(given)
        if view.out >> view.seat & 1:
            raise RulesProblem(("seat",), "is out of the game.")
        dealt = [self._m[view.sides_at + index] for index in range(view.side_count)]
        wanted = self._set_state(given.state)
        if dealt and "dice" not in given.engine:
            self._share_out_sides(dealt, given.state)
        if (
            "dice" in given.engine
            and len(wanted) == len(self._piles)
            and not any(None in each for each in wanted.values())
        ):
            self._set_saved_piles(wanted, given.knowledge)
        elif "dice" in given.engine:
            raise RulesProblem(
                ("engine",), 'is for a file that names every card. To leave some out or as "?", delete it.'
            )
        elif wanted:
            self._share_out(wanted, given.known_to - 1 if given.known_to else view.seat, Random(luck))

    def items_of(self, so_far: Sequence[str], seat: int) -> list[str]:
        return [self.as_compared(line, seat) for line in so_far]
