"""`harvest` keeps the host's limits, and the pace that the manual gives."""

import gzip
import io
import random
import re
import sqlite3
from contextlib import closing

import httpx2
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from helpers import ROOT
from pages import capture
from test_harvest import LISTING, Clock

from somaliweb.harvest import host
from somaliweb.harvest.harvest import Harvest
from somaliweb.harvest.shelf import Shelf


@pytest.fixture
def clock(monkeypatch):
    monkeypatch.setattr(host, "time", clock := Clock())
    return clock


def test_the_pause_that_a_host_asks_for_is_kept(clock):
    answers = iter([httpx2.Response(429, headers={"Retry-After": "290"}), httpx2.Response(200, content=iter([b"ok"]))])
    assert host_that(lambda _: next(answers)).get("file") == b"ok" and clock.now == 290


def host_that(answer):
    stand_in = host.Host("http://127.0.0.1/")
    stand_in.client = httpx2.Client(transport=httpx2.MockTransport(answer), event_hooks=stand_in.client.event_hooks)
    return stand_in


def hours_to_harvest(pages, error_share, latency, clock, folder):
    """From a host that fails at random, and checks its limits at every request."""
    member, chance = capture("https://a.example/", "<p>waa</p>"), random.Random(0)
    row = {"url": "https://a.example/", "fetch_status": 200, "content_languages": "som", "warc_filename": "warc"}
    row |= {"content_mime_detected": "text/html", "warc_record_offset": 0, "warc_record_length": len(member)}
    rows = pa.Table.from_pylist([row | {"content_digest": str(number)} for number in range(pages)])
    pq.write_table(rows, index := io.BytesIO())
    files = {LISTING: gzip.compress(b"a/subset=warc/0"), "a/subset=warc/0": index.getvalue(), "warc": member}
    allowed_at = 0

    def answer(request):
        nonlocal allowed_at
        assert clock.now >= allowed_at
        allowed_at = clock.now + 0.101
        clock.sleep(latency)
        if chance.random() < error_share:
            allowed_at = clock.now + 1 - 1e-9
            return httpx2.Response(503)
        body = files[request.url.path[1:]]
        if not (span := request.headers.get("Range", "").removeprefix("bytes=")):
            return httpx2.Response(200, content=iter([body]))
        first, last = map(int, span.split("-"))
        headers = {"Content-Range": f"bytes {span}/{len(body)}"}
        return httpx2.Response(206, headers=headers, content=iter([body[first : last + 1]]))

    with closing(sqlite3.connect(":memory:")) as database:
        tally = Harvest(host_that(answer), Shelf(folder, database), ["CC-MAIN-2025-51"], None).run(lambda _: None)
    assert tally.kept == pages and not tally.failures
    return clock.now / 3600


def documented_hours(percent):
    row = re.search(rf"^\| {percent}% \| (\d+) \| (\d+) \|$", (ROOT / "docs" / "web.md").read_text(), re.MULTILINE)
    return {0.1: int(row[1]), 0.3: int(row[2])}


@pytest.mark.parametrize("latency", [0.1, 0.3])
@pytest.mark.parametrize("percent", [0, 10, 30])
def test_a_hundredth_of_a_crawl_keeps_the_hosts_limits_and_the_documented_pace(percent, latency, clock, tmp_path):
    hours = 100 * hours_to_harvest(1200, percent / 100, latency, clock, tmp_path)
    assert hours == pytest.approx(documented_hours(percent)[latency], rel=0.1, abs=1)


@pytest.mark.slow
@pytest.mark.parametrize("percent", [0, 10, 30])
def test_a_whole_crawl_keeps_the_hosts_limits_and_the_documented_hours(percent, clock, tmp_path):
    hours = hours_to_harvest(120_000, percent / 100, 0.1, clock, tmp_path)
    print(f"{hours:.2f} hours")
    assert hours <= documented_hours(percent)[0.1] < min(hours + 1.1, 24)
