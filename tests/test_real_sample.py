"""Figures on real text."""

import json
import re

import pytest
from helpers import manifest, real_sample, released, removed, run

from benchmarks.cleaning import LANGUAGES, Trial, figures
from somaliweb.builder.identifiers import identify_with_cld2


@pytest.fixture(scope="module")
def paper(data, flores, tmp_path_factory):
    out = tmp_path_factory.mktemp("paper") / "out"
    run("build", *real_sample(data), "--recipe", "paper", "--flores", flores, "--out", out)
    return manifest(out)


def test_the_paper_recipe_gives_the_authors_counts(paper):
    counts = [stage["output"] for stage in paper["stages"]]
    assert counts[:3] == [14_237, 11_428, 11_043]
    assert counts[3:5] == pytest.approx([10_890, 9_257], abs=3)
    assert paper["splits"]["train"]["rows"] == int(0.95 * counts[4])
    facts = paper["stages"][4]["facts"]
    assert (facts["seed_articles"], facts["seed_grams"]) == (3_461, 980_906)
    assert paper["tokenizer"]["flores_devtest"]["tokens"] == pytest.approx(35_480, rel=0.005)


def test_the_default_tokenizer_beats_the_published_one(real_build):
    tokenizer = manifest(real_build)["tokenizer"]
    assert tokenizer["vocab_size"] == 16_000
    assert tokenizer["flores_devtest"]["words"] == 23_322
    assert tokenizer["flores_devtest"]["tokens"] <= 35_867


def test_every_record_is_released_or_in_the_ledger(real_build):
    ids = [row["id"] for row in released(real_build) + removed(real_build)]
    assert len(ids) == len(set(ids)) == 15_895


def test_no_email_address_is_released(real_build):
    address = re.compile(r"\w@[\w-]+\.\w\w")
    assert [row["id"] for row in released(real_build) if address.search(row["text"])] == []


def test_the_default_recipe_keeps_somali_and_loses_junk(data, tmp_path):
    share = {name: count / whole for name, count, whole in figures(Trial(data, "default", tmp_path))}
    for case in ("", " in Title Case", " in capitals"):
        assert share[f"News{case} released"] >= 0.97
        assert share[f"Words that released news{case} lost"] <= 0.02
    assert share["HPLT excerpts released"] >= 0.9
    assert share["Shuffled news released"] <= 0.05 and share["Shuffled Wikipedia articles released"] <= 0.05
    assert share["One sentence 40 times released"] == 0
    assert share["Pages that still hold the sidebar"] < 0.01
    assert share["Pages with the sidebar released"] >= 0.95 and share["Distinct scraped pages released"] >= 0.95
    assert share["Released COVID articles that repeat their lead"] == 0
    assert [share[f"{language} texts released"] for language in LANGUAGES.values()] == [0] * 5
    assert share["Other-HPLT texts released"] < 0.002


def test_afar_articles_are_not_somali(data):
    sentences = (data / "sentences" / "hornmt" / "aar.txt").read_text("utf-8").splitlines()
    articles = [" ".join(sentences[start : start + 5]) for start in range(0, len(sentences), 5)]
    assert max(identify_with_cld2(article).somali for article in articles) < 0.6


def test_the_audit_tells_damage_from_typography(data):
    report = json.loads(run("audit", *real_sample(data)[1::3], "--json"))["sources"]
    assert (report["scrape"]["encoding_repairs"], report["hplt"]["encoding_repairs"]) == (287, 0)
    assert report["hplt"]["typographic_changes"] == 455
