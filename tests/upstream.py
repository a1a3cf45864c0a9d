"""The catalogue's sources, in their upstream formats, on loopback."""

import hashlib
import io
import json
import tarfile
import tomllib

import huggingface_hub
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from helpers import ARTICLES, SMALL, document, run
from xopen import xopen

from somaliweb.builder.inputs.sources import catalogue

HPLT = "/two/cleaned/som_Latn/1.jsonl.zst"
HEADLINE = "Roobab xooggan oo ka da'ay gobolka Hiiraan"
EXAM = "Dhakhtarka ayaa bukaanka u sheegay in uu daawada qaato saddex jeer maalin kasta."


def parquet(rows):
    pq.write_table(pa.Table.from_pylist(rows), file := io.BytesIO())
    return file.getvalue()


def flores_archive():
    with tarfile.open(fileobj=(file := io.BytesIO()), mode="w:gz") as archive:
        member = tarfile.TarInfo("./flores200_dataset/devtest/som_Latn.devtest")
        member.size = len(EXAM)
        archive.addfile(member, io.BytesIO(EXAM.encode()))
    return file.getvalue()


@pytest.fixture
def upstream(server, tmp_path, monkeypatch):
    def compressed(suffix, content):
        with xopen(tmp_path / f"file.{suffix}", "wt", threads=0) as file:
            file.write(content if isinstance(content, str) else "".join(json.dumps(row) + "\n" for row in content))
        return (tmp_path / f"file.{suffix}").read_bytes()

    def pages(first, url="url"):
        return [{"id": f"p{n}", url: f"https://example.com/{n}", "text": document(n)} for n in range(first, first + 10)]

    hplt = compressed("zst", [*pages(10, "u"), {"id": "exam", "text": f"{document(9999)} {EXAM}"}])
    server.static = {
        "/cc-100/so.txt.xz": compressed("xz", "\n\n".join(map(document, range(10)))),
        HPLT: hplt,
        HPLT + ".md5": f"{hashlib.md5(hplt).hexdigest()}  1.jsonl.zst\n".encode(),
        "/three/sorted/som_Latn.map": f"{server.url}/three/9_1.jsonl.zst\n{server.url}/three/8_1.jsonl.zst\n".encode(),
        "/three/9_1.jsonl.zst": compressed("zst", pages(20, "u")),
        "/three/8_1.jsonl.zst": compressed("zst", pages(30, "u")),
        "/nllb/flores200_dataset.tar.gz": flores_archive(),
    }
    shards = {name.rpartition("/")[2]: data for name, data in server.static.items() if "_1.jsonl" in name}
    sums = [f"{hashlib.md5(data).hexdigest()}  som_Latn/{name}\n" for name, data in shards.items()]
    server.static["/three/sorted/som_Latn.md5"] = "".join(sums).encode()
    wiki = [{"id": str(n), "url": "https://example.com", "title": "t", "text": text} for n, text in enumerate(ARTICLES)]
    decoy = parquet(pages(900))
    server.add_repo(
        "wikimedia/wikipedia", {"20231101.so/train-0.parquet": parquet(wiki), "20231101.sw/a.parquet": decoy}
    )
    for name, first in (("fineweb-2", 40), ("finepdfs", 50)):
        others = {"data/som_Latn/test/0.parquet": decoy, "data/som_Latn_removed/train/0.parquet": decoy}
        server.add_repo(f"HuggingFaceFW/{name}", {"data/som_Latn/train/0.parquet": parquet(pages(first)), **others})
    madlad = [{"text": f"{document(60)}\\n{document(61)}"}]
    server.add_repo(
        "allenai/MADLAD-400",
        {
            "data-v1p5/so/clean_docs_v2-0.jsonl.gz": compressed("gz", madlad),
            "data-v1p5/so/noisy_docs_v2-0.jsonl.gz": compressed("gz", pages(900)),
        },
    )
    crawl = [{"text": document(n), "timestamp": "2019-01-01T00:00:00Z", "url": f"https://c4.so/{n}"} for n in (70, 71)]
    others = ("c4-so-validation.tfrecord-00000-of-00001", "c4-sq.tfrecord-00000-of-00128")
    server.add_repo(
        "allenai/c4",
        {f"multilingual/c4-so.tfrecord-0000{n}-of-00064.json.gz": compressed("gz", [crawl[n]]) for n in range(2)}
        | {f"multilingual/{name}.json.gz": compressed("gz", pages(900)) for name in others},
    )
    news = [
        {"headline": HEADLINE, "content": document(80), "category": "news", "url": "https://wura.so/0"},
        {"headline": HEADLINE, "content": f"{HEADLINE}\n{document(81)}", "category": None, "url": "https://wura.so/1"},
        {"headline": None, "content": document(70), "category": None, "url": "https://c4.so/70"},
    ]
    others = ("documents-v1.0/train/sot.jsonl", "documents-v1.0/eval/som.jsonl", "passages-v1.0/train/som.txt")
    server.add_repo(
        "castorini/wura",
        {"documents-v1.0/train/som.jsonl": compressed("jsonl", news)} | dict.fromkeys(others, b"{}"),
    )
    markdown = (
        f"# Hiiraan\n{document(90)}\n\n## Taariikh\n{document(91)}\n\n| Sanad | Dad |\n| --- | --- |\n| 1975 | 9 |"
    )
    article = {"text": markdown, "id": "sowiki/7", "url": "https://so.wikipedia.org/wiki/Hiiraan", "wikitext": "{{x}}"}
    server.add_repo(
        "HuggingFaceFW/finewiki", {"data/sowiki/000_00000.parquet": parquet([article]), "data/swwiki/0.parquet": decoy}
    )
    mirror = {
        name: {"location": server.url + "/" + entry["location"].split("/", 3)[3]}
        for name, entry in tomllib.loads(catalogue.BUILT_IN.read_text()).items()
        if entry["location"].startswith("https://")
    }
    mirror["flores200"]["sha256"] = hashlib.sha256(server.static["/nllb/flores200_dataset.tar.gz"]).hexdigest()
    lines = [f'{name}.{key} = "{value}"\n' for name, entry in mirror.items() for key, value in entry.items()]
    (tmp_path / "mirror.toml").write_text("".join(lines))
    monkeypatch.setenv("SOMALIWEB_CATALOGUE", str(tmp_path / "mirror.toml"))
    monkeypatch.setattr("time.sleep", lambda _: None)
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    return server


def downloads(server):
    return server.seen(r"^GET .*\.(parquet|gz|xz|zst|jsonl|bin)( bytes=\d+-)?$")


def build_all(out, *arguments):
    run("build", "--recipe", "all", "--out", out, *(f"--set={key}={value}" for key, value in SMALL.items()), *arguments)
    return out
