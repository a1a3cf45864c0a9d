import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from helpers import ARTICLES, build, reasons, released, write_jsonl

import somaliweb
from somaliweb.builder.engine.corpus import Corpus, Files
from somaliweb.builder.inputs.sources.source import resolve
from somaliweb.builder.kernels import hashing
from somaliweb.builder.kernels.sets import Counts
from somaliweb.builder.kernels.texts import as_texts
from somaliweb.builder.signals import translationese
from somaliweb.builder.signals.signal import Pages
from somaliweb.builder.signals.translation import from_text, with_label_and_site

TRANSLATED = (
    "Waxaan nahay shirkad xirfadle ah oo bixisa alaabta tayo sare leh for dhammaan macaamiisha. Mashiinka this waxaa "
    "loogu talagalay in lagu isticmaalo nooc kasta oo warshad ah, waxaadna ka heli kartaa qiimaha ugu fiican ee suuqa. "
    "Haddii aad u baahan tahay macluumaad dheeraad ah oo ku saabsan our adeegga, waxaa jira buug lagu sharaxay "
    "qaybaha. Waxaad sidoo kale dooran kartaa midabka with cabbirka aad rabto, kaliya XNUMX maalmood gudahood."
)
CUTS = {"quality__cut": "calibrated", "quality__min_vocabulary": 0, "quality__min_word_order": 0}


def scores(*texts):
    return from_text(Pages(as_texts(texts)))


def revised(own, urls, labels=None):
    columns = {"url": pa.array(urls, pa.string()), "stated_translated": pa.array(labels or [None] * len(own), "double")}
    return with_label_and_site(np.array(own), Corpus(Files(), np.arange(len(own)), columns))


def on_one_site(own):
    return revised(own, [f"https://{'www.' * (at % 2)}a.example/{at}" for at in range(len(own))])


def test_translation_goes_by_its_text_but_not_under_paper():
    assert [result.reason for result in somaliweb.clean([TRANSLATED, ARTICLES[0]])] == ["machine_translated", None]
    assert next(somaliweb.clean([TRANSLATED], "paper")).reason is None
    assert next(somaliweb.clean([TRANSLATED], settings={"quality.max_machine_translation": 1})).reason is None


def test_a_score_does_not_depend_on_the_batch():
    texts = ["", "waa for", "our waa", TRANSLATED, "...", " ".join(ARTICLES), "this"]
    assert scores(*texts).tolist() == [scores(text)[0] for text in texts]


@pytest.mark.parametrize(
    ("text", "count"),
    [("waa this iyo", 1), ("waa XNUMX", 1), ("waa this and that iyo", 0), ("Bank of Somalia waa", 0), ("waa", 0)],
)
def test_english_is_stranded_only_when_alone_among_somali(text, count):
    somali = Counts(translationese.listed(["waa", "iyo"]))
    assert translationese.stranded(hashing.bare_words(as_texts([text])), somali).tolist() == [count]


def test_a_page_leans_on_its_site_the_more_pages_it_has():
    assert 0.3 < on_one_site([0.3, 0.9])[0] < 0.5 < on_one_site([0.3] + [0.9] * 20)[0]
    assert on_one_site([0.6] + [0.01] * 20)[0] < 0.5


def test_a_site_neither_shelters_a_flagrant_page_nor_condemns_a_plainly_human_one():
    assert on_one_site([0.9] + [0.01] * 1000)[0] > 0.5
    assert on_one_site([0.05] + [0.99] * 1000)[0] < 0.5
    assert on_one_site([0.2] * 70 + [0.999] * 30)[:70].max() < 0.5


def test_pages_without_a_site_or_alone_on_one_keep_their_scores():
    own = [0.9, 0.1, 0.0, 1.0]
    assert revised(own, [None, None, "no address", "http://a.example"]).tolist() == own


def test_pooling_does_not_depend_on_order():
    own = np.random.RandomState(0).rand(500).round(4).tolist()
    assert on_one_site(own).tolist() == on_one_site(own[::-1]).tolist()[::-1]


def test_a_label_settles_a_doubtful_page_and_never_clears_a_flagrant_one():
    found = revised([0.2, 0.2, 0.9, 0.01], [None] * 4, [0.9, None, 0.01, 0.6])
    assert (found > 0.5).tolist() == [True, False, True, False]


@pytest.mark.parametrize("ending", ["jsonl", "parquet"])
def test_a_build_reads_the_label_of_hplt_3(tmp_path, ending):
    registers = [{"MT": 0.9, "NA": 0.1}, {"MT": None, "NA": 0.9}, None, {"MT": 7.0, "NA": 0.1}]
    rows = [{"text": text, "web-register": register} for text, register in zip(ARTICLES, registers)]
    rows.append({"text": TRANSLATED, "web-register": None})
    source = tmp_path / f"s.{ending}"
    if ending == "jsonl":
        write_jsonl(source, rows)
    else:
        pq.write_table(pa.Table.from_pylist(rows), source)
    out = build(tmp_path / "out", source, **CUTS)
    assert reasons(out) == {"s:0": "machine_translated", "s:4": "machine_translated"}
    assert [0 <= row["machine_translation"] < 0.5 for row in released(out)] == [True] * 3


def test_the_shipped_table_fits_the_real_text(data):
    def removed_share(name):
        return np.mean(scores(*resolve(str(data / name)).texts()) > 0.5)

    assert removed_share("web/machine-translated.jsonl.gz") > 0.5
    assert removed_share("web/not-news.jsonl.gz") < 0.02
    assert removed_share("somali/covid-news.jsonl.gz") < 0.005
