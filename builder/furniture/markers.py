"""Listed links, breadcrumbs and buttons, wherever they stand."""

import re
from collections.abc import Iterator

from ..cleaning.tidying import without_ranges
from .phrases import Phrase, spellings


def _pattern(forms: set[str]) -> str:
    return "(?:" + "|".join(map(re.escape, sorted(forms, key=lambda form: (-len(form), form)))) + ")"


SPELLINGS = spellings("links", "breadcrumbs", "buttons") | {"sii akhri"}
MARKER = Phrase(_pattern(SPELLINGS))
LINK, BREADCRUMB, BUTTON = (_pattern(spellings(kind)) for kind in ("links", "breadcrumbs", "buttons"))
LONGEST_ELLIPSIS = len("[...] ")
TRAIL = r"[^\n.!?]{0,150}"
OPENS_A_SENTENCE = r"[a-z]| (?!here|on )[a-z]| \w+(?: [a-z][\w']*){1,12}\."  # Sii akhri Quraanka maalin kasta.
# Scrapers often flatten a page into one line, so what follows a marker goes only where its end can be seen.
PIECE = re.compile(
    "|".join(
        [
            rf"{LINK}(?! [a-z])(?:\n?[^\n]{{0,250}}?(?=\s?{LINK})|\n?[^\n]{{0,250}}$|:?)",
            rf"^{BREADCRUMB}(?:{TRAIL}?(?:\.\.\.|…)|{TRAIL}$)?",
            rf"(?:\[?(?:\.\.\.|…)\]? ?)?(?>{BUTTON})(?!{OPENS_A_SENTENCE})[.…:»›→>]*(?: [»›→]+)?",
            r"(?i:sii akhri(?:so)?) ?(?:\.\.\.|…|»)",
        ]
    ),
    re.MULTILINE,
)


def without_markers(text: str) -> str:
    return without_ranges(text, _pieces(text))


def _pieces(text: str) -> Iterator[tuple[int, int]]:
    done = 0
    for marker in MARKER.finditer(text):  # PIECE is slow, so it is tried only here
        starts = range(max(marker.start() - LONGEST_ELLIPSIS, done), marker.start() + 1)
        if found := next(filter(None, (PIECE.match(text, start) for start in starts)), None):
            yield found.span()
            done = found.end()
