"""A replay as a page, a GIF or JSON Lines."""

import functools
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

from reports.games.palette import SEATS, ink_on
from reports.games.registry import board_of, cards_in_words
from reports.games.shapes import Board, Point, racing
from reports.games.standings import heading_for, house_text, shown
from reports.replaying import Replay
from reports.stories.assumptions import explained
from reports.stories.glossary import terms_in
from reports.stories.story import Watch
from sim.common.errors import InputError
from sim.common.files import write_file
from sim.common.limits import PACE
from sim.engine.parts import required
from sim.rules.differences import differences, provenance
from sim.rules.loading import built_in_rules

_STANDING = ("steps_left", "laps", "off", "powerups", "hand", "pits", "owes")


def routes(replay: Replay, board: Board) -> Iterator[list[tuple[int, list[Point]]]]:
    """By step: each seat that moved, with a line of its route."""
    for (before, step), trails in zip(pairwise([replay.steps[0], *replay.steps]), replay.trails, strict=True):
        on_track = {seat: car["cell"] for seat, car in racing(before.cars) if not car["off"]}
        yield [
            (seat, line)
            for seat, cells in trails.items()
            if seat in on_track
            for line in board.way(cells, set(on_track.values()) - set(cells), step.shown)
        ]


def _page_data(replay: Replay, board: Board) -> dict[str, Any]:
    rules, texts = replay.setup.rules, dict[str, int]()
    keys = [key for key in _STANDING if any(car.get(key) for step in replay.steps for car in step.cars)]

    def once(text: str) -> int:
        """A long game says the same things many times over."""
        return texts.setdefault(text, len(texts))

    @functools.cache
    def cell(key: str, value: Any) -> int:
        return once(shown(value or ("0" if key in _STANDING[:2] else "")))

    def standing(car: dict[str, Any]) -> list[int]:
        return [cell(key, tuple(value) if type(value := car.get(key)) is list else value) for key in keys]

    steps = []
    for step, ways in zip(replay.steps, routes(replay, board), strict=True):
        places = board.places_of(step.cars)
        cars = [
            [places.get(seat), car["heading"], car["steps_left"], standing(car)] for seat, car in enumerate(step.cars)
        ]
        steps.append(
            {"turn": step.turn, "text": step.text, "shown": step.shown, "symbols": step.symbols, "cars": cars}
            | {"decisions": [each | {"options": [*map(once, each["options"])]} for each in step.decisions]}
            | {"ways": ways, "house": once(house_text(rules, step.house) if step.house else "")}
        )
    return {
        "steps": steps,
        "texts": list(texts),
        "headings": [*map(heading_for, keys)],
        "spots": board.spots,
        "seats": [[name, SEATS[seat], ink_on(SEATS[seat])] for seat, name in enumerate(replay.seats)],
        "route": required(replay.setup.game.progress).route(rules),
        "cards": cards_in_words(rules),
    }


def replay_page(replay: Replay, watch: Watch | None = None) -> str:
    """`watch` says why a report links to it."""
    from reports.files.page import render

    rules = replay.setup.rules
    if not replay.setup.game.board:
        texts = sorted({text for step in replay.steps for each in step.decisions for text in each["options"]})
        steps = [
            vars(step)
            | {"decisions": [each | {"options": [*map(texts.index, each["options"])]} for each in step.decisions]}
            for step in replay.steps
        ]
        seats = [[name, SEATS[seat], ink_on(SEATS[seat])] for seat, name in enumerate(replay.seats)]
        return render(
            "replay.html",
            replay=replay,
            board=None,
            why=watch and watch.why,
            provenance="",
            house_rules=[],
            data={"steps": steps, "texts": texts, "seats": seats, "opening": 0},
        )
    board = board_of(rules, ())
    data = _page_data(replay, board)
    turn = watch.turn if watch else 0
    terms = terms_in([*data["headings"], *data["cards"].values()], {}, PACE)
    return render(
        "replay.html",
        replay=replay,
        board=board,
        data=data | {"opening": next((index for index, step in enumerate(replay.steps) if step.turn >= turn), 0)},
        ink_on=ink_on,
        why=watch and (watch.why or f"You chose to watch {watch.text}."),
        spot=watch and board.spots.get(watch.cell or -1),
        terms={term: terms[term] for term in terms if term in ("DV", "POWERUP", "step")},
        house_rules=explained(rules, differences(built_in_rules(rules.game), rules)),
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
