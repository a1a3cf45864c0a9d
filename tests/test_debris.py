"""What is left of a page's source goes, and the words stay."""

import pytest
from helpers import cleaned

import somaliweb

PROSE = "Dowladda ayaa maanta shaacisay qorshe cusub oo lagu dhisayo waddooyinka."
COUNTRIES = "Aljeeriya Angola Benin Burundi Eritrea Gaana Gabon Itoobiya Jabuuti Kenya Liibiya Maali Masar Niger Togo"
NAMES = "\n".join(COUNTRIES.split())
HTML = [
    ('Daawo. frameborder="0" allowfullscreen> Waa run <tixraac />', "Daawo. Waa run"),
    ("<table><tr><td>Hooyo macaan<br>Waan ku jeclahay</td></tr></table>", "Hooyo macaan\nWaan ku jeclahay"),
    ('<p style="text-align: justify;"><strong>Waa run.</strong><br /></p><P>Haa</P>', "Waa run.\nHaa"),
    ("&lt;div class=a&gt;Waa <!-- <b>x</b> -->run&lt;/div&gt;", "Waa run"),
    ("Waa<script>if (a<b) {\nx()\n}</script> run<style>p{color:red}</style>", "Waa run"),
    ("Waa run.\\n\\nWasiirka ayaa yiri.", "Waa run.\nWasiirka ayaa yiri."),
    ('[caption id="attachment_4411" width="640"]Maktabadda[/caption]', "Maktabadda"),
    ("[b]Waa[/b] [url=http://a.so]run[/url][img]http://a.so/b.png[/img] [vc_row]", "Waa run"),
    ("Waa run. (adsbygoogle = window.adsbygoogle || []).push({}); Haa.", "Waa run. Haa."),
    ("Waa run.\nvar a = 'b';\nfunction f(x) {\nif (x) { g(); }\n}\nHaa.", "Waa run.\nHaa."),
    ("Waa run. jQuery(document).ready(function($){ $('.a').hide(); }); Haa.", "Waa run. Haa."),
    ("Waa run. .post a:hover, #top > p { color: #fff; margin: 0 } Haa.", "Waa run. Haa."),
    ("Waa run.\n@media (max-width: 600px) { .a { display: none; } }", "Waa run."),
    ("<ns>0</ns>\n<revision>\n<contributor>\n<ip>41.223.108.202</ip>\n</contributor>\n<minor />\nWaa run", "Waa run"),
    ("U qor <b>hodan</b>@<span>gmail</span>.com ama +252 <i>61</i>5<wbr>550142", "U qor <EMAIL> ama <PHONE>"),
]
MARKUP = [
    ("==Tuulooyinka\nBaariis}} waa magaalo [ ko ] weyn |", "Tuulooyinka\nBaariis waa magaalo weyn"),
    ("loo yiraahdo ()dibna (; SAF) waa [Soomaaliya]] [[1991]", "loo yiraahdo dibna (SAF) waa Soomaaliya 1991"),
    ("[[Soomaaliya]] iyo [[biyo|biyaha]] [[dun]]ta\n[[Category:Guur]]", "Soomaaliya iyo biyaha dunta"),
    ("[[File:A b.jpg|thumb|[[Kenya]] 2021]]Waa run\nthumb|250px|Sawirka", "Waa run\nSawirka"),
    ("Waa run [ 1 ] [ lower-alpha 2 ] . Haa.[4][5] Maya [ dead link ]", "Waa run. Haa. Maya"),
    ("Guban (; ) waa {{cite|a={{b}}}} dhul ({{IPA|x}}).", "Guban waa dhul."),
    (
        "ku nool {{formatnum:48000}} oo qof, u jira {{convert|12|km|mi}}{{cn|date=2020}}.",
        "ku nool 48000 oo qof, u jira 12 km.",
    ),
    ("{{Nowrap|{{cvt|5|to|7|m|ft}}}} iyo {{frac|1|1|2}} iyo {{formatnum:{{val|9}}}}", "5-7 m iyo 1 1/2 iyo 9"),
    ("Geeska ({{lang-en|[[Horn]]}}), {{lang|ar|قرن}} 1990{{ndash}}95", "Geeska (Horn), قرن 1990-95"),
    ("dhashay {{birth date|df=y|1960|7|1}}{{sfn|Cali|2000}}{{|x}} ayuu", "dhashay 1960-7-1 ayuu"),
    ("waa ''lo''' iyo ari, xilliga ''gu''' ee '''bad''' iyo '''ri''''", "waa lo' iyo ari, xilliga gu' ee bad iyo ri'"),
    ("Waa r {\\displaystyle {\\frac {1}{2}}} iyo h", "Waa r iyo h"),
    ("Lua error in Module:Location_map at line 414: No value was provided for longitude. Waa run", "Waa run"),
    ("U qor cali [ at ] example [ dot ] org [ b ]", "U qor <EMAIL>"),
    ("Taariikh[Wax ka bedel | wax ka bedel xogta] Maryan", "Taariikh Maryan"),
    ("== Taariikh ==\n## Hordhac\n'''Waa''' **run** *dhab* ah", "Taariikh\nHordhac\nWaa run dhab ah"),
    ("Eeg [warka](https://a.so/b) ![](a.png) iyo [http://a.so bogga]", "Eeg warka iyo bogga"),
]
TABLES = [
    ("{{Infobox dal\n| magac = Kenya\n| tiro = {{n|5}}\n}}\nWaa run", "Waa run"),
    ("Waa run\n# Infobox\n- **Dalka**: Kenya\n# Tables\n## Table 1\n| a | b |\n| --- | --- |\n| 1 | 2 |", "Waa run"),
    (f"| Warar | {PROSE} | {PROSE} |", PROSE),
    ("Waa run\nDal | Tiro\n--- | ---\nKenya | 5\nHaa", "Waa run\nHaa"),
    ('Waa run\n{| class="wikitable"\n! Dal !! Tiro\n|-\n| Kenya || 5\n|}\nHaa', "Waa run\nHaa"),
    (f"<table><tr><td>Kenya</td><td>5</td></tr><tr><td>1</td><td>{PROSE}</td></tr></table>", PROSE),
]
WORDS = [
    ("la hadlay dowlad-\nda iyo wasaa-\nradda", "la hadlay dowladda iyo wasaaradda"),
    ("2019-\nkii BBC-\nda Facebook-\nga", "2019-kii BBC-da Facebook-ga"),
    ("Al-\nShabaab dib-\nu-dhis is-\nafgarad ku-\nxigeenka", "Al-Shabaab dib-u-dhis is-afgarad ku-xigeenka"),
    ("cod-bixin, sharci-dejin iyo sharci-\ndejin", "cod-bixin, sharci-dejin iyo sharci-dejin"),
]
CASES = {
    "html_stripped": HTML,
    "markup_stripped": MARKUP,
    "tables_cut": TABLES,
    "words_rejoined": WORDS,
    "quotes_restored": [("â??Waa raâ??iisul wasaareâ?? â?? 1990â??1995", '"Waa ra\'iisul wasaare" - 1990-1995')],
    "invisible_dropped": [
        ("𝗠𝗮𝘅𝗮𝗺𝗲𝗱 \u200b\u200bayaa Wasa\xadaradda\u200e", "Maxamed ayaa Wasaaradda"),
        ("GarcÃ\xada iyo wax\xadbarasho", "García iyo waxbarasho"),
    ],
}


