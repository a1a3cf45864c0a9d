"""Computing over a corpus, a file to a worker and a batch at a time."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, pairwise
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa

from somaliweb.builder.kernels.texts import Texts, as_texts

from .batches import map_batches
from .corpus import Columns, Corpus, Files, Shard, read_arrow
from .processes import release_memory
from .progress import track
from .workers import Workers

Result = TypeVar("Result")
BatchFunction = Callable[[pa.Table], Columns]


@dataclass(frozen=True)
class Runner:
    scratch: Path
    workers: Workers = field(default_factory=Workers)
    label: str = "working"

    def map(
        self,
        function: BatchFunction,
        corpus: Corpus,
        whole: bool = False,
        consume: bool = False,
        beside: Sequence[str] = (),
    ) -> Corpus:
        """The function's columns for every document, on disk.

        The function sees only `text`, unless it asks for `whole` rows. It may `consume` scratch files.
        Where the corpus has a side column that `beside` names, the function sees it in place of the stored one.
        """
        folder = Path(tempfile.mkdtemp(dir=self.scratch))
        task = partial(_map_shard, function, whole, folder)
        shards, files = corpus.shards(), []
        ends = np.cumsum([live.sum() for _, live in shards])
        own = {name: corpus.columns[name] for name in beside if name in corpus.columns}
        # A slice would be pickled with all of its column.
        sides = [{name: own[name].take(np.arange(*rows)) for name in own} for rows in pairwise([0, *ends])]
        for file, (used, _) in zip(self.each(task, list(enumerate(zip(shards, sides)))), shards, strict=True):
            files.append(file)
            if consume:
                used.unlink()
        return Corpus(Files(files), np.arange(len(corpus)))

    def scan(self, function: Callable[[Texts], Result], corpus: Corpus) -> Iterator[Result]:
        """The function's result for each batch of texts, in order."""
        return chain.from_iterable(self.each(partial(_scan_shard, function), corpus.shards()))

    def each(self, task: Callable[[Any], Result], items: Sequence[Any]) -> Iterator[Result]:
        release_memory()
        return track(self.workers.map(task, items, self.scratch), self.label, len(items))


def _map_shard(function: BatchFunction, whole: bool, folder: Path, numbered: tuple[int, tuple[Shard, Columns]]) -> Path:
    """Safe to run again, as a cluster does after losing a worker: the result gets its name only when whole."""
    number, (shard, sides) = numbered
    rows = _live_rows(shard, whole)
    for side, column in sides.items():
        rows = rows.set_column(rows.column_names.index(side), side, column)
    name = f"{number:06}.arrow"
    draft = Path(tempfile.mkdtemp(dir=folder)) / name
    map_batches(lambda batch: pa.table(dict(function(batch))), rows, draft)
    return draft.replace(folder / name)


def _scan_shard(function: Callable[[Texts], Result], shard: Shard) -> list[Result]:
    results: list[Result] = []
    map_batches(lambda batch: results.append(function(as_texts(batch["text"]))), _live_rows(shard, whole=False))
    return results


def _live_rows(shard: Shard, whole: bool) -> pa.Table:
    file, live = shard
    rows = read_arrow(file) if whole else read_arrow(file).select(["text"])
    return rows if live.all() else rows.filter(live)
