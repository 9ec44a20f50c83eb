"""An answer on a terminal of 80 columns by 24 lines."""

import textwrap
from collections.abc import Sequence

import pandas as pd
from rich.cells import cell_len, set_cell_size

from reports.answers.answer import Answer, Line
from reports.console.terminal import console, say
from reports.words import lower_first, printable

WIDTH, HEIGHT = 80, 24
_GAP, _NARROWEST_CLAIM, _WIDEST_WHO = "  ", 30, 20
Row = tuple[str, str]  # a line of text, and its style


def _wrapped(text: str, width: int = WIDTH) -> list[str]:
    """A name, a path or an option is never cut in two."""
    return textwrap.wrap(printable(text).replace("`", ""), width, break_long_words=False, break_on_hyphens=False) or [
        ""
    ]


def _padded(text: str, width: int) -> str:
    return set_cell_size(text, max(width, cell_len(text)))


def _in_columns(lines: Sequence[Line]) -> list[str]:
    figures, whos, claims = (
        max(cell_len(getattr(line, part)) for line in lines) for part in ("figure", "who", "claim")
    )
    room = WIDTH - 3 * len(_GAP) - figures
    claims = min(claims, max(room - min(whos, _WIDEST_WHO), _NARROWEST_CLAIM))
    rows = []
    for line in lines:
        cells = _wrapped(line.claim, claims), [printable(line.figure)], _wrapped(line.who, max(room - claims, 10))
        for at in range(max(map(len, cells))):
            claim, figure, who = (cell[at] if at < len(cell) else "" for cell in cells)
            rows.append(_GAP.join(["", _padded(claim, claims), _padded(figure, figures), who]).rstrip())
    return rows


def _table_rows(table: pd.DataFrame) -> list[str]:
    cells = [[printable(cell) for cell in row] for row in (table.columns, *table.to_numpy())]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    return [
        _GAP.join(
            [
                "",
                _padded(first, widths[0]),
                *(" " * (w - cell_len(c)) + c for c, w in zip(rest, widths[1:], strict=True)),
            ]
        )
        for first, *rest in cells
    ]


def _height(rows: Sequence[Row]) -> int:
    return sum(max(-(-cell_len(text) // WIDTH), 1) for text, _ in rows)


def rows_of(answer: Answer, lines_after: int) -> list[Row]:
    """The table is the first thing to go where there is no room."""
    top = [(each, "bold") for each in _wrapped(answer.headline)]
    top += [("", ""), *((each, "") for each in _in_columns(answer.lines))] if answer.lines else []
    top += [(_GAP + each, "") for note in answer.notes for each in _wrapped(note, WIDTH - len(_GAP))]
    top += [(each, "bold") for caveat in answer.caveats for each in _wrapped(caveat)]
    bottom = [("", ""), *((each, "dim") for each in _wrapped(f"{answer.basis} --details prints the rest."))]
    if answer.next_step:
        words, command = answer.next_step
        bottom += [(each, "") for each in _wrapped(f"Next: {lower_first(words)}{':' if command else '.'}")]
        bottom += [(_GAP + printable(command), "")] if command else []
    table = [] if answer.table is None else [(each, "") for each in ("", *_table_rows(answer.table))]
    fits = all(cell_len(text) <= WIDTH for text, _ in table) and _height(top + table + bottom) + lines_after < HEIGHT
    return top + (table if fits else []) + bottom


def print_answer(answer: Answer, lines_after: int) -> None:
    out = console()
    for text, style in rows_of(answer, lines_after):
        say(out, text, style, is_wrapped=True)
