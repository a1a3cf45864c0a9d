"""Copying a source's records into Arrow files of bounded size, each record with a unique id."""

import json
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from somaliweb.builder.edits.fields import public_urls
from somaliweb.builder.engine import ledger
from somaliweb.builder.engine.corpus import Corpus, append_columns
from somaliweb.builder.engine.progress import track
from somaliweb.builder.engine.store import Store, code_digest, digest
from somaliweb.builder.engine.workers import Workers
from somaliweb.builder.errors import SomaliWebError

from .articles.pages import Map
from .documents.ids import works_of
from .notes import reading_warnings
from .reading.lines import FAULTS
from .reading.records import Record, Unreadable
from .shards import KEPT_PREFIX, Shard, ShardWriter
from .sharing import SharedReader
from .sources.catalogue import upstream_location
from .sources.network import shown
from .sources.own_release import splits_by_id
from .sources.source import Source

UNREADABLE = "removed.parquet"


@dataclass(frozen=True)
class Ingested:
    source: Source
    key: str
    folder: Path

    @property
    def files(self) -> list[Path]:
        return sorted(self.folder.glob("*.arrow"))

    @property
    def unreadable(self) -> Path:
        """The ledger of the records that could not be read, if there are any."""
        return self.folder / UNREADABLE

    @property
    def stats(self) -> dict[str, Any]:
        return json.loads((self.folder / "stats.json").read_text())

    @property
    def pages(self) -> dict[str, int]:
        """Of its PDF files, if it has any."""
        pages, blank = self.stats["pages"], sum(self.stats["pages_without_text"].values())
        return {"pages": pages, "pages_without_text": blank} if pages else {}

    @property
    def warnings(self) -> list[str]:
        return reading_warnings(self.source, self.stats)


def ingest(source: Source, role: str, store: Store, workers: Workers | None = None) -> Ingested:
    """The workers parse files and documents, and take the articles from pages."""
    key = digest(code_digest(), source.fingerprint())
    return Ingested(
        source, key, store.get_or_make(f"{role}.{source.name}", key, partial(_copy, source, workers or Workers()))
    )


def ingest_excluded(sources: Sequence[Source], store: Store) -> list[Ingested]:
    items = [ingest(source, f"exclude{number}", store) for number, source in enumerate(sources)]
    for item in items:
        if problem := item.stats["first_problem"]:
            raise SomaliWebError(f"{problem} cannot be read, so its text could not be excluded. Mend or remove it.")
        if not item.stats["bytes"]:
            raise SomaliWebError(f"{shown(item.source.location)} holds no text to exclude.")
    return items


def documents_of(inputs: Sequence[Ingested]) -> Corpus:
    return Corpus.open([file for item in inputs for file in item.files])


def require_records(inputs: Sequence[Ingested]) -> Corpus:
    if not len(corpus := documents_of(inputs)):
        headline = f"There is no readable document in {', '.join(shown(item.source.location) for item in inputs)}."
        raise SomaliWebError("\n  ".join([headline, *(warning for item in inputs for warning in item.warnings)]))
    return corpus


def require_kept_columns(inputs: Sequence[Ingested]) -> None:
    documents = require_records(inputs).stored
    for name in inputs[0].source.keep_columns:
        if documents[KEPT_PREFIX + name].null_count == len(documents):
            raise SomaliWebError(f"keep_columns names {name}, which no record of any source has.")


def _copy(source: Source, workers: Workers, folder: Path) -> None:
    stats: dict[str, Any] = {"records": 0, "bytes": 0, "unreadable": Counter(), "first_problem": None}
    stats |= {"refused": {}, "pages": 0, "pages_without_text": {}}  # of documents: labels by reason, pages by label
    with tempfile.TemporaryDirectory(dir=folder.parent, ignore_cleanup_errors=True) as scratch:
        writer = ShardWriter(source.name, source.keep_columns, Path(scratch))
        reader = SharedReader(source, writer, workers)
        rows = track(reader.shards(), f"reading {source.name}")
        parts = writer.of_records(_parts(source, reader.each, writer.folder, stats))
        ledger.write_ledger(_name_records(source, chain(rows, parts), folder, stats), FAULTS, folder / UNREADABLE)
    (folder / "stats.json").write_text(json.dumps(stats))


def _parts(source: Source, each: Map, shared: Path, stats: dict[str, Any]) -> Iterator[Record | Unreadable]:
    for document in track(source.documents(each, shared), f"reading {source.name}", len(source.document_formats)):
        fault, _, pages, without_text = document.parsed
        stats["pages"] += pages
        if fault:
            stats["refused"].setdefault(fault, []).append(document.label)
        elif without_text:
            stats["pages_without_text"][document.label] = without_text
        yield from document.records(len(source.keep_columns))


def _name_records(source: Source, shards: Iterator[Shard], folder: Path, stats: dict[str, Any]) -> Iterator[pa.Table]:
    """Puts each shard in `folder` with its ids, and yields the ledger's rows for the unreadable records."""
    taken: set[str] = set()
    fields: set[str] = set()
    splits = splits_by_id(source.files)
    for number, shard in enumerate(shards):
        ids = _unique_ids(source.name, shard.own_ids, taken)
        if shard.file:
            good = [place for place in range(len(ids)) if place not in shard.unreadable]
            stated_splits = [splits.get(shard.own_ids[place] or "") for place in good]
            append_columns(_id_columns([ids[place] for place in good], stated_splits), shard.file)
            shard.file.rename(folder / f"{number:06}.arrow")
        stats["records"] += len(ids)
        stats["bytes"] += shard.text_bytes
        fields |= shard.fields
        if bad := [(ids[place], record) for place, record in shard.unreadable.items()]:
            stats["unreadable"].update(record.reason for _, record in bad)
            stats["first_problem"] = stats["first_problem"] or bad[0][1].place
            yield _ledger_rows(source, bad)
    for field in ("id", "url"):
        column = getattr(source.settings, f"{field}_column")
        if column and field not in fields and not upstream_location(source.name):
            raise SomaliWebError(f"source.{source.name}.{field}_column is {column}, which no record of it has.")


def _unique_ids(source: str, own_ids: list[str | None], taken: set[str]) -> list[str]:
    ids = []
    for position, own_id in enumerate(own_ids, len(taken)):
        name = f"{source}:{own_id or position}"
        while name in taken:
            name += f":{position}"
        taken.add(name)
        ids.append(name)
    return ids


def _id_columns(names: list[str], splits: list[str | None]) -> pa.Table:
    works = works_of(ids := pa.array(names, pa.string()))
    return pa.table(
        {
            "id": ids,
            "stated_split": pa.array(splits, pa.string()),  # in the release that it comes from
            "work": works,  # the book that it is a part of
            "editing": pc.if_else(works.is_valid(), "book", None),  # see `normalize.EDITING`. Null for all edits
        }
    )


def _ledger_rows(source: Source, named: list[tuple[str, Unreadable]]) -> pa.Table:
    urls = public_urls([fault.url for _, fault in named])
    rows = [
        {"id": name, "reason": fault.reason, "value": fault.place, "text": fault.text, "url": url}
        for (name, fault), url in zip(named, urls)
    ]
    return pa.Table.from_pylist([row | {"source": source.name, "stage": "read"} for row in rows], ledger.SCHEMA)
