"""Which texts a rule can be spared. `re` on every text would take longer than all the rest of a build."""

from collections.abc import Callable, Iterable, Set
from functools import cache, lru_cache

import numpy as np
import pyarrow.compute as pc

from somaliweb.builder.kernels import suspects
from somaliweb.builder.kernels.patterns import FEW_TEXTS, pattern_set
from somaliweb.builder.kernels.sentences import as_sentences, split_sentences
from somaliweb.builder.kernels.sets import distinct
from somaliweb.builder.kernels.string_search import Signs
from somaliweb.builder.kernels.texts import Ranges, Texts, as_bytes, as_texts, ranges_of, utf8
from somaliweb.builder.recipes.recipe import Normalize

from .relaxing import relaxed
from .rule import Rule

Suspects = Callable[[Texts, Normalize], Ranges]
Measure = Callable[[Texts], np.ndarray]
PADDED = b"\n%b\n"
NO_RULES: Set[Rule] = frozenset()


class Search:
    """One pass of RE2 over a text tells which of many rules may find something in it."""

    def __init__(self, rules: tuple[Rule, ...]) -> None:
        needs = [(rule, list(map(relaxed, patterns))) for rule in rules for patterns in rule.alternatives]
        self._patterns = tuple(dict.fromkeys(pattern for _, patterns in needs for pattern in patterns))
        self._match = pattern_set(self._patterns).Match
        self._seekers: list[list[tuple[Rule, set[int]]]] = [[] for _ in self._patterns]  # with what else each needs
        for rule, patterns in needs:
            first, *others = map(self._patterns.index, patterns)
            self._seekers[first].append((rule, set(others)))
        self._rules_of = lru_cache(1 << 14)(self._rules_met)

    def __call__(self, text: bytes | memoryview) -> Set[Rule]:
        return self._rules_of(*found) if (found := self._match(PADDED % text)) else NO_RULES

    def _rules_met(self, *found: int) -> Set[Rule]:
        return {rule for number in found for rule, others in self._seekers[number] if others.issubset(found)}

    def in_lines(self, texts: Texts, starts: np.ndarray, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray, list]:
        """The bytes of those lines of some texts in which a rule is due, and the rules."""
        data, bounds, due = utf8(texts).values.data, [], []
        for start, end in zip(starts.tolist(), ends.tolist()):
            for line in bytes(data[start:end]).split(b"\n"):
                if found := self._match(PADDED % line):
                    bounds.append((start, start + len(line)))
                    due.append(self._rules_of(*found))
                start += len(line) + 1
        starts, ends = np.array(bounds, np.int64).reshape(-1, 2).T
        return starts, ends, due

    def in_each(self, texts: Texts) -> list[Set[Rule]]:
        if len(self._patterns) > 1 or len(texts) <= FEW_TEXTS:
            return list(map(self, as_bytes(texts)))
        # With one pattern, RE2 can leap from one of its first characters to the next, but not as a set.
        edge, nothing = as_texts(["\n", ""])
        found = pc.match_substring_regex(pc.binary_join_element_wise(edge, texts, edge, nothing), *self._patterns)
        return [self._rules_of(0) if is_found else NO_RULES for is_found in found.to_pylist()]


search_for = cache(Search)


class Prefilter:
    """The rules that are due in each text of a batch. As the batch is edited, only what changed is searched again."""

    def __init__(self, rules: Iterable[Rule]) -> None:
        self._rules = tuple(rules)
        self._texts: Texts | None = None
        self._due: list[Set[Rule]] = []

    def due_in(self, texts: Texts) -> list[Set[Rule]]:
        if texts is not self._texts:
            search = search_for(self._rules)
            if self._texts is None:
                self._due = search.in_each(texts)
            else:
                rows = np.flatnonzero(pc.not_equal(texts, self._texts))
                for row, due in zip(rows.tolist(), search.in_each(texts.take(rows))):
                    self._due[row] = due
            self._texts = texts
        return self._due


# In place of that search: RE2 can neither count words nor compare one part of a text with another.


def texts_with(words: Iterable[str]) -> Suspects:
    """For a rule that runs after many texts have changed. To search those again would cost more."""
    signs = Signs(words)
    return lambda texts, _: ranges_of(texts, signs.rows_in(texts))


def texts_with_a_run(is_likely: Measure, weigh: Measure, least: int) -> Suspects:
    """Of the likely texts, those whose sentences weigh so much in a row. One that weighs under 0 ends a run."""

    def find(texts: Texts, _: Normalize) -> Ranges:
        if len(rows := is_likely(texts).nonzero()[0]):
            sentences, owned = as_sentences(texts.take(rows))
            totals = np.cumsum(np.maximum(weights := weigh(sentences), 0))
            rows = rows[owned.sums(totals - np.maximum.accumulate(totals * (weights < 0)) >= least) > 0]
        return ranges_of(texts, rows)

    return find


def stretched_words(texts: Texts, settings: Normalize) -> Ranges:
    return suspects.stretched_words(texts, settings.longest_run)


def texts_with_a_sentence_twice(texts: Texts, _: Normalize) -> Ranges:
    sentences = split_sentences(texts).hashes
    return ranges_of(texts, (distinct(sentences).lengths < sentences.lengths).nonzero()[0])
