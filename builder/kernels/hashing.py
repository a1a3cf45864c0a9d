"""Texts as sequences of 64-bit hashes: of words, of sentences, and of n-grams."""

import unicodedata
from functools import cache
from typing import NamedTuple

import numpy as np

from .characters import NEWLINE, SPACE, TABLE_SIZE, character_table, lower_special_cases, lowering_table
from .texts import Ragged, Texts, decode, inlined, kernel, utf8

MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
ZERO, ONE = np.uint64(0), np.uint64(1)
WEIGHTS = np.random.RandomState(0).randint(2**64, size=256, dtype=np.uint64)
SILENT = -1
APOSTROPHES = "'’‘ʼʻ´`"
OPENING_WORDS = 6


class Sentences(NamedTuple):
    hashes: Ragged
    openings: np.ndarray  # a hash of the first six words, which may run on into the next sentence; 0 if text ends first
    sizes: np.ndarray  # in bytes, with the space that follows


def words(texts: Texts) -> Ragged:
    """A hash for each item of `text.lower().split()`."""
    return Ragged(*_split(*utf8(lower_special_cases(texts)), lowering_table()))


def bare_words(texts: Texts) -> Ragged:
    """A hash for each run of letters and digits, blind to case and apostrophes."""
    return Ragged(*_split(*utf8(texts), _letter_table()))


def ngrams(items: Ragged, n: int, pad: bool = False) -> Ragged:
    """An odd hash for each n neighbours. With `pad`, a shorter list that is not empty gives one for all it has."""
    return Ragged(*_ngrams(*items, n, pad))


def sentences(texts: Texts) -> Sentences:
    """Split collapsed texts at line breaks and after `.`, `!`, `?` or `…` and any closing quote or bracket."""
    data, bounds = utf8(texts)
    after_letter = data[:-1] - np.uint8(ord("A")) <= ord("z") - ord("A")
    gaps = np.flatnonzero((data[1:] == NEWLINE) | ((data[1:] == SPACE) & ~after_letter)) + 1
    hashes, bounds, openings, sizes = _sentences(data, bounds, gaps)
    return Sentences(Ragged(hashes, bounds), openings, sizes)


@cache
def _letter_table() -> np.ndarray:
    def meaning(char: str) -> int:
        if char in APOSTROPHES:
            return SILENT
        return ord(char.lower()[0]) if unicodedata.category(char)[0] in "LNM" else SPACE

    return character_table(meaning)


@inlined
def _extend(state: np.uint64, value: int | np.integer) -> np.uint64:
    return (state + np.uint64(value) + ONE) * MULTIPLIER


@inlined
def _finish(state: np.uint64) -> np.uint64:
    """Break the linearity of `_extend`, so that n-grams of these hashes do not collide by arithmetic."""
    return (state ^ state >> np.uint64(29)) * MULTIPLIER | ONE


@kernel
def _split(data: np.ndarray, bounds: np.ndarray, table: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    out = np.empty((len(data) + len(bounds)) // 2 + 1, np.uint64)
    out_bounds = np.zeros_like(bounds)
    size = 0
    for row in range(len(bounds) - 1):
        at, end, state = bounds[row], bounds[row + 1], ZERO
        while at < end:
            point, at = decode(data, at)
            meaning = table[np.uint64(point)] if point < TABLE_SIZE else point
            if meaning != SILENT:  # no branch on spaces: the processor cannot guess where words end
                out[np.uint64(size)] = state
                size += (meaning == SPACE) & (state != ZERO)
                state = (state + np.uint64(meaning + 1)) * (ZERO if meaning == SPACE else MULTIPLIER)
        out[size] = state
        size += state != ZERO
        out_bounds[row + 1] = size
    for at in range(size):
        out[at] = _finish(out[at])
    return out[:size], out_bounds


@kernel
def _ngrams(values: np.ndarray, bounds: np.ndarray, n: int, pad: bool) -> tuple[np.ndarray, np.ndarray]:
    out = np.zeros(len(values), np.uint64)
    out_bounds = np.zeros_like(bounds)
    for row in range(len(bounds) - 1):
        items = values[bounds[row] : bounds[row + 1]]
        width = min(n, max(len(items), 1)) if pad else n
        out_bounds[row + 1] = out_bounds[row] + max(len(items) - width + 1, 0)
        grams = out[out_bounds[row] : out_bounds[row + 1]]
        for shift in range(width):
            shifted = items[shift:]
            for at in range(len(grams)):
                grams[at] = _extend(grams[at], shifted[at])
        for at in range(len(grams)):
            grams[at] = _finish(grams[at])
    return out[: out_bounds[-1]], out_bounds


@inlined
def _ends_sentence(data: np.ndarray, first: int, gap: int) -> bool:
    last = gap - 1
    if last > first and (data[last] == ord('"') or data[last] == ord("'") or data[last] == ord(")")):
        last -= 1
    if data[last] == 0xA6:
        return last - first >= 2 and data[last - 1] == 0x80 and data[last - 2] == 0xE2  # …
    return data[last] == ord(".") or data[last] == ord("!") or data[last] == ord("?")


@inlined
def _opening(data: np.ndarray, at: int, end: int) -> np.uint64:
    state, gaps = ZERO, 0
    while at < end:
        gaps += (data[np.uint64(at)] == SPACE) | (data[np.uint64(at)] == NEWLINE)
        if gaps == OPENING_WORDS:
            break
        state = _extend(state, data[np.uint64(at)])
        at += 1
    return _finish(state) if gaps >= OPENING_WORDS - 1 else ZERO


@inlined
def _hash_bytes(data: np.ndarray) -> np.uint64:
    """A sum of independent terms, so that it compiles to vector code."""
    state = np.uint64(len(data))
    for first in range(0, len(data), len(WEIGHTS)):
        block, total = data[first : first + len(WEIGHTS)], ZERO
        for at in range(len(block)):
            total += block[at] * WEIGHTS[at]
        state = _finish(_extend(state, total))
    return state


@kernel
def _sentences(data: np.ndarray, bounds: np.ndarray, gaps: np.ndarray) -> tuple[np.ndarray, ...]:
    hashes, openings, sizes = [], [], []
    out_bounds = np.zeros_like(bounds)
    index = 0
    for row in range(len(bounds) - 1):
        start, end = bounds[row], bounds[row + 1]
        while start < end:
            at = gaps[index] if index < len(gaps) and gaps[index] < end else end
            index += at < end
            if at == end or data[at] == NEWLINE or _ends_sentence(data, start, at):
                hashes.append(_hash_bytes(data[start:at]))
                openings.append(_opening(data, start, end))
                sizes.append(np.int32(at + 1 - start))
                start = at + 1
        out_bounds[row + 1] = len(hashes)
    return np.array(hashes), out_bounds, np.array(openings), np.array(sizes)
