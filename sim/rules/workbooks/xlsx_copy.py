"""Write an .xlsx with some cells changed, through openpyxl."""

from collections.abc import Collection, Mapping
from io import BytesIO
from typing import Any

from openpyxl import Workbook, load_workbook

from sim.rules.sheets import Position


def _put(cell: Any, value: object) -> None:
    cell.value = value
    if isinstance(value, str):
        cell.data_type = "s"  # even if it begins with =


def _saved(book: Any) -> bytes:
    book.save(content := BytesIO())
    return content.getvalue()


def changed(
    content: bytes, name: str, edits: Mapping[Position, object], to_fix: Collection[Position], has_macros: bool
) -> tuple[bytes, list[Position], bool]:
    """Formulas in `to_fix` give way to their values. Also returns where that was, and whether any others are left."""
    book = load_workbook(BytesIO(content), keep_vba=has_macros, rich_text=True)
    sheet, values = book[name], load_workbook(BytesIO(content), data_only=True)[name]
    formulas = [(line, column - 1) for (line, column), cell in sheet._cells.items() if cell.data_type == "f"]
    fixed = {
        (line, column): values.cell(line, column + 1).value for line, column in formulas if (line, column) in to_fix
    }
    for (line, column), value in {**fixed, **edits}.items():
        _put(sheet.cell(line, column + 1), None if value == "" else value)
    has_more = any(cell.data_type == "f" for each in book.worksheets for cell in each._cells.values())
    return _saved(book), list(fixed), has_more


def from_xls(content: bytes) -> bytes:
    """Every sheet's values and merged cells."""
    from sim.rules.workbooks import xls

    old, book = xls.Book(content), Workbook()
    book.remove(book.active)
    for name, is_shown in old.is_shown.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "visible" if is_shown else "hidden"
        for (line, column), value in old.values(name).items():
            _put(sheet.cell(line, column + 1), value)
        for (top, left), (bottom, right) in old.merges(name):
            sheet.merge_cells(None, top, left + 1, bottom, right + 1)
    return _saved(book)
