"""A source: a name, a place, and how to read what is there."""

import glob
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, filterfalse
from pathlib import Path
from typing import Any

from somaliweb.builder.edits.masking.contacts import mask_text
from somaliweb.builder.engine.store import file_digests
from somaliweb.builder.errors import SomaliWebError
from somaliweb.builder.inputs.articles.pages import Map, extractor_version, with_articles
from somaliweb.builder.inputs.reading.columns import ColumnFinder
from somaliweb.builder.inputs.reading.document_formats import DOCUMENTS, reader_versions
from somaliweb.builder.inputs.reading.flores import SOMALI
from somaliweb.builder.inputs.reading.options import Reading
from somaliweb.builder.inputs.reading.plain_text import LAYOUTS
from somaliweb.builder.inputs.reading.records import ALL_FORMATS, Record, Unreadable, format_of, is_textless
from somaliweb.builder.inputs.reading.row_file import RowFile
from somaliweb.builder.recipes.source_settings import SourceSettings

from . import archives, download
from .catalogue import catalogue, upstream_claims, upstream_location
from .documents import Document, read_documents
from .download import is_remote
from .files import KNOWN_ENDINGS, Files, chosen_files, local_files
from .found import RemoteFile
from .network import shown
from .own_release import manifest_of
from .remote import find, is_hub_id, path_of

NAME = re.compile(r"\w[\w-]*")


@dataclass(frozen=True, eq=False)
class Source:
    name: str
    location: str
    settings: SourceSettings
    only: Files | None = None  # its files, where they are found already or only some are wanted
    is_corpus: bool = False  # its records become documents, so it matters where each ends and what is left out
    keep_columns: tuple[str, ...] = ()

    @cached_property
    def files(self) -> Files:
        """Local files, downloaded now if need be."""
        if self.only:
            return self.only
        any_format = bool(self.settings.format)
        if is_remote(self.location):
            found = vars(self).pop("found", None) or find(self.name, self.location, self.settings)
            return archives.with_members(found.download(), any_format)
        return archives.with_members(local_files(self.location, any_format), any_format)

    def look_up(self) -> Sequence[RemoteFile]:
        """Ask a remote source's host, and keep its answer for the download."""
        found = vars(self)["found"] = find(self.name, self.location, self.settings)
        return found.files

    @property
    def is_awaited(self) -> bool:
        return is_remote(self.location) and not self.only and "files" not in vars(self)

    def only_path(self) -> Path:
        if len(paths := list(self.files.paths.values())) > 1:
            raise SomaliWebError(f"{shown(self.location)} stands for {len(paths)} files. Name one.")
        return paths[0]

    @cached_property
    def readings(self) -> dict[str, Reading]:
        """By label."""
        return {label: self._reading(label) for label in self.files.paths}

    def _reading(self, label: str) -> Reading:
        settings = self.settings
        kind = settings.format or ("flores" if self.files.paths[label].is_dir() else format_of(label))
        if not kind:
            raise SomaliWebError(
                f"{self.files.paths[label]}: unknown format. {KNOWN_ENDINGS} "
                f"Or name it with --set source.{self.name}.format=, as one of {', '.join(ALL_FORMATS)}."
            )
        layout = settings.layout or ("file" if self.files.is_folder else "blank-lines")
        return Reading(
            format=kind,
            layout=layout,
            format_is_guess=not settings.format,
            layout_is_guess=self.is_corpus and not settings.layout and layout == "blank-lines",
            encoding=settings.encoding,
            finder=ColumnFinder(
                settings.text_column, settings.id_column, settings.url_column, self.keep_columns, settings.title_column
            ),
            escaped_newlines=settings.escaped_newlines,
        )

    @cached_property
    def document_formats(self) -> dict[str, str]:
        """Of the files that are each one work, by label."""
        return {label: reading.format for label, reading in self.readings.items() if reading.format in DOCUMENTS}

    def records(self) -> Iterator[Record | Unreadable]:
        """Documents come last, so that they move no other record's position, which may be its id."""
        rows = with_articles(chain.from_iterable(map(RowFile.records, self.row_files())), map)
        yield from rows if self.is_corpus else filterfalse(is_textless, rows)
        for document in self.documents():
            yield from document.records(len(self.keep_columns))

    def documents(self, each: Map = map, shared: Path | None = None) -> Iterator[Document]:
        return read_documents(self.files, self.document_formats, each, shared)

    def row_files(self) -> Iterator[RowFile]:
        """All other files."""
        files, labels = self.files, [label for label in self.readings if label not in self.document_formats]
        for label, copy in archives.unpacked(files, labels):
            origin = files.paths[label] / files.members[label] if copy else files.paths[label]
            yield RowFile(self.name, label, self.readings[label], origin, copy)

    def texts(self) -> list[str]:
        """For sets small enough to hold, in which every record matters."""
        texts = []
        for record in self.records():
            if isinstance(record, Unreadable):
                raise SomaliWebError(f"{record.place} cannot be read ({record.reason}). Mend or remove it.")
            texts.append(record.text.decode())
        return texts

    @cached_property
    def checksums(self) -> list[str]:
        files = [
            path / "devtest" / f"{SOMALI}.devtest" if path.is_dir() else path for path in self.files.paths.values()
        ]
        return list(map(file_digests(files).__getitem__, files))  # the members of a zip file share its checksum

    def fingerprint(self) -> Any:
        """All that the records depend on, as JSON."""
        return [
            self.name,
            extractor_version(),
            list(map(reader_versions, sorted(set(self.document_formats.values())))),
            manifest_of(self.files).get("splits"),
            [(label, sha, reading) for (label, reading), sha in zip(self.readings.items(), self.checksums)],
        ]

    def formats(self) -> list[str]:
        readings = self.readings.values()
        return sorted({LAYOUTS[reading.layout] if reading.format == "text" else reading.format for reading in readings})

    def describe(self) -> dict[str, Any]:
        """For a manifest, so without local paths or private addresses."""
        upstream = upstream_location(self.name)
        origin = "upstream" if self.location == upstream else "copy" if upstream else "own"
        is_public = origin == "upstream" or self.location.startswith(download.HUB)
        return {
            "name": self.name,
            "origin": origin,
            "location": self.location if is_public else None,
            "revision": self.files.revision,
            "sha256": self.checksums,
            "formats": self.formats(),
            "license": self.settings.license or self.files.license or manifest_of(self.files).get("license"),
            **{
                key: getattr(self.settings, key) or self.files.credits.get(key)
                for key in ("terms", "credit", "citation")
            },
        }


