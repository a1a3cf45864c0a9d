"""Publishing, through the real clients, to the loopback Hub."""

import json
import re
import shutil
import textwrap

import datasets
import huggingface_hub
import pyarrow.parquet as pq
import pytest
from helpers import ROOT, build, contents, document, released, run, write_jsonl
from loopback import RATE_WINDOW, TOKEN, XET, XET_ONLY, Page
from transformers import AutoTokenizer

from somaliweb.builder.engine.store import file_digest
from somaliweb.builder.errors import SomaliWebError
from somaliweb.release import hub_client, write
from somaliweb.release.manifest import encode_manifest

REPO = "ns/somaliweb-v1"
pytestmark = pytest.mark.usefixtures("clock")


@pytest.fixture(scope="module")
def sharded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sharded")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(write, "FILE_BYTES", 12_000)
        return build(folder / "out", write_jsonl(folder / "a.jsonl", map(document, range(60))))


@pytest.fixture(scope="module")
def unmasked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("unmasked")
    return build(folder / "out", write_jsonl(folder / "a.jsonl", map(document, range(9))), "--recipe", "paper")


def publish(out, *options):
    return run("publish", out / "release", "--repo", REPO, *options)


def on_the_hub(**options):
    huggingface_hub.HfFileSystem.clear_instance_cache()
    return [row for split in datasets.load_dataset(REPO, **options).values() for row in split]


def writes(server):
    return server.seen("^PUT|/create|/commit/|/tag/")


def test_the_real_sample_comes_back_as_built(real_build):
    publish(real_build)
    assert on_the_hub() == on_the_hub(streaming=True) == released(real_build)
    local = AutoTokenizer.from_pretrained(real_build / "release" / "tokenizer")
    remote = AutoTokenizer.from_pretrained(REPO)
    assert remote.get_vocab() == local.get_vocab()
    assert remote("Hay'adda <eos>") == local("Hay'adda <eos>")


def test_one_private_commit_of_listed_files_only(server, demo, tmp_path):
    out = shutil.copytree(demo, tmp_path / "out")
    listed = set(contents(out / "release"))
    (out / "release" / "notes.txt").write_text("private")
    assert TOKEN not in publish(out)
    dataset, model = server.repos["dataset", REPO], server.repos["model", REPO]
    assert dataset.private and model.private and len(dataset.commits) == len(model.commits) == 2
    assert set(dataset.files()) == listed | {".gitattributes"}
    huggingface_hub.snapshot_download(REPO, repo_type="dataset", local_dir=tmp_path / "downloaded")
    assert "is sound" in run("verify", tmp_path / "downloaded")


def test_usage_on_every_card_runs_as_written(server, demo, monkeypatch, capsys):
    publish(demo)
    cards = [server.repos[kind, REPO].files()["README.md"] for kind in ("dataset", "model")]
    monkeypatch.chdir(demo)
    for card in cards + [file.read_bytes() for file in demo.glob("release/**/README.md")]:
        exec(re.search(r"```python\n(.*?)```", card.decode(), re.DOTALL)[1], {})
    assert len(capsys.readouterr().out.splitlines()) == 4


def test_an_unchanged_release_and_a_dry_run_write_nothing(server, demo):
    assert "upload data/train-00000-of-00001.parquet" in publish(demo, "--dry-run")
    assert not writes(server)
    publish(demo)
    server.requests.clear()
    assert "already up to date" in publish(demo)
    assert not writes(server)


def test_fewer_shards_leave_none_stale_and_others_files_stay(server, sharded, demo):
    publish(sharded)
    repo = server.repos["dataset", REPO]
    assert sum("train-" in name for name in repo.files()) > 2
    repo.commit("add notes", repo.files() | {"data/notes.csv": b"a,b\n"})
    publish(demo)
    assert set(repo.files()) == {*contents(demo / "release"), ".gitattributes", "data/notes.csv"}
    assert on_the_hub() == released(demo)


