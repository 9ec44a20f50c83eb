"""OpenDocument's .ods files, through odfdo."""

from collections.abc import Iterable, Iterator
from io import BytesIO
from itertools import product
from typing import Any

from odfdo import Document

from sim.rules.sheets import Position
from sim.rules.workbooks.page import Page

_STRIKE_KEYS = ("style:text-line-through-style", "style:text-line-through-type")


def _number(element: Any, attribute: str) -> int:
    return int(element.get_attribute(f"table:number-{attribute}") or 1)


def _spread(elements: Iterable[Any], direction: str, start: int) -> Iterator[tuple[range, Any]]:
    """Each with the lines or columns that it stands for. odfdo would copy one empty row a million times."""
    for element in elements:
        end = start + _number(element, f"{direction}-repeated")
        yield range(start, end), element
        start = end


def _is_hidden(row_or_column: Any) -> bool:
    """What a filter hides has the visibility "filter"."""
    return bool(row_or_column.get_attribute("table:visibility") == "collapse")


def _default_style(row_or_column: Any) -> str | None:
    return row_or_column.get_attribute_string("table:default-cell-style-name")


class Book:
    def __init__(self, content: bytes) -> None:
        self._document: Any = Document(BytesIO(content))
        self._tables = {table.name: table for table in self._document.body.get_elements("table:table")}
        self._strikes: dict[tuple[str, str | None], bool] = {}
        self.is_shown = {name: self._is_shown(table) for name, table in self._tables.items()}

    def _is_shown(self, table: Any) -> bool:
        style = self._document.get_style("table", table.style) if table.style else None
        return style is None or (style.get_properties() or {}).get("table:display") not in ("false", False)

    def _style_strikes(self, family: str, name: str | None) -> bool:
        if (family, name) not in self._strikes:
            self._strikes[family, name] = False  # At once, in case the styles inherit in a circle.
            if name and (style := self._document.get_style(family, name)) is not None:
                properties = style.get_properties("text") or {}
                given = [properties[key] for key in _STRIKE_KEYS if key in properties]
                is_struck = "none" not in given if given else self._style_strikes(family, style.parent_style)
                self._strikes[family, name] = is_struck
        return self._strikes[family, name]

    def _put(self, cell: Any, position: Position, default_style: str | None, page: Page) -> None:
        shown = "\n".join(paragraph.inner_text for paragraph in cell.get_elements("text:p"))
        if cell.get_attribute("calcext:value-type") == "error":
            page.put_error(position, shown or "#N/A")
        elif cell.formula and cell.type is None and not cell.get_elements("text:p"):
            page.put_unworked(position)
        else:
            is_struck = self._style_strikes("table-cell", cell.style or default_style) or any(
                self._style_strikes("text", span.style) for span in cell.get_elements("text:p//text:span")
            )
            page.put(position, shown if cell.value is None else cell.value, is_struck)

    def fill(self, name: str, page: Page) -> None:
        table, merges = self._tables[name], []
        all_columns = list(_spread(table.get_elements("descendant::table:table-column"), "columns", 0))
        column_styles = {column: _default_style(each) for columns, each in all_columns for column in columns}
        all_rows = list(_spread(table.get_elements("descendant::table:table-row"), "rows", 1))
        for lines, row in all_rows:
            cells = row.get_elements("table:table-cell | table:covered-table-cell")
            for columns, cell in _spread(cells, "columns", 0):
                down, across = _number(cell, "rows-spanned") - 1, _number(cell, "columns-spanned") - 1
                if down or across:
                    merges.append(((lines[0], columns[0]), (lines[0] + down, columns[0] + across)))
                if cell.type or cell.formula or cell.inner_text.strip():
                    for line, column in product(lines, columns):
                        self._put(cell, (line, column), _default_style(row) or column_styles.get(column), page)
        for first, last in merges:
            page.merge(first, last)
        page.marks.hidden_lines = {line for lines, row in all_rows if _is_hidden(row) for line in lines[: page.height]}
        page.marks.hidden_columns = {column for columns, each in all_columns if _is_hidden(each) for column in columns}
