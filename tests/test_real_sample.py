"""Figures on real text."""

import json
import re

import pytest
from helpers import manifest, real_sample, released, removed, run

from benchmarks.cleaning import Trial
from benchmarks.cleaning_figures import DEBRIS, fate, figures
from benchmarks.cleaning_texts import Material
from somaliweb.builder.recipes.recipe import load_recipe
from somaliweb.builder.somali.language_id import identify_with_cld2


@pytest.fixture(scope="module")
def paper(data, flores, tmp_path_factory):
    out = tmp_path_factory.mktemp("paper") / "out"
    run("build", *real_sample(data), "--recipe", "paper", "--flores", flores, "--out", out)
    return manifest(out)


@pytest.mark.slow  # langdetect takes two minutes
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


@pytest.fixture(scope="module")
def shares(data, real_build, tmp_path_factory):
    material = Material(data)
    kept = Trial(material, tmp_path_factory.mktemp("trial")).beside_real_sample(load_recipe("default"))
    kept |= {name: {} for name in material.real}
    for row in released(real_build):
        name, _, position = row["id"].partition(":")
        kept[name][int(position) if name == "scrape" else position] = row["text"]
    return {label: count / whole for label, count, whole in figures(material, kept)}


TARGETS = {  # the least and the most. The models know these texts: `make line-model` measures unseen ones
    "Whole pages: junk lines left in released prose": (0, 0.07),
    "Whole pages: released prose that holds a junk line": (0, 0.07),
    "Whole pages: body words cut": (0, 0.0025),
    "Whole pages: prose released": (0.995, 1),
    "Whole pages: index pages removed": (0.8, 1),
    "Excerpts: index pages removed": (0.65, 1),
    "Excerpts: sure prose kept": (0.99, 1),
    "Excerpts: furniture left in kept prose": (0, 0.35),
    "Excerpts: other words of kept prose lost": (0, 0.015),
    "Excerpts: machine translation removed": (0.5, 1),
    "Machine-translated documents released": (0, 0.5),
    "Prose that is not news released": (0.98, 1),
    "Classical poems released": (1, 1),
    "News released": (0.99, 1),
    "Words that released news lost": (0, 0.003),
    "News in Title Case released": (0.97, 1),
    "Words that released news in Title Case lost": (0, 0.02),
    "News in capitals released": (0.97, 1),
    "Words that released news in capitals lost": (0, 0.02),
    "Foreign articles released": (0, 0),
    "Foreign excerpts released": (0, 0.002),
    "Shuffled news released": (0, 0.03),
    "Shuffled Wikipedia articles released": (0, 0.05),
    "One sentence 40 times released": (0, 0),
    "Released documents with markup or invisible characters": (0, 0.01),
    "Pages with the sidebar released": (0.95, 1),
    "Released pages that still hold the sidebar": (0, 0.01),
    "Released COVID articles that repeat their lead": (0, 0.002),  # one opens with a credit that two charts share
}


def test_the_default_recipe_keeps_somali_and_loses_junk(shares):
    missed = {label: share for label, share in shares.items() if not TARGETS[label][0] <= share <= TARGETS[label][1]}
    assert shares.keys() == TARGETS.keys() and missed == {}


def test_furniture_is_traced_from_its_place_in_the_raw_text():
    raw = "Qalinkii Cali Nuur  Roob ayaa da’ay shalay. Like dheh boggeenna 12"
    assert fate(raw, [[0, 18], [44, 63], [64, 66]], "Roob ayaa da'ay. Like dheh boggeenna") == (
        [False, True],
        [False, False, False, False, True],
    )


@pytest.mark.parametrize(
    "text", ["<p>Haa", "Haa&nbsp;", "[[Category:Dal]]", "Haa [ 1 ]", "| a | b |", "Ha\u200da", "Ha\xada"]
)
def test_the_benchmark_sees_debris(text):
    assert DEBRIS.search(text)


@pytest.mark.parametrize("text", ["x < 5 > y", "[sic]", "<EMAIL>", "👨\u200d👩", "می\u200cشود", "Haa.\nMaya."])
def test_the_benchmark_takes_no_text_for_debris(text):
    assert not DEBRIS.search(text)


def test_afar_articles_are_not_somali(data):
    sentences = (data / "sentences" / "hornmt" / "aar.txt").read_text("utf-8").splitlines()
    articles = [" ".join(sentences[start : start + 5]) for start in range(0, len(sentences), 5)]
    assert max(identify_with_cld2(article).somali for article in articles) < 0.6


def test_the_audit_tells_damage_from_typography(data):
    report = json.loads(run("audit", *real_sample(data)[1::3], "--json"))["sources"]
    assert (report["scrape"]["encoding_repairs"], report["hplt"]["encoding_repairs"]) == (287, 0)
    assert report["hplt"]["typographic_changes"] == 455
