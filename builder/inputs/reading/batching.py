"""Records, pages or files, gathered into batches by their size."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import TypeVar

OVERHEAD = 300  # bytes, of each item
Item = TypeVar("Item")


def batches_of(items: Iterable[Item], size_of: Callable[[Item], int], sizes: Iterable[int]) -> Iterator[list[Item]]:
    """Each has about as many bytes as the next of the `sizes`."""
    for first, left in zip(items := iter(items), sizes):
        batch = []
        for item in chain([first], items):
            batch.append(item)
            if (left := left - size_of(item) - OVERHEAD) <= 0:
                break
        yield batch
