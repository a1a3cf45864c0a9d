"""Shingles, MinHash signatures, exact Jaccard similarity, and the joining of similar documents into clusters."""

from functools import cache

import numpy as np

from . import hashing
from .compiling import inlined, kernel
from .texts import Ragged, Texts


def word_grams(texts: Texts, n: int) -> Ragged:
    """The lower-cased word n-grams of each text. A shorter text is one."""
    return hashing.ngrams(hashing.words(texts), n, pad=True)


@cache
def permutations(count: int, seed: int) -> np.ndarray:
    from datasketch import MinHash  # half a second to import, which cached builds need not pay

    return np.array(MinHash(num_perm=count, seed=seed).permutations, np.uint32)


def minhash(sets: Ragged, permutation: np.ndarray) -> np.ndarray:
    """One signature a row. It equals datasketch's when its `hashfunc` gives a shingle's upper 32 bits."""
    return _minhash(*sets, permutation[0], permutation[1])


@kernel
def _minhash(values: np.ndarray, bounds: np.ndarray, factors: np.ndarray, terms: np.ndarray) -> np.ndarray:
    signatures = np.empty((len(bounds) - 1, len(factors)), np.uint32)
    for row in range(len(signatures)):
        members = values[bounds[row] : bounds[row + 1]]
        mixed = np.empty(len(members), np.uint32)
        for at in range(len(members)):  # MurmurHash3's finalizer
            value = np.uint32(members[at] >> np.uint64(32))
            value = np.uint32(np.uint32(value ^ value >> np.uint32(16)) * np.uint32(0x85EBCA6B))
            value = np.uint32(np.uint32(value ^ value >> np.uint32(13)) * np.uint32(0xC2B2AE35))
            mixed[at] = value ^ value >> np.uint32(16)
        for column in range(len(factors)):
            factor, term, least = factors[column], terms[column], np.uint32(0xFFFFFFFF)
            for at in range(len(mixed)):
                least = min(least, np.uint32(factor * mixed[at] + term))
            signatures[row, column] = least
    return signatures


@kernel
def count_shared(own: np.ndarray, other: np.ndarray, least: float) -> int:
    """How many members two sorted sets share. It gives up, with too few, once `least` is out of reach."""
    left = right = shared = 0
    while left < len(own) and right < len(other) and shared + len(own) - left >= least:
        one, another = own[np.uint64(left)], other[np.uint64(right)]
        shared += one == another
        left += one <= another
        right += one >= another
    return shared


@kernel
def jaccard(first: np.ndarray, second: np.ndarray) -> float:
    """The exact similarity of two sorted sets."""
    shared = count_shared(first, second, 0.0)
    return shared / max(len(first) + len(second) - shared, 1)


@inlined
def _root(parents: np.ndarray, row: int) -> int:
    while parents[row] != row:
        parents[row] = parents[parents[row]]
        row = parents[row]
    return row


@inlined
def _agreement(first: np.ndarray, second: np.ndarray) -> int:
    equal = 0
    for column in range(len(first)):
        equal += first[column] == second[column]
    return equal


@kernel
def join_buckets(
    buckets: Ragged, signatures: np.ndarray, sets: Ragged, parents: np.ndarray, threshold: float, window: int
) -> int:
    """Join, in the forest `parents`, the members of each bucket whose exact Jaccard reaches the threshold.

    A member meets the `window` members before it, which keeps a flood of look-alikes linear.
    Returns how many buckets were larger than that and did not end as one cluster.
    """
    columns = signatures.shape[1]
    # A pair at the threshold falls five standard deviations short of its expected agreement too rarely to matter.
    least_equal = threshold * columns - 5 * np.sqrt(columns * threshold * (1 - threshold))
    crowded = 0
    for bucket in range(len(buckets.bounds) - 1):
        members = buckets.values[buckets.bounds[bucket] : buckets.bounds[bucket + 1]]
        for position in range(1, len(members)):
            row = members[position]
            for other in members[max(position - window, 0) : position]:
                root, other_root = _root(parents, row), _root(parents, other)
                if root == other_root or _agreement(signatures[row], signatures[other]) < least_equal:
                    continue
                own = sets.values[sets.bounds[row] : sets.bounds[row + 1]]
                if jaccard(own, sets.values[sets.bounds[other] : sets.bounds[other + 1]]) >= threshold:
                    parents[max(root, other_root)] = min(root, other_root)
        if len(members) > window + 1:
            split = False
            for row in members:
                split |= _root(parents, row) != _root(parents, members[0])
            crowded += split
    for row in range(len(parents)):
        parents[row] = _root(parents, row)
    return crowded
