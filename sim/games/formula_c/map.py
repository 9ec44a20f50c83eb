"""What a map means: its road, its line, and the distances round it."""

import functools
import heapq
from collections.abc import Iterator, Mapping

from sim.engine.schema import Rules, RulesProblem
from sim.games.formula_c.state import MAX_SIDE

ARROWS = "^>v<"  # by heading
_MAP = ("track", "map")


class TrackMap:
    def __init__(self, lines: tuple[str, ...]) -> None:
        self.height, self.width = len(lines), len(lines[0])
        if max(self.height, self.width) > MAX_SIDE:
            raise RulesProblem(
                _MAP, f"is {self.width} by {self.height} squares; the limit is {MAX_SIDE} by {MAX_SIDE}."
            )
        self.stride = self.width + 2
        self.forward = (-self.stride, 1, self.stride, -1)
        self.road = {
            y * self.stride + x: symbol
            for y, line in enumerate(lines, 1)
            for x, symbol in enumerate(line, 1)
            if symbol != "#"
        }
        self.starts, self.pits = ([square for square in self.road if self.road[square] == s] for s in "SP")
        self.arrows, self.heading = self._find_line()
        self.behind = [s for arrow in self.arrows if (s := arrow - self.forward[self.heading]) in self.road]
        self.side = dict.fromkeys(self.arrows, 1) | dict.fromkeys(self.behind, -1)
        self.to_cross = self._spread(dict.fromkeys(self.behind, 1))
        self.from_line = self._spread(dict.fromkeys(self.arrows, 0))
        laps = [self.to_cross[arrow] for arrow in self.arrows if arrow in self.to_cross]
        if not laps:
            message = "there is no circuit: no road leads from this line round to its back."
            raise RulesProblem(_MAP, message, self.drawn_at(self.arrows[0]))
        self.lap_length = min(laps)
        for start in self.starts:
            if start not in self.to_cross or start not in self.from_line:
                raise RulesProblem(_MAP, "this start is not on the circuit.", self.drawn_at(start))

    def drawn_at(self, square: int) -> tuple[int, int]:
        """The line and symbol of the map, from 0."""
        return square // self.stride - 1, square % self.stride - 1

    def _find_line(self) -> tuple[list[int], int]:
        arrows = [square for square, symbol in self.road.items() if symbol in ARROWS]
        if not arrows:
            raise RulesProblem(_MAP, "has no finish line. Draw one with > < ^ or v, from wall to wall.")
        heading = ARROWS.index(self.road[arrows[0]])
        across = self.stride if heading % 2 else 1
        for index, arrow in enumerate(arrows):
            if self.road[arrow] != ARROWS[heading]:
                raise RulesProblem(_MAP, "the arrows are mixed; all must point one way.", self.drawn_at(arrow))
            if arrow != arrows[0] + index * across:
                message = "the arrows are split; they must be one straight run across the way they point."
                raise RulesProblem(_MAP, message, self.drawn_at(arrow))
        for beyond in (arrows[0] - across, arrows[-1] + across):
            if beyond in self.road:
                raise RulesProblem(_MAP, "the arrows must run from wall to wall, but stop here.", self.drawn_at(beyond))
        return arrows, heading

    def crosses(self, square: int, neighbour: int) -> bool:
        return self.side.get(square, 0) * self.side.get(neighbour, 0) < 0

    def neighbours(self, square: int) -> Iterator[int]:
        """By road, and not over the line."""
        return (s for step in self.forward if (s := square + step) in self.road and not self.crosses(square, s))

    def _nearest(self, sources: Mapping[int, int]) -> dict[int, tuple[int, int]]:
        """Square -> (the least of steps to a source plus that source's own number, that source)."""
        found: dict[int, tuple[int, int]] = {}
        queue = sorted((steps, source, source) for source, steps in sources.items())
        while queue:
            steps, square, source = heapq.heappop(queue)
            if square not in found:
                found[square] = steps, source
                for neighbour in self.neighbours(square):
                    heapq.heappush(queue, (steps + 1, neighbour, source))
        return found

    def _spread(self, sources: Mapping[int, int]) -> dict[int, int]:
        return {square: steps for square, (steps, _) in self._nearest(sources).items()}

    def handiest_pits(self) -> dict[int, int]:
        """For each square with a pit in reach, the pit that lengthens its way to the line least."""
        pits = {pit: self.to_cross[pit] for pit in self.pits if pit in self.to_cross}
        return {square: pit for square, (_, pit) in self._nearest(pits).items()}

    def start_crossings(self, start: int) -> int:
        return -1 if self.to_cross[start] - 1 < self.from_line[start] else 0

    def room_ahead(self, start: int) -> int:
        """The squares straight on from a start, up to a wall or to a crossing that would complete a lap."""
        step, squares, crossings = self.forward[self.heading], 0, self.start_crossings(start)
        while (ahead := start + (squares + 1) * step) in self.road:
            crossings += self.crosses(ahead - step, ahead)
            if crossings > 0:
                break
            squares += 1
        return squares

    def route(self, laps: int) -> int:
        return min(self.to_cross[s] + (laps - 1 - self.start_crossings(s)) * self.lap_length for s in self.starts)

    def shortest_route(self) -> list[int]:
        """One lap, turning as seldom as a greedy walk can."""
        squares = [min((a for a in self.arrows if a in self.to_cross), key=self.to_cross.__getitem__)]
        step = self.forward[self.heading]
        while self.to_cross[here := squares[-1]] > 1:
            nearer = [s for s in self.neighbours(here) if self.to_cross[s] < self.to_cross[here]]
            squares.append(here + step if here + step in nearer else nearer[0])
            step = squares[-1] - here
        return squares


_track_map = functools.lru_cache(maxsize=64)(TrackMap)


def map_of(rules: Rules) -> TrackMap:
    return _track_map(tuple(rules.track.lines))


def map_with_pits_at(rules: Rules, symbol: str) -> TrackMap:
    """The same road, with the squares of a house rule's symbol in place of the pits."""
    return _track_map(tuple(line.replace("P", ".").replace(symbol, "P") for line in rules.track.lines))
