"""A whole build into an output folder."""

import json
import shutil
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from somaliweb.builder.engine.ledger import WITHHELD_FILE
from somaliweb.builder.engine.store import Store
from somaliweb.builder.engine.workers import Workers
from somaliweb.builder.inputs.reading.flores import SOMALI, load_flores
from somaliweb.builder.inputs.sources.source import Source, local_paths
from somaliweb.builder.plan import Plan
from somaliweb.builder.run import PipelineRun
from somaliweb.dataset_card.report import render_report

from .corpus_release import describe_run, make_tokenizer, write_corpus
from .folder import claim, drafting, require_block_list
from .kept_tokenizer import KeptTokenizer
from .ledgers import write_ledgers, write_withheld
from .manifest import Manifest, read_manifest
from .preview import PREVIEW, write_preview
from .takedowns import keep_copies
from .up_to_date import is_up_to_date, note_as_written, output_key
from .write import seal

REPORT = "report.html"


class Build(NamedTuple):
    run: PipelineRun
    manifest: Manifest | None  # None where the plan stops early
    report: Path


def build(
    plan: Plan,
    run_stages: Callable[[Store, Workers], PipelineRun],
    out: Path,
    workers: Workers,
    flores: Source | None,
    tokenizer: str | None,
) -> Build:
    """`tokenizer` names one to keep. `flores` is for measuring it. FLORES-200 among the excluded text serves too."""
    started = time.perf_counter()
    with claim(out, "build", local_paths(plan.all_sources)):
        require_block_list(out / "release", plan.block)
        kept = None if tokenizer is None else KeptTokenizer(tokenizer)
        if kept:
            require_block_list(kept.release, plan.block)
        plan.fetch(out / "work", [flores] if flores else [])
        devtest = _flores_devtest(flores, plan)  # a wrong file fails now, and not after the build
        keep_copies(plan.block, out)
        store = Store(out / "work")
        run = run_stages(store, workers)
        timing = partial(_write_timing, started, store, workers)
        if plan.until or not len(run.corpus):
            subfolder = "preview" if (out / "release").exists() else ""  # the ledgers of the old release must stay
            with drafting(out) as draft:
                _draft_preview(plan, run, workers, draft, draft / subfolder)
                timing(draft)
            run.require_documents()
            return Build(run, None, out / subfolder / REPORT)
        if is_up_to_date(out, key := output_key(plan, run, kept, devtest)):
            timing(out)
        else:
            with drafting(out) as draft:
                _draft_release(plan, run, kept, devtest, store, workers, draft)
                note_as_written(draft, key)
                timing(draft)
        shutil.rmtree(out / "preview", ignore_errors=True)
        (out / PREVIEW).unlink(missing_ok=True)
        return Build(run, read_manifest(out / "release"), out / REPORT)


def _draft_release(
    plan: Plan,
    run: PipelineRun,
    kept: KeptTokenizer | None,
    devtest: list[str] | None,
    store: Store,
    workers: Workers,
    draft: Path,
) -> None:
    """In each block the workers write files, while this process has other work."""
    with workers.background(draft) as start:
        write_ledgers(run, draft, start)
        tokenizer = make_tokenizer(plan.recipe, run, kept, store, workers)
    with workers.background(draft) as start:
        contents = write_corpus(plan, run, tokenizer, devtest, draft / "release", start)
        _write_report(plan, run, draft)
    seal(draft / "release", "corpus", contents)


def _draft_preview(plan: Plan, run: PipelineRun, workers: Workers, draft: Path, folder: Path) -> None:
    with workers.background(draft) as start:
        write_ledgers(run, folder, start)
    with workers.background(draft) as start:
        write_preview(run, describe_run(plan, run) | {"until": plan.until or "split"}, folder, start)
        _write_report(plan, run, folder)


def _write_report(plan: Plan, run: PipelineRun, folder: Path) -> None:
    write_withheld(run, folder)
    (folder / REPORT).write_text(render_report(run, plan.recipe, folder), "utf-8")
    (folder / WITHHELD_FILE).unlink(missing_ok=True)


def _write_timing(started: float, store: Store, workers: Workers, folder: Path) -> None:
    timing = {"workers": workers.count, "seconds": round(time.perf_counter() - started, 3), "steps": store.log}
    (folder / "run.json").write_text(json.dumps(timing, indent=2))


def _flores_devtest(flores: Source | None, plan: Plan) -> list[str] | None:
    flores = flores or next((source for source in plan.exclude if source.formats() == ["flores"]), None)
    return load_flores(flores.only_path())[SOMALI, "devtest"] if flores else None
