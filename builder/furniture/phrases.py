"""The lists of `phrases.toml`, and the shapes that several kinds of furniture share."""

import re
import tomllib
from collections.abc import Iterator
from importlib.resources import files

import re2

PHRASES: dict[str, list[str]] = tomllib.loads((files(__package__) / "phrases.toml").read_text("utf-8"))
OPENERS = {word.capitalize() for word in PHRASES["sentence_openers"]}
CLAUSE_WORDS = set(PHRASES["clause_words"])

MONTH = (
    r"(?:J[ae]n|F[ae]b|Maa?r|A[pb]r|Ma[yj]|Juu?n|[JL]uu?l|Aug|[AO]go?o?s|S[ei][pb]|O[ck]t|No[vf]|D[ei]i?[cs]|Sebt)"
    r"(?:[a-z]{0,6}(?:y|r|o|l|t|e|ch|ta)|[a-z]?\.?)"
)
DAY = r"\d\d?(?:st|nd|rd|th)?"
DATE = rf"(?:{MONTH} {DAY},? ?(?:19|20)\d\d|{DAY}[ -]{MONTH}[, -] ?20\d\d|\d\d?[./-]\d\d?[./-]20\d\d|20\d\d-\d\d-\d\d)"
MAY_HOLD_DATE = r"(?:\d[a-z]{0,2},? ?|[a-z][, -] ?|\d[./-])20\d\d(?: ?[^a-z .,)-]| - |$)|20\d\d-\d\d-"
WORDS = re.compile(r"[\w']+")


class Phrase:
    """Many alternatives, which RE2 finds quickly, and conditions on their neighbours, which only `re` can check."""

    def __init__(self, alternatives: str, before: str = "", after: str = "") -> None:
        self.bare = re2.compile(alternatives)
        self.pattern = re.compile(f"{before}(?:{alternatives}){after}")

    def finditer(self, text: str) -> Iterator[re.Match[str]]:
        return filter(None, (self.pattern.match(text, found.start()) for found in self.bare.finditer(text)))


def end_of(pattern: re.Pattern[str], text: str, at: int) -> int:
    """Where a match at a place ends, or that place if there is none."""
    return found.end() if (found := pattern.match(text, at)) else at


def spellings(*kinds: str) -> set[str]:
    return {form for kind in kinds for text in PHRASES[kind] for form in (text, text.title(), text.upper())}


def any_of(kind: str) -> str:
    return f"(?i:{'|'.join(PHRASES[kind])})"


def clause_words(text: str) -> int:
    return sum(map(CLAUSE_WORDS.__contains__, WORDS.findall(text.lower())))
