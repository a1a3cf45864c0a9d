"""Cutting of what a page prints twice: the lead, a caption, sometimes the whole body."""

from collections import Counter
from itertools import groupby

import numpy as np

from ..kernels.plain import SENTENCE_GAP
from ..kernels.sentences import split_sentences
from ..kernels.sets import distinct
from ..kernels.texts import Texts
from ..verse import without_refrains
from .edit import text_edit
from .tidying import prose_words, rejoin

LEAD_SENTENCES = 4
LEAST_WORDS = 12
LEAST_WORDS_OF_PROSE = 7  # in one sentence: shorter ones are repeated on purpose, in verse and dialogue
LEAST_WORDS_OF_ECHO = 5  # a lead that follows itself at once
MOST_COPIES = 3  # more is a refrain or spam, and the quality stage must see it to judge it


def _with_a_sentence_twice(texts: Texts) -> np.ndarray:
    sentences = split_sentences(texts).hashes
    return (distinct(sentences).lengths < sentences.lengths).nonzero()[0]


def _without_repeats(text: str) -> str:
    pieces = SENTENCE_GAP.split(text)
    sentences = pieces[::2]
    copies = Counter(sentences)
    first: dict[str, int] = {}
    is_repeat = [first.setdefault(sentence, at) < at for at, sentence in enumerate(sentences)]
    for repeated, positions in groupby(range(len(sentences)), is_repeat.__getitem__):
        if not repeated:
            continue
        run = list(positions)
        words = [prose_words(sentences[at]) for at in run if copies[sentences[at]] <= MOST_COPIES]
        original = first[sentences[run[0]]]
        in_lead, is_prose = original < LEAD_SENTENCES, max(words, default=0) >= LEAST_WORDS_OF_PROSE
        is_echo = in_lead and original + len(run) == run[0] and sum(words) >= LEAST_WORDS_OF_ECHO
        if is_echo or (is_prose and (in_lead or sum(words) >= LEAST_WORDS)):
            for at in run:
                pieces[2 * at] = ""
    return rejoin(pieces) if "" in pieces and without_refrains(text) == text else text


REPEATS = text_edit(
    "repeats_cut", "a second copy of a passage cut", _without_repeats, _with_a_sentence_twice, "cut_repeats", cuts=True
)
