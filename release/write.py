"""Writing a release's Parquet files, cards and manifest. The same documents always give the same bytes."""

from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from somaliweb.builder.columns import take_rows
from somaliweb.builder.engine.corpus import Corpus
from somaliweb.builder.engine.store import file_digests, library_versions
from somaliweb.builder.engine.workers import Start
from somaliweb.dataset_card.cards import render_cards

from .manifest import FORMAT_VERSION, MANIFEST, Manifest, encode_manifest, schema_of
from .pairing import ledger_digest

FILE_BYTES = 256 << 20  # of text; about 90 MB of Parquet


def write_splits(
    corpus: Corpus, splits: Mapping[str, np.ndarray], columns: Mapping[str, str], release: Path, start: Start
) -> dict[str, dict[str, Any]]:
    """Start to write each split's documents in the given order, and describe the splits for the manifest."""
    (release / "data").mkdir(parents=True)
    described, schema = {}, schema_of(columns)
    for split, positions in splits.items():
        batches = corpus.batches(positions, FILE_BYTES)
        names = [data_name(split, number, len(batches)) for number in range(len(batches))]
        for name, batch in zip(names, batches):
            own, order = np.unique(batch, return_inverse=True)
            start(partial(_write_file, corpus.select(own), order, schema, release.absolute() / name))
        totals = {unit: corpus.numbers(f"n_{unit}") for unit in ("words", "tokens") if f"n_{unit}" in corpus.columns}
        described[split] = {
            "rows": len(positions),
            **{unit: int(counts[positions].sum()) for unit, counts in (totals | {"bytes": corpus.sizes}).items()},
            "files": names,
        }
    return described


def data_name(split: str, number: int, files: int) -> str:
    return f"data/{split}-{number:05}-of-{files:05}.parquet"


def parquet_writer(path: Path, schema: pa.Schema) -> pq.ParquetWriter:
    small = [name for name in schema.names if name not in ("id", "text", "url")]
    options = {"compression": "zstd", "write_page_index": True, "use_dictionary": small, "write_statistics": small}
    return pq.ParquetWriter(path, schema, **options)


def _write_file(corpus: Corpus, order: np.ndarray, schema: pa.Schema, path: Path) -> None:
    with parquet_writer(path, schema) as writer:
        for batch in corpus.batches(order):
            writer.write_table(take_rows(corpus, batch, schema.names).cast(schema).combine_chunks())


def seal(release: Path, kind: str, contents: Manifest) -> Manifest:
    """Add the cards, and the manifest with a checksum of every other file. The ledger must already lie beside it."""
    manifest = {"format_version": FORMAT_VERSION, "kind": kind, **contents, "libraries": library_versions()}
    manifest["ledger"] = ledger_digest(release.parent)
    manifest["files"] = _checksums(release, filter(Path.is_file, release.rglob("*")))
    cards = {release / name: card for name, card in render_cards(manifest).items()}
    for path, card in cards.items():
        path.write_bytes(card)
    manifest["files"] = dict(sorted((manifest["files"] | _checksums(release, cards)).items()))
    (release / MANIFEST).write_bytes(encode_manifest(manifest))
    return manifest


def _checksums(release: Path, files: Iterable[Path]) -> dict[str, dict[str, Any]]:
    return {
        file.relative_to(release).as_posix(): {"sha256": checksum, "bytes": file.stat().st_size}
        for file, checksum in file_digests(files).items()
    }