def resolve(spec: str, stated: Mapping[str, SourceSettings] | None = None) -> Source:
    """A catalogue name, `NAME=LOCATION` or a location: a path, a glob, a URL or a Hub id."""
    entries = catalogue()
    name, equals, location = spec.partition("=")
    if not equals or not NAME.fullmatch(name) or Path(spec).exists():
        is_known = spec in entries or spec in (stated or {})
        name, location = (spec, "") if is_known else (_name_of(spec), spec)
    elif not location:
        raise SomaliWebError(f"{spec}: the path after = is missing.")
    settings = entries.get(name, SourceSettings())
    if location and not is_remote(location):  # a copy may have been converted or cut down
        settings = settings.model_copy(update=dict.fromkeys(("format", "sha256", "id_column", "url_column")))
    own = (stated or {}).get(name, SourceSettings())
    location = location or own.location or settings.location or spec
    settings = settings.model_copy(update=upstream_claims(name, location) | own.model_dump(exclude_unset=True))
    if settings.format not in (None, *ALL_FORMATS):
        raise SomaliWebError(
            f"source.{name}.format should be one of {', '.join(ALL_FORMATS)}, not {settings.format!r}."
        )
    if is_hub_id(location):
        location = download.HUB + location
    if NAME.fullmatch(location) and not Path(location).exists():
        raise SomaliWebError(f"{location} is neither a file nor in the catalogue ({', '.join(entries)}).")
    source = Source(name, location, settings)
    if not is_remote(location):
        source.formats()  # a wrong path fails now
        return replace(source, only=source.files)  # or each altered copy of the source would walk its folder again
    return source


def resolve_all(
    specs: Sequence[str], stated: Mapping[str, SourceSettings] | None = None, is_corpus: bool = True
) -> list[Source]:
    """A corpus's sources, whose names are in its ids. Unless `is_corpus`, text that is only compared with."""
    sources = [replace(source, is_corpus=is_corpus) for source in _resolve_together(specs, stated or {})]
    names = [source.name.lower() for source in sources]
    for source in sources if is_corpus else []:
        if names.count(source.name.lower()) > 1:
            raise SomaliWebError(
                f"Two sources are called {source.name}. Name them apart, as in NAME={shown(source.location)}."
            )
    return sources


def _resolve_together(specs: Sequence[str], stated: Mapping[str, SourceSettings]) -> Iterator[Source]:
    """A shell turns `laws/*.pdf` into many paths. Unnamed documents of one folder are one source, as if it had not."""
    groups: dict[Path | int, list[str]] = {}
    for number, spec in enumerate(specs):
        is_loose = format_of(spec) in DOCUMENTS and Path(spec).is_file() and _name_of(spec) not in stated
        groups.setdefault(Path(spec).parent if is_loose else number, []).append(spec)
    for folder, group in groups.items():
        if isinstance(folder, int) or len(group) == 1:
            yield resolve(group[0], stated)
        else:
            is_unnamed = folder.name in ("", "..") or folder.resolve() == Path.home().resolve()
            name = "documents" if is_unnamed else _name_of(str(folder))
            files = chosen_files(sorted(map(Path, group)), folder)
            yield Source(name, str(folder), stated.get(name, SourceSettings()), files)


def local_paths(sources: Iterable[Source]) -> list[Path]:
    return [path for source in sources if not is_remote(source.location) for path in source.files.paths.values()]


def _name_of(location: str) -> str:
    path = path_of(location) if is_remote(location) or is_hub_id(location) else Path(location).expanduser().absolute()
    places = [place for place in (*reversed(path.parents), path) if place.name != ".."]
    parts = [place.name for place in places if not glob.has_magic(place.name) or Path(place).exists()]
    stem = (path.name if Path(location).exists() else parts[-1]).lstrip(".").split(".")[0]
    return re.sub(r"[^\w-]+", "-", mask_text(stem)).strip("-") or "source"
