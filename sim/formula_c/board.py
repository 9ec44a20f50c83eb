"""Build the kernel's record of a board."""

import functools

from sim.formula_c.circuit import Circuit
from sim.formula_c.state import DOWN, LEFT, LINES, NEVER, RIGHT, UP, WALL, Pose, Track, heading_of, square_of
from sim.native.records import fill, rows_of

_OFF_CIRCUIT = 30_000


def _steers(circuit: Circuit, square: int, heading: int) -> list[int]:
    left, right = (heading - 1) % 4, (heading + 1) % 4

    def slid(way: int, facing: int) -> int:
        target = square + circuit.forward[way]
        return 4 * target + facing if target in circuit.road else WALL

    single = [4 * square + heading, 4 * square + left, 4 * square + right, slid(left, heading), slid(right, heading)]
    # A slide and then a turn ends beside the cart; a turn and then a slide, in front of it or behind.
    return single + [slid(way, facing) for way in range(4) for facing in (left, right)]


def _fill_pose(pose: Pose, circuit: Circuit, square: int, heading: int) -> None:
    y, x = divmod(square, circuit.stride)
    step = circuit.forward[heading]
    pose.steers[:] = _steers(circuit, square, heading)
    if circuit.side.get(square) == -1:
        sides = (circuit.side.get(square_of(after)) for after in pose.steers)
        pose.steers_over_line = sum(1 << way for way, side in enumerate(sides) if side == 1)
    pose.line = heading * LINES + (y if heading in (LEFT, RIGHT) else x)
    pose.along = {UP: circuit.height - y, RIGHT: x - 1, DOWN: y - 1, LEFT: circuit.width - x}[heading]
    pose.stride, pose.to_line = 4 * step, NEVER
    while square + step in circuit.road:
        pose.room += 1
        if square in circuit.side and circuit.crosses(square, square + step):
            pose.to_line, pose.crossing = pose.room, circuit.side[square + step]
        square += step


def _by_use(circuit: Circuit) -> list[int]:
    """The poses on road in the guide's order, which keeps those that a move reads in few lines of the cache."""

    def place(pose: int) -> tuple[bool, int]:
        steps = circuit.to_cross.get(square_of(pose), _OFF_CIRCUIT)
        faces_back = circuit.to_cross.get(square_of(pose) + circuit.forward[heading_of(pose)], 0) > steps
        return faces_back, steps

    return sorted((4 * square + heading for square in circuit.road for heading in range(4)), key=place)


@functools.lru_cache(maxsize=32)
def track_of(circuit: Circuit, laps: int) -> Track:
    track, pits = Track(), circuit.handiest_pits()
    track.width, track.heading, track.has_pits = circuit.width, circuit.heading, bool(pits)
    track.lap_length, track.route = circuit.lap_length, circuit.route(laps)
    track.start_count = len(circuit.starts)
    fill(track.start_pose, [4 * start + circuit.heading for start in circuit.starts])
    fill(track.start_crossings, [circuit.start_crossings(start) for start in circuit.starts])
    fill(track.forward, circuit.forward)
    track.poses = rows_of(Pose, 4 * circuit.stride * (circuit.height + 2))
    poses = track.poses
    poses[WALL].to_line = NEVER
    for square, symbol in circuit.road.items():
        to_cross = circuit.to_cross.get(square, _OFF_CIRCUIT)
        detour = to_cross + circuit.from_line.get(square, 0) - circuit.lap_length
        for heading in range(4):
            pose = poses[4 * square + heading]
            _fill_pose(pose, circuit, square, heading)
            pose.is_pit, pose.side = symbol == "P", circuit.side.get(square, 0)
            pose.to_cross, pose.lanes_out = to_cross, max(detour + 1, 0) // 2
            pose.pit_to_cross = circuit.to_cross[pits[square]] if square in pits else 0
    for slot, number in enumerate(_by_use(circuit)):
        pose = poses[number]
        pose.slot, pose.line_in = slot, 0 if pose.side else min(poses[after].to_line for after in pose.steers)
    return track
