"""The records of an output folder, each with hashes in place of its text."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from sys import intern
from typing import Any, NamedTuple

import pyarrow.parquet as pq
from xxhash import xxh3_128_intdigest

from .manifest import read_manifest, release_in
from .pairing import require_paired


class Record(NamedTuple):
    id: str
    source: str
    url: str | None
    text: int
    raw: int  # the text before its edits, where the folder knows it
    fate: str  # its split, or the reason for its removal
    kept_id: str | None


class Records:
    """Of a build, a mixture, or a release by itself, which has no ledger."""

    def __init__(self, folder: Path) -> None:
        self.release = release_in(folder)
        self.manifest = read_manifest(self.release)
        out = self.release.resolve().parent if self.release.resolve().name == "release" else self.release
        require_paired(out)
        self.ledgers = sorted(out.glob("removed/*.parquet"))
        self.has_ledger = (out / "removed").is_dir()
        self.knows_raw = (out / "edited").is_dir()
        self.raw = {row["id"]: _hash(row) for row in _rows(out.glob("edited/*.parquet"), ["id", "text"])}

    def released(self) -> list[Record]:
        return [
            self._record(row, split)
            for split, described in self.manifest["splits"].items()
            for row in _rows((self.release / name for name in described["files"]), ["id", "source", "url", "text"])
        ]

    def removed(self) -> Iterator[Record]:
        rows = _rows(self.ledgers, ["id", "source", "url", "text", "reason", "kept_id"])
        return (self._record(row, intern(row["reason"])) for row in rows)

    def _record(self, row: dict[str, Any], fate: str) -> Record:
        name, text = row["id"], _hash(row)
        return Record(
            name, intern(row["source"]), row.get("url"), text, self.raw.get(name, text), fate, row.get("kept_id")
        )


def _hash(row: dict[str, Any]) -> int:
    return xxh3_128_intdigest((row["text"] or "").encode())


def _rows(files: Iterable[Path], columns: Sequence[str]) -> Iterator[dict[str, Any]]:
    for path in files:
        with pq.ParquetFile(path, pre_buffer=False) as file:  # or it loads the whole file at once
            for batch in file.iter_batches(1000, columns=[name for name in columns if name in file.schema_arrow.names]):
                yield from batch.to_pylist()
