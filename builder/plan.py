"""What a corpus build reads and which stages it runs."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from .errors import SomaliWebError
from .ingest import Ingested, documents_of, ingest, ingest_excluded
from .pipeline import Outcome, Stage, run_stages
from .recipe import Recipe
from .sources.download import is_remote
from .sources.source import Source, resolve, resolve_all
from .stages import dialect, exact_dedup, language, near_dedup, normalize, quality, split
from .store import Store, code_digest, digest, file_digest

STAGES = ("exact_dedup", "normalize", "language", "near_dedup", "quality", "split")
SEED_SOURCE, FLORES = "wikipedia-so", "flores200"
COLUMNS = {
    "id": "string",
    "text": "string",
    "source": "string",
    "url": "string",
    "n_words": "int64",
    "quality_score": "float64",
    "lang_conf": "float64",
    "dialect_tag": "string",
    "cluster_size": "int64",
}


@dataclass(frozen=True)
class Plan:
    recipe: Recipe
    sources: Sequence[Source]
    seed: Source | None
    exclude: Sequence[Source]
    until: str | None = None

    @classmethod
    def make(
        cls,
        recipe: Recipe,
        sources: Sequence[str] = (),
        quality_seed: str | None = None,
        exclude: Sequence[str] = (),
        until: str | None = None,
    ) -> "Plan":
        """Check what the user named, before any download or work."""
        if until not in (None, *STAGES):
            raise SomaliWebError(f"--until {until}: the stages are {', '.join(STAGES)}.")
        inputs = resolve_all(sources or recipe.sources, recipe.source)
        if not inputs:
            raise SomaliWebError("Nothing to build: name a source, or list some under `sources` in the recipe.")
        excluded = resolve_all([*recipe.exclude, *exclude], recipe.source, unique_names=False)
        downloads = not sources and any(is_remote(source.location) for source in inputs)
        if recipe.exclude_flores and downloads and all(source.name != FLORES for source in excluded):
            excluded.append(resolve(FLORES, recipe.source))
        named = {source.name: source for source in inputs}
        seed = named.get(quality_seed or SEED_SOURCE) or (
            resolve(quality_seed, recipe.source) if quality_seed else None
        )
        for name in recipe.source.keys() - {source.name for source in (*inputs, *excluded, seed) if source}:
            raise SomaliWebError(f"There are settings for a source {name}, but the sources are {', '.join(named)}.")
        if until in STAGES[: STAGES.index("quality")]:
            return cls(recipe, inputs, None, [], until)
        if not seed:
            raise SomaliWebError(
                "The quality stage compares documents with good Somali text, and none is among the sources. "
                f"Add --quality-seed {SEED_SOURCE} to download Wikipedia, or --quality-seed PATH."
            )
        return cls(recipe, inputs, seed, excluded, until)

    @property
    def all_sources(self) -> list[Source]:
        return [*self.sources, *self.exclude, *([self.seed] if self.seed else [])]

    def identity(self) -> str:
        """A digest of all that the rows depend on. It downloads nothing: a remote source counts by its address."""
        sources = [
            [source.name, source.location, source.settings.model_dump()]
            if is_remote(source.location)
            else source.fingerprint()
            for source in self.all_sources
        ]
        model = Path(self.recipe.language.dialect_model).expanduser()
        tagger = model.is_file() and file_digest(model)
        return digest(code_digest(), self.recipe.model_dump(), sources, len(self.sources), tagger)

    def run(self, store: Store, workers: int) -> Outcome:
        recipe = self.recipe
        dialect_model = dialect.model_file(recipe.language.dialect_model) if recipe.language.dialect_model else None
        for source in self.all_sources:
            source.fingerprint()  # every download fails or succeeds before the long work starts
        inputs = [ingest(source, "source", store) for source in self.sources]
        seed = self._ingest_seed(inputs, store)
        exclude = ingest_excluded(self.exclude, store)
        store.keep_only([*store.log, *STAGES, "tokenizer"])
        stages = [
            Stage("exact_dedup", exact_dedup.judge),
            Stage("normalize", partial(normalize.judge, recipe.normalize), recipe.normalize.model_dump()),
            Stage(
                "language",
                partial(language.judge, recipe.language, recipe.seed, dialect_model),
                [
                    recipe.language.model_dump(exclude={"dialect_model"}),
                    recipe.seed if recipe.language.identifier == "langdetect" else None,
                    dialect_model and file_digest(dialect_model),
                ],
            ),
            Stage(
                "near_dedup",
                partial(near_dedup.judge, recipe.near_dedup, recipe.seed),
                [recipe.near_dedup.model_dump(), recipe.seed],
            ),
            Stage(
                "quality",
                partial(quality.judge, recipe, documents_of(seed), documents_of(exclude)),
                [recipe.quality.model_dump(), [item.key for item in seed], [item.key for item in exclude]],
            ),
            Stage("split", partial(split.judge, recipe.split, recipe.seed), recipe.split.model_dump()),
        ]
        return run_stages(inputs, stages[: STAGES.index(self.until or STAGES[-1]) + 1], store, workers)

    def _ingest_seed(self, inputs: Sequence[Ingested], store: Store) -> list[Ingested]:
        if not self.seed:
            return []
        return [item for item in inputs if item.source is self.seed] or [ingest(self.seed, "seed", store)]
