"""How the items that a set knows lie among the others."""

import numpy as np

from .compiling import inlined, kernel
from .sets import Counts, count_at, count_of
from .texts import Ragged


def count_known(items: Ragged, known: Counts) -> np.ndarray:
    return count_known_and_gaps(items, known, 1)[0]


def count_known_and_gaps(items: Ragged, known: Counts, least_gap: int) -> tuple[np.ndarray, np.ndarray]:
    """For each document, how many hashes are known, and how many stand in long enough runs of unknown ones."""
    return _count(*items, known.slots, least_gap)


def count_stranded(items: Ragged, strangers: Counts, hosts: Counts, reach: int) -> np.ndarray:
    """For each document, how many strangers stand beside a host, with no other stranger within reach."""
    return _stranded(*items, strangers.slots, hosts.slots, reach)


@kernel
def _count(values: np.ndarray, bounds: np.ndarray, slots: np.ndarray, least_gap: int) -> tuple[np.ndarray, np.ndarray]:
    known, in_gaps = np.zeros(len(bounds) - 1, np.int64), np.zeros(len(bounds) - 1, np.int64)
    for row in range(len(known)):
        hits = gap = total = 0
        for at in range(bounds[row], bounds[row + 1]):  # no branch: the processor cannot guess a hit
            hit = bool(count_at(slots, values, at))
            hits += hit
            gap = (gap + 1) * (1 - hit)
            total += (gap > least_gap) + (gap == least_gap) * least_gap
        known[row], in_gaps[row] = hits, total
    return known, in_gaps


@inlined
def _has_near(slots: np.ndarray, keys: np.ndarray, at: int, reach: int) -> bool:
    found = False
    for other in range(max(at - reach, 0), min(at + reach + 1, len(keys))):
        found |= other != at and bool(count_of(slots, keys[other]))
    return found


@kernel
def _stranded(
    values: np.ndarray, bounds: np.ndarray, strangers: np.ndarray, hosts: np.ndarray, reach: int
) -> np.ndarray:
    counts = np.zeros(len(bounds) - 1, np.int64)
    for row in range(len(counts)):
        keys = values[bounds[row] : bounds[row + 1]]
        for at in range(len(keys)):
            if count_of(strangers, keys[at]):
                counts[row] += _has_near(hosts, keys, at, 1) and not _has_near(strangers, keys, at, reach)
    return counts
