"""Write an .ods with some cells changed, through odfdo."""

from collections.abc import Collection, Mapping
from io import BytesIO
from typing import Any

from odfdo import Document, Paragraph

from sim.rules.sheets import Position


def _put(cell: Any, value: object) -> None:
    """Its style and its comment stay, which they would not if `cell.value` were set."""
    for paragraph in cell.get_elements("text:p"):
        cell.delete(paragraph)
    if text := cell.set_value_and_type(None if value == "" else value):
        cell.append(Paragraph(text))


def changed(
    content: bytes, name: str, edits: Mapping[Position, object], to_fix: Collection[Position]
) -> tuple[bytes, list[Position]]:
    """Formulas in `to_fix` give way to their values. Also returns where that was."""
    document: Any = Document(BytesIO(content))
    table, fixed = next(each for each in document.body.get_elements("table:table") if each.name == name), []
    for line, column in sorted({*edits, *to_fix}):
        cell = table.get_cell((column, line - 1), keep_repeated=False)
        if not cell.formula and (line, column) not in edits:
            continue
        if cell.formula:
            fixed.append((line, column))
            cell.formula = None
        if (line, column) in edits:
            _put(cell, edits[line, column])
        row = table.get_row(line - 1)
        row.repeated = None  # or the rows that are like it would change too
        row.set_cell(column, cell)
        table.set_row(line - 1, row)
    document.save(copy := BytesIO())
    return copy.getvalue(), fixed
