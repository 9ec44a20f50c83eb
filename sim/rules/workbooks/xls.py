"""Excel's old .xls files, through xlrd. It reports neither formulas nor what a filter lets through."""

from io import StringIO

import xlrd
from xlrd.compdoc import CompDoc, CompDocError

from sim.rules.sheets import Position
from sim.rules.workbooks.page import Page


def _check_sectors(content: bytes) -> None:
    """Where the sectors of a small damaged file lead round in a circle, xlrd follows them until memory runs out."""
    container = CompDoc(content, logfile=StringIO())
    for entry in container.dirlist:
        if entry.name.lower() in ("workbook", "book") and entry.tot_size < container.min_size_std_stream:
            sector, seen = entry.first_SID, set()
            while sector >= 0:
                if sector in seen:
                    raise CompDocError("the sectors form a circle")
                seen.add(sector)
                sector = container.SSAT[sector]


class Book:
    def __init__(self, content: bytes) -> None:
        _check_sectors(content)
        self._book = xlrd.open_workbook(
            file_contents=content, formatting_info=True, ragged_rows=True, logfile=StringIO()
        )
        self.is_shown = {sheet.name: sheet.visibility == 0 for sheet in self._book.sheets()}

    def _value(self, cell: xlrd.sheet.Cell) -> object:
        if cell.ctype == xlrd.XL_CELL_DATE:
            return xlrd.xldate_as_datetime(cell.value, self._book.datemode)
        return bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value

    def _is_struck(self, sheet: xlrd.sheet.Sheet, row: int, column: int) -> bool:
        runs = sheet.rich_text_runlist_map.get((row, column), [])
        fonts = {0: self._book.xf_list[sheet.cell_xf_index(row, column)].font_index, **dict(runs)}  # by first letter
        return any(self._book.font_list[font].struck_out for font in fonts.values())

    def values(self, name: str) -> dict[Position, object]:
        sheet, values = self._book.sheet_by_name(name), dict[Position, object]()
        for row in range(sheet.nrows):
            for column, cell in enumerate(sheet.row(row)):
                if cell.ctype == xlrd.XL_CELL_ERROR:
                    values[row + 1, column] = xlrd.error_text_from_code.get(cell.value, "#N/A")
                elif cell.value != "":
                    values[row + 1, column] = self._value(cell)
        return values

    def merges(self, name: str) -> list[tuple[Position, Position]]:
        """The first and the last cell of each."""
        ranges = self._book.sheet_by_name(name).merged_cells
        return [((top + 1, left), (below, beyond - 1)) for top, below, left, beyond in ranges]

    def fill(self, name: str, page: Page) -> None:
        sheet = self._book.sheet_by_name(name)
        for (line, column), value in self.values(name).items():
            if sheet.cell_type(line - 1, column) == xlrd.XL_CELL_ERROR:
                page.put_error((line, column), str(value))
            else:
                page.put((line, column), value, self._is_struck(sheet, line - 1, column))
        for first, last in self.merges(name):
            page.merge(first, last)
        page.marks.hidden_lines = {row + 1 for row, about in sheet.rowinfo_map.items() if about.hidden}
        page.marks.hidden_columns = {column for column, about in sheet.colinfo_map.items() if about.hidden}
        page.marks.tells_of_filters = False
