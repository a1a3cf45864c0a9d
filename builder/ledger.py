"""The ledgers: a row for each record that did not make it, with the reason, and one for each that was edited."""

import json
import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

COLUMNS = ("id", "source", "stage", "reason", "value", "kept_id", "text", "url", "copy_of")
SCHEMA = pa.schema(dict.fromkeys(COLUMNS, pa.string()))
EDITED_SCHEMA = pa.schema(
    {"id": pa.string(), "source": pa.string(), "edits": pa.list_(pa.string()), "text": pa.string()}
)
LEDGERS = ("removed", "edited")
ROW_GROUP_BYTES = 2 << 20  # the report and `explain` read a whole group for a few rows


def write_ledger(
    tables: Iterable[pa.Table], rules: Mapping[str, str], path: Path, schema: pa.Schema = SCHEMA, codec: str = "lz4"
) -> None:
    """Write the tables' rows, if they have any: an empty Parquet file would break `load_dataset` on the folder."""
    rows = 0
    coded = ["source", "stage", "reason"]
    described = schema.with_metadata({"rules": json.dumps(rules)})
    with pq.ParquetWriter(path, described, compression=codec, use_dictionary=coded, write_statistics=coded) as writer:
        for table in tables:
            writer.write_table(table.select(schema.names).cast(schema))
            rows += len(table)
    if not rows:
        path.unlink()


def rules_of(path: Path) -> dict[str, str]:
    """What each reason or edit in a ledger file means."""
    return json.loads(pq.read_schema(path).metadata[b"rules"])


def name_kept_copies(files: Mapping[Path, Path], released: pa.Array) -> None:
    """Copy each file to its target with `kept_id` filled in. A text's `copy_of` may itself have been removed."""
    links = {file: pq.read_table(file, columns=["id", "copy_of"]).drop_null() for file in files}
    copies, kept = pa.concat_tables(links.values()).columns
    originals = kept
    while (onward := pc.index_in(kept, copies)).null_count < len(kept):
        kept = pc.coalesce(originals.take(onward), kept)
    kept = pc.if_else(pc.is_in(kept, released), kept, None)
    for file, target in files.items():
        if not len(links[file]):
            shutil.copyfile(file, target)
            continue
        with pq.ParquetFile(file) as ledger:
            named = kept.take(pc.index_in(ledger.read(["id"])["id"], copies))
            write_ledger(_with_kept_ids(ledger, named), rules_of(file), target)


def _with_kept_ids(ledger: pq.ParquetFile, kept: pa.ChunkedArray) -> Iterable[pa.Table]:
    for group in map(ledger.read_row_group, range(ledger.num_row_groups)):
        yield group.set_column(COLUMNS.index("kept_id"), "kept_id", kept[: len(group)])
        kept = kept[len(group) :]
