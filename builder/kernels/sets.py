"""Sets of hashes, in open-addressed tables where 0 marks a free slot, and the 5-gram coverage built on them."""

import numpy as np

from .hashing import ONE, ZERO, extend
from .texts import Ragged, Texts, decode, inlined, kernel, utf8

GRAM = 5


class Counts:
    """How often each hash was seen: `Counts(seen)[hashes]` is an array of counts, with 0 for a stranger."""

    def __init__(self, seen: np.ndarray, at_least: int = 1) -> None:
        keys, counts = np.unique(seen, return_counts=True)
        wanted = (counts >= at_least) & (keys != 0)
        self.distinct = int(wanted.sum())
        self.slots, self.counts = _fill(keys[wanted], counts[wanted])

    def __getitem__(self, hashes: np.ndarray) -> np.ndarray:
        return _look_up(self.slots, self.counts, np.require(hashes, requirements=("C", "W")))


def distinct(items: Ragged) -> Ragged:
    """Each document's hashes without repeats, in order of first occurrence."""
    return Ragged(*_distinct(*items))


def character_grams(texts: Texts) -> np.ndarray:
    """The hashes of each text's distinct character 5-grams, joined."""
    return _character_grams(*utf8(texts))


def coverage(texts: Texts, known: Counts) -> np.ndarray:
    """The share of each text's distinct character 5-grams that are known."""
    return _coverage(*utf8(texts), known.slots)


@inlined
def _table_size(keys: int) -> int:
    size = 16
    while size < 3 * keys:  # roomy, so that the first probe is nearly always the last
        size *= 2
    return size


@inlined
def _slot(slots: np.ndarray, key: np.uint64) -> np.uint64:
    """Where the key is, or the free slot where it would go."""
    size = np.uint64(len(slots))
    slot = (key >> np.uint64(32)) * size >> np.uint64(32)
    while min(slots[slot], slots[slot] ^ key) != ZERO:
        slot = (slot + ONE) & (size - ONE)
    return slot


@kernel
def _fill(keys: np.ndarray, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    slots = np.zeros(_table_size(len(keys)), np.uint64)
    values = np.zeros(len(slots), np.int32)
    for index in range(len(keys)):
        slot = _slot(slots, keys[index])
        slots[slot], values[slot] = keys[index], counts[index]
    return slots, values


@kernel
def _look_up(slots: np.ndarray, values: np.ndarray, keys: np.ndarray) -> np.ndarray:
    found = np.empty(len(keys), np.int32)
    for index in range(len(keys)):
        found[index] = values[_slot(slots, keys[index])]
    return found


@kernel
def _copy_distinct(keys: np.ndarray, out: np.ndarray) -> int:
    slots = np.zeros(_table_size(2 * len(keys)), np.uint64)
    size = 0
    for key in keys:
        slot = _slot(slots, key)
        out[np.uint64(size)] = key
        size += slots[slot] == ZERO
        slots[slot] = key
    return size


@kernel
def _distinct(values: np.ndarray, bounds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    out, out_bounds = np.empty_like(values), np.zeros_like(bounds)
    for row in range(len(bounds) - 1):
        size = _copy_distinct(values[bounds[row] : bounds[row + 1]], out[out_bounds[row] :])
        out_bounds[row + 1] = out_bounds[row] + size
    return out[: out_bounds[-1]], out_bounds


@kernel
def _grams_of(text: np.ndarray) -> np.ndarray:
    points = np.empty(len(text), np.uint64)
    at = size = 0
    while at < len(text):
        point, at = decode(text, at)
        points[np.uint64(size)] = point
        size += 1
    grams = np.empty(max(size - GRAM + 1, 0), np.uint64)
    for start in range(len(grams)):
        state = ZERO
        for shift in range(GRAM):
            state = extend(state, points[start + shift])
        grams[start] = state | ONE
    return grams[: _copy_distinct(grams, grams)]


@kernel
def _character_grams(data: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    out = np.empty(len(data), np.uint64)
    size = 0
    for row in range(len(bounds) - 1):
        for gram in _grams_of(data[bounds[row] : bounds[row + 1]]):
            out[size] = gram
            size += 1
    return out[:size]


@kernel
def _coverage(data: np.ndarray, bounds: np.ndarray, slots: np.ndarray) -> np.ndarray:
    shares = np.zeros(len(bounds) - 1)
    for row in range(len(shares)):
        grams = _grams_of(data[bounds[row] : bounds[row + 1]])
        known = 0
        for gram in grams:
            known += slots[_slot(slots, gram)] != ZERO
        shares[row] = known / max(len(grams), 1)
    return shares
