"""Copies that are found whatever their punctuation, and when one lies inside another. See `kernels/containment.py`."""

from functools import partial

import numpy as np

from somaliweb.builder.engine.corpus import Corpus
from somaliweb.builder.engine.hash_index import HashIndex, distinct_numbers
from somaliweb.builder.engine.runner import Runner
from somaliweb.builder.engine.verdict import is_curated
from somaliweb.builder.kernels import hashing
from somaliweb.builder.kernels.containment import ANCHORS, Likeness, choose, smallest
from somaliweb.builder.kernels.similarity import jaccard
from somaliweb.builder.kernels.texts import Ragged, Texts
from somaliweb.builder.recipes.recipe import NearDedup

from . import editions
from .copies import Copies, shingle_sets

LEAST_CONTAINED = 16
SPREAD = 3.5  # standard deviations, between the anchors that a copy is expected to hold and those that it must


def find(settings: NearDedup, eligible: np.ndarray, corpus: Corpus, runner: Runner) -> Copies:
    """Only `eligible` documents go, or stay in another's place. The longest stays, or an earlier source's equal."""
    # A phrase of two shingles is seldom shared by chance, so few documents need to be compared.
    phrase_words = 2 * settings.shingle_words
    reprints = editions.find(phrase_words, settings.threshold, eligible, corpus, runner)
    eligible = eligible & (reprints.kept == np.arange(len(corpus)))
    index = HashIndex.of(runner.scan(partial(_anchors, phrase_words), corpus), runner.scratch)
    held, words = _held_by_all(phrase_words, index, corpus, runner)
    like = Likeness(
        settings.threshold, settings.containment, LEAST_CONTAINED, _least_anchors(settings), settings.window
    )
    order = _best_first(eligible, words, corpus)
    nothing = np.zeros(0, np.uint64)
    nothing.flags.writeable = False  # as the real sets are, or numba would compile twice
    compared = choose(order, held, Ragged(nothing, np.zeros_like(held.bounds)), like)[2]
    sets = shingle_sets(hashing.bare_words, settings.shingle_words, corpus, compared, runner)
    kept, shares, _, crowded = choose(order[compared[order]], held, sets, like)
    if (ranks := _promoted(words, kept, sets, settings.threshold, corpus)) is not None:
        order = _best_first(eligible & compared, ranks, corpus)
        kept, shares, _, crowded = choose(order, held, sets, like)
    return Copies(kept[reprints.kept], np.where(eligible, shares, reprints.likeness), crowded)


def _best_first(wanted: np.ndarray, lengths: np.ndarray, corpus: Corpus) -> np.ndarray:
    """A document gives way only to one before it, so a curated one never does to one that may have been cut."""
    return np.flatnonzero(wanted)[np.lexsort((-lengths[wanted], ~is_curated(corpus)[wanted]))]


def _promoted(words: np.ndarray, kept: np.ndarray, sets: Ragged, least: float, corpus: Corpus) -> np.ndarray | None:
    """The lengths, where a text that lost to a later source's near equal counts as just as long. None if none did."""
    rows, ranks = np.flatnonzero(kept > np.arange(len(kept))), words.copy()
    if len(rows):
        sources = corpus.column("source").dictionary_encode().indices.to_numpy()
        for row in rows[sources[rows] != sources[kept[rows]]]:
            if jaccard(sets.of(row), sets.of(kept[row])) >= least:
                ranks[row] = words[kept[row]]
    return ranks if (ranks != words).any() else None


def _least_anchors(settings: NearDedup) -> float:
    held = min(settings.containment, 2 * settings.threshold / (1 + settings.threshold)) ** 2
    return held - SPREAD * (held * (1 - held) / ANCHORS) ** 0.5


def _anchors(phrase_words: int, texts: Texts) -> np.ndarray:
    return smallest(hashing.ngrams(hashing.bare_words(texts), phrase_words, pad=True), ANCHORS).values


def _held_by_all(phrase_words: int, index: HashIndex, corpus: Corpus, runner: Runner) -> tuple[Ragged, np.ndarray]:
    """And each document's number of words."""
    held, words = zip(*runner.scan(partial(_held, phrase_words, index), corpus))
    return Ragged.joined(held), np.concatenate(words)


def _held(phrase_words: int, index: HashIndex, texts: Texts) -> tuple[Ragged, np.ndarray]:
    words = hashing.bare_words(texts)
    return distinct_numbers(index.known_in(hashing.ngrams(words, phrase_words, pad=True))), words.lengths
