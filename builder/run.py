"""Some sources, and what some stages made of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from .engine.corpus import Corpus
from .engine.ledger import last_originals
from .engine.pipeline import Stage, StageResult, run_pipeline
from .engine.store import Store, code_digest, digest
from .engine.workers import Workers
from .errors import SomaliWebError
from .inputs.ingest import Ingested, require_records


@dataclass(frozen=True)
class PipelineRun:
    inputs: Sequence[Ingested]
    stages: Sequence[StageResult]
    corpus: Corpus
    key: str

    def stage(self, name: str) -> StageResult | None:
        return next((stage for stage in self.stages if stage.name == name), None)

    def require_documents(self, headline: str = "Every document was removed, so there is nothing to release.") -> None:
        if not len(self.corpus):
            lines = [
                f"  {stage.name} removed {count:,} from {source}: {stage.summary['rules'][reason]}"
                for stage in self.stages
                for source, reasons in stage.summary["removed"].items()
                for reason, count in reasons.items()
            ]
            raise SomaliWebError("\n".join([headline, *lines]))

    @cached_property
    def kept_copies(self) -> tuple[pa.ChunkedArray, pa.ChunkedArray]:
        """The ids of the copies, and of the released text in each one's place. A `copy_of` may be removed too."""
        links = pa.concat_tables(stage.removed.select(["id", "copy_of"]) for stage in self.stages)
        copies, originals = links.drop_null().columns
        kept = last_originals(copies, originals)
        return copies, pc.if_else(pc.is_in(kept, self.corpus.column("id")), kept, None)

    def describe_inputs(self) -> list[dict[str, Any]]:
        """For a manifest."""
        return [
            item.source.describe() | {key: item.stats[key] for key in ("records", "bytes", "unreadable")} | item.pages
            for item in self.inputs
        ]


def run_stages(inputs: Sequence[Ingested], stages: Sequence[Stage], store: Store, workers: Workers) -> PipelineRun:
    key = digest(code_digest(), [item.key for item in inputs])
    return PipelineRun(inputs, *run_pipeline(require_records(inputs), key, stages, store, workers))
