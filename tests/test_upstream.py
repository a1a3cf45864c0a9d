"""The catalogue's sources, in their upstream formats, from loopback."""

import hashlib
import json
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import ROOT, SMALL, build, contents, document, manifest, reasons, released, run, write_jsonl
from rich.filesize import decimal
from upstream import HEADLINE, HPLT, build_all

from somaliweb.builder.errors import SomaliWebError
from somaliweb.builder.inputs.sources import catalogue, download
from somaliweb.builder.inputs.sources.source import resolve
from somaliweb.builder.recipes.recipe import load_recipe
from somaliweb.release.licenses import combined_license
from somaliweb_v1 import SomaliWebV1


def make(*arguments):
    command = ["make", "--old-file=.venv/installed", f"BIN={Path(sys.executable).parent}", *arguments]
    return subprocess.run(command, cwd=ROOT, check=True, capture_output=True, text=True).stdout


def test_make_corpus_then_make_publish(upstream, tmp_path):
    upstream.fail(f"GET {HPLT}$", "cut")
    out, options = tmp_path / "out", " ".join(f"--set {key}={value}" for key, value in SMALL.items())
    make("corpus", f"OUT={out}", f"ARGS={options}")
    assert not upstream.faults
    assert len(released(out)) == 30 and reasons(out) == {"hplt2-so:exam": "excluded_text"}
    wikipedia, cc100, hplt = manifest(out)["inputs"]
    assert wikipedia["revision"] == upstream.repos["dataset", "wikimedia/wikipedia"].head
    assert hplt["sha256"] == [hashlib.sha256(upstream.static[HPLT]).hexdigest()]
    assert (wikipedia["origin"], cc100["origin"], manifest(out)["license"]) == ("upstream", "copy", "cc-by-sa-4.0")
    card = (out / "release" / "README.md").read_text()
    assert "a local copy or mirror" in card and "were removed: flores200" in card and "devtest it needs" in card
    make("publish", f"OUT={out}", "REPO=ns/somaliweb-v1")
    assert set(contents(out / "release")) < set(upstream.repos["dataset", "ns/somaliweb-v1"].files())

    upstream.requests.clear()
    assert "1,372,052" in make("corpus", "RECIPE=paper", f"OUT={out}", f"ARGS={options}")
    assert len(released(out)) == 31 and not upstream.seen("zst|xz|gz")


def test_the_builder_class_fetches_and_resumes(upstream, tmp_path):
    upstream.fail(f"GET {HPLT}$", "cut")
    builder = SomaliWebV1(settings=SMALL, cache_dir=str(tmp_path / "cache"))
    assert not upstream.requests
    builder.download_and_prepare()
    assert sum(builder.as_dataset().num_rows.values()) == 30
    assert upstream.seen(f"{HPLT} bytes=[1-9]")


def test_the_other_four_entries(upstream, tmp_path):
    out = build(tmp_path / "out", "hplt3-so", "fineweb2-so", "finepdfs-so", "madlad-so")
    assert [item["released"] for item in manifest(out)["inputs"]] == [20, 10, 10, 1]
    rows = {row["id"]: row for row in released(out)}
    assert rows["hplt3-so:p35"]["url"] == "https://example.com/35"
    assert rows["madlad-so:0"]["text"] == f"{document(60)}\n{document(61)}"
    assert manifest(out)["license"] == "odc-by"


def test_a_broken_download_is_never_used_and_the_next_run_resumes(upstream, tmp_path):
    upstream.fail(f"GET {HPLT}$", "cut")
    upstream.fail(f"GET {HPLT}$", 503, times=6)
    with pytest.raises(SomaliWebError, match=r"1\.jsonl\.zst \(HTTP 503\).*hplt2-so=PATH"):
        build(tmp_path / "out", "hplt2-so")
    upstream.requests.clear()
    assert len(released(build(tmp_path / "out", "hplt2-so"))) == 11
    assert upstream.seen(f"{HPLT} bytes=[1-9]") and not upstream.seen(f"GET {HPLT}$")


