"""The edit that cuts what the line model is sure of, and removes pages that hold little else."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ..cleaning.edit import Edit, Edited
from ..cleaning.tidying import tidy
from ..kernels.texts import Ragged, Texts, excerpts, ranges_of, replace_rows, splice
from ..ledger import CUT_LINES
from ..recipe import Normalize
from ..verse import REFRAIN_EVIDENCE, verse_evidence
from . import model
from .lines import Lines, split_lines
from .model import BODY, FURNITURE, LINK, TEASER, Opinion
from .reading import Reading
from .shape import SHORTEST_PARAGRAPH

EDIT_NAMES = {TEASER: "teasers_cut", FURNITURE: "furniture_cut", LINK: "link_lists_cut"}
SWITCHES = {TEASER: "cut_teasers", FURNITURE: "cut_furniture", LINK: "cut_link_lists"}
LONGEST_CUT = 100  # words. A longer line stays, whatever the model says
SHORTEST_PAGE = 30  # words. A shorter text gives its lines no context, and is left whole
SHORTEST_ARTICLE = 50  # words
SURE_IN_VERSE = 0.9
NEAREST = 8  # lines
DOUBT = 0.015  # of `min_boilerplate_score`


class Decision(NamedTuple):
    kinds: np.ndarray  # for each line, BODY if it stays, or what it is cut as
    scores: np.ndarray  # and its chance of not being body
    is_index: np.ndarray  # for each page


def decide(texts: Texts, reading: Reading, opinion: Opinion, settings: Normalize) -> Decision:
    pages, words, chances = reading.lines.pages, reading.shape.words, opinion.chances
    scores = 1 - chances[:, BODY]
    is_sure = (scores > settings.min_boilerplate_score) & (words <= LONGEST_CUT)
    kinds = np.where(is_sure, chances[:, 1:].argmax(axis=1) + 1, BODY)
    kinds[(kinds == TEASER) & reading.shape.is_prose] = BODY  # another story's sentence looks just like this one's
    kinds[_is_verse(texts, pages, (kinds != BODY) & (scores < SURE_IN_VERSE) & ~opinion.is_news[pages.owners])] = BODY
    kinds[
        (kinds == BODY) & ~reading.shape.is_clause & (words < SHORTEST_PARAGRAPH) & _is_among(kinds == LINK, pages)
    ] = LINK  # a box goes whole
    is_snippet = pages.sums(words) < SHORTEST_PAGE
    is_switched_on = np.array([False, *(getattr(settings, name) for name in SWITCHES.values())])
    is_doubted = chances[:, TEASER] > settings.min_boilerplate_score * DOUBT
    is_doubted &= reading.shape.trails_off | opinion.is_news[pages.owners]  # elsewhere, many omit the full stop
    is_index = _is_index(reading, kinds, is_doubted) & ~is_snippet & is_switched_on[TEASER]
    is_cut = is_switched_on[kinds] & ~is_snippet[pages.owners]
    is_cut &= _ends_its_line(is_cut, reading.lines) | is_index[pages.owners]
    return Decision(kinds * is_cut, scores, is_index)


def _is_verse(texts: Texts, pages: Ragged, is_suspect: np.ndarray) -> np.ndarray:
    """Which of some lines stand in a poem. A line of verse may have the grammar of a headline."""
    in_poem = np.zeros(len(texts), bool)
    if len(rows := pages.sums(is_suspect).nonzero()[0]):
        in_poem[rows] = [verse_evidence(text) >= REFRAIN_EVIDENCE for text in excerpts(texts, *ranges_of(texts, rows))]
    return is_suspect & in_poem[pages.owners]


def _is_among(is_marked: np.ndarray, pages: Ragged) -> np.ndarray:
    """Whether half of a line's nearest are marked, with some on either side. The end of its page counts as some."""
    totals, lines, page = np.append(0, np.cumsum(is_marked)), np.arange(len(is_marked)), pages.owners
    before = totals[lines] - totals[np.maximum(lines - NEAREST, pages.bounds[page])]
    after = totals[np.minimum(lines + 1 + NEAREST, pages.bounds[page + 1])] - totals[lines + 1]
    is_last = lines + NEAREST >= pages.bounds[page + 1]
    return (before > 0) & ((after > 0) | is_last) & (before + after + NEAREST / 2 * is_last >= NEAREST)


def _is_index(reading: Reading, kinds: np.ndarray, is_doubted: np.ndarray) -> np.ndarray:
    """Mostly teasers, and no article. Several paragraphs that break off count as teasers on slight doubt."""
    pages, words = reading.lines.pages, reading.shape.words
    breaks_off = is_doubted & reading.shape.breaks_off
    are_several = pages.sums(breaks_off) > 1
    is_teaser = (kinds == TEASER) | (breaks_off & are_several[pages.owners])
    article = pages.sums(words * ((kinds == BODY) & ~is_teaser))
    return (article < SHORTEST_ARTICLE) & (2 * pages.sums(words * is_teaser) > pages.sums(words))


def _ends_its_line(is_cut: np.ndarray, lines: Lines) -> np.ndarray:
    """Whether all that is glued after a line is cut too. A paragraph never loses its start or its middle."""
    staying = np.append(0, np.cumsum(~is_cut))
    paragraph_ends = np.append(np.flatnonzero(~lines.is_glued)[1:], len(is_cut))
    return staying[paragraph_ends[np.cumsum(~lines.is_glued) - 1]] == staying[:-1]


def _apply(texts: Texts, settings: Normalize) -> Edited:
    lines, line_model = split_lines(texts), model.shipped()
    reading = Reading(lines, line_model.vocabulary)
    kinds, scores, is_index = decide(texts, reading, line_model.judge(reading), settings)
    changed = {name: lines.pages.sums(kinds == kind) > 0 for kind, name in EDIT_NAMES.items()}
    if not len(cut := kinds.nonzero()[0]):
        return Edited(texts, changed, {"index_page": is_index})
    starts, ends, bounds = lines.starts[cut], lines.ends[cut], cut.searchsorted(lines.bounds)
    names = [EDIT_NAMES[kind] for kind in kinds[cut].tolist()]
    entries = pa.StructArray.from_arrays([excerpts(texts, starts, ends), names, scores[cut]], type=CUT_LINES.value_type)
    is_changed = np.diff(bounds) > 0
    texts = replace_rows(texts, is_changed, tidy(splice(texts, starts, ends, [""] * len(cut)).filter(is_changed)))
    texts = replace_rows(texts, is_index, pa.repeat(pa.scalar("", texts.type), is_index.sum()))
    return Edited(texts, changed, {"index_page": is_index}, pa.ListArray.from_arrays(bounds.astype(np.int32), entries))


BOILERPLATE = Edit(
    _apply,
    {
        "teasers_cut": "headlines and teasers of other pages cut",
        "furniture_cut": "bylines, dates, counters, signatures, prompts and notices cut",
        "link_lists_cut": "a menu or a navigation box cut",
    },
    {"index_page": "it is little but teasers for other pages"},
    tuple(SWITCHES.values()),
    cuts=True,
)
