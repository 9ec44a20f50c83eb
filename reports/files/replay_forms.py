"""A replay as a page, a GIF or JSON Lines."""

from pathlib import Path

from reports.games.palette import GREEN, SEATS, SYMBOL_PINK, ink_on
from reports.games.registry import board_of
from reports.replaying import Replay
from sim.common.errors import InputError
from sim.common.files import write_file
from sim.rules.differences import provenance

_DRAWN = ("cell", "off", "heading", "steps_left", "out")


def replay_page(replay: Replay) -> str:
    from reports.files.page import render

    board, rules = board_of(replay.setup.rules, ()), replay.setup.rules
    data: dict[str, object] = {
        "steps": [
            vars(step)
            | {
                "events": [],
                "house": None,
                "cars": [{key: car[key] for key in _DRAWN if key in car} for car in step.cars],
            }
            for step in replay.steps
        ],
        "spots": board.spots,
        "verges": board.verges,
    }
    data |= {
        "colours": SEATS,
        "symbolColour": SYMBOL_PINK,
        "inks": [*map(ink_on, SEATS)],
        "route": replay.setup.game.route(rules),
        "seats": replay.seats,
    }
    return render(
        "replay.html",
        replay=replay,
        board=board,
        data=data,
        finish=GREEN,
        symbols=rules.brought("symbols"),
        provenance=provenance(rules),
    )


def write_replay(replay: Replay, path: str | Path) -> Path:
    """In the form that the name ends in: .html, .gif or .jsonl."""
    path = Path(path)
    match path.suffix.lower():
        case ".html":
            write_file(path, replay_page(replay))
        case ".jsonl":
            write_file(path, "".join(f"{line}\n" for line in replay.json_lines()))
        case ".gif":
            from reports.files.gif import animation

            write_file(path, animation(replay))
        case _:
            raise InputError(f"The name {path} must end in .html, .gif or .jsonl.")
    return path
