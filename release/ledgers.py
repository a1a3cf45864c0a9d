"""Writing `removed/` and `edited/`. Stages note only who and why, so each text is copied once, here."""

import json
import shutil
from collections.abc import Iterator
from functools import partial
from operator import call
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from somaliweb.builder.engine.corpus import Corpus, Files
from somaliweb.builder.engine.ledger import EDITED_SCHEMA, LEDGERS, SCHEMA, WITHHELD_FILE, write_ledger
from somaliweb.builder.engine.verdict import WITHHELD
from somaliweb.builder.engine.workers import Start
from somaliweb.builder.run import PipelineRun

ROW_GROUP_BYTES = 2 << 20  # the report and `explain` read a whole group for a few rows


def write_ledgers(run: PipelineRun, out: Path, start: Start = call) -> None:
    for kind in LEDGERS:
        (out / kind).mkdir(parents=True)
    for item in run.inputs:
        if item.unreadable.exists():
            shutil.copyfile(item.unreadable, out / "removed" / f"0-read-{item.source.name}.parquet")
    copies, kept = run.kept_copies
    for number, stage in enumerate(run.stages, 1):
        name, removed = f"{number}-{stage.name}.parquet", stage.removed
        removed = removed.append_column("kept_id", kept.take(pc.index_in(removed["id"], copies)))
        for entries, rules, kind, schema in [
            (removed, "rules", "removed", SCHEMA),
            (stage.edited, "edits", "edited", EDITED_SCHEMA),
        ]:
            if len(entries):
                start(
                    partial(
                        _write, entries, stage.input_files, stage.summary[rules], out.absolute() / kind / name, schema
                    )
                )


def write_withheld(run: PipelineRun, out: Path) -> None:
    """What quotes a blocked page. And every unreadable record, since none can be told from a blocked one."""
    if not (block := run.stage("block")):
        return
    ids = [pq.read_table(item.unreadable, columns=["id"])[0] for item in run.inputs if item.unreadable.exists()]
    if WITHHELD in block.columns.column_names:
        ids.append(block.input_files.table["id"].filter(block.columns[WITHHELD]))
    (out / WITHHELD_FILE).write_text(json.dumps([name for column in ids for name in column.to_pylist()]))


def _write(entries: pa.Table, files: Files, rules: dict[str, str], path: Path, schema: pa.Schema) -> None:
    write_ledger(_with_texts(entries, Corpus.open(files)), rules, path, schema)


def _with_texts(entries: pa.Table, documents: Corpus) -> Iterator[pa.Table]:
    done = 0
    for rows in documents.batches(entries["row"].to_numpy(), ROW_GROUP_BYTES):
        yield entries.slice(done, len(rows)).append_column("text", documents.take(rows, ["text"])["text"])
        done += len(rows)
