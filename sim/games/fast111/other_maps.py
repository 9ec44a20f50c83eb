"""Other tracks that the same box might hold."""

from random import Random

from sim.engine.schema import Rules


def _stretches(lines: list[str]) -> list[list[str]]:
    """The lines in pieces that can be moved: a bend stays whole."""
    pieces: list[list[str]] = [[]]
    for line in lines:
        pieces[-1].append(line)
        if "|" not in line:
            pieces.append([])
    return [piece for piece in pieces if piece]


def other_map(rules: Rules, rng: Random) -> str:
    """The same start, bends, barriers and blue spaces in other places, on a longer or shorter track."""
    pieces = _stretches(rules.track.lines)
    first_start = next(index for index, piece in enumerate(pieces) if "S" in "".join(piece))
    road, plain = pieces[:first_start], ["." * len(rules.track.lines[0])]
    for _ in range(len(rules.track.lines) // 8):
        if rng.random() < 0.5:
            road.append(plain)
        elif plain in road:
            road.remove(plain)
    rng.shuffle(road)
    lines = []
    for piece in road:
        if len(piece) > 1:  # Most bends keep their side, as on a loop.
            lines += [line[::-1] for line in piece] if rng.random() < 0.25 else piece
        else:
            lines.append("".join(rng.sample(piece[0], len(piece[0]))))
    return "\n".join(lines + [line for piece in pieces[first_start:] for line in piece])
