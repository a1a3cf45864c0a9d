"""Any text file, compressed or not, as lines of bounded length."""

import codecs
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple, TextIO

import chardet
from xopen import xopen

MOST_DOCUMENT_BYTES = 10_000_000
MOST_LINE_CHARACTERS = 6 * MOST_DOCUMENT_BYTES + 1_000_000  # JSON may spend six characters on one
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
BOM = "\ufeff"
UNDECODABLE = "\ufdd0\ufdef"  # two noncharacters stand in for bad bytes, so that only their record is lost
codecs.register_error("somaliweb-mark", lambda error: (UNDECODABLE, getattr(error, "end", 0)))
FAULTS = {
    "malformed": "not valid JSON or CSV",
    "not_an_object": "a JSON value that is not an object",
    "too_many_cells": "more cells than the header has",
    "no_text": "the text is missing, null or not a string",
    "bad_encoding": "bytes that the file's encoding does not allow",
    "too_large": "over 10 MB",
    "too_deep": "JSON nested more than 100 deep",
}


class Fault(NamedTuple):
    """Which of the FAULTS a record has, and its text or source."""

    reason: str
    excerpt: str = ""


Row = tuple[int, dict | Fault]  # the line or row where a record starts, and its fields


class Unfit(Exception):
    """What is wrong with a whole file, and the way out. `{setting}` stands for `--set source.NAME`."""


def open_text(path: Path, encoding: str | None = None) -> TextIO:
    """Line ends of every kind read as LF."""
    if not encoding:
        with xopen(path, "rb", threads=0) as file:  # ASCII fits every encoding, so show chardet what is not
            sample = next((b for b in iter(partial(file.read, 200_000), b"") if not b.isascii() or b"\0" in b), b"")
        encoding = chardet.detect(sample, include_encodings=ENCODINGS)["encoding"] or "utf-8"
    return xopen(path, "rt", threads=0, encoding=encoding, errors="somaliweb-mark")


def lines_of(text: TextIO) -> Iterator[str]:
    """Lines with their LF, and without the BOM that each of several joined files may bring.

    Of a line past the limit, the rest is passed over: what is left is still too large for a document.
    """
    while line := text.readline(MOST_LINE_CHARACTERS):
        rest = line
        while len(rest) == MOST_LINE_CHARACTERS and not rest.endswith("\n"):
            rest = text.readline(MOST_LINE_CHARACTERS)
        yield line.lstrip(BOM)
