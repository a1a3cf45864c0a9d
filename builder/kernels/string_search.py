"""A search for many fixed strings in one pass, several times quicker than RE2 is for their alternation."""

from collections.abc import Iterable

import numpy as np

from .byte_flags import marked, rows_holding
from .characters import NEWLINE
from .compiling import inlined, kernel
from .hashing import MULTIPLIER
from .texts import Texts, utf8, window

COMMONEST_FIRST = " aoiudyenhklsrgbmtwcx.q\n,f'j-\"()|*"
RARITY = [COMMONEST_FIRST.index(c) if c in COMMONEST_FIRST else 50 - c.isalnum() for c in map(chr, range(256))]
NARROWEST, WIDEST = 4, 8  # bytes of a window, unless a sign is shorter. Among many signs, only a wide one is rare
LONGEST_STEP = 8
FEWEST_BITS, MOST_BITS = 15, 22  # of a bucket's number


class Signs:
    """A window hops over the text, and a sign is compared only where the window hashes as a part of it does.

    Of "Read more", the windows "Read", "ead ", "ad m" and "d mo" may be listed. A hop of four bytes lands on one.
    A text is taken to have a line break at either end.
    """

    def __init__(self, signs: Iterable[str]) -> None:
        spelled = sorted({sign.encode() for sign in signs})
        span = min([WIDEST + LONGEST_STEP - 1, *(len(sign.strip(b"\n")) for sign in spelled)])
        width = min(span, max(NARROWEST, span - LONGEST_STEP + 1))
        self.step = span - width + 1
        rarest = [_start_of_rarest(sign, span) for sign in spelled]
        listed = [(number, start + offset) for number, start in enumerate(rarest) for offset in range(self.step)]
        windows = np.array([int.from_bytes(spelled[sign][at : at + width], "little") for sign, at in listed], np.uint64)
        bits = min(max((32 * len(listed)).bit_length(), FEWEST_BITS), MOST_BITS)  # sparse, so few strangers collide
        factor = np.uint64(int(MULTIPLIER) << 8 * (WIDEST - width) & 2**64 - 1)  # drops the bytes beyond the window
        self.hashing = factor, np.uint64(64 - bits)
        buckets = (windows * factor >> self.hashing[1]).astype(np.int64)
        counts = np.bincount(buckets, minlength=1 << bits)
        self.sieve, self.firsts = counts > 0, np.append(0, np.cumsum(counts)).astype(np.int32)
        self.listed = np.array(listed, np.int64).reshape(-1, 2)[np.argsort(buckets)]
        self.signs = np.frombuffer(b"".join(spelled), np.uint8).copy(), np.cumsum([0, *map(len, spelled)])

    def places_in(self, texts: Texts) -> np.ndarray:
        """A byte of `utf8(texts)` inside each occurrence, in order."""
        return _places(*utf8(texts), *self.signs, self.listed, self.firsts, self.sieve, *self.hashing, self.step)

    def rows_in(self, texts: Texts) -> np.ndarray:
        return rows_holding(texts, self.places_in(texts))


def _start_of_rarest(sign: bytes, width: int) -> int:
    """No window takes in a line break at the sign's edge, as the text may only be taken to have one."""
    scores = np.convolve([RARITY[byte] for byte in sign.strip(b"\n")], np.ones(width), "valid")
    return len(sign) - len(sign.lstrip(b"\n")) + int(scores.argmax())


@inlined
def _passes_sieve(data: np.ndarray, sieve: np.ndarray, factor: np.uint64, shift: np.uint64, step: int) -> np.ndarray:
    passes = np.ones((len(data) + step - 1) // step, np.bool_)  # the last few pass unseen
    for hop in range(max(len(data) - WIDEST, 0) // step):
        passes[hop] = sieve[window(data, hop * step, WIDEST) * factor >> shift]
    return passes


@kernel
def _places(
    data: np.ndarray,
    bounds: np.ndarray,
    signs: np.ndarray,
    edges: np.ndarray,
    listed: np.ndarray,
    firsts: np.ndarray,
    sieve: np.ndarray,
    factor: np.uint64,
    shift: np.uint64,
    step: int,
) -> np.ndarray:
    hops = marked(_passes_sieve(data, sieve, factor, shift, step)) * step
    places = np.empty_like(hops)
    row = count = 0
    for at in hops:
        while at >= bounds[row + 1]:
            row += 1
        bucket = np.int64(window(data, at, min(WIDEST, len(data) - at)) * factor >> shift)
        for entry in range(firsts[bucket], firsts[bucket + 1]):
            low, high, sign = bounds[row], bounds[row + 1], listed[entry, 0]
            place, letter = at - listed[entry, 1], edges[sign]
            while letter < edges[sign + 1] and low - 1 <= place <= high:
                if signs[letter] != (data[place] if low <= place < high else NEWLINE):
                    break
                place, letter = place + 1, letter + 1
            if letter == edges[sign + 1]:
                places[count], count = at, count + 1
                break
    return places[:count]
