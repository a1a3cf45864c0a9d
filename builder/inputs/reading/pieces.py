"""Cutting a large file into pieces of whole records, so that workers can parse them side by side."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np
import pyarrow as pa
from xopen import xopen

from somaliweb.builder.engine.decoding import MOSTLY_UTF8, UTF16_MARKS

from .columnar import parquet_batches, read_arrow
from .json_files import is_json_lines, read_json_lines
from .lines import Row
from .options import Reading
from .plain_text import read_by_layout, read_text

LEAST_FILE_BYTES = 2 << 20
BLOCK = 1 << 20
Slots = Iterator[tuple[Path, int]]  # where each piece goes, and about how many bytes it should have


class Piece(NamedTuple):
    path: Path
    read: Callable[[Path, Reading], Iterator[Row]]
    before: int  # the file's lines or rows before it

    def rows(self, reading: Reading) -> Iterator[Row]:
        rows = self.read(self.path, reading._replace(encoding=MOSTLY_UTF8))  # only a file's own start may tell another
        return ((self.before + number, fields) for number, fields in rows)


def can_be_cut(path: Path, reading: Reading) -> bool:
    """Large Parquet, JSON Lines and text of many documents. Elsewhere only a parser knows where a record ends."""
    if reading.format not in ("parquet", "json", "text") or path.stat().st_size < LEAST_FILE_BYTES:
        return False
    if reading.format == "parquet":
        return True
    with xopen(path, "rb", threads=0) as file:
        if reading.encoding or file.read(2) in UTF16_MARKS:
            return False
    if reading.format == "json":
        return is_json_lines(path, reading)
    return reading.layout != "file" and any(read_text(path, reading))


def cut(path: Path, reading: Reading, slots: Slots) -> Iterator[Piece]:
    return (_cut_parquet if reading.format == "parquet" else _cut_lines)(path, reading, slots)


def _cut_parquet(path: Path, reading: Reading, slots: Slots) -> Iterator[Piece]:
    batches, rows = parquet_batches(path, reading), 0
    for first, (target, size) in zip(batches, slots):
        piece = Piece(target, read_arrow, rows)
        with pa.OSFile(str(target), "wb") as file, pa.ipc.new_stream(file, first.schema) as writer:
            for batch in chain([first], batches):
                writer.write_batch(batch)
                rows += len(batch)
                if file.tell() >= size:
                    break
        yield piece


def _cut_lines(path: Path, reading: Reading, slots: Slots) -> Iterator[Piece]:
    read = read_json_lines if reading.format == "json" else read_by_layout
    ends_at_blank = reading.format == "text" and reading.layout == "blank-lines"
    lines = 0
    with xopen(path, "rb", threads=0) as file:
        for first_byte, (target, size) in zip(iter(partial(file.read, 1), b""), slots):
            piece = Piece(target, read, lines)
            with target.open("wb") as copy:
                for block in chain([first_byte], _blocks(file, size, ends_at_blank)):
                    copy.write(block)
                    lines += int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n")))  # `count` is slow
            yield piece


def _blocks(file: BinaryIO, size: int, ends_at_blank: bool) -> Iterator[bytes]:
    """So many bytes, and then the rest of the record."""
    while size > 0 and (block := file.read(min(size, BLOCK))):
        size -= len(block)
        yield block
    starts_line = False
    while line := file.readline(BLOCK):
        yield line
        ends_line = line.endswith(b"\n")
        if ends_line and (not ends_at_blank or (starts_line and line.isspace())):
            return
        starts_line = ends_line