def test_a_cut_upload_leaves_the_old_release_and_resumes(server, demo, sharded):
    publish(demo)
    shard = json.loads((sharded / "release" / "manifest.json").read_text())["files"]
    last = [entry["sha256"] for name, entry in shard.items() if name.endswith(".parquet")][-1]
    server.fail(f"PUT /blobs/{last}", "cut", times=1000)
    with pytest.raises(SomaliWebError, match="Run again"):
        publish(sharded)
    assert on_the_hub() == released(demo)
    server.faults.clear()
    server.requests.clear()
    publish(sharded)
    assert server.seen("^PUT") == [f"PUT /blobs/{last}"]
    assert on_the_hub() == released(sharded)


@pytest.mark.parametrize("fault", [429, 500, "cut", "lose", Page(502), Page(200)], ids=str)
@pytest.mark.parametrize("route", ["/commit/", "/create", "/tag/", "validate-yaml"])
def test_passing_failures_are_retried(server, demo, route, fault):
    server.fail(route, fault)
    publish(demo, "--tag", "v1")
    assert not server.faults
    for repo in server.repos.values():
        assert len(repo.commits) == 2 and repo.tags == {"v1": repo.head}


def test_a_stall_at_any_request_is_outlasted(server, demo, monkeypatch):
    monkeypatch.setattr(hub_client, "SILENCE", 0.2)
    for route in ("whoami", f"{REPO}$", "create", "/tree/", "refs", "yaml", "preupload", "batch", "blobs", "/commit/"):
        server.fail(route, "stall")
    publish(demo, "--tag", "v1")
    assert not server.faults and on_the_hub(revision="v1") == released(demo)


def test_rate_windows_are_outlasted(server, demo):
    server.rate_limit = 9
    publish(demo, "--tag", "v1")
    assert server.now >= 2 * RATE_WINDOW and all(repo.tags for repo in server.repos.values())


def test_an_error_page_that_stays_is_named_by_its_status(server, demo):
    server.fail("validate-yaml", Page(502), times=100)
    with pytest.raises(SomaliWebError, match=r"failed \(HTTP 502\)"):
        publish(demo)
    assert RATE_WINDOW < server.now < 2 * RATE_WINDOW


def test_a_card_that_the_hub_rejects_is_not_sent_again(server, demo):
    server.fail("validate-yaml", 400)
    with pytest.raises(SomaliWebError, match="Invalid metadata"):
        publish(demo)


@pytest.mark.parametrize("storage", [XET, XET_ONLY])
def test_through_xet_an_unchanged_release_is_known_without_fetching_it(server, xet, sharded, demo, storage):
    server.storage = storage
    publish(sharded, "--tag", "v1")
    repo = server.repos["dataset", REPO]
    assert server.seen("PUT /xet/") and not server.seen("PUT /blobs")
    repo.commit("Release notes", repo.files() | {"notes.md": b"Mahadsanid"})
    server.requests.clear()
    assert publish(sharded, "--tag", "v1").count("already up to date") == 2 and not writes(server)
    publish(demo)
    assert not server.seen("resolve.*parquet")
    data = {name: data for name, data in contents(demo / "release").items() if name.endswith(".parquet")}
    assert {name: data for name, data in repo.files().items() if name.endswith(".parquet")} == data


@pytest.mark.parametrize("squashed", [False, True])
def test_without_lfs_data_an_edited_shard_is_noticed(server, xet, demo, squashed):
    server.storage = XET_ONLY
    publish(demo)
    edit_on_the_hub(server.repos["dataset", REPO], "data/train-00000-of-00001.parquet", lambda data: data[::-1])
    if squashed:
        huggingface_hub.super_squash_history(REPO, repo_type="dataset")
    with pytest.raises(SomaliWebError, match=r"edited on the Hub \(data/train-00000-of-00001.parquet\)"):
        publish(demo)


def test_a_commit_is_sent_again_without_its_uploads(server, xet, demo):
    server.fail("/commit/", 503, times=3)
    publish(demo)
    assert len(server.seen("xet-write-token")) == 1


@pytest.mark.parametrize(("status", "message"), [(401, "refused the credentials"), (403, "does not allow")])
def test_a_refusal_that_comes_through_xet_is_final(server, xet, demo, status, message):
    server.fail("xet-write-token", status)
    with pytest.raises(SomaliWebError, match=message):
        publish(demo)


