"""A CSV file or a workbook as rows of text."""

import csv
import datetime
import io
import logging
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from sim.common.errors import InputError, quoted, suggest
from sim.common.limits import MAX_CELLS, MAX_UNPACKED_BYTES
from sim.common.words import listed
from sim.rules.text import read_bytes

log = logging.getLogger("insidelane")
SEPARATORS = ",;\t"
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
# Calamine gives such a formula as an empty cell. Programs that write workbooks leave no value, or 0.
_CELL = rb'<c r="([A-Z]{1,3}[0-9]{1,7})"'
_NO_VALUE = re.compile(
    _CELL
    + rb'(?:[^>]{0,200} t="e"|(?![^>]{0,200}t="str")[^>]{0,200}><f>[^<]*</f>(?:</c>|<v ?/>|<v></v>))|value-type="error"'
)
_MAY_BE_STALE = re.compile(_CELL + rb"[^>]{0,200}><f>[^<]*</f><v>0</v>")
Rows = list[tuple[int, list[str]]]  # each with its line


class Sheet(NamedTuple):
    source: str  # for messages
    rows: Rows


class Source(NamedTuple):
    """A sheet as a rules file names it."""

    path: Path
    sheet: str | None = None
    encoding: str | None = None


class Date(str):
    """A cell that a spreadsheet has made into a date or a time, as it does with 1-2."""


def key_spelling(text: str) -> str:
    return re.sub(r"[\s-]+", "_", text.strip().lower())


def split(text: str, separator: str, path: Path) -> Rows:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    rows, line = [], 1
    try:
        for cells in reader:
            rows.append((line, [cell.strip() for cell in cells]))
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{path}, line {line}: not valid CSV ({error}). Is a quote left open?") from None
    return rows


def check_quotes(text: str, separator: str, rows: Rows, path: Path) -> None:
    """A quote that is left open swallows what follows. Blanks after a closed one do no harm."""
    lines, widest = text.rstrip().split("\n"), max(len(cells) for _, cells in rows)
    for (line, cells), end in zip(rows, [*(line for line, _ in rows[1:]), len(lines) + 1], strict=True):
        if end > line + 1 or (end > len(lines) and len(cells) < widest):
            typed = re.sub(r'" +', '"', "\n".join(lines[line - 1 : end - 1]))
            try:
                list(csv.reader(io.StringIO(typed), delimiter=separator, skipinitialspace=True, strict=True))
            except csv.Error:
                raise InputError(f'{path}, line {line}: a quote (") is opened and not closed.') from None


def is_workbook(source: Source) -> bool:
    """Of a source that may be CSV or text."""
    path, suffix = source.path, source.path.suffix.lower()
    if suffix in (".numbers", ".gsheet"):
        raise InputError(f"{path} cannot be read. Export or download it as an Excel workbook (.xlsx), or as CSV.")
    found = suffix in WORKBOOKS or read_bytes(path).startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))
    if source.sheet is not None and not found:
        raise InputError(f"{path} is no workbook, so it has no sheet {quoted(source.sheet)}.")
    return found


def _text(cell: Any) -> str:
    if isinstance(cell, datetime.date | datetime.time | datetime.timedelta):
        return Date(cell)
    text = f"{cell:.12g}" if isinstance(cell, float) else str(cell)  # A formula may leave 3 as 2.9999999999999996.
    return unicodedata.normalize("NFC", text.replace("\xa0", " ").replace("\u200b", "")).strip()


def _check_archive(raw: bytes, path: Path) -> None:
    if raw.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(raw)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise InputError(f"{path} unpacks to more than the limit of {MAX_UNPACKED_BYTES // 10**6} MB.")
            if archive.testzip():  # The sizes that it states may be false.
                raise zipfile.BadZipFile("it is damaged")
            xml = b"".join(archive.read(name) for name in archive.namelist() if name.endswith(".xml"))
        if lost := _NO_VALUE.search(xml) or (b'fullCalcOnLoad="1"' in xml and _MAY_BE_STALE.search(xml)):
            cell = f" in cell {lost[1].decode()} of some sheet" if lost[1] else ""
            log.warning(
                "%s has a formula%s that shows an error or has not been worked out, so it reads as empty or 0. "
                "Open the workbook, mend it if need be, and save it.",
                path,
                cell,
            )


def _rows_of(sheet: Any) -> Rows:
    cells = [[*map(_text, row)] for row in sheet.to_python(skip_empty_area=False)]
    for (top, left), (bottom, right) in sheet.merged_cell_ranges or ():
        value = "".join(cell for row in cells[top : top + 1] for cell in row[left : left + 1])
        if left == right or len(value) == 1:  # Words merged along a row are a heading.
            for row in cells[top : bottom + 1]:
                row[left : right + 1] = [cells[top][left] if value else cell for cell in row[left : right + 1]]
    return list(enumerate(cells, 1))


def _sheets(source: Source) -> Iterator[tuple[str, Sheet]]:
    """The one that is named, or else all that are not hidden."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    path, raw = source.path, read_bytes(source.path)
    try:
        _check_archive(raw, path)
        book = CalamineWorkbook.from_filelike(io.BytesIO(raw))
        names = [each.name for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible]
        if source.sheet is not None:
            names = [name for name in book.sheet_names if _text(name).casefold() == source.sheet.strip().casefold()]
            if not names:
                raise InputError(
                    f"{path} has no sheet {quoted(source.sheet)}. {suggest(source.sheet, book.sheet_names)}"
                )
        for name in names:
            sheet, place = book.get_sheet_by_name(name), f"{path}, sheet {quoted(name)}"
            if sheet.end and (sheet.end[0] + 1) * (sheet.end[1] + 1) > MAX_CELLS:
                raise InputError(f"{place} spans more than {MAX_CELLS:,} cells. Delete what lies far from the rest.")
            yield name, Sheet(place, _rows_of(sheet))
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError) as error:
        raise InputError(f"{path} cannot be read as a workbook ({error}). Save it again as .xlsx.") from None


def workbook_sheet(source: Source, what: str, holds_it: Callable[[Rows], bool]) -> Sheet:
    """The sheet that is named, or the only one that looks like `what` is wanted."""
    sheets = dict(_sheets(source))
    likely = [name for name, sheet in sheets.items() if len(sheets) == 1 or holds_it(sheet.rows)]
    if len(likely) != 1:
        which = f"{listed(map(quoted, likely))} could each be" if likely else "none of its sheets looks like"
        example = next(iter(likely or sheets), "Sheet1")
        raise InputError(f'{source.path}: {which} the {what}. Say which beside the file\'s name: sheet = "{example}".')
    return sheets[likely[0]]
