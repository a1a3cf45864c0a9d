"""Kernels that work a character at a time. What a character means comes from a table, by code point."""

import re
import sys
from functools import cache

import numpy as np
import pyarrow.compute as pc
import regex

from .compiling import inlined, kernel
from .texts import Ranges, Texts, append, decode, distinct_rows_at, from_utf8, rewrite, rows_at, union, utf8

TABLE_SIZE = 0x20000  # later planes hold no letter case, no white space and no punctuation
SPACE, NEWLINE, AMPERSAND = map(ord, " \n&")
LINE_BREAKS = "\n\r\v\f\x1c\x1d\x1e\x85\u2028\u2029"  # those of str.splitlines()
HARMLESS, SUSPECT_IN_PAIRS, SUSPECT = range(3)


@cache
def table_characters() -> str:
    return np.arange(TABLE_SIZE, dtype="<u4").tobytes().decode("utf-32-le", "surrogatepass")


def points_of(pattern: str) -> list[int]:
    """The places in a table of the characters that a pattern matches. Far quicker than a call for each."""
    return [found.start() for found in regex.finditer(pattern, table_characters())]


@cache
def lowering_table() -> np.ndarray:
    lowered = table_characters().replace("İ", "i").replace("Σ", "σ").lower()
    return np.frombuffer(re.sub(r"\s", " ", lowered).encode("utf-32-le", "surrogatepass"), "<u4").astype(np.int64)


def lower_special_cases(texts: Texts) -> Texts:
    """`str.lower` turns İ into two characters and Σ by its neighbours, which no table can."""
    return rewrite(texts, rows_with(texts, "İΣ"), str.lower)[0]


def fold(texts: Texts) -> Texts:
    """Lower-case, collapse white space and strip."""
    return collapse(pc.ascii_lower(lower_special_cases(texts)), lowering_table())


def collapse(texts: Texts, table: np.ndarray) -> Texts:
    """Translate all but printable ASCII, and strip. A run of white space becomes a newline if it holds one."""
    data, bounds = utf8(texts)
    return from_utf8(*_collapse(data, bounds, _is_not_plain(data).nonzero()[0], table))


def count_words(texts: Texts) -> np.ndarray:
    """`len(text.split())` of collapsed texts."""
    return _count_words(*utf8(texts))


def suspect_lines(texts: Texts, table: np.ndarray) -> Ranges:
    """Byte ranges of the lines with a SUSPECT character, two SUSPECT_IN_PAIRS side by side, or `&word;`."""
    data, bounds = utf8(texts)
    return _suspect_lines(data, bounds, _is_unusual(data).nonzero()[0], table)


def stretched_words(texts: Texts, longest_run: int) -> Ranges:
    """Byte ranges of the words, in collapsed texts, with a longer run of one character."""
    data, bounds = utf8(texts)
    return _stretched_words(data, bounds, _may_start_run(data).nonzero()[0], longest_run)


def characters_in(ranges: str) -> str:
    """The characters of a class such as `a-fx`."""
    pairs = re.findall("(.)(?:-(.))?", ranges, re.DOTALL)
    return "".join(chr(point) for first, last in pairs for point in range(ord(first), ord(last or first) + 1))


def places_of(texts: Texts, characters: str) -> np.ndarray:
    """The bytes at which any of some characters outside ASCII start."""
    data = utf8(texts).values
    return _members(data, (data >= 0xC0).nonzero()[0], _membership_table(characters))


def rows_with(texts: Texts, characters: str) -> np.ndarray:
    return distinct_rows_at(texts, places_of(texts, characters))


def lines_at(texts: Texts, places: np.ndarray) -> Ranges:
    """Byte ranges of the lines in which some bytes lie, each line once."""
    return _lines_at(*utf8(texts), places)


def rows_with_short_lines(texts: Texts, count: int, size: int) -> np.ndarray:
    """The rows where so many neighbouring lines, not the first or last, take `size` bytes each on average, or less."""
    breaks = (utf8(texts).values == NEWLINE).nonzero()[0]
    firsts = (breaks[count:] - breaks[:-count] <= count * size).nonzero()[0]
    rows = rows_at(texts, breaks[firsts])
    return union(rows[rows == rows_at(texts, breaks[firsts + count])])


@cache
def _membership_table(characters: str) -> np.ndarray:
    table = np.zeros(sys.maxunicode + 1, bool)
    table[list(map(ord, characters))] = True
    return table


def around_numbers(texts: Texts, digits: int, margin: int) -> Ranges:
    """Byte ranges, with a margin, where so many ASCII digits have no ASCII letter between them."""
    data, bounds = utf8(texts)
    return _around_numbers(data, bounds, _is_digit(data).nonzero()[0], digits, margin)


@inlined
def _encode(out: np.ndarray, size: int, point: int) -> int:
    if point < 0x80:
        out[size] = point
        return size + 1
    width = 2 if point < 0x800 else 3 if point < 0x10000 else 4
    for position in range(size + width - 1, size, -1):
        out[position] = 0x80 | (point & 0x3F)
        point >>= 6
    out[size] = (0xFF00 >> width | point) & 0xFF
    return size + width


@kernel
def _is_not_plain(data: np.ndarray) -> np.ndarray:
    """Where a control, a character outside ASCII or a second space starts, and the end of the data."""
    marks = np.ones(len(data) + 1, np.bool_)
    befores, afters, out = data[:-1], data[1:], marks[1:]
    for at in range(len(afters)):
        out[at] = (afters[at] < SPACE) | (afters[at] >= 0xC0) | ((afters[at] == SPACE) & (befores[at] == SPACE))
    return marks