@pytest.mark.parametrize("storage", [XET, XET_ONLY])
def test_the_upkeep_pages_code_deletes_no_file_of_the_release(server, xet, sharded, demo, storage):
    server.storage = storage
    publish(sharded)
    publish(demo)
    server.requests.clear()
    for code in re.findall(r"```python\n(.*?)```", (ROOT / "docs/upkeep.md").read_text(), re.DOTALL):
        exec(textwrap.dedent(code).replace("you/somaliweb-v1", REPO), {})
    assert server.requests == [f"POST /api/datasets/{REPO}/super-squash/main"]
    assert publish(demo).count("already up to date") == 2


def test_a_concurrent_commit_is_kept(server, demo, sharded):
    publish(demo)
    repo = server.repos["dataset", REPO]
    server.fail("/commit/", lambda: repo.commit("meanwhile", repo.files() | {"NOTICE": b"terms"}))
    publish(sharded)
    assert repo.files()["NOTICE"] == b"terms"
    assert on_the_hub() == released(sharded)


def edit_on_the_hub(repo, name, change):
    repo.commit("edit", repo.files() | {name: change(repo.files()[name])})


@pytest.mark.parametrize(
    ("kind", "name"),
    [
        ("dataset", "README.md"),
        ("model", "README.md"),
        ("model", "tokenizer_config.json"),
        ("dataset", "manifest.json"),
        ("dataset", "data/train-00001-"),  # which the next release would delete
    ],
)
def test_a_file_edited_on_the_hub_is_not_erased(server, sharded, demo, kind, name):
    publish(sharded)
    repo = server.repos[kind, REPO]
    name = next(file for file in repo.files() if file.startswith(name))
    edit_on_the_hub(repo, name, lambda data: data.replace(b"{", b'{"Mahadsanid": 1,', 1) + b"\n" * 2)
    edit_on_the_hub(repo, name, lambda data: data + b"Mahadsanid\n" * name.endswith(".md"))
    server.requests.clear()
    with pytest.raises(SomaliWebError, match=rf"edited on the Hub \({name}\).*\[card\].*--overwrite"):
        publish(demo)
    assert not writes(server)
    publish(demo, "--overwrite")
    assert b"Mahadsanid" not in repo.files().get(name, b"")


def test_words_that_moved_into_the_recipe_are_no_longer_in_the_way(server, tmp_path):
    source = write_jsonl(tmp_path / "a.jsonl", map(document, range(9)))
    publish(build(tmp_path / "old", source, source__a__credit="Cali"))
    repo = server.repos["dataset", REPO]
    row = re.search(rb"\| Cali.*", repo.files()["README.md"])[0]
    edit_on_the_hub(repo, "README.md", lambda card: card.replace(row, row.replace(b"Cali", b"Cali & Hodan")))
    with pytest.raises(SomaliWebError, match="edited on the Hub"):
        publish(tmp_path / "old")
    publish(build(tmp_path / "new", source, source__a__credit="Cali & Hodan"))
    assert b"Hodan" in repo.files()["README.md"] and repo.commits[repo.head][0].startswith("Release")


def test_a_release_in_the_first_format_is_updated(server, demo):
    server.add_repo(REPO, contents(next((ROOT / "tests/stored/1").rglob("tokenizer")).parent), private=True)
    publish(demo)
    assert on_the_hub() == released(demo)


@pytest.mark.parametrize("error", [ConnectionError, TimeoutError])
def test_an_upload_that_fails_as_xet_does_is_retried(server, demo, monkeypatch, error):
    upload, errors = huggingface_hub.HfApi.preupload_lfs_files, [error("lost")] * 2

    def flaky(*arguments, **options):
        if errors:
            raise errors.pop()
        return upload(*arguments, **options)

    monkeypatch.setattr(huggingface_hub.HfApi, "preupload_lfs_files", flaky)
    publish(demo)
    assert not errors and on_the_hub() == released(demo)


@pytest.mark.parametrize("route", ["/create", "/objects/batch", "/commit/"])
def test_a_403_gives_the_hubs_own_reason(server, demo, route):
    server.fail(route, (403, "Private storage is full"))
    with pytest.raises(SomaliWebError, match="Private storage is full") as refusal:
        publish(demo)
    assert "login" not in str(refusal.value)


