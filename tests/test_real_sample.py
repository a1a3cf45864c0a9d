"""Figures on real text."""

import re

import pytest
from helpers import manifest, real_sample, released, removed, run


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
