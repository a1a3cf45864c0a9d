"""The language-ID benchmark and fertility."""

import json
import random
from collections import Counter

import numpy as np
import pyarrow.parquet as pq
import pytest
import scipy.stats
from helpers import ARTICLES, SEED, contents, manifest, real_sample, run
from sklearn.metrics import f1_score, precision_recall_fscore_support
from transformers import AutoTokenizer

from somaliweb.builder.errors import SomaliWebError
from somaliweb.eval import rivals
from somaliweb.eval.codes import canonical
from somaliweb.eval.metrics import ClassScores, Fertility


@pytest.mark.parametrize(
    ("labels", "code"),
    [
        (["so", "som", "SOM", "__label__som_Latn"], "so"),
        (["om", "orm", "gaz_Latn", "hae"], "om"),
        (["ar", "arb_Latn", "ara", "arz"], "ar"),
        (["sw", "swa", "swh_Latn"], "sw"),
        (["et", "est_Latn", "ekk"], "et"),
        (["id", "ind_Latn", "msa"], "ms"),
        (["tl", "tgl_Latn", "fil"], "fil"),
        ([None, "un", "und", "zxx", "???"], "und"),
    ],
)
def test_codes(labels, code):
    assert set(map(canonical, labels)) == {code}


def test_scores_agree_with_scikit_learn_and_scipy():
    rng = random.Random(0)
    truth = rng.choices(["om", "so", "sw"], k=400)
    guesses = [label if rng.random() < 0.7 else rng.choice(["so", "om", "und"]) for label in truth]
    scores = ClassScores(keep_in_memory=True).compute(predictions=guesses, references=truth)
    expected = precision_recall_fscore_support(truth, guesses, labels=list(scores))
    for measure, values in zip(("precision", "recall", "f1"), expected):
        assert [row[measure]["value"] for row in scores.values()] == pytest.approx(values)
    is_somali = np.array(truth) == "so", np.array(guesses) == "so"
    options = {"paired": True, "vectorized": False, "method": "percentile", "n_resamples": 2000, "rng": 0}
    interval = scipy.stats.bootstrap(is_somali, f1_score, **options).confidence_interval
    assert (scores["so"]["f1"]["low"], scores["so"]["f1"]["high"]) == pytest.approx(interval, abs=0.006)


def test_fertility_agrees_with_scipy():
    rng = np.random.RandomState(0)
    words = rng.randint(5, 40, 300)
    tokens = words + rng.randint(0, 20, 300)
    scores = Fertility(keep_in_memory=True).compute(predictions=tokens, references=["waa " * n for n in words])
    ratio = scipy.stats.bootstrap(
        (tokens, words), lambda t, w: t.sum() / w.sum(), paired=True, method="percentile", rng=0
    )
    found = scores["tokens_per_word"]
    assert found["value"] == tokens.sum() / words.sum() == 4 / scores["bytes_per_token"]["value"]
    assert (found["low"], found["high"]) == pytest.approx(ratio.confidence_interval, abs=0.005)


def lid(data, flores, *options):
    return run("eval", "lid", "--flores", flores, "--hornmt", data / "sentences" / "hornmt", *options)


def test_the_default_identifier_on_the_benchmark(data, flores, tmp_path):
    (tmp_path / "mine.py").write_text("def always(text):\n    return 'som_Latn'\n")
    (tmp_path / "extra.txt").write_text("Akkam jirta\nNagaa dha\n")
    options = ["--identifier", f"always={tmp_path}/mine.py:always", "--extra", f"orm={tmp_path}/extra.txt"]
    options += [f"--only={name}" for name in ("cld2", "always", "glotlid")]
    report = json.loads(
        lid(data, flores, *options, "--rows", tmp_path / "rows.parquet", "--plot", tmp_path / "f1.png", "--json")
    )
    ours, always = report["identifiers"]["cld2"], report["identifiers"]["always"]
    assert ours["scores"]["sentence"]["so"]["f1"]["value"] >= 0.99
    assert max(ours["false_somali"]["sentence"][name]["rate"] for name in ("gaz_Latn", "aar_Latn")) < 0.005
    assert always["scores"]["paper's five"]["so"]["precision"]["value"] == 0.2
    assert always["false_somali"]["extra"] == {"orm (extra)": {"rows": 2, "count": 2, "rate": 1}}
    assert "cis-lmu/glotlid" in report["not_run"]["glotlid"]
    assert (tmp_path / "f1.png").read_bytes().startswith(b"\x89PNG")
    rows = pq.read_table(tmp_path / "rows.parquet").to_pylist()
    labels = Counter(row["label"] for row in rows)
    assert labels["so"] == report["somali_rows"] >= 3000 and len(labels) > 20
    assert all(row["credit"] and row["license"] and row["text"] for row in rows)


def test_fetched_hornmt_gives_the_same_rows(server, data, flores, tmp_path, monkeypatch):
    server.static = {f"/horn/{name}": text for name, text in contents(data / "sentences" / "hornmt").items()}
    (tmp_path / "mirror.toml").write_text(f'hornmt.location = "{server.url}/horn/som.txt"')
    monkeypatch.setenv("SOMALIWEB_CATALOGUE", str(tmp_path / "mirror.toml"))
    table = run("eval", "lid", "--flores", flores, "--only", "cld2", "--rows", tmp_path / "fetched")
    lid(data, flores, "--only", "cld2", "--rows", tmp_path / "local", "--json")
    assert (tmp_path / "fetched").read_bytes() == (tmp_path / "local").read_bytes()
    assert all(part in table for part in ("Somali F1", "code-switched", "aar_Latn", "documents a second"))


@pytest.mark.parametrize("name", ["cld2", "langdetect", "py3langid"])
def test_identifiers_know_somali(name):
    assert canonical(rivals.BUILT_IN[name]()(ARTICLES[0])) == "so"


def test_cl100k(data, flores, monkeypatch):
    monkeypatch.setenv("TIKTOKEN_CACHE_DIR", str(data / "tiktoken"))
    report = json.loads(run("eval", "fertility", "cl100k_base", "--flores", flores, "--json"))
    assert (report["cl100k_base"]["tokens"], report["cl100k_base"]["words"]) == (60_010, 23_322)


def test_local_hub_and_control_tokenizers_on_any_text(server, demo):
    folder = demo / "release" / "tokenizer"
    server.add_repo("someone/tokenizer", contents(folder), "model")
    report = json.loads(
        run("eval", "fertility", demo, "someone/tokenizer", "--text", SEED, "--control", SEED, "--json")
    )
    expected = sum(map(len, AutoTokenizer.from_pretrained(folder)(ARTICLES)["input_ids"]))
    assert report[str(demo)]["tokens"] == report["someone/tokenizer"]["tokens"] == expected
    assert report["control (raw text)"]["tokens"] < expected / 1.5  # it was trained on this very text
    with pytest.raises(SomaliWebError, match=r"no tokenizer\.json"):
        run("eval", "fertility", demo / "removed", "--text", SEED)


@pytest.mark.slow
def test_superwords_on_the_real_sample(data, flores, tmp_path):
    run(
        "build",
        *real_sample(data),
        "--exclude",
        flores,
        "--set",
        "tokenizer.superwords=true",
        "--out",
        tmp_path / "out",
    )
    tokenizer = manifest(tmp_path / "out")["tokenizer"]
    assert tokenizer["vocab_size"] == 16_000 and tokenizer["flores_devtest"]["tokens"] <= 33_300
