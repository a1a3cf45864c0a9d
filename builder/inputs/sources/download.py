"""Downloads that resume, are checked, and get their final name only when whole."""

import re
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from urllib.parse import urlparse

import httpx2
import huggingface_hub
from filelock import FileLock
from huggingface_hub import constants
from huggingface_hub.utils import parse_hf_uri
from huggingface_hub.utils.tqdm import tqdm

from somaliweb.builder.engine.store import digest, file_digest
from somaliweb.builder.engine.user_cache import cache_folder
from somaliweb.builder.errors import SomaliWebError

from .network import FAILURES, is_passing, reason, retried

HUB = "hf://datasets/"
HUB_CHUNK_BYTES = 1 << 16


class Outage(SomaliWebError):
    """The failure is the host's, and may pass."""


def is_remote(location: str) -> bool:
    return location.startswith(HUB) or location.lower().startswith(("http://", "https://"))


@contextmanager
def explained(what: str, way_out: str) -> Iterator[None]:
    """Turn a failed request into a message."""
    try:
        yield
    except FAILURES as error:
        kind = Outage if is_passing(error) else SomaliWebError
        raise kind(f"Could not download {what} ({reason(error)}). {way_out}") from None


def file_name(url: str) -> str:
    return PurePosixPath(urlparse(url).path).name or "download"


def cached_path(url: str, sha256: str | None) -> Path:
    return cache_folder() / digest(url, sha256) / file_name(url)


def download(url: str, sha256: str | None = None, md5s: Callable[[], Collection[str]] = tuple) -> Path:
    """`md5s` gives the sums that the file may have. It is asked only if the file is not in the cache."""
    target = cached_path(url, sha256)
    target.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(target.parent / ".lock"):
        if target.exists():
            return target
        checksums = {"sha256": [sha256] if sha256 else [], "md5": md5s()}
        partial = target.with_name(".partial")
        partial.touch()
        retried(lambda: _resume(url, partial), progress=lambda: partial.stat().st_size)
        for algorithm, expected in checksums.items():
            if expected and (found := file_digest(partial, algorithm)) not in expected:
                partial.unlink()
                raise OSError(f"its {algorithm} is {found}, not {' or '.join(expected)}, so it was discarded")
        return partial.rename(target)


def _resume(url: str, partial: Path) -> None:
    """Not the Hub client's `http_get`, which logs whole URLs and drops up to 10 MB at each break."""
    start = partial.stat().st_size
    headers = {"Accept-Encoding": "identity"}  # ranges must count the bytes of the file
    headers |= {"Range": f"bytes={start}-"} if start else {}
    session = huggingface_hub.get_session()
    with session.stream("GET", url, headers=headers, timeout=constants.HF_HUB_DOWNLOAD_TIMEOUT) as response:
        if response.status_code == 416 and start:
            partial.write_bytes(b"")  # nothing lies past what we have, and nothing proves that it is right
            return _resume(url, partial)
        response.raise_for_status()
        start = start if response.status_code == 206 else 0  # or the server ignored the range
        size = whole_size(response)
        bar = tqdm(desc=file_name(url), total=size, initial=start, unit="B", unit_scale=True, leave=False, disable=None)
        with bar, partial.open("ab" if start else "wb") as file:
            for chunk in response.iter_bytes():
                bar.update(file.write(chunk))
    if response.status_code == 206 and partial.stat().st_size < (size or 0):
        raise ConnectionError("the server sent only a part")
    return None


def whole_size(response: httpx2.Response) -> int | None:
    found = re.search(r"\d+$", response.headers.get("Content-Range") or response.headers.get("Content-Length", ""))
    return int(found[0]) if found else None


def fetch_text(url: str) -> str:
    session = huggingface_hub.get_session()
    return retried(lambda: session.get(url, timeout=constants.HF_HUB_DOWNLOAD_TIMEOUT).raise_for_status().text)


def hub_file(repo: str, name: str, kind: str, revision: str | None, cached_only: bool = False) -> Path:
    # The client keeps whole chunks only, so with its own size a line that often breaks would get nowhere.
    constants.DOWNLOAD_CHUNK_SIZE = min(constants.DOWNLOAD_CHUNK_SIZE, HUB_CHUNK_BYTES)
    fetch = huggingface_hub.hf_hub_download
    return Path(retried(lambda: fetch(repo, name, repo_type=kind, revision=revision, local_files_only=cached_only)))


def hub_model_file(repo: str, name: str) -> Path:
    with explained(f"{name} of {repo}", "Name a local copy of the file instead."):
        address = parse_hf_uri(f"hf://models/{repo}")
        return hub_file(address.id, name, "model", address.revision)
