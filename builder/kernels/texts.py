"""Arrow string arrays as kernels see them: one run of UTF-8 bytes, and the offsets that divide it."""

import weakref
from collections.abc import Callable, Iterable, Sequence
from functools import partial, wraps
from itertools import pairwise
from typing import Any, NamedTuple, TypeAlias, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .compiling import inlined, kernel

TEXT = pa.large_string()
Texts: TypeAlias = pa.LargeStringArray
Ranges = tuple[np.ndarray, np.ndarray]  # starts and ends
View = TypeVar("View")


class Ragged(NamedTuple):
    """A list of values for each document: those of document `i` are `values[bounds[i] : bounds[i + 1]]`."""

    values: np.ndarray
    bounds: np.ndarray

    @classmethod
    def joined(cls, parts: Sequence["Ragged"]) -> "Ragged":
        lengths = np.concatenate([part.lengths for part in parts])
        return cls(np.concatenate([part.values for part in parts]), np.append(0, np.cumsum(lengths)))

    @property
    def lengths(self) -> np.ndarray:
        return self.bounds[1:] - self.bounds[:-1]

    @property
    def owners(self) -> np.ndarray:
        """The document of each value."""
        return np.repeat(np.arange(len(self.bounds) - 1), self.lengths)

    def sums(self, weights: np.ndarray) -> np.ndarray:
        """Each document's total of one weight per value."""
        return _sums(weights.view(np.uint8) if weights.dtype == bool else weights, self.bounds)  # or it branches

    def weigh(self, table: np.ndarray) -> np.ndarray:
        """`sums(table[values])`, for a table of whole numbers."""
        return _weigh(self.values, self.bounds, table)

    def only(self, documents: np.ndarray) -> "Ragged":
        """Without the documents that a mask leaves out."""
        return Ragged(self.values[np.repeat(documents, self.lengths)], np.append(0, np.cumsum(self.lengths[documents])))

    def of(self, document: int | np.integer) -> np.ndarray:
        return self.values[self.bounds[document] : self.bounds[document + 1]]

    def to_arrow(self) -> pa.LargeListArray:
        return pa.LargeListArray.from_arrays(self.bounds, self.values)


def as_texts(strings: Iterable[str] | pa.Array | pa.ChunkedArray) -> Texts:
    if isinstance(strings, pa.ChunkedArray):
        strings = strings.chunk(0) if strings.num_chunks == 1 else strings.combine_chunks()
    if isinstance(strings, pa.LargeStringArray):
        return strings
    return strings.cast(TEXT) if isinstance(strings, pa.Array) else pa.array(strings, TEXT)


def _once_per_array(function: Callable[[Texts], View]) -> Callable[[Texts], View]:
    """Every rule asks for a view of the same array, so it is kept for as long as the array lives."""
    views: dict[int, tuple[View, weakref.ref]] = {}

    @wraps(function)
    def remembered(texts: Texts) -> View:
        if (key := id(texts)) not in views:
            views[key] = function(texts), weakref.ref(texts, partial(views.pop, key))
        return views[key][0]

    return remembered


@_once_per_array
def utf8(texts: Texts) -> Ragged:
    """The bytes of each text, without a copy."""
    _, offsets, data = texts.buffers()
    bounds = np.frombuffer(offsets, np.int64, len(texts) + 1, 8 * texts.offset) if len(texts) else np.zeros(1, np.int64)
    values = np.frombuffer(data or b"", np.uint8)[bounds[0] : bounds[-1]]
    values.setflags(write=False)  # or numba would compile every kernel twice
    return Ragged(values, bounds - bounds[0])


@_once_per_array
def as_bytes(texts: Texts) -> list[memoryview]:
    data, bounds = utf8(texts)
    view = data.data
    return [view[start:end] for start, end in pairwise(bounds.tolist())]


def from_utf8(data: np.ndarray | pa.Buffer, bounds: np.ndarray) -> Texts:
    return Texts.from_buffers(len(bounds) - 1, pa.py_buffer(bounds), pa.py_buffer(data))


@inlined
def decode(data: np.ndarray, at: int) -> tuple[Any, int]:
    """The code point that starts at a byte, and where the next one starts."""
    lead = np.int64(data[np.uint64(at)])
    if lead < 0x80:
        return lead, at + 1
    width = 2 if lead < 0xE0 else 3 if lead < 0xF0 else 4
    point = lead & (0x7F >> width)
    for position in range(at + 1, at + width):
        point = point << 6 | (np.int64(data[position]) & 0x3F)
    return point, at + width


