"""The ledgers: a row for each record that did not make it, with the reason, and one for each that was edited."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

COLUMNS = ("id", "source", "stage", "reason", "value", "kept_id", "text", "url", "copy_of")
SCHEMA = pa.schema(dict.fromkeys(COLUMNS, pa.string()))
CUT_LINES = pa.list_(pa.struct({"line": pa.string(), "edit": pa.string(), "score": pa.float32()}))
EDITED_SCHEMA = pa.schema(
    {
        "id": pa.string(),
        "source": pa.string(),
        "edits": pa.list_(pa.string()),
        "text": pa.string(),
        "cut_lines": CUT_LINES,
    }
)
LEDGERS = ("removed", "edited")
WITHHELD_FILE = ".somaliweb.withheld"  # beside the ledgers while the report is made: ids that it must not show


def write_ledger(tables: Iterable[pa.Table], rules: Mapping[str, str], path: Path, schema: pa.Schema = SCHEMA) -> None:
    """Write the tables' rows, if they have any: an empty Parquet file would break `load_dataset` on the folder."""
    rows = 0
    coded = ["source", "stage", "reason"]
    described = schema.with_metadata({"rules": json.dumps(rules)})
    with pq.ParquetWriter(path, described, compression="lz4", use_dictionary=coded, write_statistics=coded) as writer:
        for table in tables:
            writer.write_table(table.select(schema.names).cast(schema))
            rows += len(table)
    if not rows:
        path.unlink()


def rules_of(path: Path) -> dict[str, str]:
    """What each reason or edit in a ledger file means."""
    return json.loads(pq.read_schema(path).metadata[b"rules"])


def last_originals(copies: pa.ChunkedArray, originals: pa.ChunkedArray) -> pa.ChunkedArray:
    """For each copy, the id at the end of its chain: an original may be a copy too."""
    last = originals
    while (onward := pc.index_in(last, copies)).null_count < len(last):
        last = pc.coalesce(originals.take(onward), last)
    return last
