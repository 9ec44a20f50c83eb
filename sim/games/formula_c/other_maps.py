"""Other circuits that the same box might hold.

A random patch of tiles is grown, and the road runs round its edge.
"""

from random import Random

from sim.engine.schema import Rules
from sim.games.formula_c.map import map_of

Tile = tuple[int, int]
_SIDES = ((1, 0), (0, 1), (-1, 0), (0, -1))


def _grow_patch(rng: Random, straight: int, perimeter: int, reach: int) -> set[Tile]:
    """Upwards from a flat bottom edge. A tile that touches the rest only along one side leaves no hole."""
    patch = {(x, 0) for x in range(straight)}
    for _ in range(20 * perimeter):
        if 2 * len(patch) + 2 >= perimeter:
            break
        (x, y), (dx, dy) = rng.choice(sorted(patch)), rng.choice(_SIDES)
        x, y = x + dx, y + dy
        ahead = [(x, y), (x + dy, y + dx), (x - dy, y - dx), *((x + dx + k * dy, y + dy + k * dx) for k in (-1, 0, 1))]
        if -1 <= x < reach and 0 <= y < reach and patch.isdisjoint(ahead):
            patch.add((x, y))
    return patch


def other_map(rules: Rules, rng: Random) -> str:
    """A loop of about the same length and width, with as many starts and pit squares."""
    track_map = map_of(rules)
    width = min(len(track_map.arrows), 6)
    pitch, grid_rows = width + 1, -(-len(track_map.starts) // width)
    straight = max(2, -(-(grid_rows + 2) // pitch))
    # The shortest way cuts every corner, so the road's middle must be longer than the lap.
    perimeter = round(track_map.lap_length * rng.uniform(1.05, 1.45) / pitch)
    patch = _grow_patch(rng, straight, perimeter, reach=60 // pitch - 2)
    road: dict[Tile, str] = {}
    for x, y in sorted(patch):
        for dx, dy in _SIDES:
            if (x + dx, y + dy) not in patch:
                left, bottom = (x + (dx > 0)) * pitch, (y + (dy > 0)) * pitch
                along_x, along_y = (width, pitch + width) if dx else (pitch + width, width)
                road |= {(left + i, bottom + j): "." for i in range(along_x) for j in range(along_y)}
    line = straight * pitch - 1
    road |= {(line, lane): ">" for lane in range(width)}
    road |= {(line - 1 - number // width, number % width): "S" for number in range(len(track_map.starts))}
    pits = min(len(track_map.pits), line - 1)
    first_pit = rng.randint(0, line - 1 - pits)
    road |= {(first_pit + number, -1): "P" for number in range(pits)}
    xs, ys = zip(*road, strict=True)
    lines = [
        "".join(road.get((x, y), "#") for x in range(min(xs) - 1, max(xs) + 2)) for y in range(min(ys) - 1, max(ys) + 2)
    ]
    return "\n".join(reversed(lines))
