"""Finding all that a build must download, and weighing it, before the first large download."""

import shutil
import sys
from collections.abc import Callable, Mapping, Sequence
from importlib.util import find_spec
from multiprocessing.pool import ThreadPool
from pathlib import Path

from rich.filesize import decimal

from .errors import SomaliWebError, missing_extra
from .inputs.reading.records import COMPRESSIONS
from .inputs.sources.catalogue import upstream_location
from .inputs.sources.download import Outage, explained
from .inputs.sources.found import RemoteFile
from .inputs.sources.source import Source
from .stages import dialect

# Both are measured: see docs/sources.md.
TEXT_PER_PACKED_BYTE = 3
DISK_PER_TEXT_BYTE = 3
PACKED = (*COMPRESSIONS, ".parquet", ".zip")
Search = Callable[[], Sequence[RemoteFile]]


def fetch_all(sources: Sequence[Source], work: Path, dialect_model: str = "") -> None:
    """Find everything, check the disk, and only then download. `work` is the folder that the build will fill."""
    awaited = [source for source in dict.fromkeys(sources) if source.is_awaited]
    searches: list[tuple[str, Search]] = [(source.name, source.look_up) for source in awaited]
    if dialect_model == "glotlid":
        searches.append((dialect_model, _glotlid))
    elif dialect_model:
        dialect.model_file(dialect_model)  # a wrong path fails now
    found = _find_all(searches) if searches else []
    if wanted := {file for files in found for file in files if file.missing != 0}:
        for (name, _), files in zip(searches, found):
            if own := wanted.intersection(files):
                _say(f"{name}: {_amount(own)} to fetch")
        remote = dict(zip(awaited, found))
        text = {source: _text_bytes(source, remote.get(source)) for source in sources if source.is_corpus}
        _check_disk(wanted, text, work)
        if dialect_model:
            dialect.model_file(dialect_model)
    for source in awaited:
        source.formats()  # downloads it


def _glotlid() -> list[RemoteFile]:
    from .inputs.sources.hub import find_model_file  # slow to import

    if not find_spec("fasttext"):
        raise missing_extra("A fastText model", "fasttext")
    with explained("/".join(dialect.GLOTLID), "Name a local copy with --set language.dialect_model=PATH."):
        return [find_model_file(*dialect.GLOTLID)]


def _find_all(searches: Sequence[tuple[str, Search]]) -> list[Sequence[RemoteFile]]:
    """Side by side, so that hosts that are down are waited for once. Ctrl-C does not wait for this pool's threads."""
    found, errors = [], {}
    with ThreadPool(len(searches)) as pool:
        for name, answer in [(name, pool.apply_async(search)) for name, search in searches]:
            try:
                found.append(answer.get())
            except SomaliWebError as error:
                errors[name] = error
    pool.join()  # workers are forked next
    problems = [f"{name}: {error}" for name, error in errors.items()]
    if len(errors) > 1 and all(isinstance(error, Outage) for error in errors.values()):
        raise SomaliWebError(f"{problems[0]} These cannot be reached either: {', '.join(list(errors)[1:])}.")
    if problems:
        heading = [f"{len(problems)} sources cannot be had, so none was downloaded."] * (len(problems) > 1)
        raise SomaliWebError("\n  ".join([*heading, *problems]))
    return found


def _text_bytes(source: Source, remote: Sequence[RemoteFile] | None) -> int:
    if remote is None:
        sizes = [(path.name, path.stat().st_size) for path in set(source.files.paths.values())]
    else:
        sizes = [(file.name, file.size or 0) for file in remote]
    return sum(size * (TEXT_PER_PACKED_BYTE if name.lower().endswith(PACKED) else 1) for name, size in sizes)


def _check_disk(wanted: set[RemoteFile], text: Mapping[Source, int], work: Path) -> None:
    """Refuse only what cannot fit: the downloads, and one copy of half the text expected of the catalogue's files.

    Other files may hold mostly markup, or columns that are not read.
    """
    reused = sum(file.stat().st_size for file in work.rglob("*.arrow"))
    likely = DISK_PER_TEXT_BYTE * sum(text.values())
    least = sum(size for source, size in text.items() if upstream_location(source.name)) // 2
    needs = [(_existing(file.cache), file.missing or 0, file.missing or 0) for file in wanted]
    needs.append((_existing(work), max(least - reused, 0), max(likely - reused, 0)))
    build = f", and the build takes about {decimal(likely)} more" if likely else ""
    _say(
        f"Fetching {_amount(wanted)} into the cache{build}. {decimal(shutil.disk_usage(_existing(work)).free)} is free."
    )
    for disk, folder in {folder.stat().st_dev: folder for folder, _, _ in needs}.items():
        sure, expected = map(sum, zip(*(sizes for folder, *sizes in needs if folder.stat().st_dev == disk)))
        free = shutil.disk_usage(folder).free
        shortage = (
            f"{folder} has {decimal(free)} free on its disk, where the build needs about {decimal(expected)}. "
            "Free some space, or move the output folder, or the caches with SOMALIWEB_CACHE and HF_HUB_CACHE."
        )
        if sure > free:
            raise SomaliWebError(shortage)
        if expected > free:
            _say(f"Warning: {shortage}")


def _existing(folder: Path) -> Path:
    return next(place for place in (folder.absolute(), *folder.absolute().parents) if place.exists())


def _amount(files: set[RemoteFile]) -> str:
    known = decimal(sum(file.missing or 0 for file in files))
    return f"at least {known}" if any(file.missing is None for file in files) else known


def _say(line: str) -> None:
    print(line, file=sys.stderr)
