"""A command on a disk that fills up."""

import subprocess
import sys

import pytest

LIMITED = """
import resource, sys
from somaliweb.cli.main import main
sys.dont_write_bytecode = True
resource.setrlimit(resource.RLIMIT_FSIZE, [int(sys.argv.pop(1))] * 2)
main()
"""


def error_with_room(room, *arguments):
    """What the command prints as it fails, when no file can grow past `room` bytes."""
    pytest.importorskip("resource")
    done = subprocess.run(
        [sys.executable, "-c", LIMITED, *map(str, (room, *arguments))], capture_output=True, text=True
    )
    assert done.returncode == 1
    return done.stderr
