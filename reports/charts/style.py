"""The look that all charts share."""

import textwrap
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from typing import Any

import matplotlib as mpl
from matplotlib.figure import Figure
from matplotlib.text import Annotation

from reports.games.palette import INK, MUTED
from reports.words import printable

WIDTH = 8.0  # inches
_SETTINGS: Any = {
    "text.parse_math": False,  # Names are the user's, and a $ in one is a dollar sign.
    "text.usetex": False,
    "font.size": 10.5,
    "text.color": INK,
    "axes.labelcolor": INK,
    "axes.edgecolor": MUTED,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.titlesize": 10.5,
    "grid.color": "#e6e6e6",
    "legend.frameon": False,
}


@contextmanager
def styled() -> Iterator[None]:
    with mpl.rc_context(_SETTINGS), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # The page's tables still show such a name.
        yield


def wrapped(text: object, width: int = 30) -> str:
    return textwrap.fill(printable(text), width, break_on_hyphens=False)


def new_figure(title: str, height: float, width: float = WIDTH) -> Figure:
    heading = wrapped(title, int(width * 8.5))
    heading += "\n "  # room for add_note
    figure = Figure(figsize=(width, height + 0.25 * heading.count("\n")), layout="constrained")
    figure.suptitle(heading, x=0.012, ha="left", fontsize=13, fontweight="bold")
    return figure


def add_note(figure: Figure, text: str) -> None:
    """A line under the title."""
    line = textwrap.shorten(printable(text), int(figure.get_figwidth() * 12.5), placeholder=" …")
    note = Annotation(line, (0, 0), (0, 3), figure.texts[0], "offset points", va="bottom", fontsize=9.5, color=MUTED)
    figure.add_artist(note).set_in_layout(False)


def png(figure: Figure) -> bytes:
    content = BytesIO()
    with styled():
        figure.savefig(content, format="png", dpi=130)
    return content.getvalue()
