"""The one place where a user's file becomes text."""

import codecs
import re
import tomllib
import unicodedata
from pathlib import Path
from typing import Any

from sim.common.errors import InputError
from sim.common.limits import MAX_FILE_BYTES

_WORKBOOK_SUFFIXES = {".xlsx", ".xlsm", ".xls", ".ods", ".numbers"}
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def _decode(raw: bytes) -> str:
    for mark, encoding in _MARKS:
        if raw.startswith(mark):
            return raw.decode(encoding)
    if raw.count(0) > len(raw) // 4:  # UTF-16 with no mark: the zeros are the high bytes.
        return raw.decode("utf-16-le" if raw[1::2].count(0) > raw[::2].count(0) else "utf-16-be")
    try:
        return raw.decode("utf-8")
    except UnicodeDecodeError:
        return raw.decode("cp1252")


def read_text(path: Path) -> str:
    """The file's text with plain line ends, whichever way it was saved."""
    try:
        if path.exists() and not path.is_file():
            raise InputError(f"{path} is not a file.")
        with path.open("rb") as file:
            raw = file.read(MAX_FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}.") from None
    if path.suffix.lower() in _WORKBOOK_SUFFIXES or raw.startswith(_WORKBOOK_STARTS):
        raise InputError(f"{path} is a workbook. Export the sheet as CSV and name that file.")
    if len(raw) > MAX_FILE_BYTES:
        raise InputError(f"{path} is larger than the limit of 1 MB.")
    try:
        text = _decode(raw)
    except UnicodeError:
        text = "\0"
    if "\0" in text:
        raise InputError(f"{path} is not a text file. Save it as UTF-8.")
    text = re.sub(r"\r+\n|\r", "\n", re.sub("[\ufeff\u200b]", "", text)).rstrip("\x1a")
    return unicodedata.normalize("NFC", text.replace("\xa0", " "))


def parse_toml(text: str, path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        place = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(place[1]) - 1].strip() if place else ""
        hint = ""
        if re.search("[“”‘’]", line):
            hint = " Use straight quotes."
        elif "Invalid value" in str(error):
            hint = ' Put words in quotes, as in "push", and write true and false in small letters.'
        shown = f"\n    {line[:100]}" if line else ""
        raise InputError(f"{path} is not valid TOML: {error}.{hint}{shown}") from None
