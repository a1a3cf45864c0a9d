"""Masking of text. It must be settled first: an entity or an invisible mark inside a contact would hide it."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from somaliweb.builder.edits.frame.rule import Need, Range, Rule, spliced
from somaliweb.builder.edits.frame.rules import edit_of
from somaliweb.builder.edits.frame.tidying import beyond_ascii

from . import accounts, emails, network, phones
from .views import DASHES, ESCAPES, Layers, Span, View, unescaped

OTHER_DIGITS = "٠-٩۰-۹०-९০-৯𐒠-𐒩⓪①-⑨⓿❶-❾➀-➈➊-➒"  # Arabic, Persian, Indian, Osmanya and circled
PADDING = "\u20e3Â"  # a keycap, and what mojibake leaves of a hard space
ODD_DIGIT, ODD_DIGIT_OR_DASH = re.compile(f"[{OTHER_DIGITS}]"), re.compile(f"[{OTHER_DIGITS}{DASHES}]")
# The last ends a whole number that pandas wrote as a float: 252615550123.0
PADDINGS = (f"\ufe0f?[{PADDING}]+", "%20(?=[0-9])", r"(?<=[0-9]{9})\.0\b(?!\.\d)")
PADDED_DIGIT = re.compile(f"([0-9])(?:{'|'.join(PADDINGS)})")
FIVE_DIGITS = f"[0-9]{phones.NEXT_DIGIT}{{4}}"  # on one side of any dash in a number of nine, but not in 1990–1995
ODD_DASHES = (rf"{FIVE_DIGITS}[ \n.()-]{{0,3}}[{DASHES}]", f"[{DASHES}]{phones.NEXT_DIGIT}{{5}}")
ODD_NUMBERS = (ODD_DIGIT, *PADDINGS, *ODD_DASHES)  # what `ranges_in` spells plainly


class Kind(NamedTuple):
    name: str
    placeholder: str
    words: str
    find: Callable[[str], Iterator[Span]]
    needs: Sequence[Need]  # as a rule's, for a text that spells it plainly
    is_number: bool = False

    @property
    def edit(self) -> str:
        return f"{self.name}_masked"

    @property
    def rule(self) -> Rule:
        return Rule(self.ranges_in, (*self.needs, ESCAPES, *(ODD_NUMBERS if self.is_number else [ODD_DIGIT])))

    def ranges_in(self, text: str, layers: Layers = ()) -> Iterator[Range]:
        """`find`, however the text spells its characters, digits and dashes."""
        view = unescaped(text, layers)
        if ODD_DIGIT_OR_DASH.search(beyond_ascii(view.text)):
            plain = ODD_DIGIT.sub(lambda digit: str(unicodedata.digit(digit[0])), view.text)
            view = View(re.sub(f"[{DASHES}]", "-", plain) if self.is_number else plain, view.layers)
        if self.is_number and any(sign in view.text for sign in (".0", "%20", *PADDING)):
            view = view.reading(PADDED_DIGIT, lambda digit: digit[1])
        return (Range(self.edit, *view.as_written(span), self.placeholder) for span in self.find(view.text))


KINDS = (  # the surer come first, as a phone number may look like a part of any of them
    Kind("secrets", "<REDACTED>", "passwords and tokens in links", network.find_secrets, (network.SECRET,)),
    Kind("emails", "<EMAIL>", "e-mail addresses", emails.find_emails, (emails.AT_AND_DOMAIN, emails.BACKWARDS)),
    Kind("ibans", "<IBAN>", "bank accounts", accounts.find_ibans, (rf"\W{accounts.IBAN.pattern}",), is_number=True),
    Kind("cards", "<CARD>", "card numbers", accounts.find_cards, accounts.CARD_LAYOUTS, is_number=True),
    Kind("ips", "<IP>", "public IP addresses", network.find_ips, (network.IP,)),
    Kind("phones", "<PHONE>", "phone numbers", phones.find_phones, phones.NEEDS, is_number=True),
)
PLACEHOLDERS = [kind.placeholder for kind in KINDS]
MASKING = edit_of(
    {kind.edit: f"{kind.words} became {kind.placeholder}" for kind in KINDS},
    *(kind.rule for kind in KINDS),
    setting="mask_contacts",
)


def mask_text(text: str) -> str:
    """For one short text. White space stays as it is."""
    for kind in KINDS:
        text = spliced(text, kind.ranges_in(text))
    return text
