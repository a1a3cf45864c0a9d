"""Downloads that resume, are checked, and get their final name only when whole."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urljoin, urlsplit

import httpx2
import huggingface_hub
from filelock import FileLock
from huggingface_hub.errors import HfHubHTTPError, HFValidationError
from huggingface_hub.file_download import http_get

from ..errors import SomaliWebError
from ..store import digest, file_digest

HUB = "hf://datasets/"


def is_remote(location: str) -> bool:
    return location.startswith((HUB, "http://", "https://"))


def cache_folder() -> Path:
    home = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return Path(os.environ.get("SOMALIWEB_CACHE") or home / "somaliweb")


@contextmanager
def explained(what: str, way_out: str) -> Iterator[None]:
    """Turn a failed request into a message."""
    try:
        yield
    except (httpx2.HTTPError, httpx2.InvalidURL, HFValidationError, OSError) as error:
        cause = f"HTTP {error.response.status_code}" if isinstance(error, HfHubHTTPError) else str(error)
        cause = cause.split("\n")[0].rstrip(".")
        raise SomaliWebError(f"Could not download {what} ({cause}). {way_out}") from None


def download(url: str, sha256: str | None = None, md5_beside: bool = False) -> Path:
    target = cache_folder() / digest(url, sha256) / (Path(urlsplit(url).path).name or "download")
    target.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(target.parent / ".lock"):
        if target.exists():
            return target
        partial = target.with_name(".partial")
        algorithm, expected = ("md5", _published_md5(url)) if md5_beside else ("sha256", sha256)
        _resume(url, partial, target.name)
        if expected and (found := file_digest(partial, algorithm)) != expected:
            partial.unlink()
            raise OSError(f"its {algorithm} is {found}, not {expected}, so it was discarded")
        return partial.rename(target)


def _resume(url: str, partial: Path, name: str) -> None:
    try:
        with partial.open("ab") as file:
            headers = {"Accept-Encoding": "identity"}  # ranges must count the bytes of the file
            http_get(url, file, resume_size=file.tell(), headers=headers, displayed_filename=name)
    except HfHubHTTPError as error:
        if error.response.status_code != 416 or not partial.stat().st_size:
            raise
        partial.unlink()  # nothing lies past what we have, and nothing proves that it is right
        _resume(url, partial, name)


def _fetch_text(url: str) -> str:
    response = huggingface_hub.get_session().get(url, timeout=60)
    huggingface_hub.hf_raise_for_status(response)
    return response.text


def _published_md5(url: str) -> str:
    if found := re.search(r"\b[0-9a-f]{32}\b", _fetch_text(url + ".md5").lower()):
        return found[0]
    raise OSError(f"{url}.md5 holds no checksum")


def listed_urls(url: str) -> list[str]:
    """The URL itself, or those in a `.map` file."""
    return [urljoin(url, line) for line in download(url).read_text().split()] if url.endswith(".map") else [url]


def hub_listing(repo: str, folder: str) -> tuple[str, list[str]]:
    """A data set's newest revision, and its files under a folder. Without a network, what was last listed."""
    listing = cache_folder() / "listings" / digest(huggingface_hub.constants.ENDPOINT, repo, folder)
    api = huggingface_hub.HfApi()
    try:
        revision = str(api.dataset_info(repo, expand=["sha"]).sha)
        entries = api.list_repo_tree(repo, folder or None, recursive=True, revision=revision, repo_type="dataset")
        names = sorted(entry.path for entry in entries if isinstance(entry, huggingface_hub.RepoFile))
    except (httpx2.TransportError, ConnectionError):
        if not listing.exists():
            raise
        revision, *names = listing.read_text("utf-8").split("\n")
        return revision, names
    listing.parent.mkdir(parents=True, exist_ok=True)
    draft = listing.with_suffix(f".{os.getpid()}")
    draft.write_text("\n".join([revision, *names]), "utf-8")
    draft.replace(listing)
    return revision, names


def hub_dataset_file(repo: str, name: str, revision: str) -> Path:
    return Path(huggingface_hub.hf_hub_download(repo, name, repo_type="dataset", revision=revision))


def hub_model_file(repo: str, name: str) -> Path:
    with explained(f"{name} of {repo}", "Name a local copy of the file instead."):
        return Path(huggingface_hub.hf_hub_download(repo, name))
