"""Draw a position: the board, the cars, the options and a move."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Circle, Patch, Polygon

from reports.charts.board import add_key, board_figure
from reports.charts.style import SMALL, add_legend
from reports.games.palette import BLACK, BLUE, SEATS, YELLOW, ink_on
from reports.games.registry import Symbols, board_of
from reports.games.shapes import NOSES, Board
from sim.engine.schema import Rules
from sim.engine.words import Data

Cars = Sequence[Data]
Mark = tuple[int | None, str | None]  # an option's cell and facing
_ON_A_CAR = {"ha": "center", "va": "center_baseline", "weight": "bold"}
_ARROWS = {"up": "↑", "right": "→", "down": "↓", "left": "←"}
_BESIDE = dict(zip(("up", "right", "down", "left"), NOSES, strict=True))


def _draw_cars(axes: Axes, board: Board, cars: Cars, size: float) -> None:
    for seat, (x, y) in board.places_of(cars).items():
        car, colour = cars[seat], SEATS[seat]
        if car["heading"] is not None:
            dx, dy = NOSES[car["heading"]]
            nose = [(x + 0.72 * dx, y + 0.72 * dy), (x + 0.3 * dy, y + 0.3 * dx), (x - 0.3 * dy, y - 0.3 * dx)]
            axes.add_patch(Polygon(nose, color=colour, zorder=6))
        axes.add_patch(Circle((x, y), 0.42, color=colour, zorder=6))
        axes.text(x, y, str(seat + 1), _ON_A_CAR, size=size, color=ink_on(colour), zorder=7)


def _draw_marks(axes: Axes, board: Board, cars: Cars, named: Mapping[str, Mark], best: str, size: float) -> None:
    """An option that points to a car stands beside it, on the side that it would face."""
    taken, by_spot = {car["cell"] for car in cars if not car["off"]}, defaultdict(list)
    for place, (cell, facing) in named.items():
        if cell is not None:
            (x, y), (dx, dy) = board.spots[cell], _BESIDE[facing or "up"] if cell in taken else (0, 0)
            by_spot[x + 0.58 * dx, y + 0.58 * dy].append(place)
    for spot, places in by_spot.items():
        label = ",".join(places[:3]) + ("…" if len(places) > 3 else "")
        box = {"boxstyle": "square,pad=0.1", "facecolor": YELLOW if best in places else "white", "linewidth": 0.8}
        fitting = size * (0.9 if len(label) < 4 else 0.7)
        axes.text(*spot, label, ha="center", va="center", size=fitting, color=BLACK, bbox=box, zorder=8)


def _with_cars(title: str, rules: Rules, cars: Cars, symbols: Symbols | None) -> tuple[Figure, Axes, Board, float]:
    """With the size of the letters that fit a cell."""
    board = board_of(rules, symbols)
    board.tiles = [tile._replace(text="") if tile.cell in board.starts else tile for tile in board.tiles]
    figure, axes, inches = board_figure(title, board)
    size = min(inches * 50, SMALL)
    _draw_cars(axes, board, cars, size)
    return figure, axes, board, size


def draw_position(
    title: str,
    rules: Rules,
    cars: Cars,
    marks: Sequence[Mark] = (),
    path: Sequence[int] = (),
    first: int = 1,
    best: int | None = None,
    symbols: Symbols | None = None,
) -> Figure:
    """The `marks` are numbered from `first`. `path` is the cells of a move."""
    figure, axes, board, size = _with_cars(title, rules, cars, symbols)
    _draw_marks(axes, board, cars, {str(number): mark for number, mark in enumerate(marks, first)}, str(best), size)
    key: dict[str, Artist] = {"a seat": Line2D([], [], color=SEATS[0], marker="o", markersize=10, linestyle="")}
    if any(cell is not None for cell, _ in marks):
        key["an option"] = Patch(facecolor="white", edgecolor=BLACK)
    if len(set(path)) > 1:
        xs, ys = zip(*(board.spots[cell] for cell in path), strict=True)
        (key["the whole move"],) = axes.plot(xs, ys, color=BLUE, linewidth=2, zorder=5, marker=".")
    add_key(figure, board, key)
    return figure


def draw_decision(
    title: str, rules: Rules, cars: Cars, symbols: Symbols, seat: int, marks: Sequence[Mark], labels: Sequence[str]
) -> Figure:
    """The `marks` and `labels` are of the option that was taken, and of the advised one. `seat` counts from 1."""
    figure, axes, board, size = _with_cars(title, rules, cars, symbols)
    if place := board.places_of(cars).get(seat - 1):
        axes.add_patch(Circle(place, 0.68, fill=False, color=SEATS[seat - 1], linewidth=1.2, zorder=5))
    names = [letter + _ARROWS.get(facing or "", "") for letter, (_, facing) in zip("ab", marks, strict=True)]
    _draw_marks(axes, board, cars, dict(zip(names, marks, strict=True)), names[1], size * 1.2)
    key = [Patch(facecolor=colour, edgecolor=BLACK) for colour in ("white", YELLOW)]
    add_legend(figure, key, [f"({letter}) {label}" for letter, label in zip("ab", labels, strict=True)])
    return figure
