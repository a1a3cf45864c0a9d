"""Cutting of what a page prints twice: the lead, a caption, sometimes the whole body."""

from collections import Counter
from itertools import groupby

import numpy as np

from ..kernels import hashing
from ..kernels.plain import SENTENCE_GAP
from ..kernels.sets import distinct
from ..kernels.texts import Texts, edit
from .cutting import prose_words, rejoin

LEAD_SENTENCES = 4
LEAST_WORDS_IN_LEAD, LEAST_WORDS = 4, 12  # shorter repeats are usually meant: verse, headings, table cells
MOST_COPIES = 3  # more is a refrain or spam, and the quality stage must see it to judge it


def cut_repeats(texts: Texts) -> tuple[Texts, np.ndarray]:
    sentences = hashing.sentences(texts).hashes
    return edit(texts, np.flatnonzero(distinct(sentences).lengths < sentences.lengths), _without_repeats)


def _without_repeats(text: str) -> str:
    pieces = SENTENCE_GAP.split(text)
    sentences = pieces[::2]
    copies = Counter(sentences)
    first: dict[str, int] = {}
    is_repeat = [first.setdefault(sentence, at) < at and sentence[0] != "|" for at, sentence in enumerate(sentences)]
    for repeated, positions in groupby(range(len(sentences)), is_repeat.__getitem__):
        if not repeated:
            continue
        run = list(positions)
        words = sum(prose_words(sentences[at]) for at in run if copies[sentences[at]] <= MOST_COPIES)
        repeats_lead = first[sentences[run[0]]] < LEAD_SENTENCES
        if words >= (LEAST_WORDS_IN_LEAD if repeats_lead else LEAST_WORDS):
            for at in run:
                pieces[2 * at] = ""
    return rejoin(pieces) if "" in pieces else text
