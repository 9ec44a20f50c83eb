"""Text and tables on a terminal. Every text is printed as it is, never as markup."""

from collections.abc import Iterable

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from reports.words import printable


def console(stderr: bool = False) -> Console:
    out = Console(stderr=stderr, markup=False, emoji=False, highlight=False)
    if not out.is_terminal:
        out.width = 200
    return out


def say(out: Console, text: str = "", style: str = "", is_wrapped: bool = False) -> None:
    out.print(Text(printable(text), style), soft_wrap=is_wrapped or not out.is_terminal)


def print_table(
    out: Console, headings: Iterable[object], rows: Iterable[Iterable[object]], numbers: bool = True
) -> None:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for index, heading in enumerate(headings):
        table.add_column(Text(printable(heading)), justify="right" if index and numbers else "left", overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    out.print(table)
    say(out)
