"""Masking for the report and the cards, which get passed around."""

import re

from ..builder.masking.fields import public_label
from ..builder.masking.raw import mask_raw as masked

__all__ = ["label", "masked"]


def label(value: object) -> str:
    """An id, a URL, a site or a value."""
    source, rest = re.split(r"^([\w.-]+:(?!//))?", str(value), maxsplit=1)[1:]
    return public_label(source or "") + public_label(rest)
