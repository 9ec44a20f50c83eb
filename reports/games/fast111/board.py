"""A Fast 111's track, unrolled into strips that are read like lines of text."""

from itertools import groupby

from reports.games.palette import SKY, START_YELLOW, WALL_GREY
from reports.games.shapes import Board, Tile
from sim.engine.schema import Rules
from sim.games.fast111.map import map_of
from sim.games.fast111.state import BARRIER, FINISH, lane_of, row_of

SPACE, LONG = "#ffffff", "#dcdcdc"
_LONGEST_STRIP, _MARGIN, _GAP = 30, 1.0, 2.4


def lay_out(rules: Rules) -> Board:
    track_map = map_of(rules)
    strips = -(-track_map.rows // _LONGEST_STRIP)
    length, pitch = -(-track_map.rows // strips), track_map.lanes + _GAP

    def corner(row: int, lane: float) -> tuple[float, float]:
        return _MARGIN + row % length, 1.3 + row // length * pitch + lane

    board = Board(
        length + 2 * _MARGIN + 0.8,
        strips * pitch + 0.2,
        {"start": START_YELLOW, "long space": LONG, "blue space": SKY, "barrier": WALL_GREY},
        "Cars drive left to right; the top lane is the driver's left. Small numbers count rows.",
    )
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
            board.spots[space] = x + len(covered) / 2, y + 0.5
        x, y = corner(row_of(space), -0.6)
        board.verges[space] = x + 0.5, y
    x, y = corner(track_map.rows - 1, 0)
    board.finish = [(x + 1, y), (x + 1, y + track_map.lanes)]
    board.captions.append((x + 1, y - 0.5, "FINISH"))
    board.spots[FINISH] = x + 1.8, y + track_map.lanes / 2
    by_strip = groupby(track_map.shortest_route(), lambda space: row_of(space) // length)
    board.route = [[board.spots[space] for space in spaces] for _, spaces in by_strip]
    return board
