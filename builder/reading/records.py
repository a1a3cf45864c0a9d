"""One file's records, whatever its format. A bad record is reported and passed; a bad file is an error."""

import codecs
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal, NamedTuple

from ..errors import SomaliWebError
from .columns import ColumnFinder, Columns
from .flores import read_flores
from .json_files import read_json
from .lines import MOST_DOCUMENT_BYTES, UNDECODABLE, Fault, Row, Unfit
from .plain_text import Layout, read_text, refuse_disguised_table
from .tables import read_delimited, read_parquet, read_workbook

Format = Literal["json", "csv", "xlsx", "parquet", "text", "flores"]
COMPRESSIONS = (".gz", ".xz", ".bz2", ".zst")
FORMATS: dict[str, Format] = {
    ".jsonl": "json",
    ".ndjson": "json",
    ".json": "json",
    ".csv": "csv",
    ".tsv": "csv",
    ".xlsx": "xlsx",
    ".parquet": "parquet",
    ".txt": "text",
    ".dev": "text",
    ".devtest": "text",
    ".tar": "flores",
    ".tgz": "flores",
}
EXCERPT = 2000
codecs.register_error("somaliweb-replace", lambda error: ("\ufffd".encode(), getattr(error, "start", 0) + 1))


class Record(NamedTuple):
    id: str | None
    url: str | None
    text: bytes  # UTF-8
    source: str | None
    quality_score: float | None


class Unreadable(NamedTuple):
    id: str | None
    reason: str
    place: str
    text: str


class Reading(NamedTuple):
    """How to read a file."""

    format: Format
    layout: Layout
    format_is_guess: bool = True
    encoding: str | None = None
    finder: ColumnFinder = ColumnFinder()
    escaped_newlines: bool = False


def format_of(name: str) -> Format | None:
    path = Path(name.lower())
    return FORMATS.get(Path(path.stem).suffix if path.suffix in COMPRESSIONS else path.suffix)


def read_records(path: Path, label: str, source: str, reading: Reading) -> Iterator[Record | Unreadable]:
    """`label` is the file's name in the ledger, and `source` the name under which it can be given settings."""
    try:
        yield from _records(_rows(path, reading), label, reading)
    except Unfit as error:
        raise SomaliWebError(f"{path}: {str(error).replace('{setting}', f'--set source.{source}')}.") from None
    except (SomaliWebError, PermissionError, MemoryError):
        raise
    except Exception as error:  # each decompressor and parser has errors of its own
        raise SomaliWebError(
            f"{path} cannot be read as {reading.format}: it is cut short, damaged or of another format ({error}). "
            "Fetch or save it again."
        ) from error


def _rows(path: Path, reading: Reading) -> Iterator[Row]:
    if path.is_file() and not path.stat().st_size:
        return iter(())
    match reading.format:
        case "json":
            return read_json(path, reading.encoding)
        case "csv":
            return read_delimited(path, reading.encoding, reading.finder)
        case "xlsx":
            return read_workbook(path, reading.finder)
        case "parquet":
            return read_parquet(path, reading.finder)
        case "flores":
            return read_flores(path)
        case "text":
            if reading.format_is_guess:
                refuse_disguised_table(path, reading.encoding, reading.finder)
            return read_text(path, reading.encoding, reading.layout)


def _records(rows: Iterator[Row], label: str, reading: Reading) -> Iterator[Record | Unreadable]:
    finder = ColumnFinder() if reading.format in ("text", "flores") else reading.finder
    columns_of = lru_cache(1000)(finder.find)
    unit = "row" if reading.format in ("xlsx", "parquet") else "line"
    faults: Counter[str] = Counter()
    first_fault, textless, total = "", None, 0
    for number, fields in rows:
        total += 1
        own_id = None
        if isinstance(fields, dict):
            columns = columns_of(tuple(fields))
            record = _record(fields, columns, reading.escaped_newlines)
            if isinstance(record, Record):
                yield record
                continue
            if not columns.text:
                textless = textless or tuple(fields)
            own_id, fields = _string(fields.get(columns.id)), record
        faults[fields.reason] += fields.reason not in ("too_large", "too_deep")
        first_fault = first_fault or f"{unit} {number}: {fields.reason}"
        excerpt = _valid(fields.excerpt[:EXCERPT].replace(UNDECODABLE, "\ufffd")).decode()
        yield Unreadable(own_id, fields.reason, f"{label} {unit} {number}", excerpt)
    if 2 * faults.total() > total:
        commonest = faults.most_common(1)[0][0]
        if commonest == "no_text" and textless is not None and reading.format == "json":
            raise finder.missing(textless)
        way_out = "{setting}.encoding" if commonest == "bad_encoding" else "{setting}.format"
        raise Unfit(
            f"{faults.total()} of its {total} records cannot be read as {reading.format} (first at {first_fault}). "
            f"Mend the file, or correct the guess with {way_out}=…"
        )


def _record(fields: dict, columns: Columns, escaped_newlines: bool) -> Record | Fault:
    text = fields.get(columns.text)
    if isinstance(text, bytes):
        text = text.decode(errors="somaliweb-mark")
    if not isinstance(text, str):
        return Fault("no_text", repr(fields))
    if UNDECODABLE[0] in text and UNDECODABLE in text:  # one character is far quicker to look for
        return Fault("bad_encoding", text)
    if escaped_newlines and "\n" not in text:
        text = text.replace("\\n", "\n")
    if len(text) > MOST_DOCUMENT_BYTES or len(encoded := _valid(text)) > MOST_DOCUMENT_BYTES:
        return Fault("too_large", text)
    get = fields.get
    own_id, url, source = _string(get(columns.id)), _string(get(columns.url)), _string(get(columns.source))
    return Record(own_id, url, encoded, source, _number(get(columns.quality_score)))


def _valid(text: str) -> bytes:
    """JSON can spell half of a surrogate pair, which UTF-8 cannot."""
    return text.encode(errors="somaliweb-replace")


def _string(value: Any) -> str | None:
    if value is None:
        return None
    text = str(value).strip()
    return (text if text.isascii() else _valid(text).decode()) or None


def _number(value: Any) -> float | None:
    try:
        return None if value is None else float(str(value).replace(",", "."))
    except ValueError:
        return None
