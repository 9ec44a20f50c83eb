"""What a map means: its spaces, the steps between them, the distances and the bends."""

import functools

from sim.engine.schema import Rules, RulesProblem
from sim.games.fast111.state import BARRIER, FINISH, FORWARDS, MAX_LANES, MAX_ROWS, lane_of, row_of

# A car in a dead end needs a Back card, a skid or a trip off the track: about two cards' worth of steps.
DEAD_END_COST = 6


class TrackMap:
    def __init__(self, lines: tuple[str, ...], mirror: bool) -> None:
        self.rows, self.lanes, self.mirror = len(lines), len(lines[0]), mirror
        if self.lanes > MAX_LANES or self.rows > MAX_ROWS:
            message = f"is {self.lanes} lanes by {self.rows} rows; the limit is {MAX_LANES} by {MAX_ROWS}."
            raise RulesProblem(("track", "map"), message)
        self.space_at = [[BARRIER] * self.lanes for _ in lines]
        self.first_row: dict[int, int] = {}  # space -> its rearmost row; frontmost spaces first
        self.symbols: dict[int, str] = {}  # in the map's reading order
        self._read(lines)
        self.starts, self.blue = ([space for space in self.symbols if self.symbols[space] == s] for s in "SB")
        self.to_go: dict[int, int] = {FINISH: 0}
        for space in self.first_row:
            if onward := [self.to_go[step] for step in self.steps(FORWARDS, space) if step in self.to_go]:
                self.to_go[space] = 1 + min(onward)
        for start in self.starts:
            if start not in self.to_go:
                raise RulesProblem(("track", "map"), "this start has no way to the finish.", self.drawn_at(start))
        self.route = min(self.to_go[start] for start in self.starts)
        self.dead_ends = [space for space in self.first_row if space not in self.to_go]
        self._rate_dead_ends()

    def _read(self, lines: tuple[str, ...]) -> None:
        fronts: dict[int, int] = {}  # lane -> the top row of a run of | that still waits for its space
        for line, symbols in enumerate(lines):
            row = self.rows - 1 - line
            for column, symbol in enumerate(symbols):
                lane = self.lanes - 1 - column if self.mirror else column
                if symbol == "|" and (row == 0 or lines[line + 1][column] == "#"):
                    raise RulesProblem(("track", "map"), "this | has no space below it to lengthen.", (line, column))
                front = fronts.setdefault(lane, row)
                if symbol == "|":
                    continue
                del fronts[lane]
                if symbol == "#":
                    continue
                space = front * MAX_LANES + lane
                self.first_row[space], self.symbols[space] = row, symbol
                for covered in range(row, front + 1):
                    self.space_at[covered][lane] = space
        self.first_row = dict(sorted(self.first_row.items(), reverse=True))

    def _rate_dead_ends(self) -> None:
        live = set(self.to_go)
        for space in self.dead_ends:
            # A start's route covers every row from its own up, so only a space behind them all looks further.
            rows = (self.space_at[row] for row in range(row_of(space), self.rows))
            beside = next(found for row in rows if (found := live.intersection(row)))
            self.to_go[space] = min(self.to_go[other] for other in beside) + DEAD_END_COST

    def drawn_at(self, space: int) -> tuple[int, int]:
        """The line and symbol of the map, from 0."""
        lane = lane_of(space)
        return self.rows - 1 - self.first_row[space], self.lanes - 1 - lane if self.mirror else lane

    def seen_at(self, way: int, row: int, lane: int) -> int:
        """The space that covers a cell, with rows counted the way of travel."""
        if not 0 <= lane < self.lanes:
            return BARRIER
        if row >= self.rows:
            return FINISH if way == FORWARDS else BARRIER
        return self.space_at[row if way == FORWARDS else self.rows - 1 - row][lane]

    def far_row(self, way: int, space: int) -> int:
        return row_of(space) if way == FORWARDS else self.rows - 1 - self.first_row[space]

    def steps(self, way: int, space: int) -> list[int]:
        return [self.seen_at(way, self.far_row(way, space) + 1, lane_of(space) + side) for side in (-1, 0, 1)]

    def inside(self) -> list[int]:
        """For each row, the side of the bend that it is in or comes to next: 1 right, -1 left, 0 none.

        A bend is a run of rows with long spaces, and its inside is the side where they save the most steps.
        """
        sides, side, row = [0] * self.rows, 0, self.rows - 1
        while row >= 0:
            bend: list[set[int]] = []
            while row - len(bend) >= 0 and (long := self._long_spaces(row - len(bend))):
                bend.append(long)
            lean = sum(
                (row_of(space) - self.first_row[space]) * (2 * lane_of(space) - self.lanes + 1)
                for space in set().union(*bend)
            )
            side = (lean > 0) - (lean < 0) or side
            for _ in range(max(len(bend), 1)):
                sides[row], row = side, row - 1
        return sides

    def _long_spaces(self, row: int) -> set[int]:
        return {space for space in self.space_at[row] if space != BARRIER and self.first_row[space] < row_of(space)}

    def shortest_route(self) -> list[int]:
        spaces = [min(self.starts, key=self.to_go.__getitem__)]
        while self.to_go[spaces[-1]] > 1:
            left, straight, right = self.steps(FORWARDS, spaces[-1])
            nearer = [s for s in (straight, right, left) if self.to_go.get(s) == self.to_go[spaces[-1]] - 1]
            spaces.append(next(s for s in nearer if s not in self.dead_ends))
        return spaces


_track_map = functools.lru_cache(maxsize=64)(TrackMap)


def map_of(rules: Rules) -> TrackMap:
    return _track_map(tuple(rules.track.lines), rules.house.mirror)
