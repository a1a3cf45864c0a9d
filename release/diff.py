"""What changed between two builds. Documents are matched by their text first, as ids by position shift."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from somaliweb.builder.stages.stages import SIX_STAGES

from .manifest import Manifest
from .records import Record, Records, stages_after

KINDS = {
    "added": "kept by the new build only",
    "removed": "kept by the old build only",
    "edited": "with another text",
    "moved": "in another split",
    "replaced": "replaced by a duplicate of theirs; each is also counted as added and as removed",
    "renamed": "under another id",
}
EXAMPLES = 5
Pair = tuple[Record, Record]


class Change(NamedTuple):
    kind: str
    source: str
    reason: str
    old_id: str | None
    new_id: str | None


def diff(old_folder: Path, new_folder: Path) -> dict[str, Any]:
    """With a preview, both sides are taken as they stood after the last stage that both ran."""
    old, new = Records(old_folder), Records(new_folder)
    until = min(old.until, new.until, key=SIX_STAGES.index) if old.preview or new.preview else None
    if until:
        old.rewind(until)
        new.rewind(until)
    unused = _unused_settings(until) if until else set()
    with_references = "quality" not in unused
    if "selection" in old.manifest or "selection" in new.manifest:  # it tells only part of how its rows were made
        unused |= old.manifest["recipe"].keys() ^ new.manifest["recipe"].keys()
        with_references = False
    counts: dict[str, dict[str, Counter[str]]] = {kind: defaultdict(Counter) for kind in KINDS}
    examples: dict[str, list[tuple[int, Change]]] = {kind: [] for kind in KINDS}
    for change in _changes(old, new):
        reasons = counts[change.kind][change.source]
        reasons[change.reason] += 1
        if reasons[change.reason] <= EXAMPLES:
            examples[change.kind].append((reasons[change.reason], change))  # one of each, before a second of any
    return {
        **{kind: sum(reasons.total() for reasons in counts[kind].values()) for kind in KINDS},
        "until": until,
        "by_source": {kind: dict(sorted(counts[kind].items())) for kind in KINDS},
        "settings": _differences(_settings(old.manifest, unused), _settings(new.manifest, unused)),
        "inputs": _differences(_inputs(old.manifest, with_references), _inputs(new.manifest, with_references)),
        "token_ids": _token_ids(old.release, new.release),
        "examples": [change._asdict() for found in examples.values() for _, change in sorted(found)[:EXAMPLES]],
    }


def _changes(old: Records, new: Records) -> Iterator[Change]:
    gone, come = ({record.id: record for record in side.kept()} for side in (old, new))
    same = _match(gone, come, lambda record: (record.id, record.text))
    same += _match(gone, come, lambda record: record.text)
    same += _match(gone, come, lambda record: record.raw)
    shifted = {before.source for before, after in same if before.id != after.id and before.source == after.source}

    def name(record: Record) -> Hashable:
        return record.url and (record.source, record.url) if record.source in shifted else record.id

    now, then = _in_ledger(gone, new, name), _in_ledger(come, old, name)
    successors = {entry.kept_id: before for before, entry in now.items()}
    successors |= {after: entry.kept_id for after, entry in then.items() if entry.kept_id in gone}
    replaced = [(gone[before], come[after]) for after, before in successors.items() if after in come]
    left, arrived = (
        {key: side[key] for key in side if key not in found} for side, found in ((gone, now), (come, then))
    )
    for before, after in _match(left, arrived, name):
        same.append((gone.pop(before.id), come.pop(after.id)))

    sources = {item["name"] for item in new.manifest["inputs"]}
    for key, record in come.items():
        absent = "new in the input" if old.has_ledger else "unknown"
        yield Change("added", record.source, f"was {then[key].fate}" if key in then else absent, None, key)
    for key, record in gone.items():
        absent = (
            "source dropped" if record.source not in sources else "not in the input" if new.has_ledger else "unknown"
        )
        absent = "not selected" if _is_chosen_from(new.manifest, old.manifest) else absent
        yield Change("removed", record.source, now[key].fate if key in now else absent, key, None)
    for before, after in replaced:
        yield Change("replaced", before.source, f"by a copy from {after.source}", before.id, after.id)
    for before, after in same:
        if before.text != after.text:
            yield Change("edited", after.source, _why_edited(before, after, old, new), before.id, after.id)
        if before.id != after.id:
            reason = "renumbered" if before.source == after.source else f"a copy from {after.source} stands for it"
            yield Change("renamed", before.source, reason, before.id, after.id)
    for before, after in same + replaced:
        if before.fate != after.fate:
            yield Change("moved", after.source, f"{before.fate} to {after.fate}", before.id, after.id)


def _is_chosen_from(new: Manifest, old: Manifest) -> bool:
    return "selection" in new and any(step["release"] == old.get("sha256") for step in new["selection"]["steps"])


def _match(gone: dict[str, Record], come: dict[str, Record], key: Callable[[Record], Hashable]) -> list[Pair]:
    """Take the records with the same key out of both sides."""
    waiting = {key(record): record for record in gone.values()}
    waiting.pop(None, None)
    pairs = [(before, after) for after in come.values() if (before := waiting.pop(key(after), None))]
    for before, after in pairs:
        del gone[before.id], come[after.id]
    return pairs


def _in_ledger(records: Mapping[str, Record], other: Records, name: Callable[[Record], Hashable]) -> dict[str, Record]:
    """By id, the entry that each record has in the other build's ledger. A text's first copy tells the real cause."""
    by_text = {text: record.id for record in records.values() for text in (record.text, record.raw)}
    by_name = {key: record.id for record in records.values() if (key := name(record))}
    found: dict[str, tuple[tuple[bool, ...], Record]] = {}
    for entry in other.removed() if records else ():
        same_text = by_text.get(entry.raw) or by_text.get(entry.text)
        if key := same_text or by_name.get(name(entry)):
            sureness = (bool(same_text), entry.source == records[key].source, entry.id == key)
            if key not in found or sureness >= found[key][0]:
                found[key] = sureness, entry
    return {key: entry for key, (_, entry) in found.items()}


def _why_edited(before: Record, after: Record, old: Records, new: Records) -> str:
    if before.raw == after.raw:
        return "cleaned differently"
    return "changed in the input" if old.knows_raw and new.knows_raw else "unknown"


def _unused_settings(until: str) -> set[str]:
    """The parts of a recipe that nothing has read by the end of that stage."""
    unused = {*stages_after(until), "tokenizer", "card"}
    if "near_dedup" in unused:
        return unused | {"exclude", "exclude_flores"}
    return unused - {"quality"}  # `near_dedup` prefers the copy that `quality` will keep


def _settings(manifest: Manifest, unused: set[str]) -> dict[str, Any]:
    return dict(_flat({key: value for key, value in manifest.get("recipe", {}).items() if key not in unused}))


def _flat(values: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in values.items():
        yield from _flat(value, f"{prefix}{key}.") if isinstance(value, dict) else [(prefix + key, value)]


def _inputs(manifest: Manifest, with_references: bool) -> dict[str, Any]:
    """The references are the excluded sets and the quality seed."""
    roles = {"": manifest["inputs"]}
    if with_references:
        roles |= {"excluded ": manifest.get("excluded", []), "seed ": [manifest.get("quality_seed")]}
    return {
        role + item["name"]: {key: item[key] for key in ("records", "revision", "sha256") if item.get(key)}
        for role, items in roles.items()
        for item in filter(None, items)
    }


def _differences(old: Mapping[str, Any], new: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    return {key: {"old": old.get(key), "new": new.get(key)} for key in {**old, **new} if old.get(key) != new.get(key)}


def _token_ids(*releases: Path) -> dict[str, int] | None:
    """How many ids stand for the same token in both. None where a release has no tokenizer."""
    files = [release / "tokenizer" / "tokenizer.json" for release in releases]
    if not all(file.exists() for file in files):
        return None
    old, new = (
        {*saved["model"]["vocab"].items(), *((token["content"], token["id"]) for token in saved["added_tokens"])}
        for saved in (json.loads(file.read_bytes()) for file in files)
    )
    return {"old": len(old), "new": len(new), "same": len(old & new)}
