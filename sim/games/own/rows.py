"""What a game's state is declared with: several values of a kind, by seat, along a track, or on a grid or a map."""

from collections.abc import Iterable, Iterator, Mapping
from copy import copy
from dataclasses import dataclass
from typing import Any, ClassVar, Generic

from sim.common.errors import suggest
from sim.common.limits import MAX_PLAYERS
from sim.games.own.cells import PLAYERS, SIDE_COUNT, GameCells, require_playing, require_seat
from sim.games.own.fields import Field, Leaf, T, Word
from sim.games.own.settings import Amount, amount_in
from sim.jit.translating.workspace import Slip, as_seat, expect, word_code, word_of

MOST_SIDES, MOST_SPACES = 64, 500  # the second of a Graph
_STRAIGHT, _DIAGONAL = ((1, 0), (0, 1), (-1, 0), (0, -1)), ((1, 1), (-1, 1), (-1, -1), (1, -1))


@dataclass(eq=False, repr=False)
class Values(Generic[T]):
    """Like a list that cannot grow. To loop over it gives its values, and `spaces` gives what to index it with."""

    noun: ClassVar = "several values, which take a [seat] or an [index]"
    _m: GameCells
    _field: Any
    _at: int
    _owner: int

    def _read(self, index: int) -> T:
        field, m = self._field, self._m
        return field.item.read(m, self._at + index * field.item.size(m), field.owner_at(index, self._owner))

    def _write(self, index: int, value: Any) -> None:
        field, m = self._field, self._m
        require_playing(m)
        field.item.write(m, self._at + index * field.item.size(m), field.owner_at(index, self._owner), value)

    def __len__(self) -> int:
        return self._field.length(self._m)

    def __getitem__(self, space: Any) -> Any:
        if isinstance(space, slice):
            return list(self)[space]
        return self._read(self._field.index_of(self._m, space))

    def __setitem__(self, space: Any, value: Any) -> None:
        self._write(self._field.index_of(self._m, space), value)

    def __iter__(self) -> Iterator[T]:
        for index in range(len(self)):
            yield self._read(index)

    def __eq__(self, other: Any) -> bool:
        return list(self) == list(other)

    def __repr__(self) -> str:
        return repr(list(self))

    @property
    def spaces(self) -> Any:
        return self._field.spaces(self._m)

    def count(self, value: Any) -> int:
        return sum(each == value for each in self)

    def index(self, value: Any) -> Any:
        """The first seat or space that has the value."""
        for index in range(len(self)):
            if self._read(index) == value:
                return self._field.space_at(self._m, index)
        raise Slip(f"{self._field.name} holds no {value!r}. Ask first whether it does, with `in`.")

    def fill(self, value: Any) -> None:
        for index in range(len(self)):
            self._write(index, value)

    def has_space(self, space: Any) -> bool:
        return self._field.place_of(self._m, space) >= 0


class Squares(Values[T]):
    """A space is (x, y), from (0, 0) at the top left."""

    noun: ClassVar = "a grid, which takes an [x, y]"

    def neighbours(self, space: tuple[int, int], diagonal: bool = False) -> list[tuple[int, int]]:
        x, y = space
        steps = _STRAIGHT + _DIAGONAL if diagonal else _STRAIGHT
        return [(x + across, y + down) for across, down in steps if self.has_space((x + across, y + down))]

    def _run(self, x: int, y: int, across: int, down: int, value: Any) -> int:
        length = 0
        while True:
            x, y = x + across, y + down
            index = self._field.place_of(self._m, (x, y))
            if index < 0 or self._read(index) != value:
                return length
            length += 1

    def in_a_row(self, space: tuple[int, int], diagonal: bool = True) -> int:
        """The longest straight line of equal values through the space."""
        (x, y), value, longest = space, self[space], 0
        for across, down in _STRAIGHT[:2] + _DIAGONAL[:2] if diagonal else _STRAIGHT[:2]:
            longest = max(longest, 1 + self._run(x, y, across, down, value) + self._run(x, y, -across, -down, value))
        return longest


class Places(Values[T]):
    noun: ClassVar = "a graph, which takes a [space]"

    def neighbours(self, space: Any) -> list[Any]:
        field = self._field
        return [field.space_at(self._m, index) for index in field.links[field.index_of(self._m, space)]]

    def distance(self, start: Any, end: Any) -> int | None:
        """In links, by the shortest way. None if there is no way."""
        field = self._field
        steps = field.distances[field.index_of(self._m, start)][field.index_of(self._m, end)]
        return None if steps < 0 else steps


