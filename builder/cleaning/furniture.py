"""Cutting of the site furniture that `furniture.toml` lists."""

import re
import tomllib
from importlib.resources import files

import numpy as np

from ..kernels.texts import Texts, edit, matching
from .cutting import rejoin

MARKERS: dict[str, list[str]] = tomllib.loads((files(__package__) / "furniture.toml").read_text("utf-8"))


def _any_of(*kinds: str) -> str:
    spellings = {form for kind in kinds for text in MARKERS[kind] for form in (text, text.title(), text.upper())}
    return "(?:" + "|".join(map(re.escape, sorted(spellings, key=lambda form: (-len(form), form)))) + ")"


ANY_MARKER = _any_of("links", "breadcrumbs", "bylines", "buttons")
LINK = _any_of("links")
WORD = r"[^\s]++"
NAME = r"[A-Z][^\s]*+"
# Scrapers often flatten a page into one line, so what follows a marker goes only where its end can be seen.
FURNITURE = re.compile(
    "|".join(
        [
            rf"{LINK}(?:\n?[^\n]{{0,250}}?(?=\s?{LINK})|\n?[^\n]{{0,250}}$|:?)",
            rf"{_any_of('breadcrumbs')}(?:[^\n]{{0,150}}?(?:\.\.\.|…)|[^\n]{{0,150}}$)?",
            rf"{_any_of('bylines')}(?!\*)(?:[^\n]{{0,60}}$|:? ?(?:(?i:admin|editor)\b|{NAME}(?: {NAME})?|{WORD}))",
            rf"(?:\[?(?:\.\.\.|…)\]? ?)?{_any_of('buttons')}(?![a-z]| (?!here|on )[a-z])[.…:»›→>]*(?: [»›→]+)?",
            r"(?i:sii akhri(?:so)?) ?(?:\.\.\.|…|»)",
        ]
    ),
    re.MULTILINE,
)


def cut_furniture(texts: Texts) -> tuple[Texts, np.ndarray]:
    return edit(texts, matching(texts, ANY_MARKER + "|sii akhri"), lambda text: rejoin(FURNITURE.split(text)))
