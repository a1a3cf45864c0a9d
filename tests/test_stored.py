"""What users stored with an earlier release still opens. Each folder of `stored` is its demo, and is never edited."""

import shutil

import pytest
from helpers import ROOT, SAMPLE, SEED, released, removed, run

VERSIONS = sorted((ROOT / "tests" / "stored").iterdir())
pytestmark = pytest.mark.parametrize("stored", VERSIONS, ids=lambda folder: folder.name)


@pytest.mark.parametrize("kind", ["corpus", "mixture"])
def test_a_release_verifies(stored, kind):
    assert "is sound" in run("verify", stored / kind / "release")


def test_the_ledger_explains_every_removal(stored):
    rows = removed(stored / "corpus")
    assert len(rows) > 5
    assert all(row["reason"] in run("explain", stored / "corpus", row["id"]) for row in rows)


def test_a_mixture_file_draws_the_same_rows_from_the_release(stored, tmp_path):
    run("mix", stored / "mix.toml", "--out", tmp_path / "out")
    before = released(stored / "mixture")
    assert [{name: row[name] for name in before[0]} for row in released(tmp_path / "out")] == before


def test_a_recipe_file_rebuilds_its_folder_in_place(stored, tmp_path):
    out = shutil.copytree(stored / "corpus", tmp_path / "out")
    (out / ".somaliweb").write_text("build")  # as every build leaves it
    sources = [f"news={SAMPLE / 'news.jsonl'}", f"crawl={SAMPLE / 'crawl.txt'}"]
    run("build", *sources, "--recipe", stored / "recipe.toml", "--quality-seed", SEED, "--out", out)
    assert {row["id"] for row in released(out)} >= {row["id"] for row in released(stored / "corpus")}
    assert "is sound" in run("verify", out / "release")
    assert "was released" in run("explain", out, released(out)[0]["id"])
