"""The look and parts that all charts share. Charts are narrow, so that their text can be read on a phone."""

import functools
import logging
import re
import unicodedata
import warnings
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from io import BytesIO, StringIO
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike
from PIL import Image

from reports.games.palette import GRID, INK, MUTED, SERIES
from reports.words import printable

WIDTH = 5.2  # inches
SMALL = 9.5  # points: the least that a phone can show at this width
_DPI = 150
_SETTINGS: Any = {
    "text.parse_math": False,  # Names are the user's, and a $ in one is a dollar sign.
    "text.usetex": False,
    "text.hinting": "no_hinting",  # It takes a tenth of a chart's time, and helps only much smaller letters.
    "svg.fonttype": "none",  # The reader's browser draws the text, in any script.
    "font.size": 10,
    **dict.fromkeys(["text.color", "axes.labelcolor", "xtick.color", "ytick.color"], INK),
    **dict.fromkeys(["figure.facecolor", "axes.facecolor"], "white"),
    "axes.edgecolor": MUTED,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.titlesize": 10,
    "axes.titlelocation": "left",
    "axes.titley": 1.0,  # Left to itself, Matplotlib measures every tick again to place a title.
    "grid.color": GRID,
    "legend.frameon": False,
    "legend.fontsize": SMALL,
    "legend.columnspacing": 1.0,
    "legend.handletextpad": 0.4,
}
# Beyond the Latin, Greek, Cyrillic, Hebrew and Arabic letters and the signs of Matplotlib's own font.
_OTHER_LETTER = re.compile("[^\0-\u06ff\u1e00-\u22ff]")
# For names in other scripts, on Linux, Windows and a Mac. Matplotlib takes each letter from the first that has it.
_OTHER_FONTS = (
    *(f"Noto Sans {script}" for script in ("CJK JP", "JP", "SC", "KR", "Devanagari", "Bengali", "Tamil", "Thai")),
    *("Noto Sans Arabic", "Noto Emoji", "Noto Sans Symbols2", "Noto Sans Symbols 2", "Symbola"),
    *("WenQuanYi Zen Hei", "WenQuanYi Micro Hei", "IPAGothic", "Droid Sans Fallback", "Lohit Devanagari", "FreeSans"),
    *("Yu Gothic", "Microsoft YaHei", "Malgun Gothic", "Nirmala UI", "Leelawadee UI", "Segoe UI Emoji"),
    *("Hiragino Sans", "Hiragino Sans GB", "Apple SD Gothic Neo", "Kohinoor Devanagari", "Arial Unicode MS"),
)


@functools.cache
def _fonts() -> list[str]:
    logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)  # Some of them have no bold.
    installed = {font.name for font in fontManager.ttflist}
    return ["DejaVu Sans", *(name for name in _OTHER_FONTS if name in installed)]


@contextmanager
def _without_glyph_warnings() -> Iterator[None]:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield


@contextmanager
def styled(**settings: object) -> Iterator[None]:
    with mpl.rc_context(_SETTINGS | settings), _without_glyph_warnings():
        yield


def width_of(text: str) -> int:
    """In Latin letters. Any other takes two: many are that wide, and so is the box that stands in for a missing one."""
    return len(text) + len(_OTHER_LETTER.findall(text))


def _pieces(word: str, width: int) -> list[str]:
    """Japanese and Chinese have no spaces to break at. A mark, such as a vowel sign, stays with its letter."""
    pieces = [""]
    for letter in word:
        if pieces[-1] and width_of(pieces[-1] + letter) > width and not unicodedata.category(letter).startswith("M"):
            pieces.append("")
        pieces[-1] += letter
    return pieces


def wrapped(text: object, width: int = 22, most_lines: int = 3) -> str:
    lines: list[str] = []
    for word in printable(text).replace("\n", " ").split(" "):
        if lines and width_of(f"{lines[-1]} {word}") <= width:
            lines[-1] += f" {word}"
        else:
            lines += _pieces(word, width)
    if lines[most_lines:]:
        lines[most_lines - 1] = _pieces(lines[most_lines - 1], width - 1)[0].rstrip() + "…"
    return "\n".join(lines[:most_lines])


class NotebookFigure(Figure):
    """A notebook shows a plain Figure only once pyplot has been used."""

    def draw(self, renderer: RendererBase) -> None:
        with _without_glyph_warnings():  # A user may save the figure, far from `styled`.
            super().draw(renderer)

    def _repr_png_(self) -> bytes:
        with styled():
            self.savefig(content := BytesIO(), format="png", dpi=_DPI)
        return content.getvalue()


