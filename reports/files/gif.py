"""A replay as an animated GIF: the board is drawn once, and the cars on copies of it."""

import logging
import textwrap
from collections.abc import Iterator
from io import BytesIO

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import findfont
from PIL import Image, ImageDraw, ImageFont

from reports.charts.board import paint
from reports.charts.style import styled
from reports.games.palette import INK, MUTED, RED, SEATS, SYMBOL_PINK, ink_on
from reports.games.race_page import of_a_race
from reports.games.registry import board_of
from reports.games.shapes import NOSES, Board, Point
from reports.replaying import Replay
from reports.words import printable
from sim.common.errors import InputError
from sim.games.racing.narrator import RaceStep
from sim.rules.differences import is_reconstructed_board

log = logging.getLogger("insidelane")
_MOST_FRAMES, _FRAME_MS, _LAST_FRAME_MS = 400, 800, 3000
_WIDTH, _TALLEST, _HEAD, _FOOT = 860, 1400, 34, 66  # pixels


def _background(board: Board, cell: float) -> Image.Image:
    with styled():
        figure = Figure(figsize=(board.width * cell / 100, board.height * cell / 100), dpi=100)
        paint(figure.add_axes((0, 0, 1, 1)), board, cell / 100)
        canvas = FigureCanvasAgg(figure)
        canvas.draw()
    return Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")


def _frames(replay: Replay, steps: list[RaceStep]) -> Iterator[Image.Image]:
    board = board_of(replay.setup.rules, ())
    cell = min(_WIDTH / board.width, _TALLEST / board.height, 30)
    picture, font_file = _background(board, cell), findfont("DejaVu Sans")
    font, digits = ImageFont.truetype(font_file, 14), ImageFont.truetype(font_file, max(int(cell * 0.55), 6))
    left, blank = ((_WIDTH - picture.width) // 2, Image.new("RGB", (_WIDTH, picture.height + _HEAD + _FOOT), "white"))
    blank.paste(picture, (left, _HEAD))
    title = replay.title + (" (reconstructed board)" if is_reconstructed_board(replay.setup.rules) else "")
    ImageDraw.Draw(blank).text((12, 10), textwrap.shorten(printable(title), 110), MUTED, font)

    def pixel(spot: Point) -> Point:
        return left + spot[0] * cell, _HEAD + spot[1] * cell

    for step in steps:
        frame = blank.copy()
        pen = ImageDraw.Draw(frame)
        for space, symbol in step.symbols:
            x, y = pixel(board.spots[space])
            pen.rectangle((x - cell * 0.45, y - cell * 0.45, x + cell * 0.45, y + cell * 0.45), SYMBOL_PINK)
            pen.text((x, y), symbol, INK, digits, "mm")
        for seat, place in board.places_of(step.cars).items():
            car, (x, y) = step.cars[seat], pixel(place)
            if car["heading"] is not None:
                (dx, dy), r = NOSES[car["heading"]], cell * 0.3
                nose = [(x + 2.2 * r * dx, y + 2.2 * r * dy), (x + r * dy, y + r * dx), (x - r * dy, y - r * dx)]
                pen.polygon(nose, SEATS[seat])
            pen.ellipse((x - cell * 0.42, y - cell * 0.42, x + cell * 0.42, y + cell * 0.42), SEATS[seat])
            pen.text((x, y), str(seat + 1), ink_on(SEATS[seat]), digits, "mm")
            if any(mark.target == seat + 1 for mark in step.marks):
                pen.ellipse((x - cell * 0.75, y - cell * 0.75, x + cell * 0.75, y + cell * 0.75), outline=RED, width=3)
        words = (f"Turn {step.turn}. " if step.turn and step.seat else "") + printable(step.text)
        words = f"Race {step.race}. {words}" if step.race and step.seat else words
        pen.text((12, frame.height - _FOOT + 6), "\n".join(textwrap.wrap(words, 108, max_lines=3)), INK, font)
        yield frame


def animation(replay: Replay) -> bytes:
    if not replay.setup.game.board:
        raise InputError(f"{replay.setup.rules.name} has no board for a GIF to show. Its replay can be a page, .html.")
    steps = of_a_race(replay.steps)
    if len(steps) > _MOST_FRAMES:
        log.warning("The GIF shows %d of the game's %d moves, evenly spaced.", _MOST_FRAMES, len(steps))
        steps = [steps[index] for index in np.linspace(0, len(steps) - 1, _MOST_FRAMES).round().astype(int)]
    # One palette for all frames, so that only what moves is stored again.
    palette = next(_frames(replay, steps[-1:])).quantize(96, Image.Quantize.MAXCOVERAGE)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in _frames(replay, steps))
    content = BytesIO()
    first.save(
        content, "GIF", save_all=True, append_images=rest, duration=[_FRAME_MS] * len(rest) + [_LAST_FRAME_MS], loop=0
    )
    return content.getvalue()
