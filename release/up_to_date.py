"""Telling that an output folder already holds, undamaged, all that a build would write."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import xxhash

from somaliweb.builder.engine.ledger import LEDGERS
from somaliweb.builder.engine.store import code_digest, digest, file_digests
from somaliweb.builder.inputs.sources.files import OUTPUT_MARKER
from somaliweb.builder.inputs.sources.own_release import manifest_of
from somaliweb.builder.plan import Plan
from somaliweb.builder.run import PipelineRun

from .kept_tokenizer import KeptTokenizer
from .manifest import MANIFEST, read_manifest

RECORD = OUTPUT_MARKER + ".written"
WRITERS = ("release", "dataset_card", "tokenizer")


def output_key(plan: Plan, run: PipelineRun, kept: KeptTokenizer | None, devtest: Sequence[str] | None) -> str:
    """A digest of all that the release, the ledgers and the report depend on."""
    code = [code_digest(Path(__file__).parents[1] / folder) for folder in WRITERS]
    sources = [
        [source.describe(), source.settings.model_dump(), source.files.license, manifest_of(source.files)]
        for source in plan.all_sources
    ]
    tokenizer = kept and [kept.sha256, kept.special_tokens]
    lists = [plan.block.hashes, plan.keep.hashes]
    return digest(code, run.key, plan.recipe.model_dump(), lists, sources, tokenizer, devtest)


def note_as_written(folder: Path, key: str) -> None:
    (folder / RECORD).write_text(json.dumps(_state(folder, key)))


def is_up_to_date(out: Path, key: str) -> bool:
    """Call it within `claim`, which has checked each file of the release that is there against the manifest."""
    try:
        noted = json.loads((out / RECORD).read_text())
        if noted["key"] != key or noted != _state(out, key):
            return False
    except (OSError, ValueError):
        return False
    return all((out / "release" / name).is_file() for name in read_manifest(out / "release")["files"])


def _state(folder: Path, key: str) -> dict[str, Any]:
    ledgers = [file for kind in LEDGERS for file in (folder / kind).iterdir()]
    files = [folder / "release" / MANIFEST, folder / "report.html", *ledgers]
    digests = file_digests(files, xxhash.xxh3_64)
    return {"key": key} | {file.relative_to(folder).as_posix(): checksum for file, checksum in digests.items()}
