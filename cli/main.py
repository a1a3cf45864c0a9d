"""The `somaliweb` command. Commands import what they need when they run, so that `--help` is quick."""

import ctypes
import gc
import io
import os
import sys

import typer

from somaliweb.builder.errors import SomaliWebError

from . import auditing, building, evaluating, extending, harvesting, inspecting, mixing, publishing, selecting
from .help import BUILD_EPILOG, Command, common_options
from .hub_settings import set_up_hub_clients
from .printing import printable

M_TRIM_THRESHOLD, M_MMAP_THRESHOLD = -1, -3
PLAIN: dict = {"rich_markup_mode": None, "no_args_is_help": True, "add_completion": False}
app = typer.Typer(help="Build, measure and publish clean Somali corpora.", pretty_exceptions_enable=False, **PLAIN)
app.callback()(common_options)
for command in (
    building.build,
    building.demo,
    harvesting.harvest,
    inspecting.explain,
    inspecting.diff,
    auditing.audit,
    selecting.select,
    inspecting.verify,
    publishing.publish,
    mixing.mix,
    mixing.synth,
):
    app.command(cls=Command, epilog=BUILD_EPILOG if command is building.build else None)(command)
evaluation = typer.Typer(help="Benchmark corpora, language identifiers and tokenizers.", **PLAIN)
evaluation.command(cls=Command)(evaluating.lid)
evaluation.command(cls=Command)(evaluating.fertility)
evaluation.command(cls=Command)(evaluating.lm)
app.add_typer(evaluation, name="eval")
tokenizer = typer.Typer(help="Fit the tokenizer of another model to Somali.", **PLAIN)
tokenizer.command(cls=Command)(extending.extend)
app.add_typer(tokenizer, name="tokenizer")


def main() -> None:
    os.environ.setdefault("TRANSFORMERS_NO_ADVISORY_WARNINGS", "1")  # or it warns that torch is missing
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # we do no linear algebra, and idle threads spin
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")  # its own returns pages, and clears them again
    set_up_hub_clients(uploading=sys.argv[1:2] == ["publish"])
    _keep_freed_memory()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # as stderr is: a terminal's code page may lack a letter
    gc.set_threshold(1_000_000)  # imports and readers make many objects and few cycles
    try:
        app()
    except SomaliWebError as error:
        _fail(str(error))
    except OSError as error:
        _fail(f"{error}. Once that is mended, run again: finished work is kept.")
    finally:
        gc.freeze()  # the last collection would walk everything, for nothing


def _keep_freed_memory() -> None:
    """glibc returns a batch's arrays to the system, which must then clear them again for the next batch."""
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(M_MMAP_THRESHOLD, 32 << 20)
        mallopt(M_TRIM_THRESHOLD, 64 << 20)


def _fail(message: str) -> None:
    sys.exit(f"Error: {printable(message)}")
