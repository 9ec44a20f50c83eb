"""Excel's .xlsx and .xlsm files, through openpyxl."""

from io import BytesIO
from typing import Any
from zipfile import ZipFile

from openpyxl.cell.cell import Cell
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.descriptors import Typed
from openpyxl.descriptors.serialisable import Serialisable
from openpyxl.reader.excel import ExcelReader, load_workbook
from openpyxl.utils import range_boundaries
from openpyxl.workbook.properties import CalcProperties
from openpyxl.worksheet.filters import AutoFilter
from openpyxl.worksheet.worksheet import Worksheet
from openpyxl.xml.functions import fromstring

from sim.rules.workbooks.page import Page

_CRITERIA = ("filters", "top10", "customFilters", "dynamicFilter", "colorFilter", "iconFilter")


class _Calculation(CalcProperties):
    """openpyxl's own class reports `fullCalcOnLoad` as true where the file does not give it."""

    def __init__(self, fullCalcOnLoad: str | None = None, **others: object) -> None:
        super().__init__(fullCalcOnLoad=fullCalcOnLoad)


class _Settings(Serialisable):
    calcPr = Typed(expected_type=_Calculation, allow_none=True)

    def __init__(self, calcPr: _Calculation | None = None, **others: object) -> None:
        self.calcPr = calcPr


def _is_struck(cell: Cell) -> bool:
    parts = cell.value if isinstance(cell.value, CellRichText) else [cell.value]
    return any((part if isinstance(part, TextBlock) else cell).font.strike for part in parts if str(part).strip())


def _lets_through(criterion: Any, text: str) -> bool:
    """Only a list of values can be judged here. Any other criterion may be what hides a row."""
    if criterion.filters is None:
        return False
    return text.casefold() in map(str.casefold, criterion.filters.filter) if text else bool(criterion.filters.blank)


def _hides(auto_filter: AutoFilter, line: int, page: Page) -> bool:
    """The file marks a row as hidden in the same way whether a filter or a person hid it."""
    left, top, _, bottom = range_boundaries(auto_filter.ref)
    criteria = [each for each in auto_filter.filterColumn if any(getattr(each, kind) for kind in _CRITERIA)]
    return (top or 1) < line <= (bottom or line) and not all(
        _lets_through(each, page.texts.get((line, (left or 1) - 1 + each.colId), "")) for each in criteria
    )


def _note_hidden(sheet: Worksheet, page: Page) -> None:
    filters = [sheet.auto_filter, *(table.autoFilter for table in sheet.tables.values())]
    filters = [each for each in filters if each is not None and each.ref]
    for line, row in sheet.row_dimensions.items():
        if (row.hidden or row.height == 0) and not any(_hides(each, line, page) for each in filters):
            page.marks.hidden_lines.add(line)
    for columns in sheet.column_dimensions.values():
        if columns.hidden and columns.min:
            page.marks.hidden_columns.update(range(columns.min - 1, min(columns.max, page.width)))


class Book:
    def __init__(self, content: bytes) -> None:
        # One reading gives either the values or the formulas.
        reader = ExcelReader(BytesIO(content), data_only=True, keep_links=False, rich_text=True)
        reader.read()
        self._values, self._formulas = reader.wb, load_workbook(BytesIO(content), keep_links=False)
        calculation = _Settings.from_tree(fromstring(ZipFile(BytesIO(content)).read(reader.parser.workbook_part_name)))
        # A program that cannot work formulas out gives them the value 0, and asks the spreadsheet to do it.
        self._zero_is_unworked = calculation.calcPr is not None and calculation.calcPr.fullCalcOnLoad
        self.is_shown = {sheet.title: sheet.sheet_state == "visible" for sheet in self._values.worksheets}

    def _is_unworked(self, cell: Cell, name: str) -> bool:
        if self._formulas[name].cell(cell.row, cell.column).data_type != "f":
            return False
        if cell.value is None:  # A formula that gives "" has the type "str".
            return bool(cell.data_type != "str" or self._zero_is_unworked)
        return bool(self._zero_is_unworked and cell.data_type == "n" and cell.value == 0)

    def fill(self, name: str, page: Page) -> None:
        sheet = self._values[name]
        for cell in sheet._cells.values():  # `iter_rows` would make every cell up to the last one with a format.
            position = cell.row, cell.column - 1
            if cell.data_type == "e":
                page.put_error(position, str(cell.value or "#N/A"))
            elif self._is_unworked(cell, name):
                page.put_unworked(position)
            elif cell.value is not None:
                page.put(position, cell.value, _is_struck(cell))
        for cells in sheet.merged_cells.ranges:
            page.merge((cells.min_row, cells.min_col - 1), (cells.max_row, cells.max_col - 1))
        _note_hidden(sheet, page)
