"""Build the kernel's record of a board."""

import functools

from sim.games.formula_c.map import TrackMap
from sim.games.formula_c.state import DOWN, LEFT, LINES, NEVER, RIGHT, UP, WALL, Pose, Track, heading_of, square_of
from sim.jit.records import fill, rows_of

_OFF_CIRCUIT = 30_000


def _steers(track_map: TrackMap, square: int, heading: int) -> list[int]:
    left, right = (heading - 1) % 4, (heading + 1) % 4

    def slid(way: int, facing: int) -> int:
        target = square + track_map.forward[way]
        return 4 * target + facing if target in track_map.road else WALL

    single = [4 * square + heading, 4 * square + left, 4 * square + right, slid(left, heading), slid(right, heading)]
    # A slide and then a turn ends beside the cart; a turn and then a slide, in front of it or behind.
    return single + [slid(way, facing) for way in range(4) for facing in (left, right)]


def _fill_pose(pose: Pose, track_map: TrackMap, square: int, heading: int) -> None:
    y, x = divmod(square, track_map.stride)
    step = track_map.forward[heading]
    pose.steers[:] = _steers(track_map, square, heading)
    if track_map.side.get(square) == -1:
        sides = (track_map.side.get(square_of(after)) for after in pose.steers)
        pose.steers_over_line = sum(1 << way for way, side in enumerate(sides) if side == 1)
    pose.line = heading * LINES + (y if heading in (LEFT, RIGHT) else x)
    pose.along = {UP: track_map.height - y, RIGHT: x - 1, DOWN: y - 1, LEFT: track_map.width - x}[heading]
    pose.stride, pose.to_line = 4 * step, NEVER
    while square + step in track_map.road:
        pose.room += 1
        if square in track_map.side and track_map.crosses(square, square + step):
            pose.to_line, pose.crossing = pose.room, track_map.side[square + step]
        square += step


def _by_use(track_map: TrackMap) -> list[int]:
    """The poses on road in the guide's order, which keeps those that a move reads in few lines of the cache."""

    def place(pose: int) -> tuple[int, int]:
        square, step = square_of(pose), track_map.forward[heading_of(pose)]
        steps = track_map.to_cross.get(square, _OFF_CIRCUIT)
        came_onward = track_map.to_cross.get(square - step, 0) > steps
        faces_back = track_map.to_cross.get(square + step, 0) > steps
        return 0 if came_onward else 1 + faces_back, steps

    return sorted((4 * square + heading for square in track_map.road for heading in range(4)), key=place)


@functools.lru_cache(maxsize=32)
def track_of(track_map: TrackMap, laps: int) -> Track:
    track, pits = Track(), track_map.handiest_pits()
    track.width, track.heading, track.has_pits = track_map.width, track_map.heading, bool(pits)
    track.lap_length, track.route = track_map.lap_length, track_map.route(laps)
    track.start_count = len(track_map.starts)
    fill(track.start_pose, [4 * start + track_map.heading for start in track_map.starts])
    fill(track.start_crossings, [track_map.start_crossings(start) for start in track_map.starts])
    fill(track.forward, track_map.forward)
    track.poses = rows_of(Pose, 4 * track_map.stride * (track_map.height + 2))
    poses = track.poses
    poses[WALL].to_line = NEVER
    for square, symbol in track_map.road.items():
        to_cross = track_map.to_cross.get(square, _OFF_CIRCUIT)
        detour = to_cross + track_map.from_line.get(square, 0) - track_map.lap_length
        for heading in range(4):
            pose = poses[4 * square + heading]
            _fill_pose(pose, track_map, square, heading)
            pose.is_pit, pose.side = symbol == "P", track_map.side.get(square, 0)
            pose.to_cross, pose.lanes_out = to_cross, max(detour + 1, 0) // 2
            pose.pit_to_cross = track_map.to_cross[pits[square]] if square in pits else 0
    for slot, number in enumerate(_by_use(track_map)):
        pose = poses[number]
        pose.slot, pose.line_in = slot, 0 if pose.side else min(poses[after].to_line for after in pose.steers)
    return track
