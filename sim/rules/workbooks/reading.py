"""Open a workbook of any format, and find the sheet that is wanted."""

import warnings
from collections.abc import Callable
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from typing import Protocol
from zipfile import ZipFile

from sim.common.errors import InputError, quoted, suggest
from sim.common.limits import MAX_UNPACKED_BYTES, MAX_WORKBOOK_BYTES
from sim.common.words import listed
from sim.rules.sheets import WORKBOOKS, Rows, Sheet, Source
from sim.rules.text import read_bytes
from sim.rules.workbooks.page import Page, as_text

_ZIP, _XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"  # how such files begin


class _Book(Protocol):
    is_shown: dict[str, bool]  # by the sheet's name

    def fill(self, name: str, page: Page) -> None: ...


def is_workbook(source: Source) -> bool:
    """Of a source that may be CSV or text."""
    path, suffix = source.path, source.path.suffix.lower()
    if suffix in (".numbers", ".gsheet", ".xlsb"):
        raise InputError(f"{path} cannot be read. Export or download it as an Excel workbook (.xlsx), or as CSV.")
    found = suffix in WORKBOOKS or read_bytes(path).startswith((_ZIP, _XLS))
    if source.sheet is not None and not found:
        raise InputError(f"{path} is no workbook, so it has no sheet {quoted(source.sheet)}.")
    return found


def _without_pictures(archive: ZipFile, path: Path) -> bytes:
    """The libraries would load every picture. Each stays as an empty file, since other parts name it."""
    kept = [each for each in archive.infolist() if each.filename.lower().endswith((".xml", ".rels", "mimetype"))]
    if sum(each.file_size for each in kept) > MAX_UNPACKED_BYTES:
        raise InputError(
            f"{path} unpacks to more than the limit of {MAX_UNPACKED_BYTES // 10**6} MB, pictures aside. "
            "Copy the deck and the board to a workbook of their own."
        )
    content, names = BytesIO(), {each.filename for each in kept}
    with ZipFile(content, "w") as copy:
        for name in archive.namelist():
            copy.writestr(name, archive.read(name) if name in names else b"")
    return content.getvalue()


def format_of(content: bytes) -> str:
    """By a workbook's content, whatever its ending."""
    if content.startswith(_XLS):
        return "xls"
    return "ods" if "content.xml" in ZipFile(BytesIO(content)).namelist() else "xlsx"


def _open(path: Path) -> _Book:
    """Each library is slow to import, so only the one needed is."""
    content = read_bytes(path, MAX_WORKBOOK_BYTES)
    if (kind := format_of(content)) == "xls":
        from sim.rules.workbooks import xls

        return xls.Book(content)
    archive = ZipFile(BytesIO(content))
    if kind == "ods":
        from sim.rules.workbooks import ods

        return ods.Book(_without_pictures(archive, path))
    from sim.rules.workbooks import xlsx

    return xlsx.Book(_without_pictures(archive, path))


def _sheets(source: Source) -> dict[str, Sheet]:
    """The one that is named, or else all that are not hidden."""
    path, book = source.path, _open(source.path)
    if not book.is_shown:
        raise ValueError("no sheets")
    names = [name for name, is_shown in book.is_shown.items() if is_shown]
    if source.sheet is not None:
        names = [name for name in book.is_shown if as_text(name).casefold() == source.sheet.strip().casefold()]
        if not names:
            raise InputError(f"{path} has no sheet {quoted(source.sheet)}. {suggest(source.sheet, book.is_shown)}")
    pages = {name: Page(f"{path}, sheet {quoted(name)}") for name in names}
    for name, page in pages.items():
        book.fill(name, page)
    return {name: replace(page.sheet(), name=name) for name, page in pages.items()}


def workbook_sheet(source: Source, what: str, holds_it: Callable[[Rows], bool]) -> Sheet:
    """The sheet that is named, or the only one that looks like `what` is wanted."""
    try:
        with warnings.catch_warnings(action="ignore"):  # They tell of what would be lost if we saved the workbook.
            sheets = _sheets(source)
    except (InputError, ImportError):
        raise
    except Exception as error:  # On a damaged file the libraries raise errors of every kind.
        raise InputError(
            f"{source.path} cannot be read as a workbook: it is damaged, has a password or is in another format. "
            "Open it in a spreadsheet, and save it again as an ordinary .xlsx."
        ) from error
    likely = [name for name, sheet in sheets.items() if len(sheets) == 1 or holds_it(sheet.rows)]
    if len(likely) != 1:
        which = f"{listed(map(quoted, likely))} could each be" if likely else "none of its sheets looks like"
        example = next(iter(likely or sheets), "Sheet1")
        raise InputError(f'{source.path}: {which} the {what}. Say which beside the file\'s name: sheet = "{example}".')
    return sheets[likely[0]]
