"""Which local files a URL or a Hub address stands for."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path, PurePosixPath
from urllib.parse import urljoin, urlparse

import httpx2
import huggingface_hub
from huggingface_hub import constants

from somaliweb.builder.inputs.reading.records import format_of
from somaliweb.builder.recipes.source_settings import SourceSettings

from .download import HUB, cached_path, download, explained, fetch_text, file_name, whole_size
from .files import Files
from .found import Found, RemoteFile
from .network import FAILURES, is_passing, retried, shown, status_of

REVISION = r"@(?:refs/(?:convert|pr)/)?[^/]+"
MD5_LINE = re.compile(r"\b([0-9a-f]{32})\b(?:[ \t]+\*?(\S+))?", re.IGNORECASE)
WEB_PAGE = re.compile(rb"\s*<(?:!doctype html|html)", re.IGNORECASE)


def is_hub_id(location: str) -> bool:
    """`ns/name` or `ns/name@revision`, unless it looks like a path: a mistyped file must not become a request."""
    shaped = re.fullmatch(rf"(\w[\w.-]*)/\w[\w.-]*(?:{REVISION})?", location)
    return shaped is not None and not format_of(location) and not Path(shaped[1]).exists()


def path_of(location: str) -> PurePosixPath:
    """The part of an address that may name a source."""
    return PurePosixPath(re.sub(rf"^((?:{HUB})?[^/]+/[^/@]+){REVISION}", r"\1", shown(location)))


def find(name: str, location: str, settings: SourceSettings) -> Found:
    """Ask the host for the files, and download only lists, checksums and cards."""
    with advised(name, location):
        if not location.startswith(HUB):
            return _find_urls(name, location, settings)
        from .hub import find_on_hub  # slow to import

        found = find_on_hub(name, location, settings)
    return found._replace(download=advised(name, location)(found.download))


@contextmanager
def advised(name: str, location: str) -> Iterator[None]:
    """Turn a failed request into a message that says what to do about this source."""
    try:
        yield
    except FAILURES as error:
        moved = f"If it has moved, give its new place with --set source.{name}.location=ADDRESS, or build without it."
        if is_passing(error):
            advice = "Run again to resume. "
        elif status_of(error) in (401, 403) and location.startswith(HUB):
            advice = f"If it is gated or private, ask for access on its Hub page, then run `hf auth login`. {moved} "
        elif status_of(error) in (401, 403):
            advice = f"Its host refuses access: check the login, or renew the link. {moved} "
        else:
            advice = f"{moved} " if status_of(error) or isinstance(error, FileNotFoundError) else ""
        with explained(shown(location), f"{advice}If you meant a local file or have a copy, pass it as {name}=PATH."):
            raise


def _find_urls(name: str, location: str, settings: SourceSettings) -> Found:
    urls, is_list = [location], file_name(shown(location)).endswith(".map")
    if is_list:
        _find_url(location, None)  # or a page that stands in its place would stay in the cache
        urls = [urljoin(location, line) for line in download(location).read_text().split()]
    published, notices = cache(partial(_published_md5s, location)), []

    @cache
    def md5s(url: str) -> list[str]:
        if not settings.md5_beside:
            return []
        if (listed := published()) is None:
            notices.append(f"{file_name(url)} was not checked, as its host has no .md5 file for it.")
            return []
        if sums := [md5.lower() for md5, file in listed if not is_list or file_name(file) == file_name(url)]:
            return sums
        raise OSError("the .md5 file holds no checksum for it")

    def download_all() -> Files:
        paths: dict[str, Path] = {}
        for url in urls:
            with advised(name, url):
                path = download(url, settings.sha256, partial(md5s, url))
            paths[path.name if path.name not in paths else f"{len(paths)}/{path.name}"] = path
        return Files(paths, notices=notices)

    files = []
    for url in urls:
        with advised(name, url):
            files.append(_find_url(url, settings.sha256, settings.format))
            if not cached_path(url, settings.sha256).exists():
                md5s(url)
    return Found(files, download_all)


def _find_url(url: str, sha256: str | None, format: str | None = None) -> RemoteFile:
    target = cached_path(url, sha256)
    if target.exists():
        return RemoteFile(target.name, target.stat().st_size, target.stat().st_size, target.parent)
    size, start = retried(partial(_probe, url))
    if WEB_PAGE.match(start) and (format or format_of(target.name)) != "html":
        raise FileNotFoundError("its host sends a web page in its place")
    begun = target.with_name(".partial")
    return RemoteFile(target.name, size, begun.stat().st_size if begun.exists() else 0, target.parent)


def _probe(url: str) -> tuple[int | None, bytes]:
    """The file's size, and its first bytes where HEAD leaves a doubt. A signed link is good for GET alone."""
    ask = partial(huggingface_hub.get_session().stream, url=url, timeout=constants.HF_HUB_DOWNLOAD_TIMEOUT)
    headers = {"Accept-Encoding": "identity"}
    with ask("HEAD", headers=headers) as response:
        if response.is_success and "html" not in response.headers.get("Content-Type", ""):
            return whole_size(response), b""
    with ask("GET", headers=headers | {"Range": "bytes=0-511"}) as response:
        if response.status_code == 416:  # it is empty
            return 0, b""
        return whole_size(response.raise_for_status()), next(response.iter_bytes(512), b"")


def _published_md5s(location: str) -> list[tuple[str, str]] | None:
    """Sums and file names, from `FILE.md5` beside a file or `LIST.md5` beside `LIST.map`. A mirror may have neither."""
    url = urlparse(location)
    try:
        return MD5_LINE.findall(fetch_text(url._replace(path=url.path.removesuffix(".map") + ".md5").geturl()))
    except httpx2.HTTPStatusError as error:
        if error.response.status_code in (403, 404):  # object stores answer 403 for a missing file
            return None
        raise
