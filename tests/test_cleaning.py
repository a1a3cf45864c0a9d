"""Edits inside one document, under the default recipe."""

import re

import pytest
from helpers import ARTICLES
from hypothesis import given
from hypothesis import strategies as st

from somaliweb.builder.kernels.texts import as_texts
from somaliweb.builder.recipe import load_recipe
from somaliweb.builder.stages.normalize import clean

DEFAULT = load_recipe().normalize
BODY = ARTICLES[0]
LEAD = "Dowladda ayaa maanta shaacisay qorshe cusub."


def cleaned(text, settings=DEFAULT):
    return clean(as_texts([text]), settings)[0][0].as_py()


@pytest.mark.parametrize(
    "text",
    [
        *("1000000 shilin", "20000 qof", "https://example.com/aaaa", "www.example.com/0615550123"),
        *("2019-2023", "12.05.2021", "$1,250,000", "1 250 000 qof", "2021-05-12 10:30", "06.05.2021 10 qof"),
        *("615000000 shilin", "615 550 123 qof", "0.0615550123", "252 000 000 000", "+2 500 000", "ISBN 0618680004"),
        *("100 200 300 400 500 600 700 800 900", "1960 1969 1991 2000 2012", "tel: 2019-2023", "$615550123"),
        *(
            "← 0 100 200 300 400 500 →",
            "ISBN 978-0-679-72994-5",
            "EVC Plus 1500000 shilin",
            "WhatsApp 2 000 000 000 qof",
        ),
        *("Bisha 01 02 03 04 05 06 07", "| 0.0 01322030441 | 35 |", "| 4 055 807(2012) |", "4 055 807 (2012)"),
        *("soo wac 10.00-12.00", "UTC+3 2021-05-12 10:30", "Shirka @Yahoo ayaa", "06/05/2021 10 qof"),
        *("Ciyaaraha Home / Away waa berri.", "Guji File > Home > Font.", "| Written by | Cali Faarax |"),
        "S: Ma aragtay?\nJ: Maya, ma aanan arag.\nS: Ma maqashay?\nJ: Maya, ma aanan arag.",
        "\n".join(["Dalkayga hooyo waan ku jeclahay", "Dhulkayga hooyo waan ku rabaa", "Cirka iyo badda"] * 2)[:-6],
        *("raac @bbc.somali", "`kood` yar", "BBC-da iyo C/laahi 2019-kii", "in is", "<script> {{ x }} --- =1+1 <eos>"),
        *("Buugga waxaa qoray Cali.", "Fadlan sii akhri buugga.", "Read more books than before.", "Home waa guri."),
        *("Hooyooy la'aantaa\nAdduunyada\nHooyooy la'aantaa", "| a | b | c | d | e |\n| 1 |\n| a | b | c | d | e |"),
    ],
)
def test_unchanged(text):
    assert cleaned(text) == text


@pytest.mark.parametrize("word", ["goâ€™aan", "go’aan", "go‘aan", "goʼaan", "goʻaan", "go´aan", "go`aan"])
def test_apostrophes_and_what_counts_as_a_repair(word):
    texts, edits = clean(as_texts([word]), DEFAULT)
    assert texts.to_pylist() == ["go'aan"]
    assert edits["encoding_repaired"][0] == ("â" in word)


def test_runs():
    assert cleaned("waaaaaw!!!!! 10000") == "waaaw!!! 10000"
    assert cleaned("waaaaaw 1000000", load_recipe("paper").normalize) == "waaaw 1000"


@pytest.mark.parametrize(
    "address",
    [
        "qof@example.com",
        "Qof.Kale+war@mail.example.co.uk",
        "qof @ gmail.com",
        "qof@hotmail,com",
        "qof[at]example[dot]com",
        "qof @ example.com",
        "qof%40example.com",
    ],
)
def test_email_addresses(address):
    assert cleaned(f"Email:{address}, ama ({address}).") == "Email:<EMAIL>, ama (<EMAIL>)."


