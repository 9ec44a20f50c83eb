"""Draw a board with Matplotlib, and figures on it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, PathPatch
from matplotlib.path import Path

from reports.charts.style import SMALL, WIDTH, add_legend, new_figure
from reports.games.palette import BLACK, BLUE, GREEN, MUTED, RED, ink_on
from reports.games.registry import board_of
from reports.games.shapes import Board, Point
from sim.common.words import percent
from sim.engine.schema import Rules

_TALLEST, _CELL_INCHES = 30.0, (0.14, 0.36)
_WIDEST_DOT = 0.85  # of a cell
_OUTLINE = [Path.MOVETO, *[Path.LINETO] * 3, Path.CLOSEPOLY]


def paint(axes: Axes, board: Board, inches: float) -> None:
    corners, size = defaultdict[str, list[Point]](list), min(inches * 50, SMALL)
    middle: Any = {"ha": "center", "va": "center_baseline", "fontsize": size, "clip_on": True, "in_layout": False}
    for x, y, width, height, colour, _, text in board.tiles:
        corners[colour] += [(x, y), (x + width, y), (x + width, y + height), (x, y + height), (x, y)]
        if text:
            axes.text(x + width / 2, y + height / 2, text, color=ink_on(colour), zorder=4, **middle)
    for colour, points in corners.items():  # One path for each colour is many times quicker than a shape a tile.
        outlines = Path(points, _OUTLINE * (len(points) // len(_OUTLINE)))
        axes.add_artist(PathPatch(outlines, facecolor=colour, edgecolor=MUTED, linewidth=0.4, in_layout=False))
    for x, y, text in board.captions:
        axes.text(x, y, text, color=MUTED, **middle)
    axes.plot(*zip(*board.finish, strict=True), color=GREEN, linewidth=3, solid_capstyle="butt")
    axes.set(xlim=(0, board.width), ylim=(board.height, 0), aspect="equal", xticks=[], yticks=[])
    axes.axis("off")


def board_figure(title: str, board: Board) -> tuple[Figure, Axes, float]:
    """With the size of a cell in inches."""
    inches = min(float(np.clip((WIDTH - 0.1) / board.width, *_CELL_INCHES)), _TALLEST / board.height)
    figure = new_figure(title, board.height * inches + 0.1, max(board.width * inches + 0.1, WIDTH))
    paint(axes := figure.subplots(), board, inches)
    return figure, axes, inches


def add_key(figure: Figure, board: Board, others: Mapping[str, Artist]) -> None:
    tiles = {meaning: Patch(facecolor=colour, edgecolor=MUTED) for meaning, colour in board.legend.items()}
    key = {**others, **tiles, "finish": Line2D([], [], color=GREEN, linewidth=3)}
    add_legend(figure, list(key.values()), list(key))


def _dots(axes: Axes, board: Board, inches: float, counts: Mapping[str, float]) -> dict[str, Artist]:
    """Their areas are in proportion, and the largest leaves its cell's corners to be seen. Returns their key."""
    most, style = max(counts.values()), dict[str, Any](color=RED, alpha=0.75)
    shown = {cell: count for cell, count in counts.items() if count > most / 100}
    area = (_WIDEST_DOT * 72 * inches) ** 2 / most
    dots = (
        Path.circle(board.spots[int(cell)], _WIDEST_DOT / 2 * (count / most) ** 0.5) for cell, count in shown.items()
    )
    axes.add_artist(PathPatch(Path.make_compound_path(*dots), linewidth=0, zorder=3, in_layout=False, **style))
    steps = (float(f"{most / part:.2g}") for part in (1, 3, 10))
    return {
        f"{step:,g}": Line2D([], [], marker="o", markersize=(area * step) ** 0.5, mew=0, linestyle="none", **style)
        for step in steps
    }


def draw_board(title: str, rules: Rules, counts: Mapping[str, float] | None = None, route: bool = True) -> Figure:
    """`counts` are by cell."""
    board = board_of(rules)
    figure, axes, inches = board_figure(title, board)
    key = _dots(axes, board, inches, counts) if counts else {}
    for stretch in board.route if route else ():
        (key["shortest way"],) = axes.plot(*zip(*stretch, strict=True), color=BLUE, linestyle=(0, (1, 1.2)), zorder=3)
    add_key(figure, board, key)
    return figure


def draw_starts(title: str, rules: Rules, rates: Sequence[float]) -> Figure:
    """The part of the board with the starts, and each one's win rate on it."""
    board = board_of(rules)
    spots = np.array([board.spots[cell] for cell in board.starts])
    low, high = spots.min(axis=0) - (2.5, 1.5), spots.max(axis=0) + np.array([2.5, 1.5])
    inches = min((WIDTH - 0.1) / (high[0] - low[0]), 0.62, 6 / (high[1] - low[1]))
    board.tiles = [
        tile._replace(text="") if tile.cell in board.starts else tile
        for tile in board.tiles
        if low[0] - tile.width <= tile.x <= high[0] and low[1] - 1 <= tile.y <= high[1]
    ]
    figure = new_figure(title, (high[1] - low[1]) * inches + 0.1)
    paint(axes := figure.subplots(), board, inches)
    for start, ((x, y), rate) in enumerate(zip(spots, rates, strict=True), 1):
        text = f"no. {start}\n{percent(rate)}" if inches > 0.55 else percent(rate, 0)
        axes.text(x, y, text, ha="center", va="center", color=BLACK, size=min(inches * 26, SMALL), zorder=5)
    axes.set(xlim=(low[0], high[0]), ylim=(high[1], low[1]))
    return figure
