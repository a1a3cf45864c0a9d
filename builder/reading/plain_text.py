"""Plain text, in three layouts."""

from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from .columns import ColumnFinder
from .lines import BOM, MOST_DOCUMENT_BYTES, Row, Unfit, lines_of, open_text

Layout = Literal["blank-lines", "lines", "file"]
LAYOUTS = {
    "blank-lines": "text with a blank line between documents",
    "lines": "text with one document a line",
    "file": "text with one document a file",
}


def read_text(path: Path, encoding: str | None, layout: Layout) -> Iterator[Row]:
    lines: list[str] = []
    first = size = 0
    with open_text(path, encoding) as text:
        for number, line in enumerate(lines_of(text), 1):
            is_blank = line.isspace() or not line
            if not lines:
                first, size = number, 0
            if size <= MOST_DOCUMENT_BYTES + 1 and (not is_blank or (lines and layout == "file")):
                lines.append(line)
                size += len(line)
            if lines and (layout == "lines" or (is_blank and layout == "blank-lines")):
                yield first, {"text": "".join(lines).rstrip("\n")}
                lines = []
    if lines:
        yield first, {"text": "".join(lines).rstrip("\n")}


def refuse_disguised_table(path: Path, encoding: str | None, finder: ColumnFinder) -> None:
    """Spreadsheets save tables as `.txt`, and as prose they would be one long document."""
    with open_text(path, encoding) as text:
        line = text.readline(10_000).strip().lstrip(BOM)
    is_header = any(mark in line and any(map(finder.is_text, line.split(mark))) for mark in "\t,;")
    if is_header or line.startswith('{"'):
        kind = "csv" if is_header else "json"
        raise Unfit(
            f"it is named as plain text but starts like {kind.upper()}. "
            f"Say which it is, with {{setting}}.format={kind} or {{setting}}.format=text"
        )
