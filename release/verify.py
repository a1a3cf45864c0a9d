"""Checking a release folder against what its manifest declares."""

import hashlib
from collections.abc import Iterator
from pathlib import Path

import pyarrow.parquet as pq

from somaliweb.builder.engine.store import file_digests
from somaliweb.builder.engine.wording import counted
from somaliweb.builder.errors import SomaliWebError

from .manifest import MANIFEST, Manifest, is_as_written, read_manifest, schema_of


def verify(release: Path, checksums_only: bool = False) -> Manifest:
    """The manifest of a sound release, or an error that lists what is wrong with it."""
    manifest = read_manifest(release)
    try:
        problems = list(_file_problems(release, manifest))
        if not problems and not checksums_only:
            problems = [*_data_problems(release, manifest), *_tokenizer_problems(release, manifest)]
    except (KeyError, TypeError, AttributeError) as error:
        problems = [f"{MANIFEST} or the card lacks something ({error!r})"]
    if problems:
        raise SomaliWebError("\n  ".join([f"{release} is not sound. Move it away, and build it again.", *problems]))
    return manifest


def _file_problems(release: Path, manifest: Manifest) -> Iterator[str]:
    if not is_as_written(manifest, release):
        yield f"{MANIFEST} was changed after the build"
    checksums = file_digests(filter(Path.is_file, (release / name for name in manifest["files"])))
    for name, declared in manifest["files"].items():
        if release / name not in checksums:
            yield f"{name} is missing"
        elif checksums[release / name] != declared["sha256"]:
            yield f"{name} does not match its checksum"


def _data_problems(release: Path, manifest: Manifest) -> Iterator[str]:
    ids: set[str] = set()
    earlier_texts: set[bytes] = set()
    total = 0
    for split, declared in manifest["splits"].items():
        rows = 0
        texts: set[bytes] = set()
        for name in declared["files"]:
            with pq.ParquetFile(release / name) as file:
                if not file.schema_arrow.equals(schema_of(manifest["columns"])):
                    yield f"{name} does not have the declared columns"
                    return
                for batch in file.iter_batches(1000, columns=["id", "text"]):
                    rows += len(batch)
                    ids.update(batch["id"].to_pylist())
                    texts.update(hashlib.sha256(text).digest() for text in batch["text"].cast("binary").to_pylist())
        if rows != declared["rows"]:
            yield f"{split} has {counted(rows, 'row')}; the manifest says {declared['rows']}"
        if shared := len(texts & earlier_texts):
            yield f"{split} shares {counted(shared, 'text')} with another split"
        earlier_texts |= texts
        total += rows
    if len(ids) < total:
        yield f"{counted(total - len(ids), 'row repeats', 'rows repeat')} an id"


def _tokenizer_problems(release: Path, manifest: Manifest) -> Iterator[str]:
    if not manifest.get("tokenizer"):
        return
    from transformers import PreTrainedTokenizerFast  # slow to import

    try:
        tokenizer = PreTrainedTokenizerFast.from_pretrained(release / "tokenizer")
        # A kept tokenizer may have come without a padding token.
        tokenizer(["Soomaaliya", "Af Soomaali waa af"], padding="kept" not in manifest["tokenizer"])
    except Exception as error:  # the tokenizers library raises the bare class
        yield f"the tokenizer does not load ({error})"
        return
    if len(tokenizer) != manifest["tokenizer"]["vocab_size"]:
        entries = counted(len(tokenizer), "entry", "entries")
        yield f"the tokenizer has {entries}, not {manifest['tokenizer']['vocab_size']}"
