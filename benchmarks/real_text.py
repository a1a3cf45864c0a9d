"""The folder of real text that docs/development.md describes, and the labels that belong to it."""

import csv
import json
import re
from collections import Counter
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pypdfium2

LABELS = Path(__file__).with_name("labels")
LAWS = ("law-provisional-constitution", "law-water")
BOOKS = ("book-al-faaruuq", "book-guri-waa-haween", "book-sirta-soonka", "health-covid-frontline-guide")
POEMS = "poems-sayid-maxamed"


def rows(file: Path) -> list[dict]:
    with pa.input_stream(file) as stream:
        return list(map(json.loads, stream.read().splitlines()))


def labelled_pages(data: Path) -> list[dict]:
    return _labelled("cc100", rows(data / "web/cc100-labelled.jsonl.gz"))


def labelled_excerpts(data: Path) -> list[dict]:
    return _labelled("hplt2", rows(data / "somali/hplt2-excerpts.jsonl.zst"))


def articles(data: Path) -> list[dict]:
    return pq.read_table(data / "somali/wikipedia.parquet").to_pylist()


def labelled_articles(data: Path) -> list[dict]:
    """Their labels are stored as runs: `3BF` is `BBBF`."""
    labelled = _labelled("wikipedia", articles(data))
    return [row | {"lines": re.sub(r"(\d+)(.)", lambda run: int(run[1]) * run[2], row["lines"])} for row in labelled]


def edited_texts(data: Path) -> list[tuple[str, str]]:
    """Texts without boilerplate, each after its origin."""
    news = [("MasakhaNEWS", row["text"]) for row in rows(data / "somali/masakhanews.jsonl.gz")]
    return [*((row["origin"], row["text"]) for row in rows(data / "web/not-news.jsonl.gz")), *news]


def headlines(data: Path) -> list[str]:
    with (data / "sentences/headlines.csv").open(encoding="utf-8-sig", errors="replace") as file:
        return [row[0] for row in csv.reader(file) if row][1:]


def pdf_pages(data: Path, name: str) -> list[str]:
    """With their lines wrapped as printed, but without page numbers and running heads."""
    document = pypdfium2.PdfDocument(data / "documents" / f"{name}.pdf")
    pages = [page.get_textpage().get_text_range().replace("\ufffe", "").splitlines() for page in document]
    uses = Counter(_letters(line) for page in pages for line in page)
    return ["\n".join(line for line in page if uses[_letters(line)] < len(pages) / 4) for page in pages]


def _letters(line: str) -> str:
    return "".join(filter(str.isalpha, line))


def _labelled(name: str, documents: list[dict]) -> list[dict]:
    texts = {row["id"]: row["text"] for row in documents}
    return [label | {"text": texts[label["id"]]} for label in rows(LABELS / f"{name}.jsonl")]
