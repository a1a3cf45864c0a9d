"""What is left of a menu or a navigation box: a long run of bare names, one to a line or between bars."""

import re

import numpy as np

from ..kernels.patterns import matching_in_bulk, union
from ..kernels.suspects import rows_with_short_lines
from ..kernels.texts import Texts
from .edit import text_edit

LEAST_LINES = 15
LEAST_LINES_INTRODUCED = 50  # a list that follows a colon is the writer's own, unless it is endless
MOST_MEAN_WORDS = 2.5  # songs are often typed with a capital to every word, but their lines are longer
LEAST_SHARE_OF_NAMES = 0.7
LONGEST_LINE = 45
BULLET = re.compile(r"[-–•*·]|\d+ ?[-.)] ?\D|\d[\d/.]* [a-z]")  # or a recipe's amount


def _is_name(line: str) -> bool:
    return not (line[-1] in ".,!?;" or any(map(str.islower, line.split()[:2])) or BULLET.match(line))


def _unless_written(run: re.Match[str]) -> str:
    lines = run[0].split("\n")[1:]
    names = [at for at, line in enumerate(lines) if _is_name(line)]
    if not names:
        return run[0]
    first, end = names[0], names[-1] + 1
    listed = lines[first:end]
    is_introduced = run.string[run.start() - 1] == ":" and first == 0
    is_navigation = (
        len(listed) >= (LEAST_LINES_INTRODUCED if is_introduced else LEAST_LINES)
        and len(names) >= LEAST_SHARE_OF_NAMES * len(listed)
        and len(" ".join(listed).split()) <= MOST_MEAN_WORDS * len(listed)
    )
    return "\n".join(["", *lines[:first], *lines[end:]]) if is_navigation else run[0]


RUN = re.compile(rf"(?:\n[^\n]{{1,{LONGEST_LINE}}}+(?<!:)(?=\n)){{{LEAST_LINES},}}+")


MAY_HOLD_MENU = [f"{mark}(?: ?[A-Z][^{mark}.,]+{mark}){{5}}" for mark in (r"\|", "•", "·")]
MENU = re.compile(r"\n(?: ?[A-Z][^|•·\n.,]{0,30}+[|•·]){8,}+[^|•·\n.,]{0,30}+(?=\n)")


def without_link_lists(text: str) -> str:
    return RUN.sub(_unless_written, MENU.sub("", f"\n{text}\n")).strip()


def _suspects(texts: Texts) -> np.ndarray:
    listed = rows_with_short_lines(texts, LEAST_LINES - 2, LONGEST_LINE)  # a list may start and end the text
    return union(listed, matching_in_bulk(texts, *MAY_HOLD_MENU))


LINK_LISTS = text_edit(
    "link_lists_cut",
    "a menu or a long list of bare names cut",
    without_link_lists,
    _suspects,
    "cut_link_lists",
    cuts=True,
)
