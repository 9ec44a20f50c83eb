"""The one place where a user's file becomes text."""

import logging
import re
import tomllib
import unicodedata
from pathlib import Path
from typing import Any

from sim.common.errors import InputError, quoted
from sim.common.limits import MAX_FILE_BYTES

log = logging.getLogger("insidelane")
# Given any further choice, even Windows-1251 alone, chardet garbles short Western files.
_UNICODE, _USUAL = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"], "cp1252"
_BACKSLASH = (
    r" A backslash has a meaning of its own in double quotes: write C:/Users/me, or 'C:\Users\me' in single quotes."
)


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    try:
        if path.exists() and not path.is_file():
            raise InputError(f"{path} is not a file.")
        with path.open("rb") as file:
            raw = file.read(limit + 1)
    except (OSError, ValueError) as error:
        hint = _BACKSLASH if re.search("[\b\t\n\f\r]", str(path)) else ""
        raise InputError(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}.{hint}") from None
    if len(raw) > limit:
        raise InputError(f"{path} is larger than the limit of {limit // 10**6} MB.")
    return raw


def _not_text(path: Path, encoding: str | None) -> InputError:
    if encoding:
        return InputError(f"{path} is not text in {encoding}. Correct `encoding`, or take it out if this is UTF-8.")
    return InputError(f"{path} is not a text file, or not in a usual encoding. Save it as UTF-8.")


def encoding_of(raw: bytes, usual: str | None = None) -> str:
    import chardet

    known = [*_UNICODE, usual or _USUAL]
    found = chardet.detect(
        raw, max_bytes=MAX_FILE_BYTES, compat_names=False, include_encodings=known, no_match_encoding=known[-1]
    )
    return found["encoding"] or "utf-8"


def read_text(path: Path, usual: str | None = None, *, encoding: str | None = None, warn: bool = True) -> str:
    """The file's text with plain line ends. It is in `encoding` if that is given, and else in Unicode or `usual`."""
    raw, named = read_bytes(path), encoding or usual
    try:
        read_as = encoding or encoding_of(raw, usual)
        text = raw.decode(read_as)
    except UnicodeError:
        raise _not_text(path, named) from None
    except (LookupError, ValueError):
        raise InputError(f'encoding cannot be {quoted(named)}. Give a name such as "windows-1251".') from None
    if "\0" in text:
        raise _not_text(path, named)
    if warn and not named and read_as == _USUAL and (word := re.search(r"\w*[^\0-\x7f]+\w*", text)):
        log.warning(
            "%s is read as Windows-1252, which gives %s. If that is wrong, save it as UTF-8, or put a line such as "
            'encoding = "windows-1251" at the top of the rules file.',
            path,
            quoted(word[0]),
        )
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
        elif "\\" in line:
            hint = _BACKSLASH
        elif "Invalid value" in str(error):
            hint = ' Put words in quotes, as in "push", and write true and false in small letters.'
        shown = f"\n    {line[:100]}" if line else ""
        raise InputError(f"{path} is not valid TOML: {error}.{hint}{shown}") from None
