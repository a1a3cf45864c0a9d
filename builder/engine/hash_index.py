"""A large set of hashes in mapped files, which all workers share and none copies."""

import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path

import numpy as np

from somaliweb.builder.kernels import searching
from somaliweb.builder.kernels.texts import Ragged

KEYS_PER_WORD = 4  # of the sieve, at most


@dataclass(frozen=True)
class HashIndex:
    folder: Path

    @classmethod
    def of(cls, batches: Iterable[np.ndarray], scratch: Path) -> "HashIndex":
        folder = Path(tempfile.mkdtemp(dir=scratch))
        with (folder / "keys").open("wb") as file:
            for hashes in chain(batches, [np.full(1, 2**64 - 1, np.uint64)]):  # so that no search runs off the end
                file.write(np.ascontiguousarray(hashes).data)
        keys = np.memmap(folder / "keys", np.uint64, "r+")
        keys.sort()
        sieve = np.memmap(folder / "sieve", np.uint64, "w+", shape=1 << (len(keys) // KEYS_PER_WORD).bit_length())
        searching.fill_sieve(np.asarray(sieve), np.asarray(keys))
        keys.flush()
        sieve.flush()
        return cls(folder)

    def __reduce__(self) -> tuple:
        return HashIndex, (self.folder,)  # without the mapped files, which pickle would copy

    @cached_property
    def _mapped(self) -> list[np.ndarray]:
        return [np.asarray(np.memmap(self.folder / name, np.uint64, "r")) for name in ("keys", "sieve")]

    def __len__(self) -> int:
        return (self.folder / "keys").stat().st_size // 8

    def known_in(self, documents: Ragged) -> Ragged:
        """For each document, the numbers of its hashes that are no strangers."""
        places, numbers = self.known(documents.values)
        return Ragged(numbers.astype(np.int32), places.searchsorted(documents.bounds))

    def known(self, hashes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The positions of the hashes that are no strangers, and their numbers: where each starts in sorted order."""
        keys, sieve = self._mapped
        likely = searching.passing(sieve, hashes)
        sought = hashes[likely]
        numbers = searching.search_sorted(keys, sought)
        is_known = keys[numbers] == sought
        return likely[is_known], numbers[is_known]

    def repeats(self, numbers: np.ndarray) -> np.ndarray:
        """How often each of some known hashes was given."""
        keys = self._mapped[0]
        return searching.search_sorted(keys, keys[numbers] + np.uint64(1)) - numbers


def distinct_numbers(documents: Ragged) -> Ragged:
    """Each document's once, and in order."""
    pairs = np.sort(documents.owners << 32 | documents.values)
    pairs = pairs[np.diff(pairs, prepend=-1) > 0]
    return Ragged(pairs.astype(np.int32), np.searchsorted(pairs >> 32, np.arange(len(documents.bounds))))
