"""Puts back what the extractor left out of an article. It takes one block, and so loses the one after an advert."""

import re
from collections import defaultdict
from collections.abc import Iterator

from .article_bounds import Article
from .page_lines import Line

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
WORD = re.compile(r"\w+")
SHINGLE = 4


def with_lost_paragraphs(extracted: list[str], lines: list[Line]) -> list[str]:
    places = _places(extracted, lines)
    taken = [line for line in places if line.is_prose and line.block.tag not in HEADINGS]
    if not taken:
        return extracted
    lost = Article(taken).other_lines(lines, places)
    after: dict[int, list[str]] = defaultdict(list)
    place = -1
    for line in lines:
        if line in lost:
            after[place].append(line.text)
        elif line in places and (line.is_prose or places[line] == place + 1):  # a short line may be in a menu too
            place = places[line]
    return after[-1] + [text for place, found in enumerate(extracted) for text in (found, *after[place])]


def _places(extracted: list[str], lines: list[Line]) -> dict[Line, int]:
    """For each line that was extracted, the number of the extracted line in which it ends."""
    words = [WORD.findall(text) for text in extracted]
    whole = {tuple(found): place for place, found in reversed(list(enumerate(words)))}
    shingles = {shingle: place for place, found in enumerate(words) for shingle in _shingles(found)}
    places = {}
    for line in lines:
        own = WORD.findall(line.text)
        if tuple(own) in whole:
            places[line] = whole[tuple(own)]
        elif len(own) >= SHINGLE:
            found = [shingles[shingle] for shingle in _shingles(own) if shingle in shingles]
            if len(found) > 0.8 * (len(own) - SHINGLE + 1):
                places[line] = found[-1]
    return places


def _shingles(words: list[str]) -> Iterator[tuple[str, ...]]:
    return zip(*(words[start:] for start in range(SHINGLE)))
