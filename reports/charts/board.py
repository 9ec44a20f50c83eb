"""Draw a board with Matplotlib."""

from collections.abc import Mapping

from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import PatchCollection
from matplotlib.colors import Normalize, to_hex, to_rgb
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, Rectangle

from reports.charts.style import new_figure, wrapped
from reports.games.palette import BLUE, GREEN, MUTED, ink_on
from reports.games.registry import board_of
from reports.games.shapes import Board
from sim.engine.schema import Rules
from sim.rules.differences import is_reconstructed_board

_WIDEST, _TALLEST, _LARGEST_CELL = 9.0, 30.0, 0.36  # inches


def cell_inches(board: Board) -> float:
    return min(_WIDEST / board.width, _TALLEST / board.height, _LARGEST_CELL)


def paint(axes: Axes, board: Board, inches: float, heat: Mapping[int, str] | None = None) -> None:
    """`heat` recolours the white and grey cells; the others keep their meaning."""
    shapes, size = [], min(inches * 36, 10)
    for tile in board.tiles:
        colour, middle = tile.colour, (tile.x + tile.width / 2, tile.y + tile.height / 2)
        if heat and tile.cell is not None and tile.cell in heat and len(set(to_rgb(colour))) == 1:
            colour = heat[tile.cell]
        shapes.append(Rectangle(tile[:2], tile.width, tile.height, facecolor=colour, edgecolor=MUTED, linewidth=0.5))
        if tile.text:
            ink = ink_on(colour)
            axes.text(*middle, tile.text, ha="center", va="center_baseline", fontsize=size, color=ink, zorder=4)
    axes.add_collection(PatchCollection(shapes, match_original=True))
    for x, y, text in board.captions:
        axes.text(x, y, text, ha="center", va="center_baseline", fontsize=size * 0.8, color=MUTED)
    axes.plot(*zip(*board.finish, strict=True), color=GREEN, linewidth=4, solid_capstyle="butt")
    axes.set(xlim=(0, board.width), ylim=(board.height, 0), aspect="equal")
    axes.axis("off")


def draw_board(rules: Rules, traffic: Mapping[str, int] | None = None) -> Figure:
    board = board_of(rules)
    inches = cell_inches(board)
    title = rules.name + (" (reconstructed board)" if is_reconstructed_board(rules) else "")
    width = max(board.width * inches, 8.0)
    figure = new_figure(title, board.height * inches + (1.5 if traffic else 1.1), width)
    axes = figure.subplots()
    axes.set_title(wrapped(board.note, int(width * 12)), fontsize=9.5, color=MUTED)
    heat = None
    if traffic:
        shades = ScalarMappable(Normalize(0, max(traffic.values())), colormaps["Oranges"])
        most = max(traffic.values())
        heat = {int(cell): to_hex(shades.cmap(visits / most)) for cell, visits in traffic.items()}
        bar = figure.colorbar(
            shades, ax=axes, location="bottom", fraction=0.12 / (board.height * inches), aspect=35, pad=0.01
        )
        bar.set_ticks([0, most], labels=["no traffic", "most traffic"])
    paint(axes, board, inches, heat)
    for stretch in board.route:
        axes.plot(*zip(*stretch, strict=True), color=BLUE, linewidth=1.6, linestyle=(0, (1, 1.2)))
    coloured = {meaning: c for meaning, c in board.legend.items() if not (traffic and meaning == "long space")}
    handles = [
        *(Patch(facecolor=colour, edgecolor=MUTED, label=meaning) for meaning, colour in coloured.items()),
        Line2D([], [], color=GREEN, linewidth=4, label="finish"),
        Line2D([], [], color=BLUE, linestyle=":", label="a shortest route"),
    ]
    figure.legend(handles=handles, loc="outside lower center", ncols=len(handles), fontsize=9, columnspacing=1.2)
    return figure
