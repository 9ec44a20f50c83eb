"""A position as text, for a terminal."""

import math
from collections.abc import Sequence
from itertools import pairwise

from rich.text import Text

from reports.games.palette import SEATS, WALL_GREY, ink_on
from reports.games.registry import Symbols, board_of
from reports.games.shapes import racing
from sim.engine.schema import Rules
from sim.engine.words import Data

_FACING = {None: ">", 0: "^", 1: ">", 2: "v", 3: "<"}
KEY = "1> is seat 1 and the way it faces, and 1! is off the track."
NOT_MOVING = "m takes a whole move, so it is on offer only once the cart is moving."


def text_board(
    rules: Rules, cars: Sequence[Data], marks: Sequence[int | None] = (), symbols: Symbols | None = None
) -> Text:
    """Two characters a cell. `marks` are the cells of the options in order; a free cell shows its first."""
    board, grid = board_of(rules, symbols), dict[tuple[int, int], tuple[str, str]]()
    top = min(tile.y for tile in board.tiles)
    lines = sorted({round(tile.y - top, 3) for tile in board.tiles})

    def put(x: float, y: float, text: str, style: str = "") -> None:
        """`y` is that of a cell's middle, or of the margin above or below some cells."""
        nearest = min(range(len(lines)), key=lambda line: abs(lines[line] + 0.5 + top - y))
        margins = sum(after - before > 1.5 for before, after in pairwise(lines[: nearest + 1]))
        grid[nearest + 2 * margins + round(y - top - 0.5 - lines[nearest]), math.floor(x)] = f"{text:>2}", style

    for x, y, text in board.captions:
        put(x, y, text[:2] if text.isdigit() else "", "dim")
    for tile in board.tiles:
        symbol = "##" if tile.colour == WALL_GREY else tile.text if tile.text and not tile.text.isdigit() else "."
        for behind in range(int(tile.width)):
            style = "dim" if symbol == "##" else ""
            put(tile.x + tile.width - 1 - behind, tile.y + 0.5, "--" if behind else symbol, style)
    ends = {tile.cell: (tile.x + tile.width - 1, tile.y + 0.5) for tile in board.tiles}
    for number, cell in reversed(list(enumerate(marks, 1))):
        if cell is not None and number < 100:
            put(*ends.get(cell, board.spots[cell]), str(number), "bold underline")
    for seat, car in racing(cars):
        x, y = board.verges[car["cell"]] if car["off"] else ends.get(car["cell"], board.spots[car["cell"]])
        beside = sum(other["off"] and board.verges[other["cell"]] == (x, y) for _, other in racing(cars[:seat]))
        style = f"bold {ink_on(SEATS[seat])} on {SEATS[seat]}"
        put(max(x - beside, 0), y, f"{seat + 1}{'!' if car['off'] else _FACING[car['heading']]}", style)
    drawn = Text()
    for line in range(min(grid)[0], max(grid)[0] + 1):
        for column in range(max((x for y, x in grid if y == line), default=-1) + 1):
            drawn.append(*grid.get((line, column), ("  ", "")))
        drawn.append("\n")
    return drawn
