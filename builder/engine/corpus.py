"""Documents on disk."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

Columns = Mapping[str, Any]
Shard = tuple[Path, np.ndarray]  # a file, and a mask of its rows
BATCH_BYTES = 16 << 20
MOST_DOCUMENT_BYTES = 10_000_000


def read_arrow(path: Path) -> pa.Table:
    """Map a file into memory: its pages are the kernel's to keep or drop."""
    file = pa.memory_map(str(path))
    columns: dict[str, pa.ChunkedArray] = {}
    while file.tell() < file.size():
        table = pa.ipc.open_stream(file).read_all()
        columns |= dict(zip(table.column_names, table.columns))
    return pa.table(columns)


def write_arrow(table: pa.Table, path: Path, mode: str = "wb") -> None:
    with pa.OSFile(str(path), mode) as file, pa.ipc.new_stream(file, table.schema) as writer:
        writer.write_table(table)


def append_columns(table: pa.Table, path: Path) -> None:
    """As a second stream in the file, so that its text is not written again."""
    write_arrow(table, path, "ab")


def value_counts(column: pa.Array) -> Counter[str]:
    """Nulls are left out."""
    values, counts = pc.value_counts(column.drop_null()).flatten()
    return Counter(dict(zip(values.to_pylist(), counts.to_pylist())))


class Files(tuple[Path, ...]):
    """Arrow files, which are mapped once for all the corpora that are chosen from them."""

    def __reduce__(self) -> tuple:
        return Files, (tuple(self),)  # without the mapped tables, which pickle would copy

    @cached_property
    def lengths(self) -> list[int]:
        return [len(read_arrow(file)) for file in self]

    @cached_property
    def table(self) -> pa.Table:
        return pa.concat_tables(map(read_arrow, self))

    @cached_property
    def chunks(self) -> tuple[list[pa.RecordBatch], np.ndarray]:
        """And the first row of each."""
        batches = self.table.to_batches()
        return batches, np.cumsum([0, *map(len, batches)])


@dataclass(frozen=True)
class Corpus:
    """Some rows of some Arrow files. Dropping documents changes `rows`, and never copies text."""

    files: Files
    rows: np.ndarray  # ascending, counted through all the files
    columns: Mapping[str, pa.Array] = field(default_factory=dict)  # side columns, one value for each of `rows`

    @classmethod
    def open(cls, paths: Sequence[Path]) -> "Corpus":
        files = paths if isinstance(paths, Files) else Files(paths)
        return cls(files, np.arange(sum(files.lengths)))

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def stored(self) -> pa.Table:
        """Every row of the files, dropped ones too."""
        return self.files.table

    def column(self, name: str) -> pa.Array:
        """A side column or a small stored one, in memory. Not for `text`."""
        return self.columns[name] if name in self.columns else self.stored[name].combine_chunks().take(self.rows)

    def numbers(self, name: str) -> np.ndarray:
        return self.column(name).to_numpy(zero_copy_only=False)

    def counts(self, name: str) -> Counter[str]:
        return value_counts(self.column(name))

    @cached_property
    def sizes(self) -> np.ndarray:
        """The bytes of each text."""
        return pc.binary_length(self.stored["text"]).to_numpy()[self.rows]

    def filter(self, keep: np.ndarray) -> "Corpus":
        return self.select(np.flatnonzero(keep))

    def select(self, positions: np.ndarray) -> "Corpus":
        """The positions ascend."""
        if len(positions) == len(self):
            return self
        columns = {name: column.take(positions) for name, column in self.columns.items()}
        return Corpus(self.files, self.rows[positions], columns)

    def with_columns(self, columns: Columns) -> "Corpus":
        added = pa.table(dict(columns))
        arrays = {name: added[name].combine_chunks() for name in added.column_names}
        return Corpus(self.files, self.rows, {**self.columns, **arrays})

    def take(self, positions: np.ndarray, names: Sequence[str]) -> pa.Table:
        """Documents in any order. Arrow's own `take` would first join the whole text column in memory."""
        batches, firsts = self.files.chunks
        order = np.argsort(positions, kind="stable")
        rows = self.rows[positions[order]]
        edges = np.searchsorted(rows, firsts)
        stored = [name for name in names if name not in self.columns]
        pieces = [
            batches[number].select(stored).take(rows[edges[number] : edges[number + 1]] - firsts[number])
            for number in np.flatnonzero(np.diff(edges))
        ]
        table = pa.Table.from_batches(pieces, self.stored.select(stored).schema)
        if (np.diff(order) < 0).any():
            table = table.take(np.argsort(order))
        return pa.table({name: table[name] if name in stored else self.columns[name].take(positions) for name in names})

    def batches(self, positions: np.ndarray, size: int = BATCH_BYTES) -> list[np.ndarray]:
        """Divide positions into batches that hold about `size` bytes of text each."""
        batch_of = np.cumsum(self.sizes[positions] + 100) // size
        return np.split(positions, np.flatnonzero(np.diff(batch_of)) + 1) if len(positions) else []

    def shards(self) -> list[Shard]:
        ends = np.cumsum(self.files.lengths)
        live = np.zeros(ends[-1], bool)
        live[self.rows] = True
        masks = np.split(live, ends[:-1])
        return [(file, mask) for file, mask in zip(self.files, masks) if mask.any()]
