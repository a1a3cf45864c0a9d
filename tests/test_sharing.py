"""The workers read large files in pieces and small ones in batches. They give what one process would."""

import gzip
import json
import os
import shutil
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from helpers import document

from somaliweb import SomaliWebError
from somaliweb.builder.engine.store import Store
from somaliweb.builder.engine.workers import Workers
from somaliweb.builder.inputs import shards, sharing
from somaliweb.builder.inputs.ingest import documents_of, ingest
from somaliweb.builder.inputs.reading import pieces
from somaliweb.builder.inputs.reading.row_file import RowFile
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


@pytest.fixture
def folder(tmp_path):
    """Of small files in several formats, some of them empty or with bad records."""
    (folder := tmp_path / "files").mkdir()
    for number, start in enumerate(range(0, 300, 30)):
        rows = ROWS[start : start + 10]
        (folder / f"{number}.jsonl.gz").write_bytes(gzip.compress("\n".join(LINES[start + 10 : start + 29]).encode()))
        pq.write_table(pa.Table.from_pylist(rows), folder / f"{number}.parquet")
        (folder / f"{number}.csv").write_text(f'id,text\n{number},"{TEXTS[start + 29]}"\n', "utf-8")
        (folder / f"{number}.txt").write_text(TEXTS[start] * (number % 3), "utf-8")
    return folder


@pytest.mark.parametrize("is_zipped", [False, True])
def test_batches_of_files_give_the_same_records_ids_and_ledger(read, folder, is_zipped, tmp_path, monkeypatch):
    (readers := tmp_path / "readers").mkdir()
    records = RowFile.records
    monkeypatch.setattr(RowFile, "records", lambda file: (readers / str(os.getpid())).touch() or records(file))
    place = Path(shutil.make_archive(folder, "zip", folder)) if is_zipped else folder
    many, batched = read(place, True, workers=2)
    assert many > 3 and str(os.getpid()) not in [file.name for file in readers.iterdir()]
    monkeypatch.setattr(sharing, "NOT_BATCHED", ["csv"])
    assert read(place, False) == (1, batched)
    assert batched[2]["unreadable"].keys() == {"empty_file", "malformed", "no_text"}


@pytest.mark.parametrize("content", [b"text\n" + b'"a"b\n' * 3, TEXTS[0].encode("utf-16-le")], ids=["bad", "utf-16"])
def test_an_error_on_a_worker_names_the_file_and_not_its_copy(read, folder, content):
    (folder / "7.csv").write_bytes(content)
    with pytest.raises(SomaliWebError, match=r"^\S+files\.zip.7\.csv"):
        read(Path(shutil.make_archive(folder, "zip", folder)), True, workers=2)
