"""Two bits for each of many hashes. It is small enough to stay near the processor, and stops most strangers."""

import numpy as np

from .compiling import inlined, kernel
from .memory import prefetch
from .sets import LOOK_AHEAD


@inlined
def _place(sieve: np.ndarray, key: np.uint64) -> np.uint64:
    """By its middle bits: the lowest is always set, and the highest are alike among the smallest hashes."""
    return key >> np.uint64(20) & np.uint64(len(sieve) - 1)


@inlined
def _bits(key: np.uint64) -> np.uint64:
    one, last = np.uint64(1), np.uint64(63)
    return one << (key >> np.uint64(2) & last) | one << (key >> np.uint64(8) & last)


@kernel
def fill(sieve: np.ndarray, keys: np.ndarray) -> None:
    """The sieve's length is a power of two."""
    for key in keys:
        sieve[_place(sieve, key)] |= _bits(key)


@kernel
def passing(sieve: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """The positions of all the keys that it was filled with, and of a few strangers."""
    found, count = np.empty(len(keys) + 1, np.int64), np.uint64(0)
    for at in range(len(keys)):
        prefetch(sieve, _place(sieve, keys[np.uint64(min(at + LOOK_AHEAD, len(keys) - 1))]))
        found[count] = at
        count += np.uint64(~sieve[_place(sieve, keys[at])] & _bits(keys[at]) == 0)
    return found[:count]