@pytest.mark.parametrize(("edit", "text", "expected"), [(edit, *case) for edit in CASES for case in CASES[edit]])
def test_debris_goes_and_is_counted(edit, text, expected):
    (result,) = somaliweb.clean([text])
    assert result.text == expected
    assert edit in result.edits
    assert edit not in next(somaliweb.clean([text], "paper")).edits


@pytest.mark.parametrize(
    "text",
    [
        *(
            "x < 5 iyo y > 3",
            "a <b iyo c> d",
            "Wuxuu yiri [sic] iyagu [Shiinaha] [2:255]",
            "<EMAIL> <PHONE> <IP> <CARD>",
        ),
        *("Garaac *102# ama 2*3*4", "C:\\new\\notes.txt", "#Soomaaliya", "Warar | Ciyaaro", "f() iyo $(5) doolar"),
        "{Ma helaysid dad Ilaahay rumeeyey} {{لن ينال الله}}",
        "[1] Bilowgii Ilaah samada ayuu abuuray. [2] Dhulkuna qaab ma lahayn.",
        *("Suuradda Al-Baqara [255] ayuu akhriyay.", "haddii a == b"),
        "Wejiga 1aad-\nCiidanka ayaa yimid",
        f"Waxaa ka qayb galay:\n{NAMES}",
        "\n".join(f"- {name}" for name in COUNTRIES.split()),
        "\n".join(f"{number} koob bur" for number in range(1, 20)),
        "\n".join(f"{name} Waan Ku Jeclahay" for name in COUNTRIES.split()),
    ],
)
def test_what_only_looks_like_debris_stays(text):
    assert cleaned(text) == text
