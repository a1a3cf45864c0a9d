"""Masking of e-mail addresses and phone numbers."""

import re

import numpy as np
import phonenumbers
import pyarrow as pa
import pyarrow.compute as pc

from ..kernels.characters import rows_with_digits
from ..kernels.texts import Texts, edit, matching

AT_IN_WORDS = r"\[(?i:at)\]|\((?i:at)\)"
MAIL_HOSTS = "(?i:gmail|hotmail|yahoo|outlook|icloud|aol)"
DOMAIN = r"[\w-]{1,63}(?:\.[\w-]{1,63}){0,8}\.[^\W\d_]{2,24}"
# Starts at the @, which `re` finds quickly; the name before it is taken afterwards.
AT_AND_DOMAIN = re.compile(
    rf"@{DOMAIN}|@ ?{MAIL_HOSTS}(?: ?[.,] ?(?i:com|co\.uk)\b|\.\w+|\b)|(?:{AT_IN_WORDS}) ?{DOMAIN}",
)
MAILBOX_REVERSED = re.compile(r" ?[\w.%+-]*\w")
SPACED_AT = re.compile(rf"{AT_IN_WORDS}|@ ?{MAIL_HOSTS}")

NEXT_DIGIT = "(?:[ .()–-]{0,3}[0-9])"
DIGIT_RUN = re.compile(f"[0-9]{NEXT_DIGIT}{{6,}}+")
DIGITS = re.compile("[0-9]+")
PLUS = re.compile(r"\(?\+ ?\(?$")
CUE_WORDS = (
    r"(?i:\b(?:tel+|t[ae]le+[fp]h?o+n\w*|t[ae]le+fan\w*|phone|mobile?|mobayl\w*|fax|whatsapp\w*|wac|call|zaad|evc)"
    r"(?:\W{1,3}(?:no|nr|number\w*|[ln]ambar\w*|waa|plus))?\W{0,4})"
)
CUE = re.compile(CUE_WORDS + "$")
DATE_OR_YEARS = re.compile(
    r"\b(?:\d\d?([.-])\d\d?\1(?:19|20)\d\d|(?:19|20)\d\d(?:[.-]\d\d?[.-]\d\d?| ?[–-] ?(?:19|20)\d\d))\b"
)
PART_OF_SOMETHING_ELSE = re.compile(r"(?:[$€£] ?|\d[.,]|ISBN\W{0,2}|(?:://|www\.)\S*|[a-f\d]{4})$")
GROUPED_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:[ .]\d{3})+")
UNIT = re.compile(r"[.,]\d{1,3}\b|-?(?:kii|ka|aad)\b| ?(?:%|\$|(?:shilin|sh\b|doo?ll?ar|usd|qof|ruux|km)\w*)", re.I)
NORTH_AMERICAN = re.compile(r"(?:1[ -])?\d{3}(?:\) ?|[.-])\d{3}[ .-]\d{4}")
# How a number starts and how long it is, loosely: lists of years and amounts seldom pass.
PHONE_SHAPE = rf"0{NEXT_DIGIT}{{8}}|252{NEXT_DIGIT}{{9}}|(?:[67][0-9]|90)(?:[ -]?[0-9]){{7}}\b|{NORTH_AMERICAN.pattern}"
MAY_HOLD_PHONE = rf"(?:\+ ?\(?|{CUE_WORDS})[0-9]{NEXT_DIGIT}{{6}}|(?:^|[^0-9])(?:{PHONE_SHAPE})"
LOOKS_LIKE_PHONE = re.compile(PHONE_SHAPE)
HOME_REGIONS = ("SO", "KE", "ET", "GB")  # where Somalis write a number with a leading 0 and no country code
MOST_GROUPS = 8


def mask_contacts(texts: Texts) -> tuple[Texts, np.ndarray, np.ndarray]:
    """The masked texts, which of them had an address, and which a phone number."""
    texts, had_email = edit(texts, matching(texts, "@", r"\[(?i:at)\]", r"\((?i:at)\)"), mask_emails)
    numeric = rows_with_digits(texts, 7, within=26)
    texts, had_phone = edit(texts, numeric[matching(texts.take(numeric), MAY_HOLD_PHONE)], mask_phones)
    return texts, had_email, had_phone


