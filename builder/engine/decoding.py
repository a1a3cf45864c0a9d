"""Bytes as text."""

import codecs
from pathlib import Path
from typing import TextIO

import ftfy.bad_codecs  # noqa: F401  (registers the codec)
from xopen import xopen

from somaliweb.builder.errors import SomaliWebError

UNDECODABLE = "\ufdd0\ufdef"  # two noncharacters stand in for bad bytes, so that only their record is lost
UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
MOSTLY_UTF8 = "UTF-8, with stray bytes of Windows-1252"


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("sloppy-windows-1252"), error.end


codecs.register_error("somaliweb-1252", _as_windows_1252)
codecs.register_error("somaliweb-mark", lambda error: (UNDECODABLE, getattr(error, "end", 0)))


def is_unmarked_utf16(text: str) -> bool:
    """Read as another encoding, it has a NUL for every Latin letter."""
    return "\0" in text and text.count("\0") > len(text) / 4


def open_text(path: Path, encoding: str | None = None) -> TextIO:
    """All line ends read as LF."""
    if (encoding := encoding or _unstated_encoding(path)) == MOSTLY_UTF8:
        return xopen(path, "rt", threads=0, encoding="utf-8-sig", errors="somaliweb-1252")
    return xopen(path, "rt", threads=0, encoding=encoding, errors="somaliweb-mark")


def _unstated_encoding(path: Path) -> str:
    with xopen(path, "rb", threads=0) as file:
        head = file.read(200)
    if head.startswith(UTF16_MARKS):
        return "utf-16"
    if is_unmarked_utf16(head.decode("latin-1")):
        raise SomaliWebError(
            f"{path} looks like UTF-16 without a byte-order mark. Save it as UTF-8, "
            "or name a source's encoding with --set source.NAME.encoding=utf-16-le or utf-16-be."
        )
    return MOSTLY_UTF8
