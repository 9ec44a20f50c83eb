"""How Fast 111's is shown: its track, unrolled into strips that are read like lines of text, and its cards."""

from collections.abc import Collection, Sequence
from itertools import groupby, pairwise
from typing import Any

from reports.games.palette import SKY, START_YELLOW, WALL_GREY
from reports.games.shapes import Board, Point, Tile
from sim.common.words import counted
from sim.engine.schema import Rules
from sim.games.fast111.map import map_of
from sim.games.fast111.state import BACKWARDS, BARRIER, FINISH, FORWARDS, lane_of, row_of

SPACE, LONG = "#ffffff", "#dcdcdc"
_LONGEST_STRIP, _MARGIN, _TOP, _GAP = 26, 1.0, 2.2, 3.1
_EFFECTS = {
    "ahead": "A car goes {steps} forward",
    "back": "A car goes {steps} back",
    "skid": "A car slides {lanes} to the left, and may go off the track",
    "off": "A car goes off the track",
    "blue": "A car jumps to the next blue space, and knocks off any car there",
    "leader": "The cars in the lead go {steps} forward",
    "rule": "A house rule says what it does",
}


class Strips(Board):
    rules: Rules
    length: int  # of a strip, in rows

    def lines_through(self, spaces: Sequence[int]) -> list[list[Point]]:
        last = map_of(self.rules).rows - 1
        by_strip = groupby(spaces, lambda space: min(row_of(space), last) // self.length)
        return [[self.spots[space] for space in stretch] for _, stretch in by_strip]

    def _steps(self, start: int, end: int, taken: Collection[int], card: str) -> list[int]:
        """The rules ask only where a move ends. This is one way there, as long as the card says if it can be."""
        played, track_map = self.rules.cards.get(card), map_of(self.rules)
        if played and played.effect in ("skid", "blue"):
            return [end]
        direction, found = FORWARDS if row_of(end) > row_of(start) else BACKWARDS, []
        routes: dict[int, list[int]] = {start: []}
        while routes:
            routes = {
                step: [*route, step]
                for side in (0, 2, 1)  # Straight on comes last, and so is preferred.
                for space, route in routes.items()
                if space != FINISH and (step := track_map.steps(direction, space)[side]) not in (BARRIER, *taken)
            }
            found += [routes[end]] if end in routes else []
            if found and len(found[-1]) >= (played.spaces if played else 0):
                return found[-1]
        return found[-1] if found else [end]

    def way(self, cells: Sequence[int], taken: Collection[int], card: str) -> list[list[Point]]:
        steps = (step for start, end in pairwise(cells) for step in self._steps(start, end, taken, card))
        return self.lines_through([cells[0], *steps])


def lay_out(rules: Rules) -> Board:
    track_map = map_of(rules)
    strips = -(-track_map.rows // _LONGEST_STRIP)
    length, pitch = -(-track_map.rows // strips), track_map.lanes + _GAP

    def corner(row: int, lane: float) -> tuple[float, float]:
        return _MARGIN + row % length, _TOP + row // length * pitch + lane

    board = Strips(
        length + 2 * _MARGIN + 0.8,
        strips * pitch + 0.9,
        {"start": START_YELLOW, "long space": LONG, "blue space": SKY, "barrier": WALL_GREY},
        "Cars drive left to right. Rows are numbered below, and lanes at the left: lane 1 is the driver's left.",
        starts=track_map.starts,
    )
    board.rules, board.length = rules, length
    for row, lane in ((row, lane) for row in range(0, track_map.rows, length) for lane in range(track_map.lanes)):
        board.captions.append((_MARGIN / 2, corner(row, lane + 0.5)[1], str(lane + 1)))
    for row, spaces in enumerate(track_map.space_at):
        board.tiles += [Tile(*corner(row, lane), 1, 1, WALL_GREY) for lane, s in enumerate(spaces) if s == BARRIER]
        if row % 5 == 4 or row % length == 0:
            x, y = corner(row, track_map.lanes + 0.5)
            board.captions.append((x + 0.5, y, str(row + 1)))
    for space, first in track_map.first_row.items():
        colour, text = LONG if first < row_of(space) else SPACE, ""
        if space in track_map.starts:
            colour, text = START_YELLOW, str(track_map.starts.index(space) + 1)
        elif space in track_map.blue:
            colour, text = SKY, "B"
        for _, rows in groupby(range(first, row_of(space) + 1), lambda row: row // length):
            covered = list(rows)
            x, y = corner(covered[0], lane_of(space))
            board.tiles.append(Tile(x, y, len(covered), 1, colour, space, text))
            board.spots[space] = x + len(covered) - 0.5, y + 0.5  # A long space goes by its front row.
        x, y = corner(row_of(space), -0.6)
        board.verges[space] = x + 0.5, y
    x, y = corner(track_map.rows - 1, 0)
    board.finish = [(x + 1, y), (x + 1, y + track_map.lanes)]
    board.captions.append((x + 0.4, y + track_map.lanes + 1.3, "FINISH"))
    board.spots[FINISH] = x + 1.8, y + track_map.lanes / 2
    board.route = board.lines_through(track_map.shortest_route())
    return board


def card_in_words(card: Any, house: Any) -> str:
    words = _EFFECTS[card.effect].format(steps=counted(card.spaces, "space"), lanes=counted(card.spaces, "lane"))
    bonus = house.trailer_bonus if card.effect == "ahead" else 0
    return words + (f", or {card.spaces + bonus} if it is alone in last place" if bonus else "")
