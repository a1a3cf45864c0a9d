"""Dates, bylines, counters and labels that are glued to a paragraph, where the line model cannot part them from it.

Shir ka furmay Garoowe May 8, 2014 - Written by Cali Faarax Madaxweynaha ayaa ...
                       └── date ──┘  └─────── byline ──────┘
"""

import re
from collections.abc import Iterator
from functools import partial

from somaliweb.builder import somali
from somaliweb.builder.edits.frame.prefilter import texts_with
from somaliweb.builder.edits.frame.rule import Range, Rule, replacing
from somaliweb.builder.edits.frame.rules import edit_of

from .cutting import BOILERPLATE
from .lines import BUTTONS

NAME = "furniture_cut"
HEAD = 420  # characters of a page in which stamps are sought
LEAST_PARAGRAPH = 120  # characters. A shorter line is the model's to judge

MONTH = rf"{somali.any_of('dates.months')}{somali.any_of('dates.month_endings')}?\.?"
WEEKDAY = somali.any_of("dates.weekdays") + ",? "
DAY = r"\d\d?(?:st|nd|rd|th)?"
DATE = (
    rf"(?:{WEEKDAY})?(?:{MONTH} {DAY},? ?20\d\d|{DAY},?[ -]{MONTH}[, -] ?20\d\d|\d\d?[./-]\d\d?[./-]20\d\d)"
    r"(?:,? (?:[-@|] |at )?\d\d?:\d\d(?::\d\d)?(?: ?[apAP][mM])?)?"
)
BY, MAYBE_BY = somali.any_of("stamps.before_a_name"), rf"\b{somali.any_of('stamps.before_a_full_name')} "
SURE = (
    rf"{somali.any_of('stamps.before_a_date')}(?: on| at)?:? {DATE}"
    rf"|{somali.any_of('stamps.before_a_colon_and_a_date')}: ?{DATE}|{somali.any_of('stamps.alone')}"
)
# A name ends where a sentence surely starts: at a word like `Waxaa`, or at a noun with its article.
SENTENCE = rf"""(?:{somali.any_word_of("grammar.openers")}|[A-Z][\w']{{2,}}{somali.any_of("stamps.articles")})\b"""
WORD = r"""(?:(?:Dr|Eng|Sh|[A-Z])\.|"\w+"|[A-Z][\w'/-]*+)"""
SURE_PERSON = rf"{WORD}(?: {WORD}){{0,3}}?(?= {SENTENCE}| [^\w(]| \w+ ?\(| {DATE})"
PERSON = rf" ?(?:{SURE_PERSON}|{WORD} {WORD}(?= [A-Z])|\w+(?: [a-z]+)?(?= [^a-z]))"
JOINT = r"[ ,·•|–—-]*+"
STAMP = rf"(?:{SURE}|{BY}{PERSON}|{MAYBE_BY}(?={WORD} {WORD}){SURE_PERSON})"
ROW = re.compile(
    r"(?! |\B[a-z])"  # none starts inside a word
    rf"(?:{DATE}{JOINT})?(?<![A-Z/]){STAMP}(?:{JOINT}(?:{STAMP}|[Bb]y{PERSON}|{DATE}(?= [A-Z])))*+{JOINT}(?![a-z.])"
)
OPENING_DATE = re.compile(
    rf"^(?:Date: ?(?:{DATE})?|{DATE}|{MONTH} \d\d)"
    rf"""(?: ?[-–] ?(?![\d ])|,? ?(?!{somali.any_of("stamps.after_a_subject")})(?=[A-Z"(])|(?<=: ))"""
)
LABEL = rf"\n{somali.any_of('insets.labels')},?"
CALL = rf"{somali.any_of('insets.calls')}(?: (?i:{somali.any_of('insets.media')}))?[.:]? (?={SENTENCE})"
LAST_BUTTON = rf"([.!?…\]]) ?{somali.any_word_of('boilerplate.buttons')}(?:so)?[ .…»→]*(?=\n)"


def stamps(text: str) -> Iterator[Range]:
    for found in filter(None, [OPENING_DATE.match(text), *ROW.finditer(text, 0, HEAD + LEAST_PARAGRAPH)]):
        rest = text[found.end() : found.end() + LEAST_PARAGRAPH]
        if found.start() < HEAD and len(rest) == LEAST_PARAGRAPH and "\n" not in rest:
            yield Range(NAME, *found.span(), " ")


_furniture = partial(edit_of, {NAME: BOILERPLATE.changes[NAME]}, setting="cut_furniture", cuts=True)
STAMPS = _furniture(Rule(stamps, needs=(OPENING_DATE, ROW)))
INSETS = _furniture(replacing(NAME, LABEL, "\n"), replacing(NAME, rf"(?<=[.!?] ){CALL}", " "))
LAST_BUTTONS = _furniture(replacing(NAME, LAST_BUTTON, lambda found: found[1]), suspects=texts_with(BUTTONS))