@kernel
def _collapse(
    data: np.ndarray, bounds: np.ndarray, stops: np.ndarray, table: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    out = np.empty(len(data) * 3 // 2 + 1, np.uint8)  # lower-casing can turn two bytes into three
    out_bounds = np.zeros_like(bounds)
    size = stop = 0
    for row in range(len(bounds) - 1):
        at, end, first, in_gap = bounds[row], bounds[row + 1], size, True
        while at < end:
            while stops[stop] < at:
                stop += 1
            if not in_gap and at < stops[stop]:  # plain text is copied in bulk
                plain = data[at : min(stops[stop], end)]
                size, at, in_gap = append(out, size, plain), at + len(plain), plain[-1] == SPACE
                continue
            point, at = decode(data, at)
            point = table[point] if point < TABLE_SIZE else point
            is_gap = point in (SPACE, NEWLINE)
            if not (is_gap and in_gap):
                size = _encode(out, size, point)
            elif point == NEWLINE and size > first:
                out[size - 1] = NEWLINE
            in_gap = is_gap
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


@inlined
def _around(data: np.ndarray, at: int, first: int, end: int, stop: int) -> tuple[int, int]:
    """The range around a byte that holds no NEWLINE and no `stop`."""
    start = at
    while start > first and data[start - 1] != NEWLINE and data[start - 1] != stop:
        start -= 1
    while at < end and data[at] != NEWLINE and data[at] != stop:
        at += 1
    return start, at


@kernel
def _is_unusual(data: np.ndarray) -> np.ndarray:
    """Most bytes are of no interest, and a mask passes over them as vector code, faster than any branching loop."""
    return ((data < SPACE) & (data != NEWLINE)) | (data == AMPERSAND) | (data == 0x7F) | (data >= 0xC0)


@kernel
def _members(data: np.ndarray, places: np.ndarray, table: np.ndarray) -> np.ndarray:
    return np.array([at for at in places if table[decode(data, at)[0]]], np.int64)


@kernel
def _lines_at(data: np.ndarray, bounds: np.ndarray, places: np.ndarray) -> Ranges:
    starts, ends = [], []
    row = done = 0
    for at in places:
        while at >= bounds[row + 1]:
            row += 1
        if at >= done:
            start, done = _around(data, at, bounds[row], bounds[row + 1], NEWLINE)
            starts.append(start)
            ends.append(done)
    return np.array(starts), np.array(ends)


@kernel
def _suspect_lines(data: np.ndarray, bounds: np.ndarray, places: np.ndarray, table: np.ndarray) -> Ranges:
    starts, ends = [], []
    row, done, paired_at = 0, 0, -1
    for at in places:
        while at >= bounds[row + 1]:
            row, paired_at = row + 1, -1
        point, after = decode(data, at)
        kind = table[point] if point < TABLE_SIZE else SUSPECT
        is_entity = point == AMPERSAND and ord(";") in data[at : min(at + 27, bounds[row + 1])]
        if at >= done and (kind == SUSPECT or is_entity or (kind == SUSPECT_IN_PAIRS and paired_at == at)):
            start, done = _around(data, at, bounds[row], bounds[row + 1], NEWLINE)
            done = min(done + 1, bounds[row + 1])
            starts.append(start)
            ends.append(done)
        if kind == SUSPECT_IN_PAIRS:
            paired_at = after
    return np.array(starts), np.array(ends)


@kernel
def _may_start_run(data: np.ndarray) -> np.ndarray:
    may = np.empty(max(len(data) - 2, 0), np.bool_)
    for at in range(len(may)):
        may[at] = ((data[at] == data[at + 1]) & (data[at] == data[at + 2])) | (data[at] >= 0xC0)
    return may


@kernel
def _stretched_words(data: np.ndarray, bounds: np.ndarray, places: np.ndarray, longest_run: int) -> Ranges:
    starts, ends = [], []
    row = done = 0
    for at in places:
        while at >= bounds[row + 1]:
            row += 1
        if at < done or 0x80 <= data[at] < 0xC0:
            continue
        point, after = decode(data, at)
        run = 1
        while run <= longest_run and after < bounds[row + 1] and decode(data, after)[0] == point:
            run, after = run + 1, decode(data, after)[1]
        if run > longest_run:
            start, done = _around(data, at, bounds[row], bounds[row + 1], SPACE)
            starts.append(start)
            ends.append(done)
    return np.array(starts), np.array(ends)


@kernel
def _is_digit(data: np.ndarray) -> np.ndarray:
    return (data >= ord("0")) & (data <= ord("9"))


@inlined
def _has_letter(data: np.ndarray, start: int, end: int) -> bool:
    while start < end and not ord("a") <= data[start] | 0x20 <= ord("z"):
        start += 1
    return start < end


@inlined
def _character_start(data: np.ndarray, at: int) -> int:
    while at < len(data) and 0x80 <= data[at] < 0xC0:
        at -= 1
    return at


@kernel
def _around_numbers(data: np.ndarray, bounds: np.ndarray, places: np.ndarray, digits: int, margin: int) -> Ranges:
    starts, ends = np.empty_like(places), np.empty_like(places)
    row = first = count = 0
    for index, at in enumerate(places):
        while at >= bounds[row + 1]:
            row, first = row + 1, index
        if index > first and _has_letter(data, places[index - 1], at):
            first = index
        if index + 1 - first >= digits:
            start = _character_start(data, max(places[first] - margin, bounds[row]))
            if not count or start >= ends[count - 1]:
                starts[count], count = start, count + 1
            ends[count - 1] = _character_start(data, min(at + 1 + margin, bounds[row + 1]))
    return starts[:count], ends[:count]
