"""What each row of a release has from which source: its terms, and what it took over from the copies that it replaced.

The ledger beside a release names those copies. Without it, a row with a `cluster_size` over 1 may stand for any source.
"""

from collections.abc import Callable, Collection, Iterable
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.dataset as ds

from somaliweb.builder.engine.ledger import last_originals
from somaliweb.builder.inputs.sources.own_release import credits_of

from .manifest import Manifest, kind_of_rows
from .pairing import is_unpaired
from .terms import COPIES_IN, Credit, distinct, taken_over

Column = Callable[[str], pa.Array]  # gives a column of the rows by its name
LINKS = pa.schema(dict.fromkeys(("id", "source", "kept_id", "url"), pa.string()))


class Group(NamedTuple):
    """Rows under the same terms."""

    source: str
    origin: str  # in a mixture, their source in the release that they were drawn from. Otherwise their source
    credits: list[Credit]


class Provenance:
    def __init__(self, manifest: Manifest, release: Path | None, column: Column) -> None:
        """The manifest is empty for a source that is no release."""
        self.manifest, self.release, self.column = manifest, release, column
        inputs = manifest.get("inputs", [])
        self.credits = {item["name"]: item.get("credits") or _assumed_credits(item, inputs) for item in inputs}
        self.group_of, self.groups = (
            self._grouped() if inputs else (np.zeros(len(column("id")), int), [Group("", "", [])])
        )

    def groups_among(self, rows: np.ndarray) -> list[Group]:
        """In the order of the manifest's sources."""
        groups = [self.groups[number] for number in np.unique(self.group_of[rows])]
        return sorted(groups, key=lambda group: ([*self.credits, ""].index(group.source), group.origin))

    def may_have_url_of(self, sources: Collection[str]) -> np.ndarray:
        """A row without a URL takes that of a copy."""
        urls = self.column("url")
        suspect = self._has_copies.copy()
        if self._links is not None:
            links = self._links.filter(pc.field("source").isin(list(sources)))
            if self._ledger_has_urls:
                links = links.filter(pc.equal(links["url"], urls.take(links["row"])))
            suspect = self._rows_of(links)
        is_own = pc.is_in(self.column("source"), pa.array(sources, pa.string())).to_numpy(zero_copy_only=False)
        return (suspect | is_own) & urls.is_valid().to_numpy(zero_copy_only=False)

    def _grouped(self) -> tuple[np.ndarray, list[Group]]:
        has_origins = kind_of_rows(self.manifest) == "mixture" and "origin" in self.manifest["columns"]
        sources, origins = self.column("source"), self.column("origin" if has_origins else "source")
        lost = {name for credits in self.credits.values() for credit in credits for name in credit.get(COPIES_IN, [])}
        stands_for = {name: self._stands_for(name) for name in sorted(lost)}

        def holds(credit: Credit, row: int) -> bool:
            if credit.get("origin", origin := origins[row].as_py()) != origin:
                return False
            if copied := credit.get(COPIES_IN):
                return any(stands_for[name][row] for name in copied)
            return COPIES_IN not in credit or self._has_copies[row]

        group_of = _numbered([sources, origins, *map(pa.array, (self._has_copies, *stands_for.values()))])
        groups = []
        for row in np.unique(group_of, return_index=True)[1].tolist():
            credits = [credit for credit in self.credits.get(sources[row].as_py(), []) if holds(credit, row)]
            groups.append(Group(sources[row].as_py() if credits else "", origins[row].as_py() or "", credits))
        return group_of, groups

    @cached_property
    def _has_copies(self) -> np.ndarray:
        if "cluster_size" in self.manifest["columns"]:
            return self.column("cluster_size").to_numpy(zero_copy_only=False) != 1
        return np.ones(len(self.column("source")), bool)

    def _stands_for(self, source: str) -> np.ndarray:
        if self._links is None:
            return self._has_copies
        return self._rows_of(self._links.filter(pc.field("source") == source))

    def _rows_of(self, links: pa.Table) -> np.ndarray:
        rows = np.zeros(len(self._has_copies), bool)
        rows[links["row"].to_numpy()] = True
        if "cluster_size" not in self.manifest["columns"]:  # a mixture's repeats are not in its ledger
            ids = pc.replace_substring_regex(self.column("id"), r"(?:#repeat\d+)+$", "")
            return pc.is_in(ids, ids.filter(rows)).to_numpy(zero_copy_only=False)
        return rows

    @cached_property
    def _ledger(self) -> list[Path]:
        release = self.release and self.release.resolve()
        if not release or release.name != "release" or is_unpaired(release.parent):
            return []
        return sorted(release.parent.glob("removed/[0-9]-*.parquet"))

    @property
    def _ledger_has_urls(self) -> bool:
        return all("url" in ds.dataset(file).schema.names for file in self._ledger)

    @cached_property
    def _links(self) -> pa.Table | None:
        """The `source` and `url` of each removed copy, and the `row` in its place."""
        if not self._ledger:
            return None
        links = ds.dataset(self._ledger, LINKS).to_table(filter=pc.field("kept_id").is_valid())
        kept = last_originals(links["id"], links["kept_id"])  # the first ledgers name any copy
        rows = pc.index_in(kept, self.column("id"))
        return links.select(["source", "url"]).append_column("row", rows).filter(rows.is_valid())


def _assumed_credits(item: dict[str, Any], inputs: Iterable[dict[str, Any]]) -> list[Credit]:
    """The first releases did not record what a source took over from others."""
    own = list(credits_of(item))
    others = (taken_over(credits_of(other), other["name"], own) for other in inputs if other is not item)
    return distinct(own + [credit for credits in others for credit in credits])


def _numbered(columns: Iterable[pa.Array]) -> np.ndarray:
    """The same number for rows that agree in every column."""
    numbers: Any = 0
    for column in columns:
        coded = column.dictionary_encode(null_encoding="encode")
        joint = pa.array(numbers * len(coded.dictionary) + coded.indices.to_numpy().astype(np.int64))
        numbers = joint.dictionary_encode().indices.to_numpy().astype(np.int64)
    return numbers
