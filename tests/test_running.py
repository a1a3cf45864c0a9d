"""Interruptions, damage and other people's folders."""

import os
import random
import resource
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from helpers import COMMAND, build, build_arguments, contents, document, real_sample, recomputed, run, write_jsonl

from somaliweb.builder.errors import SomaliWebError
from somaliweb.builder.workers import in_parallel
from somaliweb.release import folder

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="finds workers through /proc")


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    """Enough files, and under `paper` enough slow work, for workers to be caught at it."""
    place = tmp_path_factory.mktemp("sources")
    return [write_jsonl(place / f"s{n}.jsonl", map(document, range(n * 100, n * 100 + 100))) for n in range(6)]


@pytest.fixture(scope="module")
def uninterrupted(sources, tmp_path_factory):
    return contents(build(tmp_path_factory.mktemp("whole") / "out", *sources, "--recipe", "paper") / "release")


def start(*arguments, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([*COMMAND, *map(str, arguments)], start_new_session=True, **pipes, **options)


def language_workers(process, out):
    while process.poll() is None:
        workers = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
        if len(workers) == 2 and any(out.glob("work/language/tmp*")):
            return list(map(int, workers))
        time.sleep(0.005)
    raise AssertionError(process.communicate())


@pytest.mark.parametrize("event", ["parent killed", "worker killed", "ctrl-c"])
def test_an_interruption_keeps_the_old_release_and_a_rerun_resumes(sources, uninterrupted, tmp_path, event):
    out = build(tmp_path / "out", sources[0])
    old = contents(out / "release")
    process = start(*build_arguments(out, *sources, "--recipe", "paper", "--workers", 2))
    workers = language_workers(process, out)
    if event == "ctrl-c":
        os.killpg(process.pid, signal.SIGINT)
    else:
        os.kill(process.pid if event == "parent killed" else workers[0], signal.SIGKILL)
    _, errors = process.communicate(timeout=60)  # the pipes close only once every worker is gone
    assert process.returncode != 0 and "Traceback" not in errors
    assert ("worker process was killed" in errors) == (event == "worker killed")
    assert contents(out / "release") == old
    assert contents(build(out, *sources, "--recipe", "paper") / "release") == uninterrupted
    assert recomputed(out)[0] == "language"


def test_a_full_disk(sources, tmp_path):
    out = build(tmp_path / "out", sources[0])
    old = contents(out / "release")
    limit = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (80_000, 80_000))}
    process = start(*build_arguments(out, *sources), **limit)
    _, errors = process.communicate(timeout=60)
    assert process.returncode == 1 and "File too large" in errors and "Traceback" not in errors
    assert contents(out / "release") == old


def test_damaged_work_is_rebuilt(sources, tmp_path):
    out = build(tmp_path / "out", sources[0])
    before = contents(out / "release")
    cut, flipped, lost = (
        next(out.glob(f"work/{name}")) for name in ("source.*/*/*.arrow", "normalize/*/*.arrow", "split/*/notes")
    )
    cut.write_bytes(cut.read_bytes()[:-100])
    flipped.write_bytes(flipped.read_bytes().replace(b"waxaa", b"waxba"))
    lost.unlink()
    assert recomputed(build(out, sources[0])) == ["source.s0", "normalize", "split"]
    assert contents(out / "release") == before


def test_two_builds_into_one_folder(sources, tmp_path):
    with folder.claim(tmp_path / "out", "build"):
        _, errors = start(*build_arguments(tmp_path / "out", sources[0])).communicate(timeout=60)
    assert "Another run is writing" in errors


def test_a_users_files_are_never_deleted(sources, tmp_path):
    (tmp_path / "mine" / "release").mkdir(parents=True)
    (tmp_path / "mine" / "release" / "thesis.txt").write_text("mine")
    with pytest.raises(SomaliWebError, match="did not write"):
        build(tmp_path / "mine", sources[0])
    assert contents(tmp_path / "mine") == {"release/thesis.txt": b"mine"}
    out = build(tmp_path / "out", sources[0])
    with pytest.raises(SomaliWebError, match="this run would replace it"):
        build(out, out / "release")
    (tmp_path / "mix.toml").write_text(f"[[part]]\nname = 'a'\npath = '{sources[1]}'")
    with pytest.raises(SomaliWebError, match="holds the output of `build`"):
        run("mix", tmp_path / "mix.toml", "--out", out)
    for name in ("release/notes.txt", "removed/notes.txt"):
        (out / name).write_text("mine")
        with pytest.raises(SomaliWebError, match=r"notes\.txt .*Move it out"):
            build(out, sources[0])
        (out / name).unlink()


def test_a_release_is_replaced_where_folders_cannot_be_swapped(sources, tmp_path, monkeypatch):
    monkeypatch.setattr(folder, "_exchange", lambda *_: False)
    out = build(build(tmp_path / "out", sources[0]), sources[1])
    assert contents(out / "release") == contents(build(tmp_path / "fresh", sources[1]) / "release")
    assert not list(out.glob("*.old"))


def test_a_workers_error_reaches_the_caller():
    with pytest.raises(ValueError, match="maya"):
        list(in_parallel(int, ["1", "2", "maya", "4"], workers=2))


@pytest.mark.slow
def test_killed_at_twenty_moments(data, tmp_path):
    def arguments(out, *more):
        return ["build", *real_sample(data), "--out", out, *more]

    assert start(*arguments(tmp_path / "old", "--set", "normalize.min_words=60")).wait() == 0
    started = time.monotonic()
    assert start(*arguments(tmp_path / "new")).wait() == 0
    duration = time.monotonic() - started
    old, new = contents(tmp_path / "old" / "release"), contents(tmp_path / "new" / "release")
    rng = random.Random(0)
    for number in range(20):
        out = tmp_path / f"out{number}"
        shutil.copytree(tmp_path / "old", out, ignore=shutil.ignore_patterns("work"))
        process = start(*arguments(out))
        time.sleep((number + rng.random()) / 20 * duration)
        process.kill()
        process.communicate(timeout=60)
        assert contents(out / "release") in (old, new)
        assert start(*arguments(out)).wait() == 0
        assert contents(out / "release") == new
        shutil.rmtree(out)
