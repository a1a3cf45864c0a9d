"""Edits inside one document, under the default recipe."""

import re

import pytest
from helpers import ARTICLES, cleaned
from hypothesis import given
from hypothesis import strategies as st

import somaliweb

BODY = ARTICLES[0]
LEAD = "Dowladda ayaa maanta shaacisay qorshe cusub."


@pytest.mark.parametrize(
    "text",
    [
        *("https://example.com/aaaa", "👩\u200d👩\u200d👧 ❤\ufe0f 1\ufe0f\u20e3", "می\u200cخواهم", "x ∈ ℝ"),
        "Heesta Written by the Stars ayaa soo baxday sannadkii hore.",
        "Waxaa qoray: Faarax M. J. Cawl. Wuxuu ka hadlayaa jacayl.",
        "Waxaa qoray: Faarax Cawl. Wuxuu ka hadlayaa jacayl.",
        "Written by the Stars waa hees caan ah oo la sameeyay sannadkii hore, dadkuna jecel yihiin.",
        *("Ciyaaraha Home / Away waa berri.", "Guji File > Home > Font."),
        "S: Ma aragtay?\nJ: Maya, ma aanan arag.\nS: Ma maqashay?\nJ: Maya, ma aanan arag.",
        "\n".join(["Dalkayga hooyo waan ku jeclahay", "Dhulkayga hooyo waan ku rabaa", "Cirka iyo badda"] * 2)[:-6],
        *("`kood` yar", "BBC-da iyo C/laahi 2019-kii", "in is", "--- =1+1"),
        *("Buugga waxaa qoray Cali.", "Fadlan sii akhri buugga.", "Read more books than before.", "Home waa guri."),
        "Hooyooy la'aantaa\nAdduunyada\nHooyooy la'aantaa",
    ],
)
def test_unchanged(text):
    assert cleaned(text) == text


@pytest.mark.parametrize("word", ["goâ€™aan", "go’aan", "go‘aan", "goʼaan", "goʻaan", "go´aan", "go`aan"])
def test_apostrophes_and_what_counts_as_a_repair(word):
    (result,) = somaliweb.clean([word])
    assert result.text == "go'aan"
    assert ("encoding_repaired" in result.edits) == ("â" in word)


def test_runs():
    assert cleaned("waaaaaw!!!!! 10000") == "waaaw!!! 10000"
    assert cleaned("waaaaaw 1000000", "paper") == "waaaw 1000"


@pytest.mark.parametrize(
    ("text", "right"),
    [
        ("Wasa\xadaradda \u200b\u200bayaa\u200e \u202btiri\u202c \u200dwaa", "Wasaaradda ayaa tiri waa"),
        ("𝗠𝗮𝘅𝗮𝗺𝗲𝗱 iyo ℬ𝒶𝓇ℯ", "Maxamed iyo Bare"),
        ("MartÃ\xadn", "Martín"),
        ("x < 5\nRa&#8217;iisul", "x < 5\nRa'iisul"),
        ("a &" + "amp;" * 12_000 + " b", "a & b"),
        ("<eos> <|endoftext|> &lt;pad&gt; <e\u200bos>", "‹eos› ‹|endoftext|› ‹pad› ‹eos›"),
        ("Waxaa Qoray: Cali " + BODY, BODY),
        ("Shir ayaa furmay. Read More »", "Shir ayaa furmay."),
    ],
    ids=lambda text: text[:20],
)
def test_edits(text, right):
    assert cleaned(text) == right


@pytest.mark.parametrize("recipe", ["default", "paper"])
@pytest.mark.parametrize(
    "flood", ["#38;", "#xFF06;", "\u0301\u0323", "&#769;&#803;", "\u0301\x01\u0323", "\u0301\u200b\u0323"]
)
def test_floods_are_not_worked_through(recipe, flood):
    """Mended in full, each takes minutes."""
    text = cleaned("e&" + flood * 30_000 + " waa", recipe)
    assert text.endswith(" waa") and (";" in text or "\u200b" in text or len(text) < 40)


@pytest.mark.parametrize("gap", [" ", "\n"])
def test_repeats(gap):
    assert cleaned(gap.join(["Cinwaan.", LEAD, LEAD, BODY])) == gap.join(["Cinwaan.", LEAD, BODY])
    assert cleaned(BODY + gap + BODY) == BODY
    assert cleaned(gap.join([LEAD] * 40)) == gap.join([LEAD] * 40)  # for the quality stage to judge


STEP = "Dhig dhibbanaha dhulka, kadibna laabta ka cadaadi soddon jeer adigoo labada gacmood isticmaalaya."


@pytest.mark.parametrize(
    "text",
    [
        f"{BODY}\nQof weyn:\n{STEP}\n{ARTICLES[1]}\nIlmo yar:\n{STEP}",
        f"Wasiirka Eng. {STEP}\nEng. {STEP}\n{BODY}",  # no stub of `Eng.` is left
    ],
    ids=["steps", "part of a line"],
)
def test_what_may_be_repeated_on_purpose_stays(text):
    assert cleaned(text) == text


@given(
    st.text(st.sampled_from("0011259aaa  ,.-’é\n") | st.characters(categories=["L", "P", "Z"], max_codepoint=0xFEFF))
)
def test_normalising_never_changes_a_digit(text):
    text = text.replace("&", "")  # an entity's number is not a digit of the text
    assert re.findall("[0-9]+", cleaned(text, settings={"normalize.mask_contacts": False})) == re.findall(
        "[0-9]+", text
    )
