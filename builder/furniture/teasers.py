"""Lists of teasers for other pages. A list is cut, and a page that has little else is an index page.

    Wasiirka ayaa sheegay in […] May 8, 2014 | Read More  Roob ayaa ka da'ay gobolka ...  Kooxda ayaa maanta ku ...
                             └──────── a break ────────┘                            a break                    a break

Breaks that follow each other closely make a list, once their weights add up.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from statistics import median

from ..cleaning.edit import Edit, Edited
from ..cleaning.tidying import without_ranges
from ..kernels.texts import Texts, rewrite, utf8
from ..recipe import Normalize
from .breaks import LONGEST_TEASER, Break, find_breaks, headline_lists, is_headline, may_hold_a_list

LEAST_WEIGHT = 3
LEAST_WEIGHT_ALONE = 1.5  # where the page holds nothing else
LEAST_ARTICLE_WORDS, SURE_ARTICLE_WORDS = 50, 150  # left by the cut. Between the two, it must be a quarter of the page
SHORTEST_TEASER, USUAL_TEASER = 45, 200  # characters, as are the next three
LONG_TEASER, LONGEST_FIRST_TEASER, LEAST_FOLLOWING = 150, 600, 300  # for a page with few breaks
MOST_UNEVENNESS, MOST_OF_THEM = 0.15, 0.7
ARCHIVE = re.compile(
    r".{0,30}(?:\bArchives?\b|(?:Category|Tag|Month|Author): |Entries posted|Halkudhegga|Search Results)"
)
NEWS = re.compile(r"(?i)\bayaa\b")
WRITERS_DOTS = re.compile(r'(?:\.\.\.|…)(?:[.…?!"]| ?[a-z])|[?!]\.\.')
MID_CLAUSE = re.compile(
    r"\b(?:oo|ee|iyo|in|ka|ku|u|la|ay|uu|soo|ayaa|waxa+|lagu|ugu),? ?(?:\.\.\.|…)"
)  # no writer stops here
SENTENCES = re.compile(r"(?s).*(?:\n|[a-z][.!?][\"')]? )")


def cut_teasers(texts: Texts, _: Normalize) -> Edited:
    texts, changed = rewrite(texts, may_hold_a_list(texts), without_teasers)
    is_index = changed & (utf8(texts).lengths == 0)
    return Edited(texts, {"teasers_cut": changed & ~is_index}, {"index_page": is_index})


def without_teasers(text: str) -> str:
    """Nothing is left of an index page."""
    breaks = find_breaks(text)
    if breaks and ARCHIVE.match(text):
        return ""
    if not (lists := sorted([*_lists(text, breaks), *headline_lists(text)])):
        return text
    rest = without_ranges(text, lists)
    least = min(max(LEAST_ARTICLE_WORDS, len(text.split()) // 4), SURE_ARTICLE_WORDS)
    return rest if len(rest.split()) >= least else ""


def _lists(text: str, breaks: list[Break]) -> Iterator[tuple[int, int]]:
    runs: list[list[Break]] = []
    for item in breaks:
        if not runs or item.start - runs[-1][-1].end > LONGEST_TEASER:
            runs.append([])
        runs[-1].append(item)
    for run in runs:
        sizes = [after.start - before.end for before, after in pairwise(run)]
        while len(sizes) > 2 and sizes[0] > 3 * median(sizes) and run[0].kinds == {"date"}:  # the article's own
            run, sizes = run[1:], sizes[1:]
        weight, rest = sum(item.weight for item in run), len(text) - run[-1].end
        if weight >= LEAST_WEIGHT and _are_teasers(text, run, sizes):
            start = _start_of(text, run[0], median(sizes))
            last_teaser = min(max(1.5 * max(sizes), USUAL_TEASER), LONGEST_TEASER) if start else LONGEST_TEASER
            yield start, len(text) if rest <= last_teaser else run[-1].end
        elif (
            weight >= LEAST_WEIGHT_ALONE and LONG_TEASER < run[0].start < LONGEST_FIRST_TEASER and rest < LONGEST_TEASER
        ):
            is_followed = len(text) - run[0].end > LEAST_FOLLOWING  # or it is an article with a button at its end
            if is_followed and min(sizes, default=LONG_TEASER) >= LONG_TEASER and _are_teasers(text, run, sizes):
                yield 0, len(text)


def _are_teasers(text: str, run: list[Break], sizes: list[int]) -> bool:
    """Writers trail off too, and a chronicle has dates. Teasers are news or of one length, and break off alike."""

    def share(kind: str) -> float:
        return sum(kind in item.kinds for item in run) / len(run)

    if share("more") >= 1 / 3 or (len(run) > 2 and share("headline") + share("posted") > 0.5):
        return True
    if share("trailing") * len(run) < 2 or median(sizes) < SHORTEST_TEASER:
        return False
    listed = text[max(run[0].start - sizes[0], 0) : run[-1].end]
    endings = {text[max(item.start - 20, 0) : item.start] for item in run}
    if listed.count("\n") > 4 * len(run) or len(endings) < MOST_OF_THEM * len(run):  # verse, with a refrain
        return False
    is_news = 2 * len(NEWS.findall(listed)) >= len(run)
    even = sum(abs(size - median(sizes)) <= MOST_UNEVENNESS * size for size in sizes)
    is_even = len(sizes) > 2 and even >= MOST_OF_THEM * len(sizes)
    is_stamped = 2 * sum(len(item.kinds) > 1 for item in run) >= len(run)
    is_cut_blindly = 3 * len(MID_CLAUSE.findall(listed)) >= len(run) - 1
    return (is_news or is_even or is_stamped or is_cut_blindly) and 2 * len(WRITERS_DOTS.findall(listed)) < len(run)


def _start_of(text: str, first: Break, usual: float) -> int:
    """The first teaser starts the page, unless that would make it far longer than the others."""
    is_sure = "more" in first.kinds and usual > 80
    if first.start <= LONGEST_TEASER and (is_sure or first.start <= max(3 * usual, USUAL_TEASER)):
        return 0
    if not first.kinds & {"more", "trailing"}:
        return first.start
    sentences = SENTENCES.match(text, max(first.start - LONGEST_TEASER, 0), first.start - 2)
    start = sentences.end() if sentences else first.start
    title = text.rfind("\n", 0, start - 1) + 1
    return title if text[start - 1] == "\n" and is_headline(text[title : start - 1]) else start


TEASERS = Edit(
    cut_teasers,
    {"teasers_cut": "a list of teasers for other pages cut"},
    {"index_page": "it is little but teasers for other pages"},
    "cut_teasers",
    cuts=True,
)
