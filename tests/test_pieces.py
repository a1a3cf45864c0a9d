"""A large file is parsed in pieces, on the workers, and gives what it would give whole."""

import gzip
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from helpers import document

from somaliweb import SomaliWebError
from somaliweb.builder.engine.store import Store
from somaliweb.builder.engine.workers import Workers
from somaliweb.builder.inputs import shards
from somaliweb.builder.inputs.ingest import documents_of, ingest
from somaliweb.builder.inputs.reading import pieces
from somaliweb.builder.inputs.sources.source import resolve_all
from somaliweb.builder.recipes.source_settings import SourceSettings

TEXTS = [f"Hay’adda {document(n, 1)}\n{document(n + 999, 1)}" for n in range(300)]
ROWS = [{"id": str(n // 2) if n % 3 else None, "text": text if n % 17 else None} for n, text in enumerate(TEXTS)]
LINES = [json.dumps(row, ensure_ascii=False) if n % 29 else "[{" * (n > 0) for n, row in enumerate(ROWS, 1)]
FILES = {
    "a.jsonl": "\n".join(LINES).encode(),
    "windows.jsonl": "\r\n\r\n".join(LINES).encode("cp1252"),
    "a.jsonl.gz": gzip.compress("\n".join(LINES).encode("utf-8-sig")),
    "zeroed.jsonl": "\n".join(line if n % 3 < 2 else "\0" * 250 for n, line in enumerate(LINES)).encode(),
    "a.txt": "\n\n".join(TEXTS).encode(),
    "windows.txt": "\n \n\n".join(TEXTS).replace("\n", "\r\n").encode(),
    "lines.txt": "\n".join(TEXTS).encode(),
}


@pytest.fixture
def read(tmp_path, monkeypatch):
    def ingested(file, in_pieces, workers=1):
        monkeypatch.setattr(pieces, "LEAST_FILE_BYTES", 1 if in_pieces else 10**9)
        monkeypatch.setattr(shards, "SHARD_BYTES", 5000 if in_pieces else 10**9)
        settings = {"s": SourceSettings(layout="lines" if "lines" in file.name else None)}
        with Workers(workers) as pool:
            item = ingest(resolve_all([f"s={file}"], settings)[0], "source", Store(tmp_path / str(in_pieces)), pool)
        ledger = pq.read_table(item.unreadable).to_pylist() if item.unreadable.exists() else []
        return len(item.files), (documents_of([item]).stored.to_pylist(), ledger, item.stats)

    return ingested


@pytest.mark.parametrize("name", [*FILES, "a.parquet"])
def test_pieces_give_the_same_records_ids_and_ledger(read, tmp_path, name):
    file = tmp_path / name
    file.write_bytes(FILES[name]) if name in FILES else pq.write_table(pa.Table.from_pylist(ROWS), file)
    (one, whole), (many, cut) = read(file, False), read(file, True, workers=2)
    assert one == 1 and many > 3 and cut == whole


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(ROWS, indent=1).encode(),
        json.dumps({"text": dict(zip(map("r{}".format, range(300)), TEXTS))}).encode(),
        "\n".join(LINES).encode("utf-16"),
        "\r".join(LINES).encode(),
    ],
    ids=["array", "by column", "utf-16", "old Mac"],
)
def test_json_that_cannot_be_cut_at_line_feeds(read, tmp_path, content):
    (file := tmp_path / "a.json").write_bytes(content)
    documents, *others = read(file, True)[1]
    assert len(documents) > 250 and (documents, *others) == read(file, False)[1]


def test_only_the_whole_file_decides_whether_it_is_bad(read, tmp_path):
    (file := tmp_path / "a.jsonl").write_text("\n".join(LINES + ["{" + "damaged " * 20] * 200))
    assert read(file, True)[1][2]["unreadable"]["malformed"] == 210
    file.write_text("\n".join(LINES + ["{" + "damaged " * 20] * 400))
    with pytest.raises(SomaliWebError, match=r"a\.jsonl: 4\d\d of its 700 records cannot be read"):
        read(file, True)
    (file := tmp_path / "a.jsonl.gz").write_bytes(FILES["a.jsonl.gz"][:-100])
    with pytest.raises(SomaliWebError, match="cut short"):
        read(file, True, workers=2)
