"""All that the line model sees of some lines: their words, as numbers, and their shape."""

from collections.abc import Sequence

import numpy as np

from somaliweb.builder import somali
from somaliweb.builder.kernels import hashing
from somaliweb.builder.kernels.sets import Counts, Tally
from somaliweb.builder.kernels.texts import Ragged, as_texts

from .lines import Lines
from .shape import Shape

COMMON_WORDS = 120  # the first of the vocabulary, which any two lines may share
GRAMMAR = [somali.listed(f"words.grammar.{kind}") for kind in ("focus_markers", "declaratives", "linkers")]


class Vocabulary:
    """Words are numbered from 1, the commonest first. An unknown word has 0."""

    def __init__(self, words: Sequence[str]) -> None:
        self.words = words
        # A word of the grammar counts even if the model has no weights for it. It is numbered after the others.
        listed = [[word.lower().replace("'", "") for word in kind] for kind in GRAMMAR]
        known = [*words, *sorted(set().union(*listed).difference(words))]
        self.numbers = Counts(Tally(hashing.bare_words(as_texts(known)).values, np.arange(len(known)) + 1))
        self.grammar = [np.isin(["", *known], kind).astype(np.int16) for kind in listed]


class Reading:
    def __init__(self, lines: Lines, vocabulary: Vocabulary) -> None:
        words = hashing.bare_words(lines.texts)
        numbers, counts = vocabulary.numbers[words.values], words.lengths
        self.lines, self.numbers = lines, Ragged(numbers, words.bounds)
        grammar = list(map(self.numbers.weigh, vocabulary.grammar))
        numbers *= numbers <= len(vocabulary.words)
        is_unknown = numbers == 0
        self.telling = Ragged(words.values * (is_unknown | (numbers > COMMON_WORDS)), words.bounds)  # or else 0
        # Two rows, with the numbers of each line's first and last word.
        self.outer_words = np.append(numbers, 0)[np.where(counts, [words.bounds[:-1], words.bounds[1:] - 1], -1)]
        self.word_share = np.maximum(counts, 1) ** -0.6  # how much each word of a line counts
        self.unknown_share = words.sums(is_unknown) / (counts + 1)
        self.shape = Shape(lines, counts, *grammar)
