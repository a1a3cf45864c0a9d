"""However the work is divided, the release has the same bytes."""

import subprocess
import sys

import pytest
from distributed import LocalCluster
from helpers import build, build_arguments, contents, document, removed, write_jsonl

from somaliweb.builder.engine import dask_cluster as clusters
from somaliweb.builder.errors import SomaliWebError

LOOPBACK = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "worker_dashboard_address": "127.0.0.1:0"}
RULE = """
import os, pathlib, signal

def tidy(text):
    folder = pathlib.Path(__file__).parent
    (folder / "processes" / str(os.getpid())).touch()
    if "DIL" in text and (order := next(folder.glob("kill-*"), None)):
        order.unlink()
        os.kill(os.getpid(), signal.SIGKILL)
    return text.replace(" DIL", "")
"""


@pytest.fixture
def arguments(tmp_path):
    (tmp_path / "processes").mkdir()
    (tmp_path / "rules.py").write_text(RULE)
    (tmp_path / "mine.toml").write_text('rule = [{name = "mine", function = "rules.py:tidy"}]')
    texts = [
        [*map(document, range(n * 20, n * 20 + 25)), document(n * 20).replace(" ", " DIL ", n == 2)] for n in range(4)
    ]
    return [*(write_jsonl(tmp_path / f"s{n}.jsonl", texts[n]) for n in range(4)), "--recipe", tmp_path / "mine.toml"]


@pytest.fixture
def alone(arguments, tmp_path):
    out = build(tmp_path / "alone", *arguments, "--workers", 1)
    return contents(out / "release"), removed(out)


def start_cluster():
    return LocalCluster(2, threads_per_worker=1, processes=True, memory_limit=0, **LOOPBACK)


def test_spawned_workers_under_an_unguarded_script(arguments, alone, tmp_path):
    out = tmp_path / "out"
    (tmp_path / "script.py").write_text(f"""
import multiprocessing
from somaliweb.cli.main import app
multiprocessing.set_start_method("spawn")
print("started")
app({build_arguments(out, *arguments, "--workers", 2)!r})
""")
    done = subprocess.run([sys.executable, tmp_path / "script.py"], capture_output=True, text=True, check=True)
    assert done.stdout.count("started") == 1 and not done.stderr
    assert (contents(out / "release"), removed(out)) == alone


def test_a_dask_cluster(arguments, alone, tmp_path, monkeypatch):
    with start_cluster() as cluster:
        monkeypatch.chdir(tmp_path)
        unseen = [file.name for file in arguments[:4]]  # the workers have another current folder
        build("out", *unseen, *arguments[4:], "--scheduler", cluster.scheduler_address)
        workers = {str(nanny.pid) for nanny in cluster.workers.values()}
    assert (contents(tmp_path / "out" / "release"), removed(tmp_path / "out")) == alone
    assert workers & {file.name for file in (tmp_path / "processes").iterdir()}


def test_no_scheduler_is_an_error(arguments, tmp_path, monkeypatch):
    monkeypatch.setattr(clusters, "PATIENCE", 0.2)
    with pytest.raises(SomaliWebError, match="No Dask scheduler answers"):
        build(tmp_path / "out", *arguments, "--scheduler", "tcp://127.0.0.1:1")


@pytest.mark.slow
def test_a_killed_dask_worker_costs_a_retry_or_an_error(arguments, alone, tmp_path, monkeypatch):
    with start_cluster() as cluster:
        (tmp_path / "kill-0").touch()
        out = build(tmp_path / "out", *arguments, "--scheduler", cluster.scheduler_address)
        assert not (tmp_path / "kill-0").exists() and (contents(out / "release"), removed(out)) == alone
        for number in range(20):
            (tmp_path / f"kill-{number}").touch()
        with pytest.raises(SomaliWebError, match="lost several workers"):
            build(tmp_path / "again", *arguments, "--scheduler", cluster.scheduler_address)
        assert not (tmp_path / "again" / "release").exists()
        cluster.scale(0)
        cluster.sync(cluster._correct_state)
        monkeypatch.setattr(clusters, "PATIENCE", 1)
        with pytest.raises(SomaliWebError, match="has no workers"):
            build(tmp_path / "again", *arguments, "--scheduler", cluster.scheduler_address)
