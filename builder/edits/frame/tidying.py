"""The form in which every edit finds a text, and must leave it: single spaces, no empty line, straight quotes."""

import re
import unicodedata
from functools import cache
from itertools import pairwise

import numpy as np
import regex
from ftfy import fixes

from somaliweb.builder import somali
from somaliweb.builder.kernels import characters
from somaliweb.builder.kernels.characters import LINE_BREAKS, NEWLINE, SPACE, TABLE_SIZE
from somaliweb.builder.kernels.texts import Texts

ASCII = bytes(range(128))
CURLY_QUOTES = "\u02bc\u2018\u2019\u201a\u201b\u201c\u201d\u201e\u201f"
ENDLESS_MARKS = regex.compile(r"(\p{M}{30})\p{M}+")
SENTENCE_END = re.compile(r"""(?:[.!?…]["')]?|[|»])$""")
SENTENCE_GAP = re.compile(r"""[\n.!?…](?:(?<=\n)|["')]? )""")
ABBREVIATION = re.compile(rf"(?:[A-Z]\w{{0,2}}|(?i:{somali.any_word_of('grammar.abbreviations')}))\.")
OPENERS = frozenset(somali.listed("words.grammar.openers"))


def tidy(texts: Texts) -> Texts:
    """Straighten quotes, collapse and strip the white space of each line, and drop empty lines."""
    return characters.collapse(texts, _tidying_table())


def tidy_text(text: str) -> str:
    """Tidy again a repaired text from which something was cut."""
    return "\n".join(" ".join(line.split()) for line in compose(text).splitlines() if line.strip())


def compose(text: str) -> str:
    """NFC sorts a run of marks in quadratic time. No script needs over 30 (Unicode's stream-safe limit)."""
    may_be_endless = ENDLESS_MARKS.search(beyond_ascii(text))
    return unicodedata.normalize("NFC", ENDLESS_MARKS.sub(r"\1", text) if may_be_endless else text)


def beyond_ascii(text: str) -> str:
    """The few such characters of a Somali text. They are picked out far sooner than a pattern passes over the rest."""
    return "" if text.isascii() else text.encode(errors="ignore").translate(None, ASCII).decode()


def prose_words(text: str) -> int:
    """Words, not counting bare punctuation such as `|` and `[`."""
    return sum(word[0].isalnum() or word[-1].isalnum() for word in text.split())


def is_closed(text: str) -> bool:
    """Whether a sentence ends here."""
    last_word = text[-20:].split()[-1]
    return bool(SENTENCE_END.search(last_word)) and not ABBREVIATION.fullmatch(last_word)


def sentences(text: str) -> list[str]:
    """One space or line break stands between each and the next."""
    starts = [0, *map(re.Match.end, SENTENCE_GAP.finditer(text)), len(text) + 1]
    return [text[start : end - 1] for start, end in pairwise(starts)] if text else []


@cache
def _tidying_table() -> np.ndarray:
    table = np.arange(TABLE_SIZE)
    table[characters.lowering_table() == SPACE] = SPACE
    table[list(map(ord, LINE_BREAKS))] = NEWLINE
    table[list(map(ord, CURLY_QUOTES))] = list(map(ord, fixes.uncurl_quotes(CURLY_QUOTES)))
    return table
