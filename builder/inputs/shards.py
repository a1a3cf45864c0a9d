"""Writing a source's records as Arrow files of bounded size. They get their ids later, once their places are known."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

import numpy as np
import pyarrow as pa

from somaliweb.builder.edits.fields import public_ids, public_urls, public_values
from somaliweb.builder.engine.corpus import write_arrow
from somaliweb.builder.kernels.texts import from_utf8

from .reading.batching import batches_of
from .reading.records import Record, Unreadable

SCHEMA = pa.schema(
    [
        ("source", pa.string()),
        ("url", pa.string()),
        ("text", pa.large_string()),
        ("stated_source", pa.string()),  # a release's own `source` and `quality_score`, for mixtures
        ("stated_score", pa.float64()),
        ("stated_translated", pa.float64()),
        ("capture_date", pa.string()),
    ]
)
KEPT_PREFIX = "kept:"  # so that a user's column never meets one of ours
SHARD_BYTES = 16 << 20
FIRST_SHARD_BYTES = 4 << 20


class Shard(NamedTuple):
    """A run of records. The readable ones are in the file."""

    file: Path | None
    own_ids: list[str | None]  # of every record, where it has one that may be shown
    unreadable: dict[int, Unreadable]  # by place in the run
    text_bytes: int
    fields: set[str]  # which of `id` and `url` any record has


class ShardWriter(NamedTuple):
    source: str
    keep_columns: tuple[str, ...]
    folder: Path  # for scratch, and shared with the workers

    def of_records(self, records: Iterable[Record | Unreadable], read_bytes: int = 0) -> Iterator[Shard]:
        """Records that a worker has from so many `read_bytes` of input stay in one shard, unless they are far more."""
        sizes = (max(size, 2 * min(read_bytes, SHARD_BYTES)) for size in shard_sizes())
        return map(self._write, batches_of(records, lambda record: len(record.text), sizes))

    def _write(self, batch: list[Record | Unreadable]) -> Shard:
        good = [record for record in batch if isinstance(record, Record)]
        bad = {place: record for place, record in enumerate(batch) if isinstance(record, Unreadable)}
        fields = {name for name in ("id", "url") if any(getattr(record, name) for record in batch)}
        file = self.folder / uuid4().hex if good else None  # a cluster may run a task twice
        if file:
            write_arrow(self._table(good), file)
        own_ids = public_ids([record.id for record in batch])
        return Shard(file, own_ids, bad, sum(len(record.text) for record in good), fields)

    def _table(self, records: list[Record]) -> pa.Table:
        _, urls, texts, stated_sources, stated_scores, extras, translated, dates = zip(*records)
        text = from_utf8(b"".join(texts), np.cumsum([0, *map(len, texts)]))
        stated = [stated_sources, stated_scores, translated, public_values(dates)]
        table = pa.table([[self.source] * len(records), public_urls(urls), text, *stated], schema=SCHEMA)
        for number, name in enumerate(self.keep_columns):
            values = public_values([extra[number] for extra in extras], name)
            table = table.append_column(KEPT_PREFIX + name, pa.array(values, pa.string()))
        return table


def shard_sizes() -> Iterator[int]:
    """They grow with the source, so that a small one is shared evenly among workers too."""
    done = 0
    while True:
        yield (size := min(max(FIRST_SHARD_BYTES, done // 4), SHARD_BYTES))
        done += size