@inlined
def window(data: np.ndarray, at: int, width: int) -> np.uint64:
    """Up to eight bytes as a number. For a constant width, this compiles to one read."""
    number = np.uint64(0)
    for offset in range(width):
        number |= np.uint64(data[np.uint64(at) + np.uint64(offset)]) << np.uint64(8 * offset)
    return number


def splice(texts: Texts, starts: np.ndarray, ends: np.ndarray, replacements: Sequence[str] | Texts) -> Texts:
    """Replace byte ranges of `utf8(texts)`. They are in order, not empty, and each lies within one text."""
    if not len(starts):
        return texts
    (data, bounds), new = utf8(texts), utf8(as_texts(replacements))
    growth = new.bounds - np.append(0, np.cumsum(ends - starts))
    out = pa.allocate_buffer(len(data) + growth[-1])  # Arrow reuses its pages, and fresh ones cost more than the copy
    _splice(data, starts, ends, *new, np.frombuffer(out, np.uint8))
    return from_utf8(out, bounds + growth[starts.searchsorted(bounds)])


def pieces(texts: Texts, starts: np.ndarray, ends: np.ndarray) -> Texts:
    """Byte ranges of `utf8(texts)`, which are in order, as texts of their own."""
    return from_utf8(*_gather(utf8(texts).values, starts, ends))


@kernel
def _sums(weights: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    totals = np.empty(len(bounds) - 1)
    for row in range(len(totals)):
        total = 0  # whole numbers add up as vector code
        for weight in weights[bounds[row] : bounds[row + 1]]:
            total += weight
        totals[row] = total
    return totals


@kernel
def _weigh(numbers: np.ndarray, bounds: np.ndarray, table: np.ndarray) -> np.ndarray:
    totals = np.empty(len(bounds) - 1)
    for row in range(len(totals)):
        total = 0
        for number in numbers[bounds[row] : bounds[row + 1]]:
            total += table[np.uint32(number)]
        totals[row] = total
    return totals


@inlined
def append(out: np.ndarray, size: int, piece: np.ndarray) -> int:
    """A loop, as numba's own copy of a slice is no vector code."""
    target = out[size:]
    for at in range(len(piece)):
        target[at] = piece[at]
    return size + len(piece)


@kernel
def _splice(
    data: np.ndarray, starts: np.ndarray, ends: np.ndarray, new: np.ndarray, new_bounds: np.ndarray, out: np.ndarray
) -> None:
    size = done = 0
    for at in range(len(starts)):
        size = append(out, size, data[done : starts[at]])
        size, done = append(out, size, new[new_bounds[at] : new_bounds[at + 1]]), ends[at]
    append(out, size, data[done:])


@kernel
def _gather(data: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    out, bounds = np.empty((ends - starts).sum(), np.uint8), np.zeros(len(starts) + 1, np.int64)
    for row in range(len(starts)):
        bounds[row + 1] = append(out, bounds[row], data[starts[row] : ends[row]])
    return out, bounds


def rows_at(texts: Texts, places: np.ndarray) -> np.ndarray:
    """The row of each of some bytes of `utf8(texts)`."""
    return utf8(texts).bounds.searchsorted(places, "right") - 1


def ranges_of(texts: Texts, rows: np.ndarray) -> Ranges:
    bounds = utf8(texts).bounds
    return bounds[rows], bounds[rows + 1]


def excerpts(texts: Texts, starts: np.ndarray, ends: np.ndarray) -> list[str]:
    if not len(starts):
        return []
    view = utf8(texts).values.data
    return [str(view[start:end], "utf-8") for start, end in zip(starts.tolist(), ends.tolist())]


def replace_rows(texts: Texts, where: np.ndarray, replacements: Texts) -> Texts:
    return pc.replace_with_mask(texts, where, replacements) if len(replacements) else texts


def rewrite(texts: Texts, rows: np.ndarray, change: Callable[[str], str]) -> tuple[Texts, np.ndarray]:
    """Put some rows through a Python function. Returns all the texts, and a mask of those that changed."""
    changed = np.zeros(len(texts), bool)
    if not len(rows):
        return texts, changed
    starts, ends = ranges_of(texts, rows)
    replacements = []
    for row, before in zip(rows, excerpts(texts, starts, ends)):
        if (after := change(before)) != before:
            changed[row] = True
            replacements.append(after)
    return splice(texts, starts[changed[rows]], ends[changed[rows]], replacements), changed
