"""SomaliWeb as a `datasets` builder. It runs the same pipeline as `somaliweb build`."""

from collections.abc import Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, ClassVar

import datasets
import numpy as np
from filelock import FileLock

from somaliweb.builder.corpus import Corpus
from somaliweb.builder.plan import COLUMNS, Plan
from somaliweb.builder.recipe import BUILT_IN, load_recipe
from somaliweb.builder.stages.split import splits_of
from somaliweb.builder.store import Store
from somaliweb.builder.workers import default_workers

Location = str | PathLike[str]


class SomaliWebV1(datasets.GeneratorBasedBuilder):
    """`sources` maps names to paths (None for a catalogue entry's own place); without it, the recipe's are fetched.

    `settings` changes the recipe, as in `{"normalize.min_words": 30}`.
    """

    BUILDER_CONFIGS: ClassVar = [datasets.BuilderConfig(name=name, version="1.0.0") for name in BUILT_IN]
    DEFAULT_CONFIG_NAME = "default"

    def __init__(
        self,
        config_name: str | None = None,
        sources: Mapping[str, Location | None] | None = None,
        quality_seed: Location | None = None,
        exclude: Sequence[Location] = (),
        settings: Mapping[str, Any] | None = None,
        workers: int | None = None,
        **builder_options: Any,
    ) -> None:
        specs = [f"{name}={location}" if location else name for name, location in (sources or {}).items()]
        recipe = load_recipe(config_name or "default", settings)
        self.plan = Plan.make(recipe, specs, str(quality_seed) if quality_seed else None, list(map(str, exclude)))
        self.workers = workers or default_workers()
        # Without `hash`, datasets would serve its cache after a file, a setting or the code has changed.
        super().__init__(config_name=config_name, hash=self.plan.identity(), **builder_options)

    def _info(self) -> datasets.DatasetInfo:
        features = datasets.Features({name: datasets.Value(dtype) for name, dtype in COLUMNS.items()})
        return datasets.DatasetInfo("Somali web text, cleaned by the method of arXiv:2605.18232.", features=features)

    def _download_and_prepare(self, *args: Any, **kwargs: Any) -> None:
        self.work = Path(self._cache_dir_root) / self.dataset_name / f"{self.config.name}-work"
        self.work.mkdir(parents=True, exist_ok=True)
        with FileLock(self.work / "lock"):  # builders of one config share their stages' results
            super()._download_and_prepare(*args, **kwargs)

    def _split_generators(self, dl_manager: datasets.DownloadManager) -> list[datasets.SplitGenerator]:
        outcome = self.plan.run(Store(self.work), self.workers)  # only then is it known whether a split is empty
        outcome.require_documents()
        splits = splits_of(outcome.corpus)
        return [
            datasets.SplitGenerator(name, {"corpus": outcome.corpus, "rows": rows}) for name, rows in splits.items()
        ]

    def _generate_examples(self, corpus: Corpus, rows: np.ndarray) -> Iterator[tuple[str, dict[str, Any]]]:
        for run in corpus.runs(rows):
            for row in corpus.take(run, list(COLUMNS)).to_pylist():
                yield row["id"], row
