"""Sets of hashes, in open-addressed tables where 0 marks a free slot, and the 5-gram coverage built on them."""

import numpy as np

from .hashing import ONE, WEIGHTS, ZERO
from .texts import Ragged, Texts, decode, inlined, kernel, utf8

GRAM = 5


class Counts:
    """How often each hash was seen: `Counts(seen)[hashes]` is an array of counts, with 0 for a stranger."""

    def __init__(self, seen: np.ndarray, at_least: int = 1) -> None:
        if at_least > 1:  # rare ones go first, as counting them would take most of the memory
            seen = np.sort(seen)
            seen = seen[at_least - 1 :][seen[at_least - 1 :] == seen[: 1 - at_least]]
        keys, counts = np.unique(seen, return_counts=True)
        counts += at_least - 1
        wanted = np.flatnonzero(keys)
        # The commonest go in first, so that most look-ups end at their first slot.
        wanted = wanted[np.argsort(-np.minimum(counts[wanted], 30_000).astype(np.int16), kind="stable")]
        self.distinct = len(wanted)
        size = 1 << max(3 * len(wanted), min(16 * len(wanted), 1 << 20)).bit_length()  # sparse, so that few collide
        self.slots, self.counts = np.zeros(size, np.uint64), np.zeros(size, np.int32)  # numpy asks for huge pages
        _fill(self.slots, self.counts, keys[wanted], counts[wanted])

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
def _first_slot(slots: np.ndarray, key: np.uint64) -> np.uint64:
    return (key >> np.uint64(32)) * np.uint64(len(slots)) >> np.uint64(32)


@inlined
def _slot(slots: np.ndarray, key: np.uint64) -> np.uint64:
    """Where the key is, or the free slot where it would go."""
    slot = _first_slot(slots, key)
    while min(slots[slot], slots[slot] ^ key) != ZERO:
        slot = (slot + ONE) & np.uint64(len(slots) - 1)
    return slot


@kernel
def _fill(slots: np.ndarray, values: np.ndarray, keys: np.ndarray, counts: np.ndarray) -> None:
    for index in range(len(keys)):
        slot = _slot(slots, keys[index])
        slots[slot], values[slot] = keys[index], counts[index]


@kernel
def _look_up(slots: np.ndarray, values: np.ndarray, keys: np.ndarray) -> np.ndarray:
    found = np.empty(len(keys), np.int32)
    is_settled = np.empty(len(keys), np.bool_)
    for index in range(len(keys)):  # with no branch in the loop, the waits for memory overlap
        slot = _first_slot(slots, keys[index])
        found[index] = values[slot]
        is_settled[index] = (slots[slot] == keys[index]) | (slots[slot] == ZERO)
    for unsettled in np.flatnonzero(~is_settled):
        found[unsettled] = values[_slot(slots, keys[unsettled])]
    return found


@kernel
def _copy_distinct(keys: np.ndarray, out: np.ndarray) -> int:
    room = 16
    while room < 4 * len(keys):  # so that the first probe is nearly always the last
        room *= 2
    slots = np.zeros(room, np.uint64)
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
    points = np.empty(len(text), np.uint32)
    at = size = 0
    while at < len(text):
        point, at = decode(text, at)
        points[np.uint64(size)] = point
        size += 1
    grams = np.empty(max(size - GRAM + 1, 0), np.uint64)
    for start in range(len(grams)):
        state = ZERO
        for shift in range(GRAM):
            state += points[start + shift] * WEIGHTS[shift]
        grams[start] = state | ONE
    return grams


@kernel
def _character_grams(data: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    out = np.empty(len(data), np.uint64)
    size = 0
    for row in range(len(bounds) - 1):
        size += _copy_distinct(_grams_of(data[bounds[row] : bounds[row + 1]]), out[size:])
    return out[:size]


@kernel
def _coverage(data: np.ndarray, bounds: np.ndarray, slots: np.ndarray) -> np.ndarray:
    shares = np.zeros(len(bounds) - 1)
    ticked = np.zeros(len(slots) // 64 + 1, np.uint64)  # a bit for each slot that this text has met
    for row in range(len(shares)):
        grams = _grams_of(data[bounds[row] : bounds[row + 1]])
        places, at_home = np.empty_like(grams), np.empty(len(grams), np.bool_)
        for at in range(len(grams)):
            places[at] = _first_slot(slots, grams[at])
            at_home[at] = slots[places[at]] == grams[at]
        known = unknown = 0
        for at in range(len(grams)):
            if not at_home[at]:
                places[at] = _slot(slots, grams[at])
                if slots[places[at]] == ZERO:
                    grams[unknown], unknown = grams[at], unknown + 1
                    continue
            word, bit = places[at] >> np.uint64(6), ONE << (places[at] & np.uint64(63))
            known += ticked[word] & bit == ZERO
            ticked[word] |= bit
        for place in places:
            ticked[place >> np.uint64(6)] = ZERO
        shares[row] = known / max(known + _copy_distinct(grams[:unknown], places), 1)
    return shares
