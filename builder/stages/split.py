"""Stage 6: every document gets a split, and a place in the shuffled order of the release."""

import random
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from somaliweb.builder.engine.corpus import Corpus
from somaliweb.builder.engine.hash_index import HashIndex, distinct_numbers
from somaliweb.builder.engine.runner import Runner
from somaliweb.builder.engine.verdict import Verdict
from somaliweb.builder.kernels.texts import Ragged, Texts
from somaliweb.builder.recipes.recipe import Split

from .phrase_index import MOST_SHARED, phrases_of, shares_with

SPLITS = ("train", "validation")


def judge(settings: Split, seed: int, corpus: Corpus, runner: Runner) -> Verdict:
    verdict = Verdict(len(corpus))
    first = first_parts(corpus)
    stated = corpus.numbers("stated_split")
    was_train, was_held_out = (stated == name for name in SPLITS)
    if was_train.any() or was_held_out.any():
        verdict.stats["kept_from_release"] = int(was_train.sum() + was_held_out.sum())
    if settings.method == "hash":
        place = corpus.numbers("story")
        held_out = was_held_out | _whole_works(
            _retelling(was_held_out, ~was_train & ~was_held_out, corpus, runner), first
        )
        is_train = was_train | ((place < settings.train_share) & ~held_out)
        moved = _mostly_in_train(is_train, ~is_train & ~held_out, first, corpus, runner)
        is_train |= moved
        verdict.stats["moved_to_train"] = int(moved.sum())
        place = place * 2**20 % 1  # its lower bits, so that the moved do not all come last
    else:
        order = list(range(len(corpus)))
        random.Random(seed).shuffle(order)
        place = np.argsort(order)
        is_train = was_train | ((place[first] < int(settings.train_share * len(corpus))) & ~was_held_out)
    is_train |= ~is_train.any()  # a tokenizer needs something to train on
    verdict.columns = {"place": place, "split": pa.array(SPLITS).take((~is_train).astype(np.int8))}
    return verdict


def splits_of(corpus: Corpus) -> dict[str, np.ndarray]:
    """The positions of each split's documents, in release order. An empty split would break `load_dataset`."""
    order = np.argsort(corpus.numbers("place"), kind="stable")
    splits = pc.index_in(corpus.column("split"), pa.array(SPLITS)).to_numpy()[order]
    return {name: rows for number, name in enumerate(SPLITS) if len(rows := order[splits == number])}


def first_parts(corpus: Corpus) -> np.ndarray:
    """For each document, the position of the first part of its work, or else its own."""
    works = corpus.column("work")
    first = pc.index_in(works, works, skip_nulls=True).fill_null(-1).to_numpy()
    return np.where(first < 0, np.arange(len(works)), first)


def _whole_works(chosen: np.ndarray, first: np.ndarray) -> np.ndarray:
    """The chosen documents, and the other parts of their works."""
    return np.isin(first, first[chosen])


def _retelling(held_out: np.ndarray, is_new: np.ndarray, corpus: Corpus, runner: Runner) -> np.ndarray:
    """The new documents that overlap an earlier release's validation text. It cannot move, so they join it."""
    joins = np.zeros(len(corpus), bool)
    if held_out.any() and is_new.any():
        joins[is_new] = shares_with(corpus.filter(held_out), corpus.filter(is_new), runner) > MOST_SHARED
    return joins


def _mostly_in_train(
    is_train: np.ndarray, may_move: np.ndarray, first: np.ndarray, corpus: Corpus, runner: Runner
) -> np.ndarray:
    """The validation documents with over half of their phrases in `train`. Each that moves there may draw others."""
    moved = np.zeros(len(corpus), bool)
    if not may_move.any():
        return moved
    validation = corpus.filter(may_move)
    index = HashIndex.of((phrases.values for phrases in runner.scan(phrases_of, validation)), runner.scratch)
    in_train = np.zeros(len(index), bool)
    for numbers in runner.scan(partial(_found, index), corpus.filter(is_train)):
        in_train[numbers] = True
    batches = list(runner.scan(partial(_numbered, index), validation))
    moves, ends = moved[may_move], np.cumsum([len(repeated.lengths) for repeated, _ in batches])
    total = -1
    while total < (total := int(moves.sum())):
        moves = _whole_works(moves, first[may_move])
        for counts, has_moved in zip(batches, np.split(moves, ends[:-1])):
            for phrases in counts:
                has_moved |= 2 * phrases.sums(in_train[phrases.values]) > phrases.lengths
            in_train[counts[0].only(has_moved).values] = True
    moved[may_move] = moves
    return moved


def _found(index: HashIndex, texts: Texts) -> np.ndarray:
    return index.known_in(phrases_of(texts)).values


def _numbered(index: HashIndex, texts: Texts) -> list[Ragged]:
    """Each document's phrases, counted both with and without their repeats."""
    return [numbers := index.known_in(phrases_of(texts)), distinct_numbers(numbers)]
