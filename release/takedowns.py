"""A takedown lasts until it is lifted on purpose.

A release holds only the hashes of its block lists. Private copies, found by those hashes, tell what a later list lost.
"""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from somaliweb.builder.engine.user_cache import cache_folder
from somaliweb.builder.engine.wording import listed
from somaliweb.builder.errors import SomaliWebError
from somaliweb.builder.inputs.sources.files import OUTPUT_MARKER
from somaliweb.builder.stages.block_list import BlockList, list_hash

from .manifest import read_manifest

COPIES = OUTPUT_MARKER + ".block-lists"
MOST_NAMED = 5


def keep_copies(block: BlockList, out: Path) -> None:
    """In the output folder, and in the user's cache for the builds of other folders."""
    for folder in _folders(out):
        for name, content in block.contents.items():
            with suppress(OSError):  # without a copy, a later run is only more careful
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                (folder / name.removeprefix("sha256:")).write_bytes(content)


def require_takedowns(earlier: Mapping[str, Any], label: str, block: BlockList, out: Path) -> None:
    """`earlier` is the manifest of the release that is followed, and `label` names it."""
    _require(_binding(earlier), label, block, out)


def require_published_takedowns(
    published: Mapping[str, Any], label: str, release: Path, out: Path | None = None
) -> None:
    """A release that was moved to another machine has no copies, but its own hashes still speak for it."""
    new, out = read_manifest(release), out or release.resolve().parent
    others = [name for name in _binding(published) if name not in _hashes(new)]
    _require(others, label, _list_of(new, out), out)


def _list_of(manifest: Mapping[str, Any], out: Path) -> BlockList:
    """That which a release was built with, as far as there are copies."""
    return BlockList.read([str(copy) for name in _hashes(manifest) if (copy := _copy(name, out))])


def _require(lists: list[str], label: str, block: BlockList, out: Path) -> None:
    for name in lists:
        if block.includes(name):
            continue
        if not (copy := _copy(name, out)):
            raise SomaliWebError(
                f"{label} was built with a block list that this one may not include. Build with that file, adding "
                f"entries only at its end. To give it up on purpose, put the line `lift {name}` in a --block file."
            )
        if lost := block.lacking(BlockList.read([str(copy)])):
            raise SomaliWebError(
                f"{label} was built with a block list, and this build's lacks {listed(lost, MOST_NAMED)}. "
                f"Build with a --block file that has every entry. To lift one on purpose, write `lift {lost[0]}` there."
            )


def _hashes(manifest: Mapping[str, Any]) -> list[str]:
    return list((manifest.get("blocked") or {}).get("lists", []))


def _binding(manifest: Mapping[str, Any]) -> list[str]:
    """The hashes of its lists, unless they blocked nothing."""
    blocked = manifest.get("blocked")
    return _hashes(manifest) if blocked and blocked["domains"] + blocked["urls"] + blocked["ids"] else []


def _folders(out: Path) -> list[Path]:
    return [out / COPIES, cache_folder() / "block-lists"]


def _copy(name: str, out: Path) -> Path | None:
    copies = (folder / Path(name.removeprefix("sha256:")).name for folder in _folders(out))
    return next((copy for copy in copies if copy.is_file() and list_hash(copy.read_bytes()) == name), None)
