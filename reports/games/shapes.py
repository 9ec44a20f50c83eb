"""Boards as plain shapes, for charts and replays to draw."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from sim.engine.words import Data

Point = tuple[float, float]  # y grows downwards
NOSES = ((0, -1), (1, 0), (0, 1), (-1, 0))  # by heading


class Tile(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    colour: str
    cell: int | None = None  # the kernel's name for it, if a car can stand there
    text: str = ""


@dataclass
class Board:
    width: float
    height: float
    legend: dict[str, str]  # meaning -> colour
    note: str
    tiles: list[Tile] = field(default_factory=list)
    captions: list[tuple[float, float, str]] = field(default_factory=list)
    finish: list[Point] = field(default_factory=list)
    route: list[list[Point]] = field(default_factory=list)
    starts: list[int] = field(default_factory=list)  # their cells, in order
    spots: dict[int, Point] = field(default_factory=dict)  # cell -> where a car stands
    verges: dict[int, Point] = field(default_factory=dict)  # cell -> where a car waits that left the track there

    def places_of(self, cars: Iterable[Data]) -> dict[int, Point]:
        """By seat. Cars that are off the track in one row stand one beyond another, level with that row."""
        sharing = defaultdict(list)
        for seat, car in racing(cars):
            sharing[(self.verges if car["off"] else self.spots)[car["cell"]]].append(seat)
        return {
            seat: (x, y - place * min(0.88, 1.1 / max(len(seats) - 1, 1)))
            for (x, y), seats in sharing.items()
            for place, seat in enumerate(seats)
        }

    def way(self, cells: Sequence[int], taken: Collection[int], card: str) -> list[list[Point]]:
        """The lines that show a car's move through these cells, past the `taken` ones, when that card was shown."""
        return [[self.spots[cell] for cell in cells]]


def racing(cars: Iterable[Data]) -> list[tuple[int, Data]]:
    """Each car that is still to be drawn, with its seat."""
    return [(seat, car) for seat, car in enumerate(cars) if not car.get("out")]
