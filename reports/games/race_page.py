"""What a replay's page needs to draw a race."""

import functools
import re
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import pairwise

from reports.games.shapes import Board, Point, racing
from reports.games.standings import heading_for, house_text, shown
from sim.engine.narrator import Step
from sim.engine.schema import Rules
from sim.engine.words import Data
from sim.games.racing.narrator import RaceStep

_STANDING = ("steps_left", "laps", "off", "powerups", "hand", "pits", "owes")
_ONLY_DRIVING = re.compile(r"Seat \d (drives|slides|turns|keeps) [^;(]+(; (slides|turns) [^;(]+)?")


def of_a_race(steps: Sequence[Step]) -> list[RaceStep]:
    return [step for step in steps if isinstance(step, RaceStep)]


def routes(steps: Sequence[RaceStep], board: Board) -> Iterator[list[tuple[int, list[Point]]]]:
    """By step: each seat that moved, with a line of its route."""
    for before, step in pairwise([steps[0], *steps]):
        on_track = {seat: car["cell"] for seat, car in racing(before.cars) if not car["off"]}
        yield [
            (seat, line)
            for seat, cells in step.trails.items()
            if seat in on_track
            for line in board.way(cells, set(on_track.values()) - set(cells), step.shown)
        ]


def drawn(
    rules: Rules, steps: Sequence[RaceStep], board: Board, once: Callable[[str], int]
) -> tuple[list[str], list[Data]]:
    """The headings of how the cars stand, and the further keys of each step. `once` gives a text its number."""
    keys = [key for key in _STANDING if any(car.get(key) for step in steps for car in step.cars)]

    @functools.cache
    def cell(key: str, value: Hashable) -> int:
        return once(shown(value or ("0" if key in _STANDING[:2] else "")))

    def standing(car: Data) -> list[int]:
        return [cell(key, tuple(value) if type(value := car.get(key)) is list else value) for key in keys]

    further = []
    for step, ways in zip(steps, routes(steps, board), strict=True):
        places, house = board.places_of(step.cars), house_text(rules, step.house) if step.house else ""
        cars = [
            [places.get(seat), car["heading"], car["steps_left"], standing(car)] for seat, car in enumerate(step.cars)
        ]
        further.append({"shown": step.shown, "symbols": step.symbols, "cars": cars, "ways": ways, "house": once(house)})
        further[-1] |= {"onlyDrives": 1} if _ONLY_DRIVING.fullmatch(step.text) else {}
    return [heading_for(key) for key in keys], further
