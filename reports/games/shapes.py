"""Boards as plain shapes, for charts and replays to draw."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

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
    spots: dict[int, Point] = field(default_factory=dict)  # cell -> where a car stands
    verges: dict[int, Point] = field(default_factory=dict)  # cell -> where a car waits that left the track there


def racing(cars: Iterable[Mapping[str, Any]]) -> list[tuple[int, Mapping[str, Any]]]:
    """Each car that is still to be drawn, with its seat."""
    return [(seat, car) for seat, car in enumerate(cars) if not car.get("out")]
