"""Speed, as ratios within one run: python -m benchmarks.run --help"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Iterator, Sequence
from itertools import chain, product
from pathlib import Path
from typing import Annotated

import numpy as np
import pyarrow as pa
import typer

from somaliweb.builder.engine.corpus import Corpus, write_arrow
from somaliweb.builder.engine.runner import Runner
from somaliweb.builder.engine.store import Store
from somaliweb.builder.inputs.ingest import documents_of, ingest
from somaliweb.builder.inputs.sources.source import resolve
from somaliweb.builder.kernels import plain
from somaliweb.builder.recipes.recipe import load_recipe
from somaliweb.builder.stages import contained_copies

from . import interfaces, plain_pipeline
from .generate import generate, sources_in
from .interfaces import SOMALIWEB
from .measuring import in_turns, measure, timed

SLICE_MB = 20  # takes the plain version about as long as 300 MB take us
PAPER_MB = 3000


class Bench:
    def __init__(self, data: Path, folder: Path) -> None:
        self.data, self.folder, self.out = data, folder, folder / "out"
        self.seed = data / "somali" / "wikipedia.parquet"

    def text(self, megabytes: int) -> tuple[Path, dict]:
        """Generated once, and kept for later runs."""
        folder = self.folder / f"text-{megabytes}"
        if not (folder / "planted.json").exists():
            somali = [text for file in sorted((self.data / "somali").iterdir()) for text in resolve(str(file)).texts()]
            generate(
                somali, resolve(str(self.data / "other-languages" / "news-gaz.jsonl.gz")).texts(), megabytes, folder
            )
        return folder, json.loads((folder / "planted.json").read_text())

    def command(self, megabytes: int, workers: int, *options: str, first: bool = True) -> list[str]:
        """A build into a new folder. For a `first` one, not even the quality seed is remembered."""
        shutil.rmtree(self.out, ignore_errors=True)
        if first:
            shutil.rmtree(self.folder / "cache", ignore_errors=True)
        os.environ["SOMALIWEB_CACHE"] = str(self.folder / "cache")
        flores = self.data / "sentences" / "flores200_dataset.tar.gz"
        references = ["--quality-seed", f"seed={self.seed}", "--exclude", str(flores)]
        sources = sources_in(self.text(megabytes)[0])
        return [*SOMALIWEB, "build", *sources, *references, "--out", str(self.out), f"--workers={workers}", *options]

    def size(self, megabytes: int) -> float:
        """What came of asking for so many megabytes."""
        return self.text(megabytes)[1]["bytes"] / 1e6

    def slice(self) -> list[str]:
        return [text for source in sources_in(self.text(SLICE_MB)[0]) for text in resolve(source).texts()]


def against_plain(bench: Bench, megabytes: int, rounds: int) -> Iterator[str]:
    known = plain_pipeline.seed_grams(resolve(str(bench.seed)).texts())
    subprocess.check_output(bench.command(SLICE_MB, 1, "--until", "quality"))  # compiles the kernels
    for _, workers, first in product(range(rounds), (1, 2), (True, False)):
        command = bench.command(megabytes, workers, "--until", "quality", first=first)
        cpu, plain_cpu = in_turns(command, lambda: plain_pipeline.run(bench.slice(), known))
        rate, plain_rate = cpu / bench.size(megabytes), plain_cpu / bench.size(SLICE_MB)
        kept = json.loads(next(bench.out.glob("work/quality/*/summary.json")).read_text())["output"]
        yield (
            f"stages 1-5, {workers} workers, a {'first' if first else 'later'} build: "
            f"{rate:.4f} CPU s/MB on {bench.size(megabytes):.0f} MB, "
            f"{plain_rate / rate:.1f} times less than the plain {plain_rate:.2f} on {bench.size(SLICE_MB):.0f} MB; "
            f"{kept / bench.text(megabytes)[1]['documents']:.1%} kept"
        )


def timed_clusters(corpus: Corpus, scratch: Path) -> tuple[np.ndarray, float]:
    started = time.process_time()
    labels = contained_copies.find(load_recipe().near_dedup, np.ones(len(corpus), bool), corpus, Runner(scratch)).kept
    return labels, time.process_time() - started


def corpus_of(texts: Sequence[str], scratch: Path) -> Corpus:
    unstated = dict.fromkeys(("source", "work", "editing"), pa.nulls(len(texts), pa.string()))
    write_arrow(
        pa.table({"text": pa.array(texts, pa.large_string()), **unstated}), path := scratch / str(time.time_ns())
    )
    return Corpus.open([path])


def deduplication(bench: Bench, megabytes: int, datatrove: Path | None, scratch: Path) -> Iterator[str]:
    timed_clusters(corpus_of(["waa la soo diyaariyay"] * 2, scratch), scratch)  # loads the kernels
    folder, planted = bench.text(megabytes)
    corpus = documents_of([ingest(resolve(source), "source", Store(scratch)) for source in sources_in(folder)])
    labels, cpu = timed_clusters(corpus, scratch)
    rate = cpu / planted["bytes"] * 1e6
    texts, rows = corpus.stored["text"], {name: row for row, name in enumerate(corpus.column("id").to_pylist())}

    def is_like(row: int, other: int) -> bool:
        sets = [plain.shingles(" ".join(plain.bare_words(texts[at].as_py())), 3) for at in (other, row)]
        return plain.survivors(sets, 0.8, 0.9) == [0]

    pairs = [(rows[copy], rows[original]) for copy, original in planted["near"]]
    both_stay = [labels[one] == one and labels[other] == other for one, other in pairs if is_like(one, other)]
    copies = np.flatnonzero(labels != np.arange(len(labels))).tolist()
    false = sum(not is_like(row, labels[row]) for row in copies)
    yield f"near_dedup: {rate:.4f} CPU s/MB; both stay of {sum(both_stay):,} of {len(both_stay):,} planted pairs"
    yield f"near_dedup: {false} of {len(copies):,} removed texts are not like the one that stays"
    if datatrove:
        sample, size = bench.slice(), bench.size(SLICE_MB)
        (scratch / "slice").mkdir()
        (scratch / "slice" / "a.jsonl").write_text("".join(json.dumps({"text": text}) + "\n" for text in sample))
        command = [datatrove, Path(__file__).with_name("datatrove_minhash.py"), scratch / "slice", scratch / "theirs"]
        theirs = float(subprocess.check_output(command, stderr=subprocess.DEVNULL).split()[-1]) / size
        yield f"datatrove MinHash on {size:.0f} MB: {theirs:.2f} CPU s/MB, {theirs / rate:.0f} times ours"


def floods(scratch: Path) -> Iterator[str]:
    for label, own in (("one template", 6), ("70% shared", 90)):
        template = " ".join(f"eray{n}" for n in range(300 - own))
        pages = [" ".join([template, *(f"{page}-{n}" for n in range(own))]) for page in range(200_000)]
        costs = [timed_clusters(corpus_of(pages[:size], scratch), scratch)[1] for size in (2_000, 20_000, 200_000)]
        yield (
            f"flood, {label}: {costs[1]:.2f} CPU s for 20,000 pages, {costs[1] / costs[0]:.1f} times that for 2,000; "
            f"200,000 cost {costs[2] / costs[1]:.1f} times more again"
        )


def start_up() -> Iterator[str]:
    def fastest(command: Sequence[str]) -> float:
        return min(timeit.repeat(lambda: subprocess.check_output(command), number=1, repeat=5))

    ours, theirs = fastest([*SOMALIWEB, "--help"]), fastest([sys.executable, "-c", "import datasets"])
    yield f"--help: {ours:.2f} s, {ours / theirs:.2f} of `import datasets`"


def whole_builds(bench: Bench, megabytes: int, baseline: Path | None, scratch: Path) -> Iterator[str]:
    """With two workers on two cores, so what CPU time falls short of twice the wall time had one core at work."""
    pythons = {"the baseline": str(baseline)} if baseline else {}
    for size, (label, python) in product((megabytes, PAPER_MB), (pythons | {"ours": sys.executable}).items()):
        wall, cpu = timed([python, *bench.command(size, 2)[1:]])
        command = [python, *bench.command(size, 2)[1:]]  # asking again clears the output folder and the cache
        cost, real_size = measure(command, bench.out / "work"), bench.size(size)
        yield (
            f"{label}, a whole build of {real_size:.0f} MB: {wall:.1f} s, {cpu / real_size:.4f} CPU s/MB, "
            f"{2 - cpu / wall:.0%} of the time on one core; in a second build, "
            f"{cost.wall:.1f} s, {cost.memory / 1e9:.2f} GB private, "
            f"work files {cost.disk / real_size / 1e6:.2f} times the text"
        )
    uses = interfaces.uses_of_a_build(bench.data, bench.out, bench.out, "hplt2-so:7", scratch)
    for label, use in chain([("`build` again, with nothing to do", command)], uses):
        cost = measure(use, scratch)
        yield f"{label}: {cost.wall:.1f} s, {cost.memory / 1e9:.2f} GB private"


def main(
    data: Annotated[Path, typer.Option(envvar="SOMALIWEB_TEST_DATA", help="Real text; see docs/development.md.")],
    megabytes: int = 300,
    folder: Annotated[Path, typer.Option(help="Keeps the generated text.")] = Path("build/bench"),
    datatrove: Annotated[Path | None, typer.Option(help="A Python that has datatrove.")] = None,
    baseline: Annotated[Path | None, typer.Option(help="A Python that has an earlier SomaliWeb.")] = None,
    only: Annotated[list[str] | None, typer.Option(help="stages, copies, small, clean or interfaces.")] = None,
    rounds: int = 3,
    full: Annotated[
        bool, typer.Option("--full", help="Whole builds at the paper's scale instead; allow 25 GB of disk.")
    ] = False,
) -> None:
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
    bench = Bench(data, folder)
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.absolute()) as name:
        scratch = Path(name)
        parts = {
            "stages": against_plain(bench, megabytes, rounds),
            "copies": chain(deduplication(bench, megabytes, datatrove, scratch), floods(scratch)),
            "small": interfaces.against_baseline(data, baseline, scratch) if baseline else iter(()),
            "clean": interfaces.clean_speed(data, datatrove, scratch),
            "interfaces": chain(start_up(), interfaces.every_interface(data, scratch)),
        }
        for part in (
            [whole_builds(bench, megabytes, baseline, scratch)] if full else map(parts.__getitem__, only or parts)
        ):
            for line in part:
                print(line, flush=True)
    shutil.rmtree(bench.out, ignore_errors=True)


if __name__ == "__main__":
    typer.run(main)
