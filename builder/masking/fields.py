"""The one way into a release for what is not a document's text: ids, addresses and labels."""

import re
from collections.abc import Callable, Sequence
from urllib.parse import unquote

from ..cleaning.invisible import without_invisible
from ..cleaning.repair import repair_text
from ..kernels.patterns import matching_in_bulk
from ..kernels.texts import as_texts
from ..reading.lines import MOST_DOCUMENT_BYTES
from .contacts import KINDS, mask_text
from .network import ANY_PARAMETER, SECRET_PARAMETER

PATH = re.compile(r"(?s)(?:file:|(?<![\w/.~>])(?:~\w*|[A-Za-z]:|\.\.?)?(?:\\|/(?![/\s]))|\b(?:home|Users)/).*")
NOT_ON_THE_WEB = re.compile(r"(?!(?i:https?|ftp)://|//\w)(?:[A-Za-z][A-Za-z\d+-]*:(?!\d+(?:/|$))|[/\\~.]|.*\\)")
USER_PART = re.compile(r"^((?:\w+:)?//)[^/?#]*@")
URL_PIECE = re.compile(r"[^/?&;#]+")
LONGEST = 4000  # of a field that is looked into; browsers take no longer address
# Only a value with one of these is looked into. Nearly all ids and addresses have none.
CONTACT_SIGNS = [SECRET_PARAMETER, *(sign for kind in KINDS for sign in kind.signs if sign not in ANY_PARAMETER)]
SIGNS = "|".join(f"(?:{sign})" for sign in CONTACT_SIGNS) + r"|[^ -~]|[%\\]|&#?\w+;"
SIGNS_IN_URL, SIGNS_IN_ID = SIGNS + r"|^(?:[^h]|h[^t])", SIGNS + "|/"


def public_urls(urls: Sequence[str | None]) -> list[str | None]:
    """Without passwords, tokens and contacts. A place that is not on the web, such as a local file, becomes None."""
    return _changed(urls, SIGNS_IN_URL, _public_url, seen_as=_unquoted)


def public_ids(ids: Sequence[str | None]) -> list[str | None]:
    """None for an id that holds anything private, since a masked one would name nothing."""
    return _changed(ids, SIGNS_IN_ID, _public_id)


def public_values(values: Sequence[str | None]) -> list[str | None]:
    """For the columns that a recipe keeps."""
    return _changed(values, SIGNS, _public_value, MOST_DOCUMENT_BYTES)


def public_label(label: str) -> str:
    """For names that a card or a manifest shows, such as the values of a `source` column."""
    if "://" in label and (url := _public_url(label)):
        return url
    return mask_text(PATH.sub("<PATH>", _settled(label)))


def _changed(
    values: Sequence[str | None],
    signs: str,
    change: Callable[[str], str | None],
    longest: int = LONGEST,
    seen_as: Callable[[str], str] = str,
) -> list[str | None]:
    changed = list(values)
    for row in matching_in_bulk(as_texts([seen_as(value or "") for value in values]), signs):
        value = values[row] or ""
        changed[row] = change(value) if len(value) <= longest else None
    return changed


def _unquoted(url: str) -> str:
    return unquote(unquote(url))  # twice, for a link inside a link


def _settled(value: str) -> str:
    return without_invisible(repair_text(value))


def _public_value(value: str) -> str:
    if re.fullmatch(r"https?://\S+", value):
        return _public_url(value) or ""
    settled = _settled(value)
    return value if (masked := mask_text(settled)) == settled else masked


def _public_id(name: str) -> str | None:
    is_public = _public_url(name) == name if "://" in name else public_label(name) == _settled(name)
    return name if is_public and "@" not in name and "%40" not in name else None


def _public_url(url: str) -> str | None:
    if NOT_ON_THE_WEB.match(url):
        return None
    url = USER_PART.sub(r"\1", url)
    plain = _settled(_unquoted(url))
    # In running text, a link's path is left alone. Here each piece of it is judged by itself as well.
    masked = URL_PIECE.sub(lambda piece: mask_text(piece[0]), mask_text(plain))
    return url if masked == plain else masked
