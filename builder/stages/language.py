"""Stage 3: only Somali stays."""

from collections import Counter
from functools import partial
from pathlib import Path

import pyarrow as pa

from ..corpus import Columns, Corpus, Runner
from ..identifiers import identify_with_cld2, identify_with_langdetect
from ..recipe import Language
from ..store import file_digest
from . import dialect
from .verdict import Verdict


def judge(settings: Language, seed: int, dialect_model: Path | None, corpus: Corpus, runner: Runner) -> Verdict:
    seen = runner.map(partial(_identify, settings, seed, dialect_model), corpus)
    languages, confidence = seen.numbers("language"), seen.numbers("lang_conf")
    least = settings.min_confidence
    verdict = Verdict(len(corpus))
    verdict.remove(
        "not_somali", f"{settings.identifier} sees another language, or none (un)", languages != "so", languages
    )
    verdict.remove("partly_somali", f"lang_conf under {least}", confidence < least, confidence)
    verdict.notes = {"lang_conf": confidence, "dialect_tag": seen.column("dialect_tag")}
    verdict.facts["other_languages"] = dict(Counter(languages[languages != "so"]).most_common())
    if dialect_model:
        verdict.facts["tagger"] = {"sha256": file_digest(dialect_model), **dialect.describe(dialect_model)}
    return verdict


def _identify(settings: Language, seed: int, dialect_model: Path | None, batch: pa.Table) -> Columns:
    texts = batch["text"].cast(pa.large_binary()).to_numpy()
    identify = identify_with_cld2 if settings.identifier == "cld2" else partial(identify_with_langdetect, seed=seed)
    guesses = [identify(text) for text in texts]
    tags = [dialect.tag(dialect_model, text.decode()) if dialect_model else None for text in texts]
    return {
        "language": pa.array([guess.language for guess in guesses], pa.string()),
        "lang_conf": pa.array([round(guess.somali, 4) for guess in guesses], pa.float64()),
        "dialect_tag": pa.array(tags, pa.string()),
    }