def test_a_wrong_checksum_discards_the_file(upstream, tmp_path):
    right = upstream.static[HPLT]
    upstream.static[HPLT] = right[:-1] + b"?"
    with pytest.raises(SomaliWebError, match="its md5 is"):
        build(tmp_path / "out", "hplt2-so")
    upstream.static[HPLT] = right
    assert len(released(build(tmp_path / "out", "hplt2-so"))) == 11


def test_a_list_of_urls_is_checked_against_its_list_of_sums(upstream, tmp_path):
    upstream.static["/three/8_1.jsonl.zst"] = upstream.static["/three/9_1.jsonl.zst"]
    with pytest.raises(SomaliWebError, match=r"8_1\.jsonl\.zst \(its md5 is"):
        build(tmp_path / "out", "hplt3-so")
    del upstream.static["/three/sorted/som_Latn.md5"]  # as on a mirror
    assert "8_1.jsonl.zst was not checked" in resolve("hplt3-so").files.notices[0]


def test_without_a_network_the_cache_serves_and_the_rest_is_explained(upstream, tmp_path):
    out = build(tmp_path / "out", "fineweb2-so", "hplt2-so")
    before = contents(out / "release")
    upstream.fail("", "lose", times=1000)
    assert contents(build(out, "fineweb2-so", "hplt2-so") / "release") == before
    for name, file in (("cc100-so", "so.txt.xz"), ("finepdfs-so", "finepdfs")):
        with pytest.raises(SomaliWebError, match=f"Could not download .*{file}.*{name}=PATH"):
            build(out, name)


def test_a_hub_id_is_a_source(server, tmp_path):
    files = {"train.jsonl": write_jsonl(tmp_path / "a", [document(0)]).read_bytes(), "tokenizer.json": b"{}"}
    server.add_repo("someone/somali-text", files | {"README.md": b"# Card"})
    assert [row["id"] for row in released(build(tmp_path / "out", "someone/somali-text"))] == ["somali-text:0"]
    with pytest.raises(SomaliWebError, match=r"someone/nothing \(HTTP 404"):
        build(tmp_path / "out", "someone/nothing")


def test_the_token_goes_only_to_the_hub(server):
    headers = []
    server.static["/a.txt"] = b"qoraal"
    session = download.huggingface_hub.get_session()
    session.event_hooks["request"].append(hook := lambda request: headers.extend(request.headers))
    download.download(server.url + "/a.txt")
    session.event_hooks["request"].remove(hook)
    assert "host" in headers and "authorization" not in headers


@pytest.mark.parametrize(
    ("parts", "whole"),
    [
        (["cc-by-sa-3.0", "common-crawl", "cc0-1.0"], "cc-by-sa-4.0"),
        (["cc-by-sa-4.0", "Apache-2.0"], "cc-by-sa-4.0"),
        (["cc-by-sa-4.0", None], "other"),
        (["cc-by-sa-4.0", "cc-by-nc-4.0"], "other"),
        (["common-crawl", "cc0-1.0"], "other"),
        (["mit", "odc-by"], "other"),
        (["CC BY 4.0", "cc0-1.0"], "cc-by-4.0"),
    ],
)
def test_the_licence_follows_from_the_sources(parts, whole):
    assert combined_license(parts) == whole


def test_a_users_words_stay_text_on_the_card(tmp_path):
    credit = "<script>x</script> | {{ x }} ```\n---\n[a](b) $(id)"
    source = write_jsonl(tmp_path / "mine.jsonl", [document(0)])
    out = build(tmp_path / "out", source, source__mine__credit=credit, source__mine__license="cc-by-4.0")
    prose, _, command = (out / "release" / "README.md").read_text().partition("```sh")
    assert "<script>" not in prose and "[a](b)" not in prose and prose.count("---\n") == 2
    assert f"--set 'source.mine.credit={json.dumps(credit)}'" in command
    assert manifest(out)["license"] == "cc-by-4.0" and "is sound" in run("verify", out / "release")


