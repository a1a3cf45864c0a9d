"""The output folder: whose it is, who is using it, and how its contents are replaced whole."""

import ctypes
import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path

from filelock import FileLock, Timeout

from somaliweb.builder.errors import SomaliWebError
from somaliweb.builder.inputs.sources.files import CLUTTER, OUTPUT_MARKER
from somaliweb.builder.stages.block_list import BlockList

from .manifest import read_manifest
from .ownership import REPLACED, require_only_our_files
from .takedowns import require_takedowns

LOCK = OUTPUT_MARKER + ".lock"
DRAFT = OUTPUT_MARKER + ".draft"


@contextmanager
def claim(out: Path, kind: str, inputs: Iterable[Path] = ()) -> Iterator[None]:
    """Hold a folder that is new, empty or already holds this kind of output. A killed process's lock ends with it."""
    if out.exists() and not out.is_dir():
        raise SomaliWebError(f"--out {out} is a file. Name a folder.")
    out.mkdir(parents=True, exist_ok=True)
    present = [file for file in out.iterdir() if not (file.name == "work" and file.is_symlink())]
    if not (out / OUTPUT_MARKER).exists() and any(not CLUTTER.search(file.name) for file in present):
        raise SomaliWebError(f"--out {out} holds files that SomaliWeb did not write. Name a new or empty folder.")
    replaced = tuple(f"{(out / name).resolve()}{os.sep}" for name in REPLACED)
    for path in inputs:
        if f"{path.resolve()}{os.sep}".startswith(replaced):
            raise SomaliWebError(f"{path} is an input, and this run would replace it. Name another --out.")
    (out / OUTPUT_MARKER).touch()
    with _locked(out), _locked(out / "work") if (out / "work").is_symlink() else nullcontext():
        if (held := (out / OUTPUT_MARKER).read_text()) not in ("", kind):
            raise SomaliWebError(
                f"{out} holds the output of `{held}`, which `{kind}` would replace. Name another --out."
            )
        (out / OUTPUT_MARKER).write_text(kind)
        require_only_our_files(out)
        shutil.rmtree(out / DRAFT, ignore_errors=True)  # a killed run's
        yield


def _locked(folder: Path) -> AbstractContextManager:
    try:
        return FileLock(folder.resolve() / LOCK).acquire(timeout=1)
    except Timeout:
        raise SomaliWebError(f"Another run is writing to {folder}. Wait for it, or name another --out.") from None


def require_block_list(earlier: Path, block: BlockList) -> None:
    """A run that follows an earlier release and forgets an entry would release again what was taken down."""
    try:
        manifest = read_manifest(earlier)
    except SomaliWebError:  # there is no release of ours
        return
    require_takedowns(manifest, str(earlier), block, earlier.parent)


@contextmanager
def drafting(out: Path) -> Iterator[Path]:
    """A folder whose contents replace their namesakes in `out`, if the block ends well. Use it within `claim`."""
    draft = out / DRAFT
    draft.mkdir()
    try:
        yield draft
        for file in draft.rglob("*"):
            if file.is_file():
                with file.open("r+b") as written:
                    os.fsync(written)
        require_only_our_files(out)  # again, for what was edited while the run went on
        # The release goes first: its manifest names its ledger, so a kill in between cannot go unnoticed.
        for item in sorted(draft.iterdir(), key=lambda item: item.name != "release"):
            _put_in_place(item, out / item.name)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _put_in_place(new: Path, target: Path) -> None:
    old = target.with_name(f"{OUTPUT_MARKER}.old-{target.name}")
    if new.is_file() or not target.exists():
        new.replace(target)
    elif not _exchange(new, target):  # the old folder stays whole, under another name, until the new one stands
        shutil.rmtree(old, ignore_errors=True)
        target.rename(old)
        new.rename(target)
    shutil.rmtree(old, ignore_errors=True)


def _exchange(first: Path, second: Path) -> bool:
    """Swap two folders in one step, where the system and the file system can."""
    if sys.platform == "win32":
        return False
    libc, names, swap, here = ctypes.CDLL(None), (os.fsencode(first), os.fsencode(second)), 2, -100
    if hasattr(libc, "renameat2"):
        return libc.renameat2(here, names[0], here, names[1], swap) == 0
    return hasattr(libc, "renamex_np") and libc.renamex_np(*names, swap) == 0
