"""The output folder: whose it is, who is using it, and how its contents are replaced whole."""

import ctypes
import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from ..builder.errors import SomaliWebError
from ..builder.sources.files import CLUTTER, OUTPUT_MARKER
from .manifest import MANIFEST, read_manifest

LOCK = OUTPUT_MARKER + ".lock"
REPLACED = ("release", "removed", "preview")


@contextmanager
def claim(out: Path, kind: str, inputs: Iterable[Path] = ()) -> Iterator[None]:
    """Hold a folder that is new, empty or already holds this kind of output. A killed process's lock ends with it."""
    if out.exists() and not out.is_dir():
        raise SomaliWebError(f"--out {out} is a file. Name a folder.")
    out.mkdir(parents=True, exist_ok=True)
    if not (out / OUTPUT_MARKER).exists() and any(not CLUTTER.search(file.name) for file in out.iterdir()):
        raise SomaliWebError(f"--out {out} holds files that SomaliWeb did not write. Name a new or empty folder.")
    replaced = [(out / name).resolve() for name in (*REPLACED, "work")]
    for path in inputs:
        if any(path.resolve().is_relative_to(folder) for folder in replaced):
            raise SomaliWebError(f"{path} is an input, and this run would replace it. Name another --out.")
    (out / OUTPUT_MARKER).touch()
    lock = FileLock(out / LOCK)
    try:
        lock.acquire(timeout=1)
    except Timeout:
        raise SomaliWebError(f"Another run is writing to {out}. Wait for it, or name another --out.") from None
    try:
        if (held := (out / OUTPUT_MARKER).read_text()) not in ("", kind):
            raise SomaliWebError(
                f"{out} holds the output of `{held}`, which `{kind}` would replace. Name another --out."
            )
        (out / OUTPUT_MARKER).write_text(kind)
        _refuse_strangers(out)
        yield
    finally:
        lock.release()


def _refuse_strangers(out: Path) -> None:
    """These folders are replaced whole, which must not take a user's notes or `.git` with them."""
    release = out / "release"
    ours = (
        {release / name for name in (MANIFEST, *read_manifest(release)["files"])}
        if (release / MANIFEST).exists()
        else set()
    )
    ours |= {
        *out.glob("removed/[0-9]-*.parquet"),
        *out.glob("preview/removed/[0-9]-*.parquet"),
        out / "preview/report.html",
    }
    for file in (file for name in REPLACED for file in (out / name).rglob("*")):
        if file.is_file() and file not in ours and file.name != ".DS_Store":
            raise SomaliWebError(f"{file} is not known as part of a build, and this run would delete it. Move it out.")


@contextmanager
def drafting(out: Path) -> Iterator[Path]:
    """A folder whose contents replace their namesakes in `out`, if the block ends well."""
    draft = out / ".draft"
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir()
    try:
        yield draft
        for file in draft.rglob("*"):
            if file.is_file():
                with file.open("r+b") as written:
                    os.fsync(written)
        for item in sorted(draft.iterdir()):
            _put_in_place(item, out / item.name)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _put_in_place(new: Path, target: Path) -> None:
    if not target.is_dir():
        new.replace(target)
    elif not _exchange(new, target):  # the old folder stays whole, under another name, until the new one stands
        old = target.with_suffix(".old")
        shutil.rmtree(old, ignore_errors=True)
        target.rename(old)
        new.rename(target)
        shutil.rmtree(old)


def _exchange(first: Path, second: Path) -> bool:
    """Swap two folders in one step, where the system and the file system can."""
    if sys.platform == "win32":
        return False
    libc, names, swap, here = ctypes.CDLL(None), (os.fsencode(first), os.fsencode(second)), 2, -100
    if hasattr(libc, "renameat2"):
        return libc.renameat2(here, names[0], here, names[1], swap) == 0
    return hasattr(libc, "renamex_np") and libc.renamex_np(*names, swap) == 0