def test_exclusions_add_up(upstream, tmp_path):
    first, second = (write_jsonl(tmp_path / f"exam{n}.jsonl", [document(n)]) for n in range(2))
    out = build(tmp_path / "out", "--exclude", first, exclude=[str(second)])
    assert set(reasons(out)) == {"cc100-so:0", "cc100-so:1", "hplt2-so:exam"}
    assert set(reasons(build(out, "cc100-so", exclude=[str(second)]))) == {"cc100-so:1"}


def test_the_recipe_of_all_sources_builds_and_builds_again_offline(upstream, tmp_path, capsys):
    out = build_all(tmp_path / "out")
    described, rows = manifest(out), {row["id"]: row for row in released(out)}
    assert {item["name"] for item in described["inputs"]} == catalogue.catalogue().keys() - {"flores200", "hornmt"}
    assert all(item["released"] and item["credit"] for item in described["inputs"])
    assert described["license"] == "cc-by-sa-4.0" and described["quality_seed"]["name"] == "wikipedia-so"
    assert reasons(out) == {"hplt2-so:exam": "excluded_text", "mc4-so:0": "exact_duplicate"}
    assert rows["finewiki-so:sowiki/7"]["text"].split() == f"Hiiraan {document(90)} Taariikh {document(91)}".split()
    assert rows["wura-so:2"]["cluster_size"] == 2
    assert rows["mc4-so:1"]["url"] == "https://c4.so/71" and "is sound" in run("verify", out / "release")
    assert "--recipe all" in (out / "release" / "README.md").read_text()
    fetched = [file for folder in (".downloads", "hub") for file in (tmp_path / folder).rglob("*.*")]
    size = sum(file.stat().st_size for file in fetched if file.suffix in (".parquet", ".gz", ".xz", ".zst", ".jsonl"))
    said = capsys.readouterr().err
    assert said.count(f"Fetching {decimal(size)} into the cache, and the build takes about") == 1
    assert said.count("to fetch") == 11 and len(upstream.seen("/tree/")) == 7

    before = contents(out / "release")
    upstream.fail("", "lose", times=1000)
    assert contents(build_all(out) / "release") == before and "etch" not in capsys.readouterr().err


def test_a_headline_opens_its_article_once(upstream):
    assert resolve("wura-so").texts() == [f"{HEADLINE}\n{document(80)}", f"{HEADLINE}\n{document(81)}", document(70)]


def test_the_builder_class_knows_all(upstream, tmp_path):
    builder = SomaliWebV1("all", settings=SMALL, cache_dir=str(tmp_path / "cache"))
    builder.download_and_prepare()
    assert set(builder.as_dataset("train")["source"]) >= {"finewiki-so", "hplt3-so", "wura-so"}


def test_a_recipe_file_can_amend_all(tmp_path):
    (tmp_path / "mine.toml").write_text('base = "all"\nnormalize.min_words = 30')
    mine, changed = load_recipe(tmp_path / "mine.toml"), load_recipe("default", {"normalize.min_words": 30})
    assert mine == changed.model_copy(update={"base": "all", "sources": load_recipe("all").sources})


def test_the_card_says_what_each_source_added(tmp_path):
    short, extra, near = document(0, 9), document(1, 20), document(2, 20)
    texts = {
        "first": [short, near, document(3)],
        "second": [f"{short} {extra}", document(3).upper(), document(4), "Gaaban."],  # its first replaces `short`
        "third": [near.rpartition(" ")[0] + " dhammaad iyo gabagabo.", document(4)],
    }
    out = build(tmp_path / "out", *(write_jsonl(tmp_path / f"{name}.jsonl", rows) for name, rows in texts.items()))
    assert {row["id"] for row in released(out)} == {"first:1", "first:2", "second:0", "second:2"}
    added = {"first": (3, " ".join(texts["first"])), "second": (1, f"{extra} {document(4)}"), "third": (0, "")}
    card = (out / "release" / "README.md").read_text().partition("## What each source added")[2]
    assert all(f"| {name} | {count} | {len(text.split())} |" in card for name, (count, text) in added.items())
