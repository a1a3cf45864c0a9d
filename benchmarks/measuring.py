"""The time, memory and disk that a command takes. Linux only."""

import os
import re
import resource
import signal
import subprocess
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

TURN = 0.5  # seconds


class Cost(NamedTuple):
    wall: float
    cpu: float  # user and system, over all processes
    memory: int  # peak private bytes, over all processes
    disk: int  # peak bytes in the watched folder


def measure(command: Sequence[str | Path], watched: Path) -> Cost:
    before, started = _children_cpu(), time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    memory = disk = 0
    while process.poll() is None:
        with suppress(OSError):  # files and workers come and go
            memory = max(memory, _private_memory(process.pid))
            disk = max(disk, sum(file.stat().st_size for file in watched.rglob("*")) + _unnamed_files(process.pid))
        with suppress(subprocess.TimeoutExpired):
            process.wait(0.5)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return Cost(time.perf_counter() - started, _children_cpu() - before, memory, disk)


def timed(command: Sequence[str | Path]) -> tuple[float, float]:
    """Wall and CPU seconds, unwatched. `measure` takes a few percent of a core from a command that uses them all."""
    before, started = _children_cpu(), time.perf_counter()
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - started, _children_cpu() - before


def in_turns(command: Sequence[str | Path], rival: Callable[[], object]) -> tuple[float, float]:
    """The CPU seconds of a command and of a function, which run by turns while the other stands still.

    A shared machine's speed drifts by a quarter within a minute, and this way both meet the same drift.
    """
    before, started = _children_cpu(), time.process_time()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, process_group=0)

    def give_turn(*_: object) -> None:
        os.killpg(process.pid, signal.SIGCONT)
        try:
            process.wait(TURN)
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGSTOP)
            signal.setitimer(signal.ITIMER_REAL, TURN)

    signal.signal(signal.SIGALRM, give_turn)
    try:
        give_turn()
        rival()
        rival_cpu = time.process_time() - started
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGCONT)
    if process.wait():
        raise subprocess.CalledProcessError(process.returncode, command)
    return _children_cpu() - before, rival_cpu


def _children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _private_memory(pid: int) -> int:
    """Anonymous memory, with pages that forked workers share counted once. Mapped files are not private."""
    own = sum(map(int, re.findall(r"Pss_Anon:\s*(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text()))) * 1024
    children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    return own + sum(_private_memory(int(child)) for child in children)


def _unnamed_files(pid: int) -> int:
    unnamed = (fd.stat() for fd in Path(f"/proc/{pid}/fd").iterdir() if str(fd.readlink()).endswith("(deleted)"))
    return sum({file.st_ino: file.st_size for file in unnamed}.values())
