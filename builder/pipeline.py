"""Runs stages in order. It alone counts, times, caches and writes the ledger."""

import json
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .corpus import Corpus, read_arrow, write_arrow
from .errors import SomaliWebError
from .ingest import Ingested, require_records
from .ledger import EDITED_SCHEMA, ROW_GROUP_BYTES, write_ledger
from .runner import Runner
from .stages.verdict import Verdict
from .store import Store, code_digest, digest
from .workers import Workers


@dataclass(frozen=True)
class Stage:
    name: str
    judge: Callable[[Corpus, Runner], Verdict]
    depends_on: Any = None  # all that the verdict depends on beside the corpus and the code, as JSON
    part_of: str | None = None  # the later stage for which it only measures, and under which it is reported


@dataclass(frozen=True)
class StageResult:
    name: str
    folder: Path

    @cached_property
    def summary(self) -> dict[str, Any]:
        """The stage's entry in a manifest: its counts, its `rules` and `edits` in words, and its stats as `facts`."""
        return json.loads((self.folder / "summary.json").read_text())

    @property
    def findings(self) -> dict[str, Any]:
        return json.loads((self.folder / "findings.json").read_text())

    @property
    def columns(self) -> pa.Table:
        """The stage's side columns and `keep`, for every document that it saw."""
        return read_arrow(self.folder / "columns")

    def apply(self, corpus: Corpus) -> Corpus:
        if rewritten := sorted(self.folder.glob("*.arrow")):
            corpus = Corpus(rewritten, np.arange(len(corpus)), corpus.columns)
        added = self.columns
        return corpus.with_columns(dict(zip(added.column_names, added.columns))).filter(added["keep"].to_numpy())


@dataclass(frozen=True)
class PipelineRun:
    inputs: Sequence[Ingested]
    stages: Sequence[StageResult]
    corpus: Corpus
    key: str

    def stage(self, name: str) -> StageResult | None:
        return next((stage for stage in self.stages if stage.name == name), None)

    def require_documents(self, headline: str = "Every document was removed, so there is nothing to release.") -> None:
        if not len(self.corpus):
            lines = [
                f"  {stage.name} removed {count:,} from {source}: {stage.summary['rules'][reason]}"
                for stage in self.stages
                for source, reasons in stage.summary["removed"].items()
                for reason, count in reasons.items()
            ]
            raise SomaliWebError("\n".join([headline, *lines]))

    def describe_inputs(self) -> list[dict[str, Any]]:
        """For a manifest."""
        return [
            item.source.describe() | {key: item.stats[key] for key in ("records", "bytes", "unreadable")}
            for item in self.inputs
        ]

    def ledgers(self, kind: str = "removed") -> dict[str, Path]:
        folders = {f"0-read-{item.source.name}": item.folder for item in self.inputs}
        folders |= {f"{number}-{stage.name}": stage.folder for number, stage in enumerate(self.stages, 1)}
        files = {f"{name}.parquet": folder / f"{kind}.parquet" for name, folder in folders.items()}
        return {name: file for name, file in files.items() if file.exists()}


def run_stages(inputs: Sequence[Ingested], stages: Sequence[Stage], store: Store, workers: Workers) -> PipelineRun:
    """Stops early if a stage leaves nothing."""
    corpus = require_records(inputs)
    key = digest(code_digest(), [item.key for item in inputs])
    results: list[StageResult] = []
    early_stats: dict[str, dict[str, Any]] = {}
    for stage in stages:
        key = digest(key, stage.name, stage.depends_on)
        make = partial(_run, stage, corpus, workers, early_stats.get(stage.name, {}))
        result = StageResult(stage.name, store.get_or_make(stage.name, key, make))
        if stage.part_of:
            early_stats[stage.part_of] = result.summary["facts"]
        else:
            results.append(result)
        if not len(corpus := result.apply(corpus)):
            break
    return PipelineRun(inputs, results, corpus, key)


def _run(stage: Stage, corpus: Corpus, workers: Workers, early_stats: dict[str, Any], folder: Path) -> None:
    with tempfile.TemporaryDirectory(dir=folder.parent, ignore_cleanup_errors=True) as scratch:
        verdict = stage.judge(corpus, Runner(Path(scratch), workers, stage.name))
        for file in verdict.rewritten:
            file.rename(folder / file.name)
        write_arrow(pa.table({**verdict.columns, "keep": verdict.keep}), folder / "columns")
    rules = {removal.reason: removal.rule for removal in verdict.removals}
    is_draft = any(removal.kept is not None and len(removal.positions) for removal in verdict.removals)
    codec = "none" if is_draft else "lz4"  # `name_kept_copies` writes it again
    write_ledger(_removed_rows(stage.name, corpus, verdict), rules, folder / "removed.parquet", codec=codec)
    edits = {name: change.sentence for name, change in verdict.changes.items()}
    write_ledger(_edited_rows(corpus, verdict), edits, folder / "edited.parquet", EDITED_SCHEMA)
    removed: dict[str, dict[str, int]] = {}
    sources = corpus.column("source")
    for removal in verdict.removals:
        for entry in pc.value_counts(sources.take(removal.positions)).to_pylist():
            removed.setdefault(entry["values"], {})[removal.reason] = entry["counts"]
    counts = {"input": len(corpus), "output": int(verdict.keep.sum())}
    limits = {reason: limit._asdict() for reason, limit in verdict.limits.items()}
    described = {"rules": rules, "limits": limits, "edits": edits, "facts": early_stats | verdict.stats}
    summary = {"name": stage.name, **counts, "removed": removed, **described}
    (folder / "summary.json").write_text(json.dumps(summary))
    (folder / "findings.json").write_text(json.dumps(verdict.findings))


def _removed_rows(stage: str, corpus: Corpus, verdict: Verdict) -> Iterator[pa.Table]:
    ids = corpus.column("id")
    for removal in verdict.removals:
        for batch in corpus.batches(removal.positions, ROW_GROUP_BYTES):
            blank = pa.nulls(len(batch), pa.string())
            yield (
                corpus.take(batch, ["id", "source", "text", "url"])
                .append_column("stage", pa.repeat(stage, len(batch)))
                .append_column("reason", pa.repeat(removal.reason, len(batch)))
                .append_column("value", blank if removal.values is None else pa.array(removal.values[batch]))
                .append_column("kept_id", blank)  # known only at the end: see `ledger.name_kept_copies`
                .append_column("copy_of", blank if removal.kept is None else ids.take(removal.kept[batch]))
            )


def _edited_rows(corpus: Corpus, verdict: Verdict) -> Iterator[pa.Table]:
    """With the text as it was, so that `explain` and the report can show what changed."""
    if not verdict.changes:
        return
    names, marks = pa.array(list(verdict.changes)), np.array([change.where for change in verdict.changes.values()]).T
    for batch in corpus.batches(np.flatnonzero(marks.any(axis=1)), ROW_GROUP_BYTES):
        edits = pa.ListArray.from_arrays(
            np.append(0, np.cumsum(marks[batch].sum(axis=1))), names.take(marks[batch].nonzero()[1])
        )
        yield corpus.take(batch, ["id", "source", "text"]).append_column("edits", edits)
