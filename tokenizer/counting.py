"""Exact token counts."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from tokenizers import Tokenizer

from ..builder.corpus import Columns, Corpus, Runner
from ..builder.kernels.texts import Ragged, as_texts
from .files import load

MOST_REMEMBERED = 1_500_000


def lengths(tokenizer: Tokenizer, texts: Sequence[str]) -> np.ndarray:
    return np.array([len(text) for text in tokenizer.encode_batch_fast(texts, add_special_tokens=False)], np.int64)


def count_tokens(path: Path, corpus: Corpus, runner: Runner, by_word: bool = False) -> np.ndarray:
    """The tokens of each document.

    `by_word` encodes each distinct word once, which is many times faster. It is exact for normalised text and a
    tokenizer whose tokens do not cross spaces.
    """
    counter = _Counter(path)
    return runner.map(counter.by_word if by_word else counter.by_text, corpus).numbers("tokens")


class _Counter:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.tokenizer = load(path)
        self.remembered: dict[str, int] = {}

    def __reduce__(self) -> tuple:
        return _Counter, (self.path,)  # a pickled tokenizer forgets that special tokens are text

    def by_text(self, batch: pa.Table) -> Columns:
        return {"tokens": lengths(self.tokenizer, batch["text"].to_pylist())}

    def by_word(self, batch: pa.Table) -> Columns:
        split = pc.split_pattern(as_texts(batch["text"]), " ")
        words = split.flatten().dictionary_encode()
        distinct = words.dictionary.to_pylist()
        if len(self.remembered) > MOST_REMEMBERED:
            self.remembered.clear()
        new = [word for word in distinct if word not in self.remembered]
        self.remembered.update(zip(new, lengths(self.tokenizer, [" " + word for word in new]).tolist()))
        per_word = np.array([self.remembered[word] for word in distinct], np.int64)[words.indices.to_numpy()]
        bounds = split.offsets.to_numpy()
        per_word[bounds[:-1]] = lengths(self.tokenizer, words.take(bounds[:-1]).to_pylist())  # no space before these
        return {"tokens": Ragged(per_word, bounds).sums(per_word).astype(np.int64)}
