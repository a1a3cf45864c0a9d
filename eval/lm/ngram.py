"""An n-gram model with interpolated Kneser-Ney smoothing, in numpy.

Each n-gram is packed into one integer, its last token lowest.
So `gram // size` is its context, and `gram % size ** k` its last k.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

ORDER = 4
DISCOUNT = 0.8


class Level(NamedTuple):
    grams: np.ndarray  # sorted
    cumulative: np.ndarray  # their counts, summed from 0


class NgramModel:
    def __init__(self, tokens: np.ndarray, size: int, _seed: int = 0) -> None:
        self.size = size
        grams, counts = np.unique(self._pack(tokens), return_counts=True)
        self.levels = [Level(grams, np.append(0, np.cumsum(counts)))]
        for length in range(ORDER - 1, 0, -1):  # a shorter gram counts the different tokens that it follows
            grams, counts = np.unique(grams % size**length, return_counts=True)
            self.levels.insert(0, Level(grams, np.append(0, np.cumsum(counts))))

    def bits(self, items: Sequence[np.ndarray]) -> np.ndarray:
        """What each item costs. Its first token is only context."""
        probabilities = self._probabilities(np.concatenate([self._pack(item) for item in items]))
        owners = np.repeat(np.arange(len(items)), [len(item) - 1 for item in items])
        return np.bincount(owners, -np.log2(probabilities), len(items))

    def _pack(self, tokens: np.ndarray) -> np.ndarray:
        """The n-gram that ends at each token but the first, which also stands for all before it."""
        padded = np.concatenate([np.repeat(tokens[:1], ORDER - 2), tokens])
        grams = np.zeros(len(tokens) - 1, np.int64)
        for shift in range(ORDER):
            grams *= self.size
            grams += padded[shift : shift + len(grams)]
        return grams

    def _probabilities(self, packed: np.ndarray) -> np.ndarray:
        probabilities = np.full(len(packed), 1 / self.size)
        for length, (grams, cumulative) in enumerate(self.levels, 1):
            gram, numbers = np.unique(packed % self.size**length, return_inverse=True)  # searches are quick in order
            first = gram - gram % self.size  # of all the grams with this context
            edges = first, first + self.size, gram, gram + 1
            start, end, at, after = (np.searchsorted(grams, edge)[numbers] for edge in edges)
            count, total = cumulative[after] - cumulative[at], cumulative[end] - cumulative[start]
            smoothed = np.maximum(count - DISCOUNT, 0) + DISCOUNT * (end - start) * probabilities
            probabilities = np.where(total > 0, smoothed / np.maximum(total, 1), probabilities)
        return probabilities