def test_a_dry_run_notices_anothers_namespace(demo):
    assert "Dry run" in run("publish", demo / "release", "--repo=team/so", "--dry-run")
    for owner in ("stranger", "readers"):
        with pytest.raises(SomaliWebError, match=f"logged in as ns, and {owner} is neither"):
            run("publish", demo / "release", f"--repo={owner}/so", "--dry-run")


def test_credentials(server, demo, monkeypatch):
    server.fail("/commit/", 401)
    with pytest.raises(SomaliWebError, match="refused the credentials"):
        publish(demo)
    monkeypatch.setenv("HF_TOKEN", "hf_wrong")
    with pytest.raises(SomaliWebError, match="refused the credentials") as refusal:
        publish(demo)
    assert "hf_wrong" not in str(refusal.value)
    monkeypatch.delenv("HF_TOKEN")
    with pytest.raises(SomaliWebError, match="no Hugging Face credentials"):
        publish(demo)


@pytest.mark.parametrize("kind", ["dataset", "model"])
def test_public_and_foreign_repos_are_refused_before_any_write(server, demo, kind):
    repo = server.add_repo(REPO, {"README.md": b"theirs", "theirs.csv": b"a\n"}, kind)
    with pytest.raises(SomaliWebError, match="is public"):
        publish(demo)
    with pytest.raises(SomaliWebError, match="not from a SomaliWeb release"):
        publish(demo, "--public")
    assert not writes(server)
    publish(demo, "--public", "--overwrite")
    assert repo.files()["theirs.csv"] == b"a\n" and repo.files()["README.md"] != b"theirs"


def test_unmasked_text_does_not_go_public_even_as_history(server, unmasked, demo):
    with pytest.raises(SomaliWebError, match="--allow-unmasked"):
        publish(unmasked, "--public")
    publish(unmasked)
    with pytest.raises(SomaliWebError, match="unmasked release in its history"):
        publish(demo, "--public")
    assert all(repo.private for repo in server.repos.values())
    publish(unmasked, "--public", "--allow-unmasked")
    assert not any(repo.private for repo in server.repos.values())


def test_a_tag_is_never_moved_or_left_behind(server, demo, sharded):
    publish(demo, "--tag", "v1")
    publish(demo, "--tag", "v1")
    server.requests.clear()
    with pytest.raises(SomaliWebError, match="already has the tag v1"):
        publish(sharded, "--tag", "v1")
    assert not writes(server)
    publish(sharded, "--tag", "v2")
    assert on_the_hub(revision="v1") == released(demo)


@pytest.mark.parametrize("name", ["data/train-00000-of-00001.parquet", "tokenizer/tokenizer.json", "manifest.json"])
def test_one_altered_byte_is_refused(server, demo, tmp_path, name):
    file = shutil.copytree(demo, tmp_path / "out") / "release" / name
    file.write_bytes(file.read_bytes().replace(b"1", b"2", 1))
    with pytest.raises(SomaliWebError, match=re.escape(name)):
        publish(tmp_path / "out")
    assert not server.requests


@pytest.mark.parametrize(
    ("name", "damage", "message"),
    [
        (
            "data/validation-00000-of-00001.parquet",
            lambda train: train.slice(0, 2),
            "shares 2 texts with another split\n.*2 rows repeat an id",
        ),
        ("data/train-00000-of-00001.parquet", lambda train: train.slice(1), "train has 8 rows"),
        ("data/train-00000-of-00001.parquet", lambda train: train.drop(["url"]), "declared columns"),
        ("tokenizer/tokenizer.json", lambda train: train, "tokenizer does not load"),
    ],
)
def test_verify_looks_past_the_checksums(demo, tmp_path, name, damage, message):
    release = shutil.copytree(demo / "release", tmp_path / "release")
    pq.write_table(damage(pq.read_table(release / "data/train-00000-of-00001.parquet")), release / name)
    manifest = json.loads((release / "manifest.json").read_text())
    manifest["files"][name]["sha256"] = file_digest(release / name)
    (release / "manifest.json").write_bytes(encode_manifest(manifest))
    with pytest.raises(SomaliWebError, match=message):
        run("verify", release)
