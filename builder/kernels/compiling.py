"""How kernels are compiled, and where their machine code is kept."""

import hashlib
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba

FOLDER = Path(__file__).parent
# numba notices a change only in a kernel's own file, and not in a helper that it inlines from another.
DIGEST = hashlib.sha256(b"".join([bytes(FOLDER), *map(Path.read_bytes, sorted(FOLDER.glob("*.py")))])).hexdigest()[:16]
# Not in the package, where it would outlast an uninstall, and hide a later editable install.
KERNELS = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "somaliweb" / "kernels"
CACHE = Path(numba.config.CACHE_DIR or KERNELS) / DIGEST  # type: ignore[attr-defined]

inlined = numba.njit(inline="always")


def kernel(function: Callable[..., Any]) -> Any:
    """Where the cache is read-only, numba turns to this folder. Without either, each run compiles anew."""
    config: Any = numba.config
    theirs = config.CACHE_DIR
    config.CACHE_DIR = str(CACHE)
    try:
        return numba.njit(cache=True, nogil=True)(function)
    except RuntimeError:
        return numba.njit(nogil=True)(function)
    finally:
        config.CACHE_DIR = theirs


def will_compile() -> bool:
    """As on the first run after an install. Of a cache that lies elsewhere, nothing is known."""
    return CACHE.is_dir() and not any(CACHE.rglob("*.nbi"))
