"""A zip file, read as the folder that it holds."""

import shutil
import tempfile
import zipfile
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path

from somaliweb.builder.errors import SomaliWebError
from somaliweb.builder.inputs.reading.document_formats import DOCUMENTS
from somaliweb.builder.inputs.reading.records import WACZ, ZIP, explained, format_of

from .files import KNOWN_ENDINGS, Files, data_files, outside_outputs

MOST_RATIO, HARMLESS_BYTES = 200, 500_000_000  # text packs to a tenth at best


def with_members(files: Files, any_format: bool) -> Files:
    """Each zip file replaced by its members, which are labelled as in `warar.zip/2024/a.csv`."""
    paths: dict[str, Path] = {}
    members: dict[str, str] = {}
    passed_over = list(files.passed_over)
    notices = tuple(files.notices)
    held_out = None if files.held_out is None else set(files.held_out)
    for label, path in files.paths.items():
        if format_of(label) != ZIP or not path.stat().st_size:
            paths[label] = path
            continue
        data, others, bombs = _members(path, any_format)
        notices += tuple(
            f"{label}/{name} was passed over: it unpacks to over {MOST_RATIO} times its size." for name in bombs
        )
        if label.lower().endswith(WACZ):  # its list of pages repeats their text
            data, others = [name for name in data if format_of(name) == "warc"], []
        labelled = {f"{label}/{name}": name for name in data}
        members |= labelled
        paths |= dict.fromkeys(labelled, path)
        passed_over += [f"{label}/{name}" for name in others] if data else [label]
        if held_out and label in held_out:
            held_out.update(labelled)
    if files.paths and not paths:
        raise SomaliWebError(" ".join([f"{path} holds no file in a known format.", *notices, KNOWN_ENDINGS]))
    is_folder = files.is_folder or len(members) > 1
    files = files._replace(paths=paths, members=members, is_folder=is_folder, held_out=held_out)
    return files._replace(passed_over=passed_over, notices=notices)


def _members(path: Path, any_format: bool) -> tuple[list[str], list[str], list[str]]:
    """Those to read, those passed over, and those that would fill the disk. A zip within a zip could go on for ever."""
    with explained(path, ZIP), zipfile.ZipFile(path) as archive:
        members = {member.filename: member for member in archive.infolist() if not member.is_dir()}
    data, passed_over = data_files(outside_outputs(sorted(members)), any_format)
    inner = [name for name in data if format_of(name) == ZIP]
    bombs = [name for name in data if format_of(name) not in DOCUMENTS and _is_bomb(members[name])]
    return [name for name in data if name not in inner and name not in bombs], passed_over + inner, bombs


def _is_bomb(member: zipfile.ZipInfo) -> bool:
    """Documents have a limit of their own."""
    return member.file_size > max(HARMLESS_BYTES, MOST_RATIO * member.compress_size)


def unpacked(files: Files, wanted: Iterable[str]) -> Iterator[tuple[str, Path | None]]:
    """Each label with a temporary copy if it is a zip's member, since readers seek and read twice."""
    for path, group in groupby(wanted, files.paths.__getitem__):
        labels = list(group)
        if labels[0] not in files.members:
            yield from ((label, None) for label in labels)
            continue
        with (
            tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
            explained(path, ZIP),
            zipfile.ZipFile(path) as archive,
        ):
            copy = Path(folder) / "member"
            for label in labels:
                with archive.open(files.members[label]) as member, copy.open("wb") as file:
                    shutil.copyfileobj(member, file)
                yield label, copy
                copy.unlink()
