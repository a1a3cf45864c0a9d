"""`harvest`, against a mirror on loopback that has Common Crawl's layout."""

import base64
import gzip
import hashlib
import io
import itertools
import os
import re
import subprocess
import threading
import time
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from full_disk import error_with_room
from helpers import COMMAND, build, contents, released, removed, run
from pages import capture, page

from somaliweb.builder.errors import SomaliWebError
from somaliweb.harvest import host

CRAWLS = {"CC-MAIN-2025-51": range(0, 24), "CC-MAIN-2026-04": range(12, 36)}
LISTING = "crawl-data/CC-MAIN-2025-51/cc-index-table.paths.gz"
SOMALI = [n for n in range(36) if n % 3]


class Mirror(ThreadingHTTPServer):
    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url, self.files, self.pages = f"http://127.0.0.1:{self.server_port}", {}, {}
        self.faults, self.requests, self.served, self.bytes_sent = itertools.repeat(None), [], Counter(), 0
        self.broken, self.moved_to = {}, None  # statuses by a page's number or a path; where /moved/ redirects
        for crawl, numbers in CRAWLS.items():
            self.add(crawl, numbers)

    def add(self, crawl, numbers):
        warc, rows = f"crawl-data/{crawl}/segments/1/warc/0.warc.gz", []
        self.files[warc] = b""
        for n in numbers:
            member, offset = capture(f"https://a.example/{n}", page(n)), len(self.files[warc])
            self.files[warc] += member
            self.pages[warc, offset] = n
            rows.append(
                {
                    "url": f"https://a.example/{n}",
                    "url_query": os.urandom(50_000),  # a large column that is not needed
                    "fetch_status": 301 if n == 3 else 200,
                    "content_digest": base64.b32encode(hashlib.sha1(page(n).encode()).digest()).decode(),
                    "content_mime_detected": "application/pdf" if n == 6 else "text/html",
                    "content_languages": ["eng", "som", "eng,som"][n % 3 or n in (3, 6)] if n else None,
                    "warc_filename": warc,
                    "warc_record_offset": offset,
                    "warc_record_length": len(member),
                }
            )
        folder = f"cc-index/table/cc-main/warc/crawl={crawl}/subset="
        paths = [f"{folder}warc/part-{part}.parquet" for part in range(2)]
        for path, half in zip(paths, (rows[:12], rows[12:])):
            pq.write_table(pa.Table.from_pylist(half), file := io.BytesIO(), row_group_size=6)
            self.files[path] = file.getvalue()
        listing = "\n".join([f"{folder}robotstxt/part-0.parquet", *paths])
        self.files[f"crawl-data/{crawl}/cc-index-table.paths.gz"] = gzip.compress(listing.encode())

    def handle_error(self, *_):
        pass


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        mirror, path = self.server, self.path[1:]
        span = re.fullmatch(r"bytes=(\d+)-(\d+)", self.headers.get("Range", ""))
        number = span and mirror.pages.get((path, int(span[1])))
        fault = next(mirror.faults) if path in mirror.files else 302 if path.startswith("moved/") else 404
        fault = mirror.broken.get(number or path, fault)
        mirror.requests.append((host.time.monotonic(), path, self.headers["User-Agent"], fault))
        if fault == 302:
            self.send_response(302)
            self.send_header("Location", f"{mirror.moved_to}/{path.removeprefix('moved/')}")
            return self.end_headers()
        if isinstance(fault, int):
            return self.send_error(fault)
        body, is_ranged = mirror.files[path], span and fault != "whole"
        self.send_response(206 if is_ranged else 200)
        if is_ranged:
            self.send_header("Content-Range", f"bytes {span[1]}-{span[2]}/{len(body)}")
            body = body[int(span[1]) : int(span[2]) + 1]
        if fault == "other" and number:
            body = capture("https://b.example/", "<p>waa</p>").ljust(len(body), b"\0")
        self.send_header("Content-Length", str(len(body) - 9 * (fault == "short" and bool(number))))
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if fault == "cut" else body)
        mirror.bytes_sent += len(body)
        if path.endswith("warc.gz"):
            mirror.served[number] += not fault


@pytest.fixture
def mirror():
    with Mirror() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def hurried(monkeypatch):
    for name in ("SHORTEST_PAUSE", "PAUSE_AFTER_ERROR"):
        monkeypatch.setattr(host, name, 0.001)