@pytest.mark.parametrize(
    "number",
    [
        *("+252 61 5550123", "+252615550123", "00252-61-5550123", "(+252) 61 555 0123", "+252 61 555 01 23"),
        *("252615550123", "0615550123", "061-555-0123", "063 4550123", "0907550123", "615550123", "61 5550123"),
        *("061/5550123", "+252/61/5550123", "061‑555‑0123"),
        *("+44 20 7946 0123", "07400 123456", "0712 345678", "+1 (612) 555-0123", "(612) 555-0123", "612-555-0123"),
    ],
)
def test_phone_numbers(number):
    assert cleaned(f"kala xiriir {number}.") == "kala xiriir <PHONE>."
    assert cleaned(f"{number} / {number} 2020 kii") == "<PHONE> / <PHONE> 2020 kii"


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("la xiriir 0615550123 qofka ama 0615550124 Sh Axmed", "la xiriir <PHONE> qofka ama <PHONE> Sh Axmed"),
        ("063-4455667 ama 4455668, 615550000.", "<PHONE> ama <PHONE>, <PHONE>."),
        ("Lambarka: 4455667 Telfoon: 4455667/4455668", "Lambarka: <PHONE> Telfoon: <PHONE>"),
        ("Qiimaha $0.25 0615550123", "Qiimaha $0.25 <PHONE>"),
        ("Qiimaha 0.5 0712345678", "Qiimaha 0.5 <PHONE>"),
        ("www.example.com|0615550123", "www.example.com|<PHONE>"),
        ("qof@example.com.Waxaa la yiri", "<EMAIL>.Waxaa la yiri"),
        ("Waxaa Qoray: Cali " + BODY, BODY),
        ("Home » Shir ayaa furmay. Wuxuu yiri... haa.", "Shir ayaa furmay. Wuxuu yiri... haa."),
    ],
)
def test_neighbours(text, masked):
    assert cleaned(text) == masked


def test_a_short_number_is_a_phone_after_a_cue():
    assert cleaned("Tel: 4550123, tirada 4550123") == "Tel: <PHONE>, tirada 4550123"
    assert cleaned("0615550123,0615550124 0615550125") == "<PHONE>,<PHONE> <PHONE>"


@pytest.mark.parametrize("gap", [" ", "\n"])
@pytest.mark.parametrize(
    "page",
    [
        "{body}{gap}Previous articleRoob ka da'ay Baydhabo{gap}Next articleShir ka furmay Garoowe",
        "{body}{gap}Next article Shir ka furmay Garoowe",
        "Home WARARKA Soomaaliya oo ah dal ku yaal...{gap}{body}",
        "Written by Cali Faarax{gap}{body}",
        "Posted by admin{gap}{body}",
        "Waxaa Qoray: Hodan Cabdi{gap}{body}",
        "{body}{gap}Read More »",
        "{body}{gap}Sii akhri...",
        "{body}{gap}Leave a Reply",
        "Comments Off{gap}{body}",
        "{body}{gap}FAKARKAAGA DHIIBO",
    ],
)
def test_furniture(page, gap):
    assert cleaned(page.format(body=BODY, gap=gap)) == BODY


def test_a_marker_in_a_flattened_page_does_not_take_the_article():
    assert cleaned(f"Previous article {BODY}") == cleaned(f"Home WARARKA {BODY}") == BODY


@pytest.mark.parametrize("gap", [" ", "\n"])
def test_repeats(gap):
    assert cleaned(gap.join(["Cinwaan.", LEAD, LEAD, BODY])) == gap.join(["Cinwaan.", LEAD, BODY])
    assert cleaned(BODY + gap + BODY) == BODY
    assert cleaned(gap.join([LEAD] * 40)) == gap.join([LEAD] * 40)  # for the quality stage to judge


@given(
    st.text(st.sampled_from("0011259aaa  ,.-’é\n") | st.characters(categories=["L", "P", "Z"], max_codepoint=0xFEFF))
)
def test_normalising_never_changes_a_digit(text):
    text = text.replace("&", "")  # an entity's number is not a digit of the text
    unmasked = DEFAULT.model_copy(update={"mask_contacts": False})
    assert re.findall("[0-9]+", cleaned(text, unmasked)) == re.findall("[0-9]+", text)
