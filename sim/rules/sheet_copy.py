"""A copy of a deck's sheet that holds other cards, and is otherwise the same."""

import logging
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from sim.common.errors import InputError
from sim.common.limits import MAX_WORKBOOK_BYTES
from sim.common.words import listed
from sim.engine.parts import required
from sim.engine.schema import Rules
from sim.rules.cell_edits import Edit, Edits, NoCopy, cards_of, cells_of, edits_between, totals_after
from sim.rules.decks import Layout
from sim.rules.loading import with_sheet
from sim.rules.sheets import Position, Source, cell_name
from sim.rules.text import encoding_of, read_bytes
from sim.rules.workbooks.reading import format_of

log = logging.getLogger("insidelane")
_MOST_NAMED = 5


class SheetCopy(NamedTuple):
    content: bytes
    suffix: str
    changes: list[tuple[Edit, list[Position]]]
    notes: list[str]  # how else it differs


@contextmanager
def _quietly() -> Iterator[None]:
    """What there is to say of the sheet was said when it was first read."""

    def drop(record: logging.LogRecord) -> bool:
        return False

    log.addFilter(drop)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        log.removeFilter(drop)


def _text_with(raw: bytes, layout: Layout, edits: Edits) -> bytes:
    """Only those cells are touched, where a CSV writer would change the quotes and spaces of the others."""
    encoding, separator = layout.file.encoding or encoding_of(raw), layout.sheet.separator
    text = raw.decode(encoding)
    starts = [0, *(match.end() for match in re.finditer(r"\r*\n|\r", text))]
    cell = re.compile(rf'( *)((?:"(?:[^"]|"")*")?[^{separator}\r\n]*?) *(?=[{separator}\r\n]|\Z)')
    for (line, column), value in sorted(edits.items(), reverse=True):  # From the end, so that `starts` stays true.
        found = required(cell.match(text, starts[line - 1]))
        for _ in range(column):
            if not text.startswith(separator, end := found.end()):  # The row leaves its last cells out.
                text = text[:end] + separator + text[end:]
            found = required(cell.match(text, found.end() + 1))
        typed = str(value).upper() if isinstance(value, bool) else str(value)
        if found[2].startswith('"') or re.search(f'[{separator}"\r\n]', typed):
            typed = '"' + typed.replace('"', '""') + '"'
        text = text[: found.start(2)] + typed + text[found.end(2) :]
    return text.encode(encoding)


def _written(layout: Layout, edits: Edits) -> tuple[bytes, str, list[str]]:
    """The content, its ending, and notes. Each library is slow to import, so only the one needed is."""
    raw, suffix, name = read_bytes(layout.file.path, MAX_WORKBOOK_BYTES), layout.file.path.suffix, layout.sheet.name
    if layout.sheet.separator:
        return _text_with(raw, layout, edits), suffix, []
    # A formula that stayed in the deck could work out to other cards once the copy is opened.
    read = {position for rows in layout.rows.values() for row in rows for position in row.positions}
    notes = []
    if (kind := format_of(raw)) == "ods":
        from sim.rules.workbooks import ods_copy

        content, fixed = ods_copy.changed(raw, name, edits, read)
    else:
        from sim.rules.workbooks import xlsx_copy

        if kind == "xls":
            raw, suffix = xlsx_copy.from_xls(raw), ".xlsx"
            notes.append("It is an .xlsx with the values alone, as the old .xls cannot be written.")
        # A formula loses its value here, without which the deck cannot be read.
        lines = range(layout.header_line, len(layout.sheet.rows) + 1)
        read |= {(line, column) for line in lines for column in layout.columns}
        read |= {(layout.header_line, column) for column in range(len(layout.sheet.rows[0][1]))}
        content, fixed, has_more = xlsx_copy.changed(raw, name, edits, read, has_macros=suffix.lower() == ".xlsm")
        if has_more:
            notes.append("Its formulas outside the deck have no values until a spreadsheet opens and saves it.")
    if fixed:
        cells = [*map(cell_name, sorted(fixed))]
        more = [f"{len(cells) - _MOST_NAMED} more"] if len(cells) > _MOST_NAMED else []
        notes.insert(0, f"It has plain values in place of the formulas in {listed([*cells[:_MOST_NAMED], *more])}.")
    return content, suffix, notes


def _check(rules: Rules, source: Source, content: bytes, suffix: str) -> None:
    with TemporaryDirectory() as folder:
        (path := Path(folder, f"copy{suffix}")).write_bytes(content)
        try:
            cards = cards_of(with_sheet(rules, source._replace(path=path))[0])
        except InputError as error:
            raise NoCopy(f"it would be refused ({str(error).replace(str(path), 'the copy').rstrip('.')})") from None
    if wrong := edits_between(cards, cards_of(rules)):
        raise NoCopy(f"it would not give the winning {wrong[0].column} of {wrong[0].card}")


def copy_with_cards(source: Source, rules: Rules) -> SheetCopy:
    """One that has been read again, and gives exactly the cards of these rules. The sheet itself is only read."""
    with _quietly():
        try:
            as_it_is, deck = with_sheet(rules, source)
        except InputError:
            raise NoCopy("it cannot be read by itself, or no longer as it was") from None
        layout, edits = required(deck.layout), edits_between(cards_of(as_it_is), cards_of(rules))
        by_edit = [(edit, cells_of(layout, edit)) for edit in edits]
        by_edit += [(edit, {position: edit.after}) for edit, position in totals_after(layout, edits)]
        try:
            content, suffix, notes = _written(layout, {cell: v for _, cells in by_edit for cell, v in cells.items()})
        except Exception as error:  # The libraries raise errors of every kind, and the search must not be lost to one.
            raise NoCopy(f"it cannot be written in its format and encoding ({type(error).__name__})") from error
        _check(rules, source, content, suffix)
    return SheetCopy(content, suffix, [(edit, list(cells)) for edit, cells in by_edit], notes)
