"""The marks that stand between teasers: `[…]`, a button, words that trail off, a date, or a dash before a headline."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

import numpy as np

from ..kernels.patterns import matching, matching_in_bulk, union
from ..kernels.signs import Signs
from ..kernels.suspects import rows_with_short_lines
from ..kernels.texts import Texts
from .phrases import DATE, PHRASES, Phrase, spellings

LONGEST_TEASER, LONGEST_FOOTER, LONGEST_QUOTATION = 700, 90, 250  # characters
WEIGHTS = {"more": 1.5, "trailing": 1.0, "posted": 1.0, "headline": 1.0, "date": 0.5}
BUTTONS = spellings("more") | set(map(str.lower, PHRASES["more"]))
BUTTON_SIGNS = Signs(BUTTONS)
BUTTON = Phrase("|".join(sorted(BUTTONS, reverse=True)), after="(?! ?[a-z])[ .…»›→]*")
ELLIPSIS = re.compile(r"""(?:\.\.\.|…)(?<![.…!?]\.\.\.)(?<![.…!?]…)(\]?)(?= ?(?:[^a-z .…"'\]]|["'][A-Z]|read|sii|$))""")
POSTED = (
    r" ?(?:[-–] (?:by|\d\d:)|// (?:\d|Comments|\w+ //)|\| (?:Posted|La daabacay|[Bb]y))"  # what follows a teaser's date
)
YEAR = re.compile(rf"20\d\d(?![,.]? ?[a-z)]|-[a-z])({POSTED})?")
ENDS_IN_DATE = re.compile(rf"{DATE}\Z")
DASH = re.compile(r"[-•»] (?<= ..)(?<!19\d\d ..)(?=(.{20,120}))")
# Somali headlines say "X oo Y", and have no main clause. "X oo ah Y" describes a person or a thing.
HEADLINE = re.compile(
    r"\W?[A-Z](?=.*? [A-Z].*? [A-Z])(?:(?!waa |wax|wuxuu|ayaa)\S+ ){1,9}[oO][oO] "
    r"(?!(?i:ah|kala|noqd|loo maga|ka tirsan|u dhash))"
)
SENTENCE_OR_ENTRY = re.compile(r"(?i)\b(?:wax(?:a+|ay)|wuxuu|waa|ayaa)\b|\b(?:ah|ahaa)\W*$|\w\.$|,.*,|.{15}: ")
LEAST_HEADLINES, LONGEST_HEADLINE, LONGEST_HEADLINE_BYTES = 4, 170, 200
MAY_HOLD_HEADLINES = r"\n[^\n]* [oO]o [^\n]*[^.\n]" * (LEAST_HEADLINES - 1)
MAY_HOLD_BREAKS = (  # each starts with a rare literal, which RE2 finds quickly
    *(rf"(?s){dots}.*(?:\.\.\.|…)" for dots in (r"\.\.\.", "…")),
    *("(?s)" + ".* ".join([rf"{dash} [A-Z][^.\n]* [oO]o "] * 3) for dash in "-•»"),
    r"\[(?:\.\.\.|…)\]",
    rf", 20\d\d{POSTED}",
)


class Break(NamedTuple):
    start: int
    end: int
    kinds: frozenset[str]

    @property
    def weight(self) -> float:
        return min(sum(WEIGHTS[kind] for kind in self.kinds), 2)


def may_hold_a_list(texts: Texts) -> np.ndarray:
    crowded = rows_with_short_lines(texts, LEAST_HEADLINES - 2, LONGEST_HEADLINE_BYTES, unstopped=True)
    listed = crowded[matching(texts.take(crowded), MAY_HOLD_HEADLINES)] if len(crowded) else crowded
    return union(listed, matching_in_bulk(texts, *MAY_HOLD_BREAKS), BUTTON_SIGNS.rows_in(texts))


def find_breaks(text: str) -> list[Break]:
    """Marks that stand together, as in `[…] May 8, 2014 | Read More`, are one break."""
    breaks: list[Break] = []
    for start, end, kind in sorted(_marks(text)):
        gap = text[breaks[-1].end : start] if breaks else ""
        if breaks and len(gap) < LONGEST_FOOTER and (len(gap) < 25 or "|" in gap or kind not in breaks[-1].kinds):
            breaks[-1] = Break(breaks[-1].start, end, breaks[-1].kinds | {kind})
        else:
            breaks.append(Break(start, end, frozenset([kind])))
    return breaks


def _marks(text: str) -> Iterator[tuple[int, int, str]]:
    for dots in ELLIPSIS.finditer(text):
        if not _is_in_quotation(text, *dots.span()):
            yield dots.start() - len(dots[1]), dots.end(), "more" if dots[1] else "trailing"
    for button in BUTTON.finditer(text):
        yield *button.span(), "more"
    for year in YEAR.finditer(text):
        if date := ENDS_IN_DATE.search(text, max(year.start() - 20, 0), year.start() + 4):
            yield date.start(), year.start() + 4, "posted" if year[1] else "date"
    for dash in DASH.finditer(text):
        if HEADLINE.match(dash[1]):
            yield dash.start() - 1, dash.end(), "headline"


def _is_in_quotation(text: str, start: int, end: int) -> bool:
    before, after = text[max(start - LONGEST_QUOTATION, 0) : start], text[end : end + LONGEST_QUOTATION]
    return bool(re.match(r'[^"\n]*\S"(?!\w)', after) and re.search(r'"(?<!\S")[^"\n]*\Z', before))


def headline_lists(text: str) -> Iterator[tuple[int, int]]:
    """Headlines with a line each, and nothing between them."""
    start = 0
    for are_headlines, group in groupby(text.splitlines(keepends=True), is_headline):
        lines = list(group)
        end = start + sum(map(len, lines))
        if are_headlines and len(lines) >= LEAST_HEADLINES:
            words = [line.lstrip("-•» ").split() for line in lines]
            if all(len({line[at] for line in words}) > 0.7 * len(lines) for at in (0, -1)):  # not a list of like things
                yield start, end
        start = end


def is_headline(line: str) -> bool:
    is_shaped = len(line) <= LONGEST_HEADLINE and HEADLINE.match(line.lstrip("-•» "))
    return bool(is_shaped) and not SENTENCE_OR_ENTRY.search(line)
