"""The two calls to `datasets` by which every stage works: batched `map` to measure, and batched `filter` to remove."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

if TYPE_CHECKING:
    import datasets

BATCH_ROWS = 1500  # fewer cost more in calls, and more leave the processor's cache
FILTER_ROWS = 100_000
UNCACHED = "somaliweb"  # a fingerprint. Ours is the store's key: that of `datasets` misses changes in imported code


def map_batches(function: Callable[[pa.Table], pa.Table | None], rows: pa.Table, target: Path | None = None) -> None:
    """What the function returns, if anything, is written to `target`."""
    with _as_dataset(rows) as dataset:
        dataset.map(
            function,
            batched=True,
            batch_size=BATCH_ROWS,
            writer_batch_size=BATCH_ROWS,
            cache_file_name=target and str(target),
            new_fingerprint=UNCACHED,
        )


def filter_rows(keep: np.ndarray) -> np.ndarray:
    """The positions of the rows that stay. Only the verdicts are filtered, so no text is copied."""
    with _as_dataset(pa.table({"keep": keep})) as dataset:
        kept = dataset.filter(
            lambda batch: batch["keep"].to_numpy().tolist(),
            batched=True,
            batch_size=FILTER_ROWS,
            new_fingerprint=UNCACHED,
        )
    # Reading a column of positions through this index would take a slice of the table for each row.
    return kept._indices["indices"].to_numpy().astype(np.int64)


@contextmanager
def _as_dataset(rows: pa.Table) -> Iterator["datasets.Dataset"]:
    import datasets  # `somaliweb.clean` starts sooner without it

    bars_were_on = datasets.is_progress_bar_enabled()
    datasets.disable_progress_bars()  # or there would be one for every file
    try:
        dataset = datasets.Dataset(rows, fingerprint=UNCACHED)
        dataset.set_format("arrow")
        yield dataset
    except ValueError as error:  # the cleaning up after a full disk or Ctrl-C fails, and hides the cause
        if isinstance(error.__context__, OSError | KeyboardInterrupt):
            raise error.__context__ from None
        raise
    finally:
        if bars_were_on:
            datasets.enable_progress_bars()
