"""Masking for the report, which gets passed around. It shows raw text, so the debris stays and only contacts go.

`<p>Caf&eacute;: qof<b></b>&#64;example.com</p>` becomes `<p>Caf&eacute;: <EMAIL></p>`.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote

import numpy as np

from ..builder.cleaning.edits import EDITS, apply_edits
from ..builder.cleaning.invisible import without_invisible
from ..builder.cleaning.repair import repair_text
from ..builder.kernels.texts import as_texts
from ..builder.masking.contacts import KINDS, MASKING, mask_contacts
from ..builder.masking.fields import public_label
from ..builder.recipe import load_recipe

MARKUP = (
    r"<!--.{0,300}?-->|</?(?![A-Z]{2,8}>)[A-Za-z][^<>]*>|&lt;/?[a-zA-Z]\w*/?&gt;"  # HTML, but no placeholder
    r"|\[/?[a-z]+(?:=[^\s\]]*)?\]|\*\*|'''?|\[\[|\]\]"  # shortcodes, Markdown and wiki marks
)
SPELLING = r"&(?:amp;)*#?\w+;|(?:%[0-9A-Fa-f]{2})+|\s{2,}|[ÂÃâ][^ -~]{1,2}|[^\n -~]"
DISGUISE = re.compile(f"(?s)(?P<markup>{MARKUP})|{SPELLING}")
ANY_SPELLING = re.compile(SPELLING)


class Reading(NamedTuple):
    text: str
    starts: np.ndarray  # for each character, its place in the original
    ends: np.ndarray


def masked(texts: Sequence[str]) -> list[str]:
    """Contacts are sought in each way of reading a text: as written, decoded, and without its tags."""
    readings = [(row, reading) for row, text in enumerate(texts) for reading in _readings(text)]
    held = mask_contacts(as_texts([reading.text for _, reading in readings])).changed
    found: list[list[tuple[int, int, str]]] = [[] for _ in texts]
    for kind in KINDS:
        for number in np.flatnonzero(held[kind.edit]):
            row, (text, starts, ends) = readings[number]
            found[row] += [(starts[start], ends[end - 1], kind.placeholder) for start, end in kind.spans_in(text)]
    results = list(map(_replaced, texts, found))
    # The release's own edits have the last word: where they still uncover a contact, their text is shown.
    cleaned, changed, *_ = apply_edits(EDITS[: EDITS.index(MASKING) + 1], as_texts(results), load_recipe().normalize)
    for row in np.flatnonzero(np.any([changed[name] for name in MASKING.changes], axis=0)).tolist():
        results[row] = cleaned[row].as_py()
    return results


def label(value: object) -> str:
    """An id, a URL, a site or a value."""
    source, rest = re.split(r"^([\w.-]+:(?!//))?", str(value), maxsplit=1)[1:]
    bare = re.sub(MARKUP, "", rest)
    return public_label(source or "") + public_label(rest if public_label(bare) == bare else bare)


def _readings(text: str) -> Iterator[Reading]:
    places = np.arange(len(text) + 1)
    yield Reading(text, places[:-1], places[1:])
    if DISGUISE.search(text):
        yield _read(text, ANY_SPELLING, "")
    if re.search(MARKUP, text):
        yield _read(text, DISGUISE, "")
        yield _read(text, DISGUISE, " ")


def _read(text: str, disguises: re.Pattern[str], for_markup: str) -> Reading:
    parts: list[str] = []
    starts, ends, done = [], [], 0
    for found in disguises.finditer(text + "\0"):  # the last match brings in the end of the text
        plain = for_markup if found.lastgroup else _decoded(found[0])
        if plain == " " and (text[done : found.start()] or "".join(parts[-2:])).endswith(" "):
            plain = ""
        parts += text[done : found.start()], plain
        starts += [*range(done, found.start()), *[found.start()] * len(plain)]
        ends += [*range(done + 1, found.start() + 1), *[found.end()] * len(plain)]
        done = found.end()
    return Reading("".join(parts), np.array(starts), np.array(ends))


@lru_cache(4096)
def _decoded(spelling: str) -> str:
    plain = without_invisible(repair_text(unquote(spelling)))
    return ("\n" if "\n" in plain else " ") if plain.isspace() else plain


def _replaced(text: str, contacts: list[tuple[int, int, str]]) -> str:
    parts: list[str] = []
    done = 0
    for start, end, placeholder in sorted(contacts, key=lambda contact: (contact[0], -contact[1])):
        if start >= done:
            parts += text[done:start], placeholder
        done = max(done, end)
    return "".join([*parts, text[done:]])
