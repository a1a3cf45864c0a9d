"""Choosing which of many alike documents stay, so that each one that goes is like one that stays.

A document's *anchors* are the few smallest hashes of its phrases, which makes them a random sample of it. Another
document that holds most of its text must hold most of its anchors too, so only such holders are compared with it.
"""

from typing import NamedTuple

import numpy as np

from .compiling import kernel
from .similarity import count_shared
from .texts import Ragged

ANCHORS = 10


class Likeness(NamedTuple):
    jaccard: float
    containment: float
    least_contained: int  # shingles; a shorter text may lie in a longer one by chance
    least_anchors: float  # the share of its anchors that a document like it surely holds
    window: int  # the holders of one anchor that are met, which keeps a flood of look-alikes linear


def smallest(items: Ragged, count: int) -> Ragged:
    """Each document's smallest distinct hashes, in order."""
    return Ragged(*_smallest(*items, count))


@kernel
def _smallest(values: np.ndarray, bounds: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    out, out_bounds = np.empty(count * len(bounds), np.uint64), np.zeros_like(bounds)
    for row in range(len(bounds) - 1):
        least, size = out[out_bounds[row] :], 0
        for value in values[bounds[row] : bounds[row + 1]]:
            if (size < count or value < least[count - 1]) and value not in least[:size]:
                at = min(size, count - 1)
                while at and least[at - 1] > value:
                    least[at], at = least[at - 1], at - 1
                least[at], size = value, min(size + 1, count)
        out_bounds[row + 1] = out_bounds[row] + size
    return out[: out_bounds[-1]], out_bounds


@kernel
def _of(items: Ragged, row: int) -> np.ndarray:
    return items.values[items.bounds[row] : items.bounds[row + 1]]


@kernel
def _share_if_like(own: np.ndarray, other: np.ndarray, like: Likeness) -> float:
    least = like.jaccard * (len(own) + len(other)) / (1 + like.jaccard)
    if len(own) >= like.least_contained:
        least = min(least, like.containment * len(own))
    least -= 1e-9
    shared = count_shared(own, other, least)
    return shared / len(own) if shared >= max(least, 1) else 0.0


@kernel
def choose(
    order: np.ndarray, held: Ragged, sets: Ragged, like: Likeness
) -> tuple[np.ndarray, np.ndarray, np.ndarray, int]:
    """Take documents in `order`. Each goes if it is like one that has stayed, by their sorted `sets`.

    `held` numbers the anchors that each one holds, of anyone's, in the order of their hashes. Its own come first.
    Returns for each document the one that stays in its place, and the share of it that lies there; which were compared;
    and how many met a full window in vain. With empty sets nothing goes, and that tells which sets are needed.
    """
    documents = len(held.bounds) - 1
    kept, shares, compared = np.arange(documents), np.zeros(documents), np.zeros(documents, np.bool_)
    # For each anchor, a linked list of the documents that have stayed and hold it, the latest first.
    latest = np.full(held.values.max() + 1 if len(held.values) else 0, -1, np.int32)
    before, holder = np.empty(len(held.values), np.int32), np.empty(len(held.values), np.int32)
    met_by = np.full(documents, -1, np.int32)
    crowded = 0
    for row in order:
        own, is_crowded = _of(held, row)[:ANCHORS], False
        least = max(int(like.least_anchors * len(own)), 1)
        for anchor in own:
            entry, steps = latest[anchor], 0
            while entry >= 0 and steps < like.window and kept[row] == row:
                other, entry, steps = holder[entry], before[entry], steps + 1
                if met_by[other] != row and count_shared(own, _of(held, other), least) >= least:
                    compared[row] = compared[other] = True
                    shares[row] = _share_if_like(_of(sets, row), _of(sets, other), like)
                    kept[row] = other if shares[row] else row
                met_by[other] = row
            is_crowded = is_crowded or bool(entry >= 0)
        if kept[row] == row:
            crowded += int(is_crowded and compared[row])
            for place in range(held.bounds[row], held.bounds[row + 1]):
                anchor = held.values[place]
                before[place], holder[place], latest[anchor] = latest[anchor], row, place
    return kept, shares, compared, crowded
