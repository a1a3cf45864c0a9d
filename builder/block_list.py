"""Lists of the domains, URLs and ids that must stay out of a release, and the documents that they name."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .corpus import Corpus
from .errors import SomaliWebError
from .masking.fields import public_urls
from .reading.decoding import open_text
from .sites import page_of, site_name, sites
from .sources.source import NAME
from .store import file_digest

HOST = r"[\w-]+(?:\.[\w-]+)+\.?"
DOMAIN = re.compile(rf"(?:\*?\.)?({HOST})/?")
URL = re.compile(rf"(?i:https?:|ftp:)?//[^\s/]\S*.*|{HOST}(?::\d+)?[/?].*")
ID = re.compile(rf"(?!(?i:https?):){NAME.pattern}:.+")
COMMENT = re.compile(r"(?:^|\s)#.*")
MOST_PREFIXES = 3  # each build or mixture that reads a release puts its own name before the ids


class Entry(NamedTuple):
    kind: Literal["domains", "urls", "ids"]
    keys: set[str]
    place: str  # for messages, never for a release


class Matches(NamedTuple):
    documents: Corpus  # as they were read
    named: np.ndarray  # by an id or a URL
    on_site: np.ndarray
    unmatched: list[str]  # the places of the entries that name no document


@dataclass(frozen=True)
class BlockList:
    hashes: Sequence[str] = ()  # one for each file
    entries: Sequence[Entry] = ()

    @classmethod
    def read(cls, names: Sequence[str]) -> "BlockList":
        paths = list(dict.fromkeys(Path(name).expanduser() for name in names))
        for path in paths:
            if not path.is_file():
                raise SomaliWebError(f"{path}: no such block list. Name a file with one domain, URL or id a line.")
        hashes = ["sha256:" + file_digest(path) for path in paths]
        return cls(hashes, [entry for path in paths for entry in _entries(path)])

    def describe(self, stages: Sequence[dict[str, Any]]) -> dict[str, Any] | None:
        """All that a release may say of it."""
        kinds = {kind: sum(entry.kind == kind for entry in self.entries) for kind in ("domains", "urls", "ids")}
        documents = sum(reasons.get("blocked", 0) for stage in stages for reasons in stage["removed"].values())
        return {"lists": list(self.hashes), **kinds, "documents": documents} if self.hashes else None

    def match(self, documents: Corpus) -> Matches | None:
        if not self.entries:
            return None
        urls = pc.fill_null(documents.column("url"), "")
        hosts = sites(urls).dictionary_encode()
        names, site_of = hosts.dictionary.to_pylist(), hosts.indices.to_numpy()

        domains, pages, wanted_ids = map(self._keys, ("domains", "urls", "ids"))
        by_site = [domains.intersection(_with_parents(site)) for site in names]
        on_site = np.array(list(map(bool, by_site)))[site_of]
        found = set().union(*by_site)

        named = np.zeros(len(documents), bool)
        sites_of_pages = {page.partition("/")[0] for page in pages}
        rows = np.flatnonzero(np.array([site in sites_of_pages for site in names])[site_of])
        for row, page in zip(rows, map(page_of, urls.take(rows).to_pylist())):
            if page in pages:
                named[row] = True
                found.add(page)

        ids = documents.column("id")
        for _ in range(MOST_PREFIXES + 1 if wanted_ids else 0):
            is_listed = pc.is_in(ids, pa.array(sorted(wanted_ids)))
            named |= is_listed.to_numpy(zero_copy_only=False)
            found.update(ids.filter(is_listed).to_pylist())
            ids = pc.replace_substring_regex(ids, "^[^:]*:", "", max_replacements=1)
        return Matches(documents, named, on_site, [entry.place for entry in self.entries if not entry.keys & found])

    def warning(self, documents: Corpus) -> str | None:
        places = matches.unmatched if (matches := self.match(documents)) else []
        more = f", and {len(places) - 20:,} more" if len(places) > 20 else ""
        return f"these block entries match no document: {', '.join(places[:20])}{more}." if places else None

    def _keys(self, kind: str) -> set[str]:
        return {key for entry in self.entries if entry.kind == kind for key in entry.keys}


def _entries(path: Path) -> Iterator[Entry]:
    with open_text(path) as text:
        lines = [COMMENT.sub("", line).strip() for line in text.read().replace("\ufeff", "").splitlines()]
    for number, line in enumerate(lines, 1):
        place, bare = f"{path} line {number}", line.partition("#")[0]
        if domain := DOMAIN.fullmatch(bare):
            yield Entry("domains", {site_name(domain[1])}, place)
        elif URL.fullmatch(bare):
            yield Entry("urls", {page_of(url) for url in (bare, *public_urls([bare])) if url}, place)
        elif ID.fullmatch(line):
            yield Entry("ids", {line, bare}, place)  # a `#` may be part of an id
        elif line:
            raise SomaliWebError(f"{place}: {line[:80]!r} is not a domain, a URL or an id such as wikipedia-so:12.")


def _with_parents(site: str) -> list[str]:
    return [site.split(".", dropped)[-1] for dropped in range(site.count(".") + 1)]
