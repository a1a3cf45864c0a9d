"""SomaliWeb as a `datasets` builder. `somaliweb build` makes one, and calls `save_release`."""

import tempfile
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any, ClassVar

import datasets
from datasets.exceptions import DatasetGenerationError
from filelock import FileLock

from somaliweb.builder.columns import column_types, take_rows
from somaliweb.builder.engine.corpus import Corpus
from somaliweb.builder.engine.store import Store
from somaliweb.builder.engine.workers import Workers
from somaliweb.builder.errors import SomaliWebError, SomaliWebWarning
from somaliweb.builder.inputs.sources import objects
from somaliweb.builder.inputs.sources.source import NAME, resolve
from somaliweb.builder.plan import Plan
from somaliweb.builder.recipes.recipe import BUILT_IN, load_recipe
from somaliweb.builder.run import PipelineRun
from somaliweb.builder.stages.split import SPLITS, splits_of
from somaliweb.release.build import Build, build

Location = str | PathLike[str]
Input = Location | Iterable[Any]  # or a Dataset, a DataFrame, or a list of strings or of dicts


class SomaliWebV1(datasets.GeneratorBasedBuilder):
    """`sources` maps names to inputs, or lists what `somaliweb build` takes. Without it, the recipe's are fetched.

    `recipe` is a TOML file, and `settings` changes the recipe, as in `{"normalize.min_words": 30}`.
    `block` is a file of domains, URLs and ids to keep out, or several. `keep` is one of documents to treat as curated.
    `until` names the last stage to run, for a preview that `save_release` writes.
    """

    BUILDER_CONFIGS: ClassVar = [datasets.BuilderConfig(name=name, version="1.0.0") for name in BUILT_IN]
    DEFAULT_CONFIG_NAME = "default"

    def __init__(
        self,
        config_name: str | None = None,
        sources: Mapping[str, Input | None] | Sequence[Location] | None = None,
        quality_seed: Input | None = None,
        exclude: Location | Sequence[Input] = (),
        settings: Mapping[str, Any] | None = None,
        workers: int | None = None,
        *,
        recipe: Location | None = None,
        block: Location | Sequence[Location] = (),
        keep: Location | Sequence[Location] = (),
        scheduler: str | None = None,
        until: str | None = None,
        **builder_options: Any,
    ) -> None:
        chosen = load_recipe(str(recipe or config_name or "default"), settings)
        self.plan = Plan.make(
            chosen,
            [] if sources is None else self._specs(sources),
            None if quality_seed is None else self._place("quality-seed", quality_seed),
            [self._place(f"excluded-{number}", rows) for number, rows in enumerate(_several(exclude))],
            until,
            [str(file) for file in _several(block)],
            [str(file) for file in _several(keep)],
        )
        self.workers, self.scheduler = workers, scheduler
        # Without `hash`, datasets would serve its cache after a file, a setting or the code has changed.
        super().__init__(config_name=chosen.base, hash=self.plan.identity(), **builder_options)

    def save_release(self, out: Location, tokenizer: Location | None = None, flores: Location | None = None) -> Build:
        """Write the release with its tokenizer and card, the ledgers and the report into `out`.

        `tokenizer` names one to keep, in place of training one. `flores` is FLORES-200, to measure it on.
        """
        kept_tokenizer = str(tokenizer) if tokenizer else None
        flores_source = resolve(str(flores)) if flores else None
        with Workers(self.workers, self.scheduler) as workers:
            return build(self.plan, self._run_stages, Path(out).expanduser(), workers, flores_source, kept_tokenizer)

    def _run_stages(self, store: Store, workers: Workers) -> PipelineRun:
        """The six stages measure with batched `Dataset.map`, and remove with batched `Dataset.filter`."""
        run = self.plan.run(store, workers)
        for warning in self.plan.warnings(run.inputs):
            warnings.warn(warning, SomaliWebWarning, stacklevel=1)
        return run

    def _info(self) -> datasets.DatasetInfo:
        features = {name: datasets.Value(dtype) for name, dtype in column_types(self.plan.recipe).items()}
        description = "Somali web text, cleaned by the method of arXiv:2605.18232."
        return datasets.DatasetInfo(description, features=datasets.Features(features))

    def _split_generators(self, dl_manager: datasets.DownloadManager) -> list[datasets.SplitGenerator]:
        if self.plan.until:
            raise SomaliWebError(f"A build that stops after {self.plan.until} has no rows. Use save_release.")
        return [datasets.SplitGenerator(name, {"split": name}) for name in SPLITS]

    def _generate_examples(self, split: str) -> Iterator[tuple[str, dict[str, Any]]]:
        corpus, columns = self._corpus, list(column_types(self.plan.recipe))
        for positions in corpus.batches(splits_of(corpus).get(split, corpus.rows[:0])):
            for row in take_rows(corpus, positions, columns).to_pylist():
                yield row["id"], row

    @cached_property
    def _corpus(self) -> Corpus:
        """The first split that is read runs the stages. Builders of one config share their results."""
        work = Path(self._cache_dir_root) / self.dataset_name / f"{self.config.name}-work"
        work.mkdir(parents=True, exist_ok=True)
        with FileLock(work / "lock"), Workers(self.workers, self.scheduler) as workers:
            self.plan.fetch(work)
            run = self._run_stages(Store(work), workers)
            run.require_documents()
            run.corpus.stored.validate()  # mapped now, the files outlast another builder's run
        return run.corpus

    def _download_and_prepare(self, *args: Any, **kwargs: Any) -> None:
        try:
            super()._download_and_prepare(*args, **kwargs)
        except DatasetGenerationError as wrapper:
            raise wrapper.__cause__ or wrapper from None
        splits = self.info.splits or {}
        for name in [name for name, split in splits.items() if not split.num_examples]:
            del splits[name]  # datasets cannot load an empty one

    def __getstate__(self) -> dict[str, Any]:
        """For a data loader's processes. Each finds the stages' results on disk."""
        return {name: value for name, value in vars(self).items() if name not in ("_corpus", "_saved_inputs")}

    def _specs(self, sources: Any) -> list[str]:
        if isinstance(sources, list | tuple) and all(map(_is_location, sources)):
            return list(map(str, sources))
        if not isinstance(sources, Mapping) or not all(map(NAME.fullmatch, map(str, sources))):
            raise SomaliWebError('sources must map plain names to inputs, as in {"mine": dataset}, or list paths.')
        return [name if rows is None else f"{name}={self._place(name, rows)}" for name, rows in sources.items()]

    def _place(self, name: str, rows: Input) -> str:
        is_file = isinstance(rows, str | PathLike)
        return str(rows if is_file else objects.save(name, rows, Path(self._saved_inputs.name)))

    @cached_property
    def _saved_inputs(self) -> tempfile.TemporaryDirectory:
        return tempfile.TemporaryDirectory(prefix="somaliweb-")  # it ends with the builder


def _is_location(given: Any) -> bool:
    """Not a document, as in a list of texts that was given no name."""
    return isinstance(given, PathLike) or (isinstance(given, str) and given.count(" ") < 25 and "\n" not in given)


def _several(given: Location | Sequence[Any]) -> Sequence[Any]:
    return [given] if isinstance(given, str | PathLike) else given
