"""Masking of contact details."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..kernels.characters import around_numbers
from ..kernels.texts import Texts, edit, matching, pieces, rows_at
from .emails import MAY_HOLD_EMAIL, mask_emails
from .phones import CUE_REACH, LEAST_DIGITS, MAY_HOLD_PHONE, mask_phones

EMAIL_IN_URL = r"[\w.+-]+(?:@|%40)[\w-]+(?:\.[\w-]+)*\.[A-Za-z]{2,}"
PHONE_IN_URL = r"(wa\.me/|tel[:=]|phone=)(?:\+|%2B)?[0-9]{7,}"
CONTACT_IN_ID = re.compile(rf"@|%40|{PHONE_IN_URL}")


def mask_contacts(texts: Texts) -> tuple[Texts, np.ndarray, np.ndarray]:
    """The masked texts, which of them had an address, and which a phone number."""
    texts, had_email = edit(texts, matching(texts, *MAY_HOLD_EMAIL), mask_emails)
    starts, ends = around_numbers(texts, LEAST_DIGITS, margin=4 * CUE_REACH)  # bytes, of up to four to a character
    suspects = starts[matching(pieces(texts, starts, ends), MAY_HOLD_PHONE)]
    texts, had_phone = edit(texts, np.unique(rows_at(texts, suspects)), mask_phones)
    return texts, had_email, had_phone


def mask_urls(urls: pa.ChunkedArray) -> pa.ChunkedArray:
    """Unsubscribe and share links carry contact details too."""
    urls = pc.replace_substring_regex(urls, EMAIL_IN_URL, "<EMAIL>")
    return pc.replace_substring_regex(urls, PHONE_IN_URL, r"\1<PHONE>")
