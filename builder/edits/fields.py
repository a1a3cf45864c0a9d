"""The one way into a release for what is not a document's text: ids, addresses and labels."""

import re
from collections.abc import Callable, Sequence
from decimal import Decimal
from urllib.parse import unquote

from somaliweb.builder.engine.corpus import MOST_DOCUMENT_BYTES
from somaliweb.builder.kernels.patterns import matching
from somaliweb.builder.kernels.texts import as_texts

from .characters.invisible import without_invisible
from .characters.repair import repair_text
from .characters.special_tokens import LITERAL, defused
from .frame.relaxing import relaxed
from .masking.contacts import KINDS, mask_text
from .masking.phones import CUE
from .raw_masking import MARKUP, mask_raw

PATH = re.compile(r"(?s)(?:file:|(?<![\w/.~>])(?:~\w*|[A-Za-z]:|\.\.?)?(?:\\|/(?![/\s]))|\b(?:home|Users)/).*")
# A kept column may well hold a site's paths, such as /wararka/2021. These are a computer's.
LOCAL_PATH = re.compile(
    r"(?<![\w/.:~\\])(?:file:/|~\w*/|[A-Za-z]:[\\/]|(?:/[\w.-]+){0,4}?/(?:home|Users|root|mnt|Volumes|tmp)/)"
    r"""(?:[^\s'"]|'(?=\w)| (?=[^\n'"/\\]{0,40}\w[/\\]))+"""
)
SCIENTIFIC = re.compile(r"\d\.\d{6,20}[eE]\+?\d\d?")  # as Arrow and spreadsheets write a long number
SERIALIZED = re.compile(r"(?s)\[.*\]|\{.*\}")
MAY_HIDE = re.compile(rf"{MARKUP.pattern}|[\\\[*]|\{{\{{|\(\)|%[\dA-Fa-f]{{2}}")
NOT_ON_THE_WEB = re.compile(r"(?!(?i:https?|ftp)://|//\w)(?:[A-Za-z][A-Za-z\d+-]*:(?!\d+(?:/|$))|[/\\~.]|.*\\)")
USER_PART = re.compile(r"^((?:\w+:)?//)[^/?#]*@")
URL_PIECE = re.compile(r"[^/?&;#]+")
LONGEST = 4000  # of a field that is looked into; browsers take no longer address
# Only a value with one of these, once it is put between spaces, is looked into. Nearly all ids and addresses have none.
CONTACT_SIGNS = [relaxed(need[0] if isinstance(need, tuple) else need) for kind in KINDS for need in kind.needs]
SPELLING_SIGNS = r"[^ -~]|[%\\]|&#?\w+;|  |[0-9]\+[0-9]{2}[0-9+]"
MARKUP_SIGNS = r"<[^u]|<u[^r]|[\[*]|\{\{|''|\(\)"  # many ids open with <urn:
SIGNS = "|".join(f"(?:{sign})" for sign in (*CONTACT_SIGNS, "@", SPELLING_SIGNS, MARKUP_SIGNS, SCIENTIFIC.pattern))
SIGNS_IN_URL, SIGNS_IN_ID = SIGNS + r"|^ (?:[^h]|h[^t])", SIGNS + "|/"


def public_urls(urls: Sequence[str | None]) -> list[str | None]:
    """Without passwords, tokens and contacts. A place that is not on the web, such as a local file, becomes None."""
    return _changed(urls, SIGNS_IN_URL, _public_url, seen_as=_unquoted)


def public_ids(ids: Sequence[str | None]) -> list[str | None]:
    """None for an id that holds anything private, since a masked one would name nothing."""
    return _changed(ids, SIGNS_IN_ID, _public_id)


def public_values(values: Sequence[str | None], column: str = "") -> list[str | None]:
    """For the columns that a recipe keeps. A name such as `phone` is a cue, as it is before a number in a text."""
    cue = "Tel: " if CUE.search(column.replace("_", " ")) else ""
    public, texts = list(values), {}
    for row in matching(as_texts([f" {cue}{value} " if value else "" for value in values]), SIGNS_IN_ID).tolist():
        if len(value := values[row] or "") > MOST_DOCUMENT_BYTES:
            public[row] = None
        elif re.fullmatch(r"https?://\S+", value):
            public[row] = _public_url(value)
        else:
            repaired = value if SERIALIZED.fullmatch(value) else _repaired(value)  # straight quotes would break a list
            texts[row] = LOCAL_PATH.sub("<PATH>", repaired)
    plain = [cue + _in_full(text) for text in texts.values()]
    for (row, text), before, after in zip(texts.items(), plain, mask_raw(plain) if plain else ()):
        public[row] = _defused(text if after == before else after.removeprefix(cue))
    return public


def public_label(label: str) -> str:
    """For names that a card or a manifest shows, such as the values of a `source` column."""
    if "://" in label and (url := _public_url(label)):
        return url
    settled = _settled(label)
    public = PATH.sub("<PATH>", _masked(settled))
    return _repaired(label) if public == settled else public


def _changed(
    values: Sequence[str | None],
    signs: str,
    change: Callable[[str], str | None],
    seen_as: Callable[[str], str] = str,
) -> list[str | None]:
    changed = list(values)
    for row in matching(as_texts([f" {seen_as(value)} " if value else "" for value in values]), signs):
        value = values[row] or ""
        changed[row] = change(value) if len(value) <= LONGEST else None
    return changed


def _unquoted(url: str) -> str:
    return unquote(unquote(url))  # twice, for a link inside a link


def _repaired(value: str) -> str:
    return without_invisible(repair_text(value))


def _in_full(value: str) -> str:
    return format(Decimal(value), "f") if SCIENTIFIC.fullmatch(value) else value


def _settled(value: str) -> str:
    return _in_full(re.sub(r"\s+", " ", _repaired(value)))


def _masked(settled: str) -> str:
    return _defused(mask_raw([settled])[0] if MAY_HIDE.search(settled) else mask_text(settled))


def _defused(value: str) -> str:
    return LITERAL.sub(defused, value)


def _public_id(name: str) -> str | None:
    is_public = _public_url(name) == name if "://" in name else public_label(name) == _repaired(name)
    return name if is_public and "@" not in _repaired(name) and "%40" not in name else None


def _public_url(url: str) -> str | None:
    if NOT_ON_THE_WEB.match(url):
        return None
    url = USER_PART.sub(r"\1", url)
    plain = _settled(_unquoted(url))
    # In running text, a link's path is left alone. Here each piece of it is judged by itself as well.
    masked = URL_PIECE.sub(_masked_piece, MARKUP.sub("", _masked(plain)))
    return url if masked == MARKUP.sub("", plain) else masked


def _masked_piece(piece: re.Match[str]) -> str:
    spaced = re.sub(r"(?<=\d)\+(?=\d)", " ", piece[0])  # as a form sends 061 555 0123
    return piece[0] if (masked := mask_text(spaced)) == spaced else masked