def mask_urls(urls: pa.ChunkedArray) -> pa.ChunkedArray:
    """Unsubscribe and share links carry addresses too."""
    return pc.replace_substring_regex(urls, r"[\w.+-]+(?:@|%40)[\w-]+(?:\.[\w-]+)*\.[A-Za-z]{2,}", "<EMAIL>")


def mask_emails(text: str) -> str:
    pieces: list[str] = []
    done = 0
    for match in AT_AND_DOMAIN.finditer(text):
        mailbox = MAILBOX_REVERSED.match(text[done : match.start()][::-1])
        if mailbox and (mailbox[0][0] != " " or SPACED_AT.match(match[0])):  # "raac @bbc.somali" is a handle
            pieces += text[done : match.start() - mailbox.end()], "<EMAIL>"
        else:
            pieces.append(text[done : match.end()])
        done = match.end()
    return "".join([*pieces, text[done:]])


def mask_phones(text: str) -> str:
    pieces: list[str] = []
    done = 0
    for run in DIGIT_RUN.finditer(text):
        groups = [group.span() for group in DIGITS.finditer(text, *run.span())]
        for first, (start, _) in enumerate(groups):
            before = text[max(start - 60, done) : start]
            if start >= done and (end := _end_of_phone(text, before, groups[first : first + MOST_GROUPS])):
                prefix = PLUS.search(before) or (")" in text[start:end] and re.search(r"\($", before))
                pieces += text[done : start - (len(prefix[0]) if prefix else 0)], "<PHONE>"
                done = end
    return "".join([*pieces, text[done:]])


def _end_of_phone(text: str, before: str, groups: list[tuple[int, int]]) -> int | None:
    """Prefer the shortest reading that is a real number: a year or a second number may follow it."""
    start = groups[0][0]
    plus = bool(PLUS.search(before[-4:]))
    cued = not before[-2:-1].isdigit() and bool(CUE.search(before[-30:]))
    if not (plus or cued or LOOKS_LIKE_PHONE.match(text, start)):
        return None
    readings = [(end, text[start:end]) for _, end in groups if end - start >= 7]
    readings = [(end, written) for end, written in readings if plus or not DATE_OR_YEARS.search(written)]
    for end, written in readings:
        digits = "".join(DIGITS.findall(written))
        if plus or digits.startswith("00"):
            if _is_valid("+" + digits.removeprefix("00"), None) and not _is_stem(text, end, digits):
                return end
        elif _is_local(written, digits, before) and not UNIT.match(text, end):
            return end
    for end, written in reversed(readings):
        digits = "".join(DIGITS.findall(written))
        is_amount = GROUPED_THOUSANDS.fullmatch(written) and digits.endswith("000")
        if 7 <= len(digits) <= 15 and (cued or (plus and len(digits) >= 10 and not is_amount)):
            return end
    return None


def _is_stem(text: str, end: int, digits: str) -> bool:
    """Somali landlines are so short that `+252 61 555 01` is one, but it goes on with ` 23`."""
    return len(digits.removeprefix("00")) < 12 and bool(re.match(r"[ .-]\d{1,3}\b", text[end : end + 5]))


def _is_local(written: str, digits: str, before: str) -> bool:
    if digits.startswith("252") and len(digits) == 12:
        return not digits.endswith("000000") and _is_valid("+" + digits, None)
    if not 9 <= len(digits) <= 11 or PART_OF_SOMETHING_ELSE.search(before):
        return False
    if digits.startswith("0"):
        return len(digits) > 9 and written[1] not in ".-" and any(_is_valid(digits, home) for home in HOME_REGIONS)
    if NORTH_AMERICAN.fullmatch(written):
        return _is_valid(digits, "US")
    is_amount = digits.endswith("000") or GROUPED_THOUSANDS.fullmatch(written) or re.search(r"\d $", before)
    return len(digits) == 9 and not is_amount and "." not in written and _is_valid(digits, "SO")


def _is_valid(number: str, region: str | None) -> bool:
    try:
        return phonenumbers.is_valid_number(phonenumbers.parse(number, region))
    except phonenumbers.NumberParseException:
        return False
