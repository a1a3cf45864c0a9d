"""Stage 1: of texts that differ only in case and spacing, the first stays."""

import hashlib
from itertools import pairwise

import numpy as np
import pyarrow as pa

from ..corpus import Columns, Corpus, Runner
from ..kernels.characters import fold
from ..kernels.texts import Texts, as_texts, utf8
from .verdict import Verdict


def judge(corpus: Corpus, runner: Runner) -> Verdict:
    keys = runner.map(_keys, corpus)
    groups = keys.column("digest").dictionary_encode().indices.to_numpy()
    _, first_of_group, group_sizes = np.unique(groups, return_index=True, return_counts=True)
    first = first_of_group[groups]
    verdict = Verdict(len(corpus))
    verdict.remove("empty", "no text", keys.numbers("empty"))
    verdict.remove(
        "exact_duplicate", "an earlier text again, case and spacing aside", first != np.arange(len(corpus)), kept=first
    )
    verdict.notes["cluster_size"] = group_sizes[groups]
    return verdict


def sha256(texts: Texts) -> list[bytes]:
    data, bounds = utf8(texts)
    view = data.data
    return [hashlib.sha256(view[start:end]).digest() for start, end in pairwise(bounds.tolist())]


def _keys(batch: pa.Table) -> Columns:
    folded = fold(as_texts(batch["text"]))
    return {"digest": pa.array(sha256(folded), pa.binary()), "empty": utf8(folded).lengths == 0}
