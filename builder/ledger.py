"""The ledger: one row for each record that did not make it, with the reason."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

SCHEMA = pa.schema([(name, pa.string()) for name in ("id", "source", "stage", "reason", "value", "kept_id", "text")])
ROW_GROUP_BYTES = 2 << 20  # the report and `explain` read a whole group for a few rows


def write_ledger(tables: Iterable[pa.Table], rules: Mapping[str, str], path: Path) -> None:
    """Write the tables' rows, if they have any: an empty Parquet file would break `load_dataset` on the folder."""
    rows = 0
    coded = ["source", "stage", "reason"]
    schema = SCHEMA.with_metadata({"rules": json.dumps(rules)})
    with pq.ParquetWriter(path, schema, compression="lz4", use_dictionary=coded, write_statistics=coded) as writer:
        for table in tables:
            writer.write_table(table.select(SCHEMA.names).cast(SCHEMA))
            rows += len(table)
    if not rows:
        path.unlink()


def rules_of(path: Path) -> dict[str, str]:
    """What each reason in a ledger file means."""
    return json.loads(pq.read_schema(path).metadata[b"rules"])
