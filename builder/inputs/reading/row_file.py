"""A file of records, with all that a worker needs to read it and to name it in an error."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

from somaliweb.builder.errors import SomaliWebError

from .options import Reading
from .records import Page, Record, Unreadable, explained, read_records


class RowFile(NamedTuple):
    source: str
    label: str  # its name in the ledger
    reading: Reading
    origin: Path  # where the user has it
    copy: Path | None = None  # which is read in its place

    @property
    def path(self) -> Path:
        return self.copy or self.origin

    def copied_to(self, folder: Path) -> "RowFile":
        return self._replace(copy=shutil.copyfile(self.path, folder / uuid4().hex))

    def records(self) -> Iterator[Record | Page | Unreadable]:
        with self.explaining():
            records = read_records(self.path, self.label, self.reading)
            yield next(records, Unreadable(None, "empty_file", self.label, ""))
            yield from records

    @contextmanager
    def explaining(self) -> Iterator[None]:
        try:
            with explained(self.origin, self.reading.format, self.source):
                yield
        except SomaliWebError as error:  # a parser knows only the copy's name
            error.args = (str(error).replace(str(self.path), str(self.origin)),)
            raise
