"""Phone numbers as Somalis write them, told apart from dates, amounts and lists."""

import re
from collections.abc import Sequence

import phonenumbers

NEXT_DIGIT = "(?:[ .()/‐‑–-]{0,3}[0-9])"
LEAST_DIGITS = 7
DIGIT_RUN = re.compile(f"[0-9]{NEXT_DIGIT}{{{LEAST_DIGITS - 1},}}+")
DIGITS = re.compile("[0-9]+")
MOST_GROUPS = 8
PLUS = re.compile(r"\(?\+ ?\(?$")
CUE_WORDS = (
    r"(?i:\b(?:tel+|t[ae]le*[fp]h?[oa]+n\w*|phone|mob|mobile?|mobayl\w*|cell|fax|whatsapp\w*|wac|call|zaad|evc"
    r"|[ln]ambar\w*)(?:\W{1,3}(?:no|nr|number\w*|waa|plus))?\W{0,4})"
)
CUE = re.compile(CUE_WORDS + "$")
CUE_REACH = 30  # characters before the number
AND_ANOTHER = re.compile(r" ?(?:[/,&|-]|ama|iyo|or) ?")
NORTH_AMERICAN = re.compile(r"(?:1[ -])?\d{3}(?:\) ?|[.-])\d{3}[ .-]\d{4}")
# How a number starts and how long it is, loosely: lists of years and amounts seldom pass.
SHAPE = re.compile(
    rf"0[0-9]{NEXT_DIGIT}{{7}}|252{NEXT_DIGIT}{{9}}|(?:[67][0-9]|90)(?:[ -]?[0-9]){{7}}\b|{NORTH_AMERICAN.pattern}"
)
MAY_HOLD_PHONE = rf"(?:\+ ?\(?|{CUE_WORDS})[0-9]{NEXT_DIGIT}{{6}}|(?:^|[^0-9])(?:{SHAPE.pattern})"
HOME_REGIONS = ("SO", "KE", "ET", "GB")  # where Somalis write a number with a leading 0 and no country code

YEAR = r"(?:19|20)\d\d"
DATE_OR_TIME = re.compile(
    rf"\b(?:\d\d?([./-])\d\d?\1{YEAR}|{YEAR}(?:[./-]\d\d?[./-]\d\d?| ?[/–-] ?{YEAR})|\d\d?\.\d\d ?[–-] ?\d\d?\.\d\d)\b"
)
PART_OF_SOMETHING_ELSE = re.compile(r"(?:[$€£] ?|\d[.,]|\b0\.0+ |ISBN[\W\d]*|(?:://|www\.)[^\s|,]*|[a-f\d]{4})$")
DATED = re.compile(rf"\d ?\({YEAR}\)")  # a figure with its year: 4 055 807 (2012)
GROUPED_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:[ .]\d{3})+")
UNIT = re.compile(r"[.,]\d{1,3}\b|-?(?:kii|aad)\b| ?(?:%|\$|shilin|doo?ll?ar|usd|(?:qof|ruux|km)\b)", re.IGNORECASE)


def mask_phones(text: str) -> str:
    pieces: list[str] = []
    done = 0
    for run in DIGIT_RUN.finditer(text):
        groups = [group.span() for group in DIGITS.finditer(text, *run.span())]
        for first, (start, _) in enumerate(groups):
            if start < done:
                continue
            before = text[max(start - 60, done) : start]
            in_list = done > 0 and bool(AND_ANOTHER.fullmatch(before))
            cued = in_list or (not before[-2:-1].isdigit() and bool(CUE.search(before[-CUE_REACH:])))
            if end := _end_of_phone(text, groups[first : first + MOST_GROUPS], before, cued):
                prefix = PLUS.search(before) or (")" in text[start:end] and re.search(r"\($", before))
                pieces += text[done : start - (len(prefix[0]) if prefix else 0)], "<PHONE>"
                done = end
    return "".join([*pieces, text[done:]])


def _end_of_phone(text: str, groups: Sequence[tuple[int, int]], before: str, cued: bool) -> int | None:
    """The shortest reading that is a real number, as a year or another number may follow. Else, after a cue, any."""
    start, plus = groups[0][0], bool(PLUS.search(before[-4:]))
    if not (plus or cued or (SHAPE.match(text, start) and not _counts_up(text, groups))):
        return None
    readings = [(end, text[start:end]) for _, end in groups if end - start >= 7]
    readings = [(end, written) for end, written in readings if not DATE_OR_TIME.search(written)]
    for end, written in readings:
        digits, after = "".join(DIGITS.findall(written)), text[end : end + 10]
        if (
            _is_international(digits, after)
            if plus or digits[:2] == "00"
            else _is_local(written, digits, before, after)
        ):
            return end
    for end, written in reversed(readings):
        digits = "".join(DIGITS.findall(written))
        is_amount = UNIT.match(text, end) or (GROUPED_THOUSANDS.fullmatch(written) and digits.endswith("000"))
        if not is_amount and (cued or plus) and (7 if cued else 10) <= len(digits) <= 15:
            return end
    return None


def _counts_up(text: str, groups: Sequence[tuple[int, int]]) -> bool:
    """Days or pages, such as `01 02 03 04 05`. Two or three whole phone numbers may well be neighbours."""
    numbers = [int(text[start:end]) for start, end in groups[:4] if end - start <= 3]
    return len(numbers) == 4 and numbers == list(range(numbers[0], numbers[0] + 4))


def _is_international(digits: str, after: str) -> bool:
    digits = digits.removeprefix("00")
    # Somali landlines are so short that `+252 61 555 01` is one, though ` 23` follows.
    goes_on = len(digits) < 12 and re.match(r"[ .-]\d{1,3}\b", after)
    return not goes_on and _is_valid("+" + digits, None)


def _is_local(written: str, digits: str, before: str, after: str) -> bool:
    if digits.startswith("252") and len(digits) == 12:
        return not digits.endswith("000000") and _is_valid("+" + digits, None)
    if not 9 <= len(digits) <= 11 or PART_OF_SOMETHING_ELSE.search(before) or DATED.search(written + after[:1]):
        return False
    if digits.startswith("0"):
        return len(digits) > 9 and any(_is_valid(digits, region) for region in HOME_REGIONS)
    if NORTH_AMERICAN.fullmatch(written):
        return _is_valid(digits, "US")
    is_amount = digits.endswith("000") or GROUPED_THOUSANDS.fullmatch(written) or UNIT.match(after)
    in_table = re.search(r"\d $", before)
    return len(digits) == 9 and not is_amount and not in_table and "." not in written and _is_valid(digits, "SO")


def _is_valid(number: str, region: str | None) -> bool:
    try:
        return phonenumbers.is_valid_number(phonenumbers.parse(number, region))
    except phonenumbers.NumberParseException:
        return False
