"""A Formula C Minus board from above."""

from reports.boards import Board, Tile
from reports.palette import SKY, START_YELLOW, WALL_GREY
from sim.formula_c.circuit import circuit_of
from sim.rules.schema import Rules

_ARROWS = "↑→↓←"
_COLOURS = {"S": START_YELLOW, "P": SKY}


def lay_out(rules: Rules) -> Board:
    circuit = circuit_of(rules)
    board = Board(
        circuit.width + 2,
        circuit.height + 1.3,
        {"start": START_YELLOW, "pits": SKY, "wall": WALL_GREY},
        "Arrows show the way of the race. Small numbers count the map's lines and columns.",
    )
    for y in range(1, circuit.height + 1):
        for x in range(1, circuit.width + 1):
            square = y * circuit.stride + x
            if square not in circuit.road:
                board.tiles.append(Tile(x, y, 1, 1, WALL_GREY))
                continue
            symbol = circuit.road[square]
            text = {"P": "P", ".": ""}.get(symbol, _ARROWS[circuit.heading])
            text = str(circuit.starts.index(square) + 1) if symbol == "S" else text
            board.tiles.append(Tile(x, y, 1, 1, _COLOURS.get(symbol, "#ffffff"), square, text))
            board.spots[square] = x + 0.5, y + 0.5
    board.captions += [(x + 0.5, 0.5, str(x)) for x in (1, *range(5, circuit.width + 1, 5))]
    board.captions += [(0.4, y + 0.5, str(y)) for y in (1, *range(5, circuit.height + 1, 5))]
    (x1, y1), (x2, y2) = board.spots[circuit.arrows[0]], board.spots[circuit.arrows[-1]]
    back = -0.5 if circuit.forward[circuit.heading] > 0 else 0.5
    is_upright = circuit.heading % 2
    board.finish = (
        [(x1 + back, y1 - 0.5), (x2 + back, y2 + 0.5)] if is_upright else [(x1 - 0.5, y1 + back), (x2 + 0.5, y2 + back)]
    )
    board.route = [[board.spots[square] for square in circuit.shortest_route()]]
    return board