class Several(Field[Any]):
    handle: ClassVar[type] = Values

    def __init__(self, item: Field[Any], *lengths: Any) -> None:
        if not isinstance(item, Field) or isinstance(item, Sides):
            raise Slip(f"{type(self).__name__} takes what to have several of, with its brackets, such as Number().")
        if not all(isinstance(each, Amount) or (type(each) is int and each > 0) for each in lengths):
            raise Slip(f"The size of a {type(self).__name__} comes first, and is a whole number or a setting.")
        self.item, self.amounts, self.lengths = copy(item), (*lengths, *item.amounts), (*lengths, *item.lengths)
        self.is_fixed_size = item.is_fixed_size and not any(isinstance(each, Amount) for each in lengths)

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name
        self.item.__set_name__(owner, name)

    @property
    def innermost(self) -> Field[Any]:
        return self.item.innermost

    def length(self, m: GameCells) -> int:
        raise NotImplementedError

    def size(self, m: GameCells) -> int:
        return self.length(m) * self.item.size(m)

    def owner_at(self, index: int, owner: int) -> int:
        return owner

    def space_at(self, m: GameCells, index: int) -> Any:
        return index

    def spaces(self, m: GameCells) -> Any:
        return [self.space_at(m, index) for index in range(self.length(m))]

    def place_of(self, m: GameCells, space: Any) -> int:
        """Its index, or -1."""
        return int(space) if 0 <= space < self.length(m) and space == int(space) else -1

    def index_of(self, m: GameCells, space: Any) -> int:
        index = self.place_of(m, space)
        if index < 0:
            raise Slip(
                f"{self.name} has no space {space!r}: they go from {self.space_at(m, 0)!r} to "
                f"{self.space_at(m, self.length(m) - 1)!r}. Ask first, with s.{self.name}.has_space(...)."
            )
        return index

    def label_of(self, label: str, space: Any) -> str:
        return f"{label} at {space}"

    def leaves(self, m: GameCells, leaf: Leaf) -> Iterator[Leaf]:
        for index, space in enumerate(self.spaces(m)):
            at, owner = leaf.at + index * self.item.size(m), self.owner_at(index, leaf.owner)
            yield from self.item.leaves(m, Leaf((*leaf.path, space), self, at, owner, self.label_of(leaf.label, space)))

    def read(self, m: GameCells, at: int, owner: int) -> Any:
        return self.handle(m, self, at, owner)

    def write(self, m: GameCells, at: int, owner: int, value: Any) -> None:
        given = list(value)
        if len(given) != self.length(m):
            raise Slip(f"{self.name} has {self.length(m)} values, and is given {len(given)}. To set all, use .fill().")
        for index, each in enumerate(given):
            self.read(m, at, owner)._write(index, each)


class Each(Several, Generic[T]):
    """One for each seat, as in Each(Number()) and then s.coins[s.seat]."""

    def __init__(self, item: Field[T]) -> None:
        super().__init__(item)

    def length(self, m: GameCells) -> int:
        return m[PLAYERS]

    def size(self, m: GameCells) -> int:
        return (MAX_PLAYERS if self.is_fixed_size else m[PLAYERS]) * self.item.size(m)

    def owner_at(self, index: int, owner: int) -> int:
        return index if owner < 0 else owner

    def space_at(self, m: GameCells, index: int) -> Any:
        return as_seat(index)

    def index_of(self, m: GameCells, space: Any) -> int:
        return require_seat(m, space)

    def label_of(self, label: str, space: Any) -> str:
        return f"{label} of seat {space + 1}"


class Row(Several, Generic[T]):
    """A track or a list, as in Row(20, Seat()), with spaces from 0."""

    def __init__(self, length: Any, item: Field[T]) -> None:
        super().__init__(item, length)
        self.spaces_long = length

    def length(self, m: GameCells) -> int:
        return amount_in(m, self.spaces_long)


class Grid(Several, Generic[T]):
    """As in Grid(3, 3, Seat()) and then s.board[x, y]."""

    handle = Squares

    def __init__(self, width: Any, height: Any, item: Field[T]) -> None:
        super().__init__(item, width, height)
        self.width, self.height = width, height

    def length(self, m: GameCells) -> int:
        return amount_in(m, self.width) * amount_in(m, self.height)

    def space_at(self, m: GameCells, index: int) -> Any:
        return index % amount_in(m, self.width), index // amount_in(m, self.width)

    def each_space(self, m: GameCells) -> Iterator[tuple[int, int]]:
        for y in range(amount_in(m, self.height)):
            for x in range(amount_in(m, self.width)):
                yield x, y

    def place_of(self, m: GameCells, space: Any) -> int:
        (x, y), width = space, amount_in(m, self.width)
        is_on = 0 <= x < width and 0 <= y < amount_in(m, self.height) and x == int(x) and y == int(y)
        return int(y * width + x) if is_on else -1


