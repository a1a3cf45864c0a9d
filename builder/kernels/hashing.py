"""Texts as sequences of 64-bit hashes: of words, and of n-grams."""

import unicodedata
from functools import cache

import numpy as np

from .characters import SPACE, TABLE_SIZE, lower_special_cases, lowering_table, table_characters
from .compiling import inlined, kernel
from .texts import Ragged, Texts, decode, utf8, window

MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
ZERO, ONE = np.uint64(0), np.uint64(1)
WEIGHTS = np.random.RandomState(0).randint(2**64, size=256, dtype=np.uint64)
# A character's code is odd and random. White space has 0, and these two are even.
SILENT, NOT_ASCII = np.uint64(2), np.uint64(4)
Codes = tuple[np.ndarray, np.ndarray]  # by byte, and by code point
APOSTROPHES = "'’‘ʼʻ´`"


def words(texts: Texts) -> Ragged:
    """A hash for each item of `text.lower().split()`."""
    return Ragged(*_split(*utf8(lower_special_cases(texts)), *_word_codes()))


def bare_words(texts: Texts) -> Ragged:
    """A hash for each run of letters and digits, blind to case and apostrophes."""
    return Ragged(*_split(*utf8(texts), *_bare_word_codes()))


def whole(texts: Texts) -> np.ndarray:
    """A hash of each text as it stands."""
    data, bounds = utf8(texts)
    return _whole(np.append(data, np.zeros(8, np.uint8)), bounds)


def ngrams(items: Ragged, n: int, pad: bool = False) -> Ragged:
    """An odd hash for each n neighbours. With `pad`, a shorter list that is not empty gives one for all it has."""
    return Ragged(*_ngrams(*items, n, pad))


@cache
def _word_codes() -> Codes:
    return _codes(lowering_table())


@cache
def _bare_word_codes() -> Codes:
    kinds = "".join(map(unicodedata.category, table_characters()))[::2]
    is_letter = np.isin(np.frombuffer(kinds.encode(), np.uint8), list(b"LNM"))
    return _codes(np.where(is_letter, lowering_table(), SPACE), silent=APOSTROPHES)


def _codes(meanings: np.ndarray, silent: str = "") -> Codes:
    codes = np.random.RandomState(0).randint(2**64, size=TABLE_SIZE, dtype=np.uint64)[meanings] | ONE
    codes[meanings == SPACE] = ZERO
    codes[list(map(ord, silent))] = SILENT
    return np.concatenate([codes[:0x80], np.full(0x40, SILENT), np.full(0x40, NOT_ASCII)]), codes


@inlined
def extend(state: np.uint64, value: int | np.integer) -> np.uint64:
    return (state + np.uint64(value) + ONE) * MULTIPLIER


@inlined
def _turn(state: np.uint64, code: np.uint64) -> np.uint64:
    """A quicker `extend`, for codes that are random already."""
    return (state << np.uint64(13) | state >> np.uint64(51)) + code


@inlined
def finish(state: np.uint64) -> np.uint64:
    """Break the linearity of `extend` and `_turn`, so that n-grams of these hashes do not collide by arithmetic."""
    return (state ^ state >> np.uint64(29)) * MULTIPLIER | ONE


@kernel
def _split(
    data: np.ndarray, bounds: np.ndarray, by_byte: np.ndarray, by_point: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    out = np.empty((len(data) + len(bounds)) // 2 + 1, np.uint64)
    out_bounds = np.zeros_like(bounds)
    size = ZERO
    for row in range(len(bounds) - 1):
        text = data[bounds[row] : bounds[row + 1]]
        state = in_word = ZERO
        for at in range(len(text)):
            code = by_byte[text[at]]
            if code == NOT_ASCII:
                point = np.uint64(decode(text, at)[0])
                code = by_point[point] if point < TABLE_SIZE else finish(point)
            if code != SILENT:  # no branch on spaces: the processor cannot guess where words end
                out[size] = state
                size += in_word & ~code
                in_word = code & ONE
                state = _turn(state, code) & -in_word
        out[size] = state
        size += in_word
        out_bounds[row + 1] = size
    hashes = out[: out_bounds[-1]]
    for at in range(len(hashes)):
        hashes[at] = finish(hashes[at])
    return hashes, out_bounds


@kernel
def _whole(padded: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    hashes = np.empty(len(bounds) - 1, np.uint64)
    for row in range(len(hashes)):
        start, end = bounds[row], bounds[row + 1]
        state = finish(np.uint64(end - start))
        for at in range(start, end, 8):
            state = finish(extend(state, window(padded, at, 8) << np.uint64(8 * max(at + 8 - end, 0))))
        hashes[row] = state
    return hashes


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
                grams[at] = _turn(grams[at], shifted[at])
        for at in range(len(grams)):
            grams[at] = finish(grams[at])
    return out[: out_bounds[-1]], out_bounds
