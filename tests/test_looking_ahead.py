"""Every source is found, and the disk weighed, before the first large download."""

import shutil

import pytest
from helpers import SMALL, build, document, manifest, released, run, write_jsonl
from rich.filesize import decimal
from upstream import HPLT, build_all, downloads

from somaliweb.builder.errors import SomaliWebError
from somaliweb.builder.inputs.sources.source import resolve
from somaliweb.builder.recipes.recipe import load_recipe
from somaliweb_v1 import SomaliWebV1


def test_a_wrong_location_for_the_last_source_fails_before_any_download(upstream, tmp_path):
    assert load_recipe("all").sources[-1] == "mc4-so"
    wrong = "--set=source.mc4-so.location=hf://datasets/allenai/c4/multilingual/c4-som.*"
    with pytest.raises(SomaliWebError, match=r"^mc4-so: .*but has multilingual/c4-so.*--set source.mc4-so.location="):
        build_all(tmp_path / "out", wrong)
    assert not downloads(upstream)


def test_a_wrong_folder_shows_its_neighbours(upstream):
    with pytest.raises(SomaliWebError, match="no such folder, but has data/sowiki, data/swwiki"):
        resolve("finewiki-so=hf://datasets/HuggingFaceFW/finewiki/data/so/*.parquet").look_up()


def test_a_long_listing_outlasts_a_failure_on_every_page(upstream):
    upstream.add_repo("ns/long", {f"data/{number}.jsonl": b"{}" for number in range(20)})
    upstream.page_size = 2

    def fail_the_next():
        upstream.fail("/tree/", 503)
        upstream.fail("/tree/", fail_the_next)

    fail_the_next()
    assert len(resolve("hf://datasets/ns/long/data").look_up()) == 20


def test_every_source_that_cannot_be_had_is_named_at_once(upstream, tmp_path):
    del upstream.static["/three/8_1.jsonl.zst"], upstream.static["/nllb/flores200_dataset.tar.gz"]
    del upstream.repos["dataset", "HuggingFaceFW/finewiki"]
    upstream.static[HPLT + ".md5"] = b"none"
    upstream.fail("MADLAD-400/resolve/.*gz", (403, "Access to dataset is restricted"), times=9)
    with pytest.raises(SomaliWebError) as failure:
        build_all(tmp_path / "out", "--set=language.dialect_model=glotlid")
    problems = dict(line.strip().split(": ", 1) for line in str(failure.value).splitlines()[1:])
    assert list(problems) == ["finewiki-so", "hplt3-so", "hplt2-so", "madlad-so", "flores200", "glotlid"]
    assert "hf auth login" in problems["madlad-so"] and "source.hplt3-so.location=" in problems["hplt3-so"]
    assert "8_1.jsonl.zst" in problems["hplt3-so"] and not downloads(upstream)


def test_the_builder_class_and_a_mixture_look_ahead_too(upstream, tmp_path):
    del upstream.static[HPLT]
    with pytest.raises(SomaliWebError, match=r"^hplt2-so: .*HTTP 404"):
        SomaliWebV1(settings=SMALL, cache_dir=str(tmp_path / "cache")).download_and_prepare()
    parts = [f'[[part]]\nname = "{name}"\npath = "{name}"\n' for name in ("cc100-so", "hplt2-so")]
    (tmp_path / "mix.toml").write_text("".join(parts))
    with pytest.raises(SomaliWebError, match=r"^hplt2-so: .*HTTP 404"):
        run("mix", tmp_path / "mix.toml", "--out", tmp_path / "out")
    assert not downloads(upstream)


@pytest.mark.parametrize("path", [HPLT, "/three/sorted/som_Latn.map"])
def test_a_web_page_in_a_files_place_is_not_taken_for_it(upstream, tmp_path, path):
    name, right = "hplt2-so" if path == HPLT else "hplt3-so", upstream.static[path]
    upstream.static[path] = b"\n<!DOCTYPE html><title>We have moved</title>"
    upstream.fail(f"HEAD {path}$", 405)
    with pytest.raises(SomaliWebError, match=f"sends a web page.*source.{name}.location="):
        build(tmp_path / "out", name)
    upstream.static[path] = right
    upstream.fail(f"HEAD {path}$", 403)  # as for a signed link
    assert released(build(tmp_path / "out", name))


def test_only_what_surely_cannot_fit_is_refused(upstream, tmp_path, monkeypatch, capsys):
    def leave(free):
        monkeypatch.setattr(shutil, "disk_usage", lambda _: usage._replace(free=free))

    usage, size = shutil.disk_usage(tmp_path), len(upstream.static[HPLT])
    leave(2 * size)
    with pytest.raises(SomaliWebError, match=f"has {decimal(2 * size)} free .* needs about {decimal(10 * size)}"):
        build(tmp_path / "out", "hplt2-so")
    assert not downloads(upstream) and "Warning" not in capsys.readouterr().err
    leave(4 * size)
    assert released(build(tmp_path / "out", "hplt2-so")) and "needs about" in capsys.readouterr().err
    leave(0)
    upstream.requests.clear()
    build(tmp_path / "out", "hplt2-so")
    build(tmp_path / "local", write_jsonl(tmp_path / "mine.jsonl", [document(0)]))
    assert not upstream.requests and "free" not in capsys.readouterr().err


def test_a_new_commit_of_the_same_data_is_not_counted_again(upstream, tmp_path, capsys):
    build(tmp_path / "out", "fineweb2-so")
    assert "fineweb2-so: " in capsys.readouterr().err
    repo = upstream.repos["dataset", "HuggingFaceFW/fineweb-2"]
    repo.commit("a card", repo.files() | {"README.md": b"# Card"})
    upstream.requests.clear()
    assert manifest(build(tmp_path / "out", "fineweb2-so"))["inputs"][0]["revision"] == repo.head
    assert "to fetch" not in capsys.readouterr().err and not downloads(upstream)


def test_the_dialect_model_is_counted_and_tried_before_the_sources(upstream, tmp_path, capsys):
    upstream.add_repo("cis-lmu/glotlid", {"model_v3.bin": bytes(5000)}, kind="model")
    with pytest.raises(SomaliWebError, match="not a fastText model"):
        build(tmp_path / "out", "hplt2-so", language__dialect_model="glotlid")
    assert "glotlid: 5.0 kB to fetch" in capsys.readouterr().err and not upstream.seen(f"GET {HPLT}$")