class Graph(Several, Generic[T]):
    """Named spaces, each with those that it is linked to: Graph({"inn": ["mill", "ford"]}, Number())."""

    handle = Places

    def __init__(self, links: Mapping[Any, Iterable[Any]], item: Field[T], *, one_way: bool = False) -> None:
        from scipy.sparse import csgraph, dok_array

        if not isinstance(links, Mapping) or any(isinstance(ends, str | int) for ends in links.values()):
            raise Slip('A Graph takes a list of neighbours for each space, as in {"inn": ["mill", "ford"]}.')
        pairs = [(start, end) for start, ends in links.items() for end in ends]
        pairs += [] if one_way else [(end, start) for start, end in pairs]
        self.names = tuple(dict.fromkeys([*links, *(end for _, end in pairs)]))
        if {type(name) for name in self.names} not in ({str}, {int}) or len(self.names) > MOST_SPACES:
            raise Slip(f"A Graph's spaces are all words or all numbers, and {MOST_SPACES} at most.")
        super().__init__(item, len(self.names))
        self.has_words = isinstance(self.names[0], str)
        self.codes = tuple(word_code(name) if self.has_words else name for name in self.names)
        self.indexes = {code: index for index, code in enumerate(self.codes)}
        linked = dok_array((len(self.names),) * 2)
        for start, end in pairs:
            linked[self.names.index(start), self.names.index(end)] = 1
        self.links = [row.nonzero()[0].tolist() for row in linked.toarray()]
        steps = csgraph.shortest_path(linked.toarray(), unweighted=True)
        self.distances = [[int(each) if each < len(steps) else -1 for each in row] for row in steps]

    def __set_name__(self, owner: type, name: str) -> None:
        super().__set_name__(owner, name)
        self.word_kind = f"{name}.spaces"

    def length(self, m: GameCells) -> int:
        return len(self.names)

    def space_at(self, m: GameCells, index: int) -> Any:
        return word_of(self.codes[index], self.word_kind) if self.has_words else self.codes[index]

    def place_of(self, m: GameCells, space: Any) -> int:
        return self.indexes.get(word_code(space) if self.has_words else space, -1)

    def index_of(self, m: GameCells, space: Any) -> int:
        expect(self.word_kind, space)
        if self.place_of(m, space) < 0:
            raise Slip(f"{self.name} has no space {space!r}. {suggest(str(space), map(str, self.names))}")
        return self.place_of(m, space)


class Space(Field[Any]):
    """Where something stands on a Row, a Grid or a Graph; or None."""

    def __init__(self, board: Several, start: Any = None, *, seen_by: str = "all") -> None:
        self._set_seen_by(seen_by)
        while isinstance(board, Each):
            board = board.item  # type: ignore[assignment]
        if not isinstance(board, Several):
            raise Slip("A Space takes the Row, Grid or Graph that it is on, which is declared above it.")
        self.board, self.start = board, start

    def decoded(self, m: GameCells, number: int) -> Any:
        return self.board.space_at(m, number - 1) if number else None

    def encoded(self, m: GameCells, value: Any) -> int:
        return 0 if value is None else self.board.index_of(m, value) + 1

    def first(self, m: GameCells) -> int:
        return self.encoded(m, self.start)

    def bounds(self, m: GameCells) -> tuple[int, int]:
        return 0, self.board.length(m)


class Sides(Each[str]):
    """Factions or roles, one dealt to each seat. If there are too few, the last fills the seats that are left."""

    def __init__(self, *names: str, seen_by: str = "all") -> None:
        if not 1 < len(names) <= MOST_SIDES or not all(isinstance(name, str) and name for name in names):
            raise Slip(f'Sides takes 2 to {MOST_SIDES} names, as in Sides("fire", "ice").')
        super().__init__(Word(*names, seen_by=seen_by))
        self.names = names

    def size(self, m: GameCells) -> int:
        return max(MAX_PLAYERS, len(self.names))

    def deal_out(self, m: GameCells, names: list[str]) -> None:
        """In order. The set-up shuffles them."""
        names = names + names[-1:] * (m[PLAYERS] - len(names))
        m[SIDE_COUNT] = len(names)
        for index, name in enumerate(names):
            m[self.at + index] = self.item.encoded(m, name)
