"""In an Arabic line a browser lays out groups of digits from the right, so writers type them in reverse.

`هاتف: 0152 555 61 252+` is drawn as `+252 61 555 0152`.
"""

import re

from .amounts import GROUPED_THOUSANDS
from .views import View

LETTER = "[\u05d0-\u05ea\u0621-\u063f\u0641-\u064a]"
GROUPS = r"[0-9](?:[ ()-]{0,3}[0-9]){6}"
MAY_BE_MIRRORED = rf"{GROUPS}\)? ?\+|{LETTER}[^\n]*{GROUPS}|{GROUPS}[^\n]*{LETTER}"
NUMBER = re.compile(r"[0-9](?:[ ()-]{0,3}[0-9]){6,40}+(?:(?P<plus>\)?(?:\+| \+(?! [0-9]))(?!\(?[0-9]))\)?|\))?")
RIGHT_TO_LEFT = re.compile(LETTER)
REACH = 12  # characters, so that a Latin sentence beside a quotation is read as it is written
PIECE = re.compile(r"[0-9]+|.")
OPPOSITES = {"(": ")", ")": "("}


def as_drawn(text: str) -> View:
    """Each number that may be mirrored has its groups turned round. Any part of it stands for the whole."""
    return View(text) if text.isascii() and "+" not in text else View(text).reading(NUMBER, _turned)


def _turned(number: re.Match[str]) -> str:
    near = number.string[max(number.start() - REACH, 0) : number.end() + REACH]
    if not number["plus"] and (GROUPED_THOUSANDS.fullmatch(number[0]) or not RIGHT_TO_LEFT.search(near)):
        return number[0]
    return "".join(OPPOSITES.get(piece, piece) for piece in reversed(PIECE.findall(number[0])))
