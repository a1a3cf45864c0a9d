"""Runs stages in order. It alone counts, times, caches and keeps the books."""

import json
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from .batches import filter_rows
from .corpus import Columns, Corpus, Files, read_arrow, value_counts, write_arrow
from .ledger import CUT_LINES
from .runner import Runner
from .store import Store, digest
from .verdict import Removal, Verdict, is_curated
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
    input_files: Files  # the `row` of an entry in `removed` or `edited` counts through these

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

    @property
    def removed(self) -> pa.Table:
        return read_arrow(self.folder / "removed")

    @property
    def edited(self) -> pa.Table:
        return read_arrow(self.folder / "edited")

    @cached_property
    def rewritten(self) -> Files:
        """Every document as the stage left it, the removed ones too. Empty if it edits no text."""
        return Files(sorted(self.folder.glob("*.arrow")))

    def apply(self, corpus: Corpus) -> Corpus:
        if self.rewritten:
            corpus = Corpus(self.rewritten, np.arange(len(corpus)), corpus.columns)
        added = self.columns
        measured = corpus.with_columns(dict(zip(added.column_names, added.columns)))
        return measured.select(np.load(self.folder / "kept.npy"))


def run_pipeline(
    corpus: Corpus, key: str, stages: Sequence[Stage], store: Store, workers: Workers
) -> tuple[list[StageResult], Corpus, str]:
    """Each stage's result, and what is left, with its key. Stops early if a stage leaves nothing."""
    results: list[StageResult] = []
    early_stats: dict[str, dict[str, Any]] = {}
    for stage in stages:
        key = digest(key, stage.name, stage.depends_on)
        make = partial(_run, stage, corpus, workers, early_stats.get(stage.name, {}))
        result = StageResult(stage.name, store.get_or_make(stage.name, key, make), corpus.files)
        if stage.part_of:
            early_stats[stage.part_of] = result.summary["facts"]
        else:
            results.append(result)
        if not len(corpus := result.apply(corpus)):
            break
    return results, corpus, key


def _run(stage: Stage, corpus: Corpus, workers: Workers, early_stats: dict[str, Any], folder: Path) -> None:
    with tempfile.TemporaryDirectory(dir=folder.parent, ignore_cleanup_errors=True) as scratch:
        verdict = stage.judge(corpus, Runner(Path(scratch), workers, stage.name)).spare(is_curated(corpus))
        for file in verdict.rewritten:
            file.rename(folder / file.name)
        write_arrow(pa.table({**verdict.columns, "keep": verdict.keep}), folder / "columns")
    np.save(folder / "kept.npy", filter_rows(verdict.keep) if verdict.removals else np.arange(len(corpus)))
    write_arrow(_removed(stage.name, corpus, verdict.removals), folder / "removed")
    write_arrow(_edited(corpus, verdict), folder / "edited")
    rules = {removal.reason: removal.rule for removal in verdict.removals}
    edits = {name: change.sentence for name, change in verdict.changes.items()}
    removed: dict[str, dict[str, int]] = {}
    sources = corpus.column("source")
    for removal in verdict.removals:
        for source, count in value_counts(sources.take(removal.positions)).items():
            removed.setdefault(source, {})[removal.reason] = count
    counts = {"input": len(corpus), "output": int(verdict.keep.sum())}
    limits = {reason: limit._asdict() for reason, limit in verdict.limits.items()}
    described = {"rules": rules, "limits": limits, "edits": edits, "facts": early_stats | verdict.stats}
    summary = {"name": stage.name, **counts, "removed": removed, **described}
    (folder / "summary.json").write_text(json.dumps(summary))
    (folder / "findings.json").write_text(json.dumps(verdict.findings))


def _removed(stage: str, corpus: Corpus, removals: Sequence[Removal]) -> pa.Table:
    ids, positions = corpus.column("id"), []
    columns: dict[str, list[pa.Array]] = {"stage": [], "reason": [], "value": [], "copy_of": []}
    for reason, _, own, values, kept in removals:
        blank = pa.nulls(len(own), pa.string())
        positions += own.tolist()
        columns["stage"].append(pa.repeat(stage, len(own)))
        columns["reason"].append(pa.repeat(reason, len(own)))
        columns["value"].append(blank if values is None else pa.array(values[own]).cast(pa.string()))
        columns["copy_of"].append(blank if kept is None else ids.take(kept[own]))
    described = {name: pa.chunked_array(chunks, pa.string()) for name, chunks in columns.items()}
    return _entries(corpus, np.array(positions, np.int64), described)


def _edited(corpus: Corpus, verdict: Verdict) -> pa.Table:
    marks = np.array([change.where for change in verdict.changes.values()], bool).reshape(-1, len(corpus)).T
    positions = np.flatnonzero(marks.any(axis=1))
    names = pa.array(list(verdict.changes), pa.string()).take(marks.nonzero()[1])
    edits = pa.ListArray.from_arrays(np.append(0, np.cumsum(marks[positions].sum(axis=1))), names)
    cut_lines = (
        verdict.cut_lines.filter(marks.any(axis=1)) if verdict.cut_lines else pa.nulls(len(positions), CUT_LINES)
    )
    return _entries(corpus, positions, {"edits": edits, "cut_lines": cut_lines})


def _entries(corpus: Corpus, positions: np.ndarray, described: Columns) -> pa.Table:
    """For a ledger. The texts, as they were before this stage, stay where they are until it is written."""
    who = corpus.take(positions, ["id", "source", "url"])
    return pa.table({"row": corpus.rows[positions], **dict(zip(who.column_names, who.columns)), **described})
