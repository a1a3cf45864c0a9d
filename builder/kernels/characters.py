"""Kernels that work a character at a time. What a character means comes from a table, by code point."""

from collections.abc import Callable
from functools import cache

import numpy as np

from .texts import Texts, decode, edit, from_utf8, inlined, kernel, matching, utf8

TABLE_SIZE = 0x20000  # later planes hold no letter case, no white space and no punctuation
SPACE, NEWLINE = ord(" "), ord("\n")
LINE_BREAKS = "\n\r\v\f\x1c\x1d\x1e\x85\u2028\u2029"  # those of str.splitlines()
HARMLESS, SUSPECT_IN_PAIRS, SUSPECT = range(3)


def character_table(meaning: Callable[[str], int]) -> np.ndarray:
    return np.fromiter(map(meaning, map(chr, range(TABLE_SIZE))), np.int64, TABLE_SIZE)


@cache
def lowering_table() -> np.ndarray:
    return character_table(lambda char: SPACE if char.isspace() else ord(char.lower()[0]))


def lower_special_cases(texts: Texts) -> Texts:
    """`str.lower` turns İ into two characters and Σ by its neighbours, which no table can."""
    return edit(texts, np.union1d(matching(texts, "İ"), matching(texts, "Σ")), str.lower)[0]


def fold(texts: Texts) -> Texts:
    """Lower-case, collapse white space and strip."""
    return collapse(lower_special_cases(texts), lowering_table())


def collapse(texts: Texts, table: np.ndarray) -> Texts:
    """Translate and strip. A run of spaces and newlines becomes a newline if it holds one, and else a space."""
    return from_utf8(*_collapse(*utf8(texts), table))


def count_words(texts: Texts) -> np.ndarray:
    """`len(text.split())` of collapsed texts."""
    return _count_words(*utf8(texts))


def suspect_lines(texts: Texts, table: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Byte ranges of the lines with a SUSPECT character, two SUSPECT_IN_PAIRS side by side, or `&word;`."""
    return _suspect_lines(*utf8(texts), table)


def stretched_words(texts: Texts, longest_run: int) -> tuple[np.ndarray, np.ndarray]:
    """Byte ranges of the words, in collapsed texts, with a longer run of one character."""
    return _stretched_words(*utf8(texts), longest_run)


@inlined
def _encode(out: np.ndarray, size: int, point: int) -> int:
    width = 2 if point < 0x800 else 3 if point < 0x10000 else 4
    for position in range(size + width - 1, size, -1):
        out[position] = 0x80 | (point & 0x3F)
        point >>= 6
    out[size] = (0xFF00 >> width | point) & 0xFF
    return size + width


@kernel
def _collapse(data: np.ndarray, bounds: np.ndarray, table: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    out = np.empty(len(data) * 3 // 2 + 1, np.uint8)  # lower-casing can turn two bytes into three
    out_bounds = np.zeros_like(bounds)
    size = 0
    for row in range(len(bounds) - 1):
        at, end, first, in_gap = bounds[row], bounds[row + 1], size, True
        while at < end:
            point, at = decode(data, at)
            if point < TABLE_SIZE:
                point = table[np.uint64(point)]
            if point >= 0x80:
                size, in_gap = _encode(out, size, point), False
            elif point == NEWLINE:
                if size > first:
                    size += not in_gap
                    out[size - 1] = NEWLINE
                in_gap = True
            else:  # no branch on spaces: the processor cannot guess where words end
                out[np.uint64(size)] = point
                size += 1 - (in_gap & (point == SPACE))
                in_gap = point == SPACE
        size -= in_gap and size > first
        out_bounds[row + 1] = size
    return out[:size], out_bounds


@kernel
def _count_words(data: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    counts = np.zeros(len(bounds) - 1, np.int64)
    for row in range(len(counts)):
        text = data[bounds[row] : bounds[row + 1]]
        gaps = 0
        for at in range(len(text)):
            gaps += (text[at] == SPACE) | (text[at] == NEWLINE)
        counts[row] = gaps + (len(text) > 0)
    return counts


@kernel
def _suspect_lines(data: np.ndarray, bounds: np.ndarray, table: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    starts, ends = [], []
    for row in range(len(bounds) - 1):
        at, end = bounds[row], bounds[row + 1]
        start, suspect, paired_at, ampersand_at = at, False, -1, -99
        while at < end:
            before = at
            point, at = decode(data, at)
            if not 0x3B < point < 0x7F and point != SPACE:
                kind = table[np.uint64(point)] if point < TABLE_SIZE else SUSPECT
                if kind == SUSPECT_IN_PAIRS:
                    suspect |= paired_at == before
                    paired_at = at
                elif point == ord("&"):
                    ampersand_at = before
                suspect |= kind == SUSPECT or (point == ord(";") and before - ampersand_at <= 26)
            if point == NEWLINE or at == end:
                if suspect:
                    starts.append(start)
                    ends.append(at)
                start, suspect, ampersand_at = at, False, -99
    return np.array(starts), np.array(ends)


@kernel
def _stretched_words(data: np.ndarray, bounds: np.ndarray, longest_run: int) -> tuple[np.ndarray, np.ndarray]:
    starts, ends = [], []
    for row in range(len(bounds) - 1):
        at, end, previous, run = bounds[row], bounds[row + 1], -1, 0
        while at < end:
            point, at = decode(data, at)
            run = run * (point == previous) + 1
            previous = point
            if run > longest_run:
                start = at
                while start > bounds[row] and data[start - 1] != SPACE and data[start - 1] != NEWLINE:
                    start -= 1
                while at < end and data[at] != SPACE and data[at] != NEWLINE:
                    at += 1
                starts.append(start)
                ends.append(at)
    return np.array(starts), np.array(ends)
