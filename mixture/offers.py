"""What each part offers to the draw: the rows that meet its conditions, and the terms that they are under."""

from collections.abc import Mapping, Sequence
from functools import cache, partial
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from somaliweb.builder.engine.corpus import Corpus
from somaliweb.builder.errors import SomaliWebError
from somaliweb.builder.inputs.ingest import Ingested, documents_of
from somaliweb.builder.inputs.reading.records import FORMATS
from somaliweb.builder.inputs.shards import KEPT_PREFIX
from somaliweb.builder.inputs.sources.own_release import manifest_of
from somaliweb.builder.inputs.sources.source import Source
from somaliweb.release.choice import Choice
from somaliweb.release.conditions import LICENSE, require_column
from somaliweb.release.manifest import DTYPES
from somaliweb.release.provenance import Provenance
from somaliweb.release.terms import Credit, with_stated

from .plan import Part

ALWAYS_READ = {"id": "id", "url": "url", "source": "stated_source", "quality_score": "stated_score"}


def columns_to_keep(parts: Sequence[Part]) -> tuple[str, ...]:
    """The same for every part, as their documents form one table."""
    named = {name for part in parts for name in part.columns} - {LICENSE, *ALWAYS_READ}
    return tuple(sorted(named | {"origin", "cluster_size", "genre"}))


class Offer:
    def __init__(self, part: Part, read: Ingested) -> None:
        source = read.source
        self.part, self.documents, self.manifest = part, documents_of([read]), manifest_of(source.files)
        self._column = cache(partial(_column_of, self.documents, part, self.manifest.get("columns", {})))
        manifest = None if part.id_column else source.files.release_manifest  # its ledger knows only its own ids
        rows = Provenance(self.manifest, manifest and manifest.parent, self._column)
        try:
            if len(self.documents):
                self._require_columns(source)
            self.choice = Choice(rows, part.conditions if len(self.documents) else [], partial(with_stated, source))
        except SomaliWebError as error:
            raise SomaliWebError(f"Part {part.name}: {error}") from None

    def columns(self) -> pa.Table:
        """For each of its rows: whether it is `chosen`, its `group` for the balance, and what the mixture releases."""
        part, choice, column = self.part, self.choice, self.choice.column
        if (
            part.min_quality is not None
            and column("quality_score").filter(choice.keep).is_null(nan_is_null=True).true_count
        ):
            raise SomaliWebError(
                f"Part {part.name} has rows without a quality_score. Build it first, or drop min_quality."
            )
        groups = column(part.balance).cast(pa.string()) if part.balance else pa.repeat("", len(choice.keep))
        if groups.filter(choice.keep).null_count:
            raise SomaliWebError(
                f"Part {part.name} has rows without a {part.balance}, so it cannot be balanced by that. "
                f'To leave them out, add "{part.balance}!=null" to its `where`.'
            )
        origins = pa.array([group.origin if group.credits else part.name for group in choice.rows.groups])
        return pa.table(
            {
                "chosen": choice.keep,
                "group": groups,
                "url": pc.if_else(choice.loses_url, None, column("url")),
                KEPT_PREFIX + "origin": origins.take(choice.rows.group_of),
                KEPT_PREFIX + "genre": column("genre"),
                "stated_source": column("source").fill_null(""),
            }
        )

    def inherited(self, ids: pa.Array) -> list[Credit]:
        """The credits that a release gives those of its rows, each with their origin."""
        among = pc.is_in(self._column("id"), _own_ids(self.part.name, ids)).to_numpy(zero_copy_only=False)
        return [credit | {"origin": group.origin} for group in self.choice.groups(among) for credit in group.credits]

    def public_settings(self) -> dict[str, Any]:
        settings = self.part.model_dump(exclude_unset=True, exclude={"path", "location"})
        return settings | ({"where": self.choice.shown(self.choice.conditions)} if self.part.where else {})

    def _require_columns(self, source: Source) -> None:
        for name in self.part.columns:
            if name == "genre" and self.part.genre:
                continue
            if self.manifest:
                require_column(name, self.manifest["columns"])
            elif name not in (LICENSE, *ALWAYS_READ) and not self._column(name).drop_null():
                require_column(name, (other for other in _first_fields(source) if other != name))


def _column_of(documents: Corpus, part: Part, types: Mapping[str, str], name: str) -> pa.Array:
    """As the part has it. Kept columns were read as strings."""
    if not len(documents):
        return pa.nulls(0, pa.string())
    if name == "genre" and part.genre:
        return pa.repeat(part.genre, len(documents))
    cells = documents.column(ALWAYS_READ.get(name, KEPT_PREFIX + name))
    if name == "id":
        return _own_ids(part.name, cells)
    return cells.cast(DTYPES[types[name]]) if name in types else cells


def _own_ids(part: str, ids: pa.Array) -> pa.Array:
    return pc.utf8_slice_codeunits(ids.filter(pc.starts_with(ids, f"{part}:")), len(part) + 1)


def _first_fields(source: Source) -> list[str]:
    """For a message: the columns of its first record, where they are cheap to tell."""
    label, path = next(iter(source.files.paths.items()))
    reading = source.readings[label]
    if label in source.files.members or reading.format not in ("parquet", "json", "csv", "xlsx"):
        return []
    if reading.format == "parquet":
        return pq.read_schema(path).names
    return next((list(row) for _, row in FORMATS[reading.format].read(path, reading) if isinstance(row, dict)), [])
