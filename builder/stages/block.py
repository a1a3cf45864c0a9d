"""The two stages that a block list adds. The first runs before any other, so no survivor takes a blocked URL."""

from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..block_list import Matches
from ..corpus import Columns, Corpus
from ..kernels.characters import fold
from ..kernels.texts import as_texts
from ..phrase_index import MOST_SHARED, SHARING_RULE, shares_with
from ..recipe import Recipe
from ..runner import Runner
from . import normalize
from .exact_dedup import fingerprints
from .verdict import Verdict


def judge_listed(matches: Matches, corpus: Corpus, runner: Runner) -> Verdict:
    """Exact copies go here too, as `exact_dedup` or `normalize` would book them under another reason."""
    digests = runner.map(_digests, corpus).column("digest")

    def copies(listed: np.ndarray) -> np.ndarray:
        return pc.is_in(digests, digests.filter(listed)).to_numpy(zero_copy_only=False)

    verdict = Verdict(len(corpus))
    blocked = copies(matches.named) | matches.on_site | (copies(matches.on_site) & _lacks_url(corpus))
    verdict.remove("blocked", "a block list names it, its site or an exact copy of it", blocked)
    return verdict


def judge_copies(recipe: Recipe, matches: Matches, corpus: Corpus, runner: Runner) -> Verdict:
    """A site cannot speak for another site's copy. A copy with no URL is taken for the site's own page."""
    shares = np.zeros(len(corpus))
    for listed, suspects in ((matches.named, np.ones(len(corpus), bool)), (matches.on_site, _lacks_url(corpus))):
        if listed.any() and suspects.any():
            # No spans are cut: among a page and its recrawls, the story itself would pass for one.
            edited = runner.map(partial(normalize.edit_batch, recipe), matches.documents.filter(listed), whole=True)
            shares[suspects] = np.maximum(shares[suspects], shares_with(edited, corpus.filter(suspects), runner))
    verdict = Verdict(len(corpus))
    verdict.remove("blocked", SHARING_RULE.format("blocked"), shares > MOST_SHARED, shares.round(4))
    return verdict


def _lacks_url(corpus: Corpus) -> np.ndarray:
    return pc.equal(pc.fill_null(corpus.column("url"), ""), "").to_numpy(zero_copy_only=False)


def _digests(batch: pa.Table) -> Columns:
    return {"digest": fingerprints(fold(as_texts(batch["text"])))}
