"""What a corpus build reads and which stages it runs."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from .columns import COLUMNS
from .edits.edits import check_rules
from .engine.corpus import Corpus
from .engine.store import Store, code_digest, digest, file_digest
from .engine.workers import Workers
from .errors import SomaliWebError
from .fetching import fetch_all
from .in_memory import clean
from .inputs.ingest import Ingested, documents_of, ingest, ingest_excluded, require_kept_columns
from .inputs.sources.download import is_remote
from .inputs.sources.source import Source, resolve, resolve_all
from .recipes.recipe import Recipe
from .recipes.source_settings import SourceSettings
from .run import PipelineRun, run_stages
from .signals.seed_model import Seed
from .stages import dialect
from .stages.block_list import BlockList
from .stages.curation import lost_keep_lists, marking_stages
from .stages.stages import NO_SEED, SIX_STAGES, make_stages, with_blocking

SEED_SOURCE, FLORES = "wikipedia-so", "flores200"
SAMPLE = Path(__file__).with_name("sample")


@dataclass(frozen=True)
class Plan:
    recipe: Recipe
    sources: Sequence[Source]
    quality_seed: Source | None
    exclude: Sequence[Source]
    until: str | None = None
    block: BlockList = field(default_factory=BlockList)
    keep: BlockList = field(default_factory=BlockList)

    @classmethod
    def make(
        cls,
        recipe: Recipe,
        sources: Sequence[str] = (),
        quality_seed: str | None = None,
        exclude: Sequence[str] = (),
        until: str | None = None,
        block: Sequence[str] = (),
        keep: Sequence[str] = (),
    ) -> "Plan":
        """Check what the user named, before any download or work."""
        if until not in (None, *SIX_STAGES):
            raise SomaliWebError(f"--until {until}: the stages are {', '.join(SIX_STAGES)}.")
        inputs = resolve_all(sources or recipe.sources, recipe.source)
        inputs = [replace(source, keep_columns=tuple(recipe.keep_columns)) for source in inputs]
        recipe = _with_catalogue_settings(recipe, inputs)
        taken = COLUMNS.keys() - {"genre"}  # the user's own labels may replace the model's
        for name in (name for name in recipe.keep_columns if name in taken or recipe.keep_columns.count(name) > 1):
            raise SomaliWebError(f"keep_columns: the release already has a column called {name}.")
        check_rules(recipe)
        lists = BlockList.read([*recipe.block, *block]), BlockList.read([*recipe.keep, *keep], "keep")
        if not inputs:
            raise SomaliWebError("Nothing to build: name a source, or list some under `sources` in the recipe.")
        excluded = resolve_all([*recipe.exclude, *exclude], recipe.source, is_corpus=False)
        downloads = not sources and any(is_remote(source.location) for source in inputs)
        if recipe.exclude_flores and downloads and all(source.name != FLORES for source in excluded):
            excluded.append(resolve(FLORES, recipe.source))
        named = {source.name: source for source in inputs}
        seed = named.get(quality_seed or SEED_SOURCE) or (
            resolve(quality_seed, recipe.source) if quality_seed else None
        )
        for name in recipe.source.keys() - {source.name for source in (*inputs, *excluded, seed) if source}:
            raise SomaliWebError(f"There are settings for a source {name}, but the sources are {', '.join(named)}.")
        # near_dedup uses a seed if there is one, and quality needs it.
        if until in SIX_STAGES[: SIX_STAGES.index("near_dedup" if seed else "quality")]:
            return cls(recipe, inputs, None, [], until, *lists)
        if not seed:
            raise SomaliWebError(
                "The quality stage compares documents with good Somali text, and none is among the sources. "
                f"Add --quality-seed {SEED_SOURCE} to download Wikipedia, or --quality-seed PATH."
            )
        return cls(recipe, inputs, seed, excluded, until, *lists)

    @property
    def all_sources(self) -> list[Source]:
        return [*self.sources, *self.exclude, *([self.quality_seed] if self.quality_seed else [])]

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
        rules = [rule.identity() for rule in self.recipe.rule]
        lists = [self.block.hashes, self.keep.hashes]
        return digest(code_digest(), self.recipe.model_dump(), rules, sources, len(self.sources), tagger, lists)

    def fetch(self, work: Path, others: Sequence[Source] = ()) -> None:
        """Before `run`, which would download each source only when it comes to it."""
        fetch_all([*self.all_sources, *others], work, self.recipe.language.dialect_model)

    def run(self, store: Store, workers: Workers) -> PipelineRun:
        recipe = self.recipe
        dialect_model = dialect.model_file(recipe.language.dialect_model) if recipe.language.dialect_model else None
        for source in self.all_sources:
            source.fingerprint()  # a file of an unknown format fails before the long work starts
        workers.warm_up = _warm_up
        inputs = [ingest(source, "source", store, workers) for source in self.sources]
        require_kept_columns(inputs)
        seed = self._seed(inputs, store)
        exclude = ingest_excluded(self.exclude, store)
        stages = make_stages(recipe, seed, exclude, dialect_model)
        names = list(SIX_STAGES[: SIX_STAGES.index(self.until or SIX_STAGES[-1]) + 1])
        if self.quality_seed:
            names.insert(names.index("near_dedup"), "signals")
        chosen = [*marking_stages(recipe, inputs, self.keep), *(stages[name] for name in names)]
        chosen = with_blocking(chosen, recipe, self.block.match(inputs))
        store.keep_only([*store.log, *SIX_STAGES, "signals", "tokenizer", *(stage.name for stage in chosen)])
        return run_stages(inputs, chosen, store, workers)

    def warnings(self, inputs: Sequence[Ingested]) -> list[str]:
        of_reading = [warning for item in inputs for warning in item.warnings]
        of_lists = filter(None, [self.block.warning(inputs), self.keep.warning(inputs)])
        return [*of_reading, *of_lists, *lost_keep_lists(self.sources, self.keep)]

    def _seed(self, inputs: Sequence[Ingested], store: Store) -> Seed:
        if not (source := self.quality_seed):
            return NO_SEED

        @cache
        def read() -> Corpus:
            return documents_of([item for item in inputs if item.source is source] or [ingest(source, "seed", store)])

        seed = Seed(source.fingerprint(), read)
        if not seed.is_studied(self.recipe):
            read()  # a bad file fails before the long work
        return seed


def _with_catalogue_settings(recipe: Recipe, inputs: Sequence[Source]) -> Recipe:
    """The stages and the card read these from the recipe, and a catalogue entry may give them too."""
    stated = dict(recipe.source)
    for source in inputs:
        if own := source.settings.model_dump(include={"curated", "genre", "min_words"}, exclude_none=True):
            stated[source.name] = stated.get(source.name, SourceSettings()).model_copy(update=own)
    return recipe.model_copy(update={"source": stated})


def _warm_up() -> None:
    """Kernels, tables and patterns are loaded once, and not by each worker."""
    list(clean((SAMPLE / "crawl.txt").read_text("utf-8").split("\n\n")))
