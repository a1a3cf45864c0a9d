"""`ftfy.fix_text` and white-space collapsing, at a fraction of ftfy's cost: it sees only lines it could change."""

import re
import unicodedata
from functools import cache
from typing import NamedTuple

import ftfy
import numpy as np
from ftfy import badness, chardata, fixes

from ..kernels import characters
from ..kernels.characters import HARMLESS, LINE_BREAKS, NEWLINE, SPACE, SUSPECT, SUSPECT_IN_PAIRS, character_table
from ..kernels.texts import Texts, excerpts, rows_at, splice, utf8

CURLY_QUOTES = "\u02bc\u2018\u2019\u201a\u201b\u201c\u201d\u201e\u201f"
LONGEST_SEGMENT = ftfy.TextFixerConfig().max_decode_length
CONFIGS = {html: ftfy.TextFixerConfig(unescape_html=not html) for html in (False, True)}
MARGIN, GAP = 4, " ~^~ "
# Between spaces, which end every entity and escape sequence, and without "&".
PLAIN_STRETCH = re.compile(rf" (?<=[ -%'-}}]{{{MARGIN}}})([ -%'-}}]{{8,}}) (?=[ -%'-}}]{{{MARGIN}}})")
# Most suspect lines are plain ASCII but for one of two things, each of which ftfy can mend in one way only:
# ‘ ’ “ ” – — … read as Windows-1252, or byte order marks and quotes that stand side by side.
MISREAD_PUNCTUATION = re.compile(r"(?:[ -%'-~]*+â€[˜™œ\x9d“”¦])++[ -%'-~]*+\n?")
STRAY_MARKS = re.compile(r"[ -%'-~\ufeff‘’“”]*+\n?")
ENCODING_STEPS = {"decode", "decode_inconsistent_utf8", "fix_c1_controls"}


class Repaired(NamedTuple):
    texts: Texts
    encoding: np.ndarray  # whether mojibake was undone
    typography: np.ndarray  # whether, without that, ftfy changed quotes, entities, ligatures, widths or controls


def repair(texts: Texts) -> Repaired:
    encoding, changed = np.zeros((2, len(texts)), bool)
    changed[characters.rows_with(texts, CURLY_QUOTES)] = True
    starts, ends = characters.suspect_lines(texts, _suspicion_table())
    data, bounds = utf8(texts)
    rows = rows_at(texts, starts)
    # ftfy stops decoding entities from the first line with a "<" on: the text may be real HTML.
    brackets = np.append(np.flatnonzero(data == ord("<")), len(data))
    in_html = brackets[np.searchsorted(brackets, bounds[rows])] < starts
    lines = []
    for row, line, html in zip(rows, excerpts(texts, starts, ends), in_html.tolist()):
        fixed, was_mojibake = _fix_line(line, html)
        encoding[row] |= was_mojibake and fixed != line
        changed[row] |= fixed != line
        lines.append(fixed)
    return Repaired(tidy(splice(texts, starts, ends, lines)), encoding, changed & ~encoding)


def tidy(texts: Texts) -> Texts:
    """Straighten quotes, collapse and strip the white space of each line, and drop empty lines."""
    return characters.collapse(texts, _tidying_table())


def _fix_line(line: str, html: bool) -> tuple[str, bool]:
    if len(line) <= LONGEST_SEGMENT and MISREAD_PUNCTUATION.fullmatch(line):
        return line.encode("sloppy-windows-1252").decode(), True
    if STRAY_MARKS.fullmatch(line):
        return line.replace("\ufeff", ""), False
    pieces, was_mojibake = [], False
    for start in range(0, len(line), LONGEST_SEGMENT):
        segment = line[start : start + LONGEST_SEGMENT]
        html = html or "<" in segment
        fixed, steps = _fix_abridged(segment, CONFIGS[html])
        was_mojibake |= any(ENCODING_STEPS.intersection(step) for step in steps or [])
        pieces.append(fixed)
    return "".join(pieces), was_mojibake


def _fix_abridged(text: str, config: ftfy.TextFixerConfig) -> ftfy.ExplainedText:
    """Spare ftfy's slow patterns the middle of each stretch of plain ASCII. None looks further than MARGIN."""
    parts = PLAIN_STRETCH.split(text)
    abridged, steps = ftfy.fix_and_explain(GAP.join(parts[::2]), config)
    if len(fixed := abridged.split(GAP)) != len(parts[::2]):  # the text has a GAP of its own
        return ftfy.fix_and_explain(text, config)
    parts[::2] = fixed
    return ftfy.ExplainedText(" ".join(parts), steps)


@cache
def _tidying_table() -> np.ndarray:
    table = character_table(lambda char: NEWLINE if char in LINE_BREAKS else SPACE if char.isspace() else ord(char))
    table[list(map(ord, CURLY_QUOTES))] = list(map(ord, fixes.uncurl_quotes(CURLY_QUOTES)))
    return table


@cache
def _suspicion_table() -> np.ndarray:
    """Every sign of mojibake that ftfy knows has two of its odd characters side by side, or one of `ÃÂŒœ` or C1."""
    odd = re.compile(f"[{''.join(badness.MOJIBAKE_CATEGORIES.values())}]")
    named = set(badness.BADNESS_RE.pattern)
    replaced = {*chardata.CONTROL_CHARS, *chardata.LIGATURES, *chardata.WIDTH_MAP, *range(0x80, 0xA0)}

    def suspicion(char: str) -> int:
        composes = unicodedata.category(char)[0] == "M" or "\u1100" <= char <= "\u11ff"  # marks and Hangul letters
        if (
            ord(char) in replaced
            or char in "ÃÂŒœ\r\u2028\u2029"
            or composes
            or not unicodedata.is_normalized("NFC", char)
        ):
            return SUSPECT
        return SUSPECT_IN_PAIRS if not char.isascii() and (char in named or odd.match(char)) else HARMLESS

    return character_table(suspicion)
