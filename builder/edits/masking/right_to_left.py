"""In an Arabic line a browser lays out groups of digits from the right, so writers type them in reverse.

`هاتف: 0152 555 61 252+` is drawn as `+252 61 555 0152`.
"""

import re
from collections.abc import Callable, Iterator

from somaliweb.builder.edits.frame.tidying import beyond_ascii

from .amounts import GROUPED_THOUSANDS
from .views import Span, View

LETTER = "[\u05d0-\u05ea\u0621-\u063f\u0641-\u064a]"
GROUPS = r"[0-9](?:[ ()-]{0,3}[0-9]){8,40}+"
PLUS_AFTER = r"\)?(?:\+| \+(?! [0-9]))(?!\(?[0-9])"
NUMBER = re.compile(rf"{GROUPS}(?:(?P<plus>{PLUS_AFTER})\)?|\))?")
RIGHT_TO_LEFT = re.compile(LETTER)
REACH = 12  # characters, so that a Latin sentence beside a quotation is read as it is written
MIRRORED = (GROUPS + PLUS_AFTER, (GROUPS, LETTER))  # with the distance between these, RE2 would need too many states
PIECE = re.compile(r"[0-9]+|.")
OPPOSITES = {"(": ")", ")": "("}


def found_as_drawn(find: Callable[[str], Iterator[Span]], text: str) -> Iterator[Span]:
    """What `find` gives once each number that may be mirrored has its groups turned round."""
    may_be_mirrored = "+" in text or RIGHT_TO_LEFT.search(beyond_ascii(text))
    if may_be_mirrored and (drawn := View(text).reading(NUMBER, _turned)).layers:
        for start, end in find(drawn.text):
            both_ends = sum(drawn.as_written((start, end)))  # of the whole number, if it was turned
            yield both_ends - end, both_ends - start


def _turned(number: re.Match[str]) -> str:
    near = number.string[max(number.start() - REACH, 0) : number.end() + REACH]
    is_forwards = number.string.endswith(("+", "+(", "+ "), 0, number.start()) or GROUPED_THOUSANDS.fullmatch(number[0])
    if not number["plus"] and (is_forwards or not RIGHT_TO_LEFT.search(near)):
        return number[0]
    return "".join(OPPOSITES.get(piece, piece) for piece in reversed(PIECE.findall(number[0])))
