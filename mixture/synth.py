"""A synthetic part: ask for it, and keep the replies that pass the builder's rules."""

import json
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from ..builder.corpus import Columns, Corpus, Runner
from ..builder.errors import SomaliWebError
from ..builder.ingest import ingest
from ..builder.kernels import hashing
from ..builder.kernels.texts import as_texts
from ..builder.pipeline import Outcome, Stage, run_stages
from ..builder.recipe import Quality, load_recipe
from ..builder.sources.files import SYNTH_ROWS
from ..builder.sources.source import resolve
from ..builder.stages import exact_dedup, fluency, language, near_dedup, normalize
from ..builder.stages.verdict import Verdict
from ..builder.store import Store, code_digest
from ..release.folder import claim, drafting
from ..release.write import copy_ledgers
from .asking import Server, ask, read_journal
from .mix import LIGHT_CLEANING, SYNTHETIC
from .prompts import Prompt

JOURNAL = "replies.jsonl"
UNFINISHED = ("length", "content_filter")
Replies = Mapping[str, Mapping[str, Any]]


class Synthesis(NamedTuple):
    outcome: Outcome | None  # of every reply in the folder, if it has any
    unanswered: int
    errors: list[str]


def synthesize(kind: str, prompts: Sequence[Prompt], server: Server, out: Path) -> Synthesis:
    if not server.endpoint.startswith(("http://", "https://")):
        raise SomaliWebError("--endpoint must be a URL, such as http://127.0.0.1:8080/v1.")
    with claim(out, f"synth {kind}"):
        finished = read_journal(out / JOURNAL)
        errors = ask(server, [prompt for prompt in prompts if prompt.id not in finished], out / JOURNAL)
        replies = dict(sorted(read_journal(out / JOURNAL).items()))  # whatever order they came in
        outcome = _judge(kind, replies, Store(out / "work")) if replies else None
        if outcome:
            with drafting(out) as draft:
                _write_accepted(outcome.corpus, replies, draft / SYNTH_ROWS)
                copy_ledgers(outcome, draft / "removed")
    return Synthesis(outcome, sum(prompt.id not in replies for prompt in prompts), errors)


def _judge(kind: str, replies: Replies, store: Store) -> Outcome:
    store.folder.mkdir(exist_ok=True)
    (store.folder / JOURNAL).write_text("".join(json.dumps(reply) + "\n" for reply in replies.values()))
    recipe = load_recipe("default", LIGHT_CLEANING)
    stages = [
        Stage("normalize", partial(normalize.judge, recipe.normalize)),
        # Language comes before completeness: more tokens would not help a model that writes no Somali.
        Stage("language", partial(language.judge, recipe.language, recipe.seed, None)),
        Stage("finished", partial(_drop_unfinished, replies), code_digest(Path(__file__).parent)),
        Stage("repetition", partial(_drop_repetitive, recipe.quality)),
        Stage("exact_dedup", exact_dedup.judge),
        Stage("near_dedup", partial(near_dedup.judge, recipe.near_dedup, recipe.seed)),
    ]
    return run_stages([ingest(resolve(f"{kind}={store.folder / JOURNAL}"), "replies", store)], stages, store, 1)


def _reply_to(document: str, replies: Replies) -> Mapping[str, Any]:
    return replies[document.partition(":")[2]]


def _drop_unfinished(replies: Replies, corpus: Corpus, _runner: Runner) -> Verdict:
    endings = [str(_reply_to(document, replies)["finish"]) for document in corpus.column("id").to_pylist()]
    verdict = Verdict(len(corpus))
    verdict.remove("cut_off", "the server cut the reply off", np.isin(endings, UNFINISHED), endings)
    return verdict


def _repetition(batch: pa.Table) -> Columns:
    return {"repetition": fluency.repetition(hashing.bare_words(as_texts(batch["text"]))).round(4)}


def _drop_repetitive(settings: Quality, corpus: Corpus, runner: Runner) -> Verdict:
    verdict = Verdict(len(corpus))
    fluency.remove_repetitive(verdict, runner.map(_repetition, corpus).numbers("repetition"), settings.max_repetition)
    return verdict


def _write_accepted(corpus: Corpus, replies: Replies, path: Path) -> None:
    with path.open("w", encoding="utf-8") as file:
        for run in corpus.runs(np.arange(len(corpus))):
            for row in corpus.take(run, ["id", "text"]).to_pylist():
                reply = _reply_to(row["id"], replies)
                origin = {"source": SYNTHETIC + reply["model"], "model": reply["model"], "prompt_id": reply["id"]}
                file.write(json.dumps({"id": reply["id"], "text": row["text"], **origin}, ensure_ascii=False) + "\n")
