"""The commands of `make corpus` and `make publish`, with Xet on, against hosts that fail."""

import subprocess
import sys

import pytest
from helpers import SMALL, contents, released
from loopback import XET, XET_ONLY, Page

REPO = "ns/somaliweb-v1"
FAULTS = [429, 500, 503, Page(502), Page(504), "cut", "lose", "stall"]
HURRIED = """
import sys, time
from somaliweb.cli import main as cli

def hurried(app=cli.app, sleep=time.sleep, silence=float(sys.argv.pop(1))):
    from huggingface_hub import constants, file_download  # only now, as `main` sets their environment
    from somaliweb.release import hub_client

    time.sleep = lambda seconds: sleep(seconds / 1000)
    hub_client.SILENCE = file_download._ETAG_RETRY_TIMEOUT = constants.DEFAULT_REQUEST_TIMEOUT = silence
    constants.HF_HUB_ETAG_TIMEOUT = constants.HF_HUB_DOWNLOAD_TIMEOUT = silence
    app()

cli.app = hurried
cli.main()
"""


@pytest.fixture
def hosts(xet, request):
    return request.getfixturevalue("upstream")


@pytest.fixture
def command(monkeypatch):
    def run(*arguments, silence):
        """With short pauses and time-outs."""
        monkeypatch.setenv("HF_XET_CLIENT_READ_TIMEOUT", f"{int(silence * 1000)}ms")
        line = [sys.executable, "-c", HURRIED, *map(str, [silence, *arguments])]
        return subprocess.run(line, capture_output=True, text=True, timeout=300, check=False)

    return run


def corpus(out):
    settings = [f"--set={key}={value}" for key, value in SMALL.items()]
    return ["build", "--recipe", "default", "--out", out, "--exclude", "flores200", *settings]


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 6))])
def test_both_finish_when_one_request_in_ten_fails(hosts, command, tmp_path, seed):
    out = tmp_path / "out"
    hosts.fail_one_in(10, FAULTS, seed)
    hosts.fail("GET /xet/xorbs", 503, times=7)  # more than Xet itself outlasts
    built = command(*corpus(out), silence=1)
    assert built.returncode == 0 and len(released(out)) == 30, built.stderr
    hosts.storage = XET_ONLY if seed % 2 else XET
    published = command("publish", out / "release", "--repo", REPO, silence=1)
    assert published.returncode == 0, published.stderr
    on_the_hub = hosts.repos["dataset", REPO].files()
    data = {name: data for name, data in contents(out / "release").items() if name.endswith(".parquet")}
    assert data.items() <= on_the_hub.items() and hosts.seen("POST /xet/v2/shards")
    assert not hosts.faults and all(len(hosts.repos[kind, REPO].commits) == 2 for kind in ("dataset", "model"))


@pytest.mark.parametrize(
    ("route", "fault"),
    [
        ("/xet/", 503),
        *(
            pytest.param(*case, marks=pytest.mark.slow)
            for case in [("", Page(502)), ("", "lose"), ("", "stall"), ("/xet/", "stall"), ("resolve|preupload", 503)]
        ),
    ],
    ids=str,
)
def test_both_end_with_one_line_when_the_host_stays_down(hosts, command, demo, tmp_path, route, fault):
    hosts.fail(route, fault, times=10_000)
    for arguments in (corpus(tmp_path / "out"), ["publish", demo / "release", "--repo", REPO]):
        ended = command(*arguments, silence=0.2 if fault == "stall" else 10)
        *sizes, error = ended.stderr.splitlines()
        assert ended.returncode == 1 and all(line.endswith((" to fetch", " is free.")) for line in sizes), ended.stderr
        assert error.startswith("Error: ") and ("Could not download" in error or "Publishing to" in error)