class Clock:
    now = 0.0

    def monotonic(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds


@pytest.fixture
def clock(monkeypatch):
    monkeypatch.setattr(host, "time", clock := Clock())
    return clock


def harvest(mirror, out, *options):
    return run("harvest", *CRAWLS, "--out", out, "--base-url", mirror.url, *options)


def test_harvest_kill_resume_and_build(mirror, tmp_path, hurried):
    faults = [503, "cut", "whole", "other", "short", 429]
    mirror.faults = itertools.cycle(item for fault in faults for item in [*[None] * 9, fault])
    process = subprocess.Popen([*COMMAND, "harvest", *CRAWLS, "--out", tmp_path / "pages", "--base-url", mirror.url])
    while mirror.served.total() < 3 and process.poll() is None:
        time.sleep(0.01)
    time.sleep(0.08)  # between two requests
    process.kill()
    assert process.wait() < 0
    starts = [moment for moment, *_ in mirror.requests]
    assert all(later - earlier > 1 for earlier, later in zip(starts, starts[10:]))
    assert all(
        later[0] - earlier[0] >= 1 for earlier, later in itertools.pairwise(mirror.requests) if earlier[3] == 503
    )

    assert "24 pages in the folder" in harvest(mirror, tmp_path / "pages")
    assert sorted(mirror.served) == SOMALI and mirror.served.total() <= len(SOMALI) + 1  # one may have been under way
    assert all("SomaliWeb" in agent and "robotstxt" not in path for _, path, agent, _ in mirror.requests)
    out = build(tmp_path / "out", tmp_path / "pages")
    assert sorted(int(row["url"].rpartition("/")[2]) for row in released(out)) == SOMALI and not removed(out)
    card = (out / "release" / "README.md").read_text()
    assert all(words in card for words in (*CRAWLS, "commoncrawl.org/terms-of-use"))


def test_a_limit_a_rerun_and_what_is_read(mirror, tmp_path, hurried):
    assert "Left: 3 known pages to fetch, and 3 index files" in harvest(mirror, tmp_path, "--limit", 5)
    harvest(mirror, tmp_path)
    assert mirror.served == Counter(SOMALI)
    assert mirror.bytes_sent < sum(len(data) for path, data in mirror.files.items() if "parquet" in path) / 5
    mirror.requests.clear()
    assert "0 of them new" in harvest(mirror, tmp_path) and len(mirror.requests) == len(CRAWLS)
    file = next(tmp_path.glob("pages/*"))
    file.write_bytes(file.read_bytes()[:-10])
    assert "1 of them new" in harvest(mirror, tmp_path) and gzip.decompress(file.read_bytes())


@pytest.mark.parametrize(
    ("fault", "message"),
    [("whole", "ignores Range"), ("other", "not the record"), ("short", "bytes, not"), (403, "HTTP 403")],
)
def test_a_wrong_answer_is_never_stored(mirror, tmp_path, hurried, monkeypatch, fault, message):
    monkeypatch.setattr(host, "LONGEST_PAUSE", 0.001)
    harvest(mirror, tmp_path, "--limit", 1)
    before = [file.read_bytes() for file in tmp_path.glob("pages/*")]
    mirror.faults = itertools.chain([None] * len(CRAWLS), itertools.repeat(fault))
    with pytest.raises(SomaliWebError, match=message):
        harvest(mirror, tmp_path)
    assert [file.read_bytes() for file in tmp_path.glob("pages/*")] == before


@pytest.mark.parametrize(
    ("crawl", "message"), [("2026", "not the name of a crawl"), ("CC-MAIN-2001-01", "gives no index")]
)
def test_a_wrong_crawl(mirror, tmp_path, crawl, message):
    with pytest.raises(SomaliWebError, match=message):
        run("harvest", crawl, "--out", tmp_path, "--base-url", mirror.url)


@pytest.mark.parametrize(
    ("status", "cause"),
    [
        (503, r"overloaded or down \(HTTP 503\)"),
        (429, r"overloaded or down \(HTTP 429\)"),
        (403, r"refuses this client \(HTTP 403\)"),
        (401, r"\(HTTP 401\). Check --base-url"),
        (302, r"redirects\). Check --base-url"),
        (404, "Check the crawl's name"),
        (None, "not a list of index files"),
    ],
)
def test_a_failed_listing_has_its_cause(mirror, tmp_path, clock, status, cause):
    mirror.broken[LISTING], mirror.moved_to, mirror.files[LISTING] = status, mirror.url, b"<html>Sign in</html>"
    with pytest.raises(SomaliWebError, match=cause) as error:
        harvest(mirror, tmp_path)
    assert ("crawl's name" in str(error.value)) == (status == 404) and clock.now < 60
    assert len(mirror.requests) == 1 or status in (503, 429, 302)


def test_redirects_are_followed_at_the_same_pace(mirror, tmp_path, clock):
    mirror.moved_to, mirror.url = mirror.url, f"{mirror.url}/moved"
    assert "24 pages in the folder" in harvest(mirror, tmp_path) and mirror.served == Counter(SOMALI)
    assert all(later[0] - earlier[0] > 0.1 for earlier, later in itertools.pairwise(mirror.requests))


@pytest.mark.parametrize("status", [500, 404])
def test_pages_that_always_fail_hold_up_no_others(mirror, tmp_path, clock, status):
    mirror.broken = dict.fromkeys(SOMALI[:3], status)
    assert "2 of them new" in harvest(mirror, tmp_path, "--limit", 2)
    mirror.requests.clear()
    assert "2 of them new" in harvest(mirror, tmp_path, "--limit", 2) and not any(r[3] for r in mirror.requests)
    with pytest.raises(SomaliWebError, match=rf"^3 pages could not be fetched \(last: HTTP {status}"):
        harvest(mirror, tmp_path)
    assert mirror.served == Counter(SOMALI[3:])
    mirror.broken.clear()
    assert "24 pages in the folder, 3 of them new" in harvest(mirror, tmp_path)


def test_so_many_bad_pages_that_the_host_seems_down_are_passed_by_reruns(mirror, tmp_path, clock):
    mirror.broken = dict.fromkeys(SOMALI[:11], 500)
    for message in ("overloaded or down", "^11 pages could not"):
        with pytest.raises(SomaliWebError, match=message):
            harvest(mirror, tmp_path)
    assert mirror.served == Counter(SOMALI[11:])
    del mirror.broken[SOMALI[7]]  # the last in line, behind more bad ones than one run tries
    for _ in range(2):
        with pytest.raises(SomaliWebError, match="pages could not"):
            harvest(mirror, tmp_path)
    assert mirror.served[SOMALI[7]] == 1


def test_an_index_file_that_always_fails_holds_up_no_others(mirror, tmp_path, clock):
    mirror.broken[next(path for path in mirror.files if "parquet" in path)] = 500
    with pytest.raises(SomaliWebError, match=r"^1 index file could not be fetched \(last: HTTP 500"):
        harvest(mirror, tmp_path)
    assert mirror.served == Counter(number for number in SOMALI if number >= 12)


def test_an_outage_is_waited_out_and_a_long_one_is_one_line(mirror, tmp_path, clock):
    harvest(mirror, tmp_path / "long", "--limit", 1)
    harvest(mirror, tmp_path / "short", "--limit", 1)
    back_at = clock.now + 15 * 60
    mirror.faults = itertools.chain([None] * 2, (503 if clock.now < back_at else None for _ in itertools.count()))
    assert "24 pages in the folder" in harvest(mirror, tmp_path / "short")
    mirror.faults, start = itertools.chain([None] * 2, itertools.repeat(503)), clock.now
    with pytest.raises(SomaliWebError, match=r"overloaded or down \(HTTP 503\).* So far, 1 page is kept.$"):
        harvest(mirror, tmp_path / "long")
    assert 20 * 60 < clock.now - start < 25 * 60


def test_pages_without_their_database_are_left_alone(mirror, tmp_path, hurried):
    harvest(mirror, tmp_path, "--limit", 5)
    before = {file: file.read_bytes() for file in tmp_path.glob("pages/*")}
    (tmp_path / "harvest.sqlite").unlink()
    with pytest.raises(SomaliWebError, match="sqlite is missing"):
        harvest(mirror, tmp_path, "--limit", 1)
    assert before and all(file.read_bytes() == content for file, content in before.items())


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: b"not a database" * 99,
        lambda data: data[:-5000],
        lambda data: data[:-4096] + bytes(4096),
        lambda data: data.replace(b"CREATE TABLE pages", b"CREATE T\xffBLE pages"),
        lambda data: data.replace(b"-00000.warc.gz", b"-00001.warc.gz", 1),
    ],
)
def test_a_damaged_database_is_named_before_any_request(mirror, tmp_path, hurried, damage):
    harvest(mirror, tmp_path, "--limit", 5)
    before, database = contents(tmp_path / "pages"), tmp_path / "harvest.sqlite"
    database.write_bytes(damage(database.read_bytes()))
    mirror.requests.clear()
    with pytest.raises(SomaliWebError, match=r"sqlite is damaged .*another --out.$"):
        harvest(mirror, tmp_path)
    assert not mirror.requests and contents(tmp_path / "pages") == before


@pytest.mark.parametrize("room", [1000, 25_000])
def test_a_full_disk_is_one_line_and_a_rerun_finishes(mirror, tmp_path, hurried, room):
    error = error_with_room(room, "harvest", *CRAWLS, "--out", tmp_path, "--base-url", mirror.url)
    assert re.fullmatch(r"Error: Could not write .*sqlite .* run again: finished work is kept.\n", error)
    assert "24 pages in the folder" in harvest(mirror, tmp_path)
