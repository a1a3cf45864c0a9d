"""From rules to an edit. This does the prefiltering, splicing, tidying and counting for all of them."""

from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np
import pyarrow.compute as pc

from somaliweb.builder.kernels.texts import (
    Texts,
    as_texts,
    excerpts,
    pieces,
    ranges_of,
    replace_rows,
    rows_at,
    splice,
    utf8,
)
from somaliweb.builder.recipes.recipe import Normalize

from .edit import Edit, Edited
from .prefilter import Prefilter, Search, Suspects, search_for
from .rule import Rule, spliced
from .tidying import compose, tidy

Result = tuple[tuple[int, int], str, set[str]]


def edit_of(
    changes: Mapping[str, str],
    *rules: Rule,
    setting: str | None = None,
    cuts: bool = False,
    by_line: bool = False,
    suspects: Suspects | None = None,
) -> Edit:
    """`changes` has a sentence for each name that the ranges have. Each rule sees what the one before it left."""
    return Edit(Rules(tuple(changes), rules, by_line, suspects), changes, setting=setting, cuts=cuts)


@dataclass(frozen=True)
class Rules:
    names: tuple[str, ...]
    rules: tuple[Rule, ...]
    by_line: bool  # the rules see one line at a time
    suspects: Suspects | None  # a prefilter in place of the search for the rules' patterns

    @property
    def by_pattern(self) -> tuple[Rule, ...]:
        return () if self.suspects else self.rules

    @cached_property
    def _own(self) -> set[Rule]:
        return set(self.rules)

    @cached_property
    def _search(self) -> Search:
        return search_for(self.rules)

    def __call__(self, texts: Texts, settings: Normalize, prefilter: Prefilter | None = None) -> Edited:
        changed = {name: np.zeros(len(texts), bool) for name in self.names}
        results = list(self._results(texts, settings, prefilter or Prefilter(self.rules)))
        if not results:
            return Edited(texts, changed)
        places, edited, names = zip(*results)
        (starts, ends), tidied = np.array(places).T.copy(), tidy(as_texts(list(map(compose, edited))))
        rows, is_new = rows_at(texts, starts), pc.not_equal(tidied, pieces(texts, starts, ends)).to_pylist()
        for row, own in compress(zip(rows.tolist(), names), is_new):
            for name in own:
                changed[name][row] = True
        texts = splice(texts, starts, ends, tidied)
        if self.by_line:
            lost_a_line = np.isin(np.arange(len(texts)), rows[utf8(tidied).lengths == 0])
            texts = replace_rows(texts, lost_a_line, tidy(texts.filter(lost_a_line)))
        return Edited(texts, changed)

    def _results(self, texts: Texts, settings: Normalize, prefilter: Prefilter) -> Iterator[Result]:
        """The bytes of each text, line or word that changes, what it becomes, and the names of the changes."""
        if self.suspects:
            starts, ends = self.suspects(texts, settings)
            due: list[Set[Rule]] = [self._own] * len(starts)
        else:
            due = prefilter.due_in(texts)
            if not (rows := [row for row, rules in enumerate(due) if rules and not self._own.isdisjoint(rules)]):
                return
            (starts, ends), due = ranges_of(texts, np.array(rows)), [due[row] for row in rows]
            if self.by_line:
                starts, ends, due = self._search.in_lines(texts, starts, ends)
        for start, end, text, rules in zip(starts.tolist(), ends.tolist(), excerpts(texts, starts, ends), due):
            names: set[str] = set()
            if text and (after := self._edited(text, rules, settings, names)) != text:  # a removed text stays empty
                yield (start, end), after, names

    def _edited(self, text: str, due: Set[Rule], settings: Normalize, names: set[str]) -> str:
        """It adds the names of the ranges to `names`."""
        for rule in self.rules:
            if rule in due and (ranges := list(rule.find(text, *(getattr(settings, name) for name in rule.settings)))):
                names.update(found.name for found in ranges)
                text = spliced(text, ranges)
                if rule is not self.rules[-1]:
                    due = self._search(text.encode())
        return text
