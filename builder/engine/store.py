"""Finished work, kept under a key made from everything that it depends on."""

import hashlib
import json
import shutil
import tempfile
import time
import unicodedata
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache, partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

import xxhash

from .processes import release_memory

LIBRARIES = (
    *("somaliweb", "datasets", "pyarrow", "numpy", "numba", "ftfy", "pycld2", "langdetect", "datasketch"),
    *("phonenumbers", "tokenizers", "rustbpe", "openpyxl", "regex", "google-re2", "mwparserfromhell"),
)
CODE_ENDINGS = (".py", ".json", ".toml", ".tsv", ".txt", ".jinja")
SEAL = "checksums.json"
KEY = "[0-9a-f]" * 24
SCRATCH = "tmp-somaliweb-"


def digest(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:24]


def file_digest(path: Path, algorithm: Any = "sha256") -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, algorithm).hexdigest()


def file_digests(paths: Iterable[Path], algorithm: Any = "sha256") -> dict[Path, str]:
    """Side by side, as hashing lets other threads run."""
    distinct = list(dict.fromkeys(paths))
    with ThreadPoolExecutor() as pool:
        return dict(zip(distinct, pool.map(partial(file_digest, algorithm=algorithm), distinct)))


@cache
def library_versions() -> dict[str, str]:
    return {name: version(name) for name in LIBRARIES} | {"unicode": unicodedata.unidata_version}


@cache
def code_digest(package: Path = Path(__file__).parents[1]) -> str:
    files = sorted(file for file in package.rglob("*") if file.suffix in CODE_ENDINGS)
    return digest([file_digest(file) for file in files], library_versions())


class Store:
    """One result for each name: a new key replaces the old one, so old work never piles up.

    The folder may be shared, as a scratch disk is. Only sealed results and our own scratch folders are ever deleted.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder.absolute()  # a cluster's workers have another current folder
        self.log: dict[str, dict[str, Any]] = {}

    def get_or_make(self, name: str, key: str, make: Callable[[Path], None]) -> Path:
        """The folder that `make` filled for this key, now or in an earlier run."""
        started = time.perf_counter()
        home = self.folder / name
        result = home / key
        cached = _is_intact(result)
        if not cached:
            for stale in (result, *_own_folders(home)):
                shutil.rmtree(stale, ignore_errors=True)
            home.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(prefix=SCRATCH, dir=home, ignore_cleanup_errors=True) as scratch:
                draft = Path(scratch) / "result"
                draft.mkdir()
                make(draft)
                (draft / SEAL).write_text(json.dumps(_checksums(draft)))
                draft.rename(result)
            release_memory()
        self.log[name] = {"cached": cached, "seconds": round(time.perf_counter() - started, 3)}
        return result

    def keep_only(self, names: Iterable[str]) -> None:
        wanted = set(names)
        for home in self.folder.glob("*/"):
            for stale in [] if home.name in wanted else _own_folders(home):
                shutil.rmtree(stale, ignore_errors=True)
                with suppress(OSError):  # it holds something else
                    home.rmdir()


def _own_folders(home: Path) -> list[Path]:
    return [*(seal.parent for seal in home.glob(f"{KEY}/{SEAL}")), *home.glob(f"{SCRATCH}*")]


def _checksums(folder: Path) -> dict[str, str]:
    digests = file_digests((file for file in folder.iterdir() if file.name != SEAL), xxhash.xxh3_64)
    return {file.name: checksum for file, checksum in digests.items()}


def _is_intact(folder: Path) -> bool:
    try:
        return json.loads((folder / SEAL).read_text()) == _checksums(folder)
    except (OSError, ValueError):
        return False