def new_figure(title: str, height: float, width: float = WIDTH) -> Figure:
    """`height` is that of all below the heading, for which `add_note` makes room."""
    figure = NotebookFigure(figsize=(width, height), layout="constrained")
    heading = wrapped(title, int(width * 9), 4)
    figure.suptitle(heading, x=0.01, y=1, ha="left", fontsize=12, fontweight="bold").set_in_layout(False)
    return figure


def add_note(figure: Figure, text: str) -> None:
    """Put the title at the top, and the note under it."""
    title, (width, height) = figure.texts[0], figure.get_size_inches()
    note = wrapped(text, int(width * 13), 6)
    under_title = 0.1 + 0.21 * len(title.get_text().splitlines())
    whole = height + under_title + 0.165 * len(note.splitlines()) + 0.03
    figure.set_figheight(whole)
    title.set_y(1 - 0.06 / whole)
    figure.text(0.01, 1 - under_title / whole, note, va="top", fontsize=SMALL, color=MUTED).set_in_layout(False)
    figure.set_layout_engine("constrained", rect=(0, 0, 1, height / whole))


def add_fonts(figure: Figure) -> None:
    """Only to the labels that need them, as each font is searched for every label."""
    for label in figure.findobj(Text):
        if re.search("[^\0-\u052f\u2000-\u22ff]", label.get_text()):
            label.set_fontfamily(_fonts())


def _pixels(figure: Figure) -> Image.Image:
    """Laying out and drawing on one canvas measures each label once."""
    figure.set_dpi(_DPI)
    with styled():
        (canvas := FigureCanvasAgg(figure)).draw()
    figure.set_layout_engine(None)
    return Image.fromarray(np.asarray(canvas.buffer_rgba()))


def _as_png(pixels: Image.Image) -> bytes:
    pixels.convert("RGB").save(content := BytesIO(), "png", compress_level=1, dpi=(_DPI, _DPI))
    return content.getvalue()


def png(figure: Figure) -> bytes:
    return _as_png(_pixels(figure))


def png_and_svg(figure: Figure, name: str) -> tuple[bytes, str]:
    """The second is an element for a page, on which no other has this `name`."""
    drawing, nothing = StringIO(), dict.fromkeys(["Date", "Creator", "Format", "Type"])
    with ThreadPoolExecutor(1) as pool:
        picture = pool.submit(_as_png, _pixels(figure))  # Compressing needs no interpreter, so it can go on beside.
        with styled(**{"svg.hashsalt": name}):
            figure.savefig(drawing, format="svg", transparent=True, metadata=nothing)
    return picture.result(), "<svg" + drawing.getvalue().partition("<svg")[2]


def label_rows(axes: Axes, labels: Sequence[object]) -> None:
    axes.set_yticks(range(len(labels)), [*map(wrapped, labels)], parse_math=False)
    axes.set_ylim(len(labels) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)


def round_ticks(most: int, whole: bool = False) -> MaxNLocator:
    return MaxNLocator(most, steps=[1, 2, 5, 10], integer=whole)


def rows_height(labels: Sequence[object], least: float = 0.3) -> float:
    lines = max(wrapped(label).count("\n") + 1 for label in labels)
    return len(labels) * max(least, 0.17 * lines + 0.08)


def whiskers(values: ArrayLike, low: ArrayLike, high: ArrayLike) -> np.ndarray:
    """Their lengths, as Matplotlib takes them."""
    return np.nan_to_num(np.abs([np.subtract(values, low), np.subtract(high, values)]), posinf=0)


def grid_of(figure: Figure, count: int, columns: int, **options: Any) -> list[Axes]:
    cells = figure.subplots(-(-count // columns), columns, squeeze=False, **options).ravel()
    for spare in cells[count:]:
        spare.remove()
    return list(cells[:count])


def look(index: int) -> dict[str, Any]:
    """Shapes as well as colours, for print and for the colour-blind."""
    return {"color": SERIES[index % len(SERIES)], "marker": "osD^vP"[index % 6], "markersize": 4.5}


def add_legend(figure: Figure, handles: Sequence[Artist], names: Sequence[str]) -> None:
    """Under the chart, which grows to hold it."""
    labels = [wrapped(name, 52 if len(names) < 3 else 24, 2) for name in names]
    widest = max(width_of(line) for label in labels for line in label.splitlines())
    columns = min(max(int(figure.get_figwidth() * 13) // (widest + 7), 1), len(labels))
    columns = -(-len(labels) // -(-len(labels) // columns))  # as even as can be
    lines = -(-len(labels) // columns) * max(label.count("\n") + 1 for label in labels)
    figure.set_figheight(figure.get_figheight() + 0.1 + 0.2 * lines)
    figure.legend(handles, labels, loc="outside lower center", ncols=columns)
