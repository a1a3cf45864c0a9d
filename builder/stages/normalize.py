"""Stage 2, where all editing of text happens: the edits run in order, and then the length is checked."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from somaliweb.builder.edits.boilerplate import span_cutting, spans
from somaliweb.builder.edits.edits import all_edits, apply_edits, first_edits, last_edits, without_cuts
from somaliweb.builder.edits.frame.edit import Edit, Edited, Masks, add_marks
from somaliweb.builder.edits.user_rules import RuleFailure
from somaliweb.builder.engine.corpus import Columns, Corpus, Files
from somaliweb.builder.engine.ledger import CUT_LINES
from somaliweb.builder.engine.runner import Runner
from somaliweb.builder.engine.verdict import CURATED, WITHHELD, Change, Limit, Verdict, is_curated
from somaliweb.builder.kernels.characters import count_words
from somaliweb.builder.kernels.texts import Texts, as_texts
from somaliweb.builder.recipes.recipe import Recipe

from .curation import MIN_WORDS, own_min_words

CHANGED, REMOVED = "changed:", "removed:"  # how the columns that mark an edit's work are named
SPAN_NUMBERS = pa.list_(pa.int32())
Step = Callable[[Recipe, Recipe, pa.Table], Columns]  # the build's recipe, and that of these documents


def for_books(recipe: Recipe) -> Recipe:
    """A book has no boilerplate or markup, and the rules for those would take its headings, verse and formulas."""
    uncut = without_cuts(recipe).normalize
    still = recipe.normalize.model_dump(include={"cut_foreign", "longest_run"})
    return recipe.model_copy(update={"normalize": uncut.model_copy(update=still)})


# A document's `editing` names one of these, which switches edits off for it.
EDITING: dict[str, Callable[[Recipe], Recipe]] = {"book": for_books, CURATED: without_cuts}


def judge(recipe: Recipe, corpus: Corpus, runner: Runner) -> Verdict:
    settings = recipe.normalize
    if not settings.cut_spans:
        edited = runner.map(partial(_by_editing, _all_but_spans, recipe), corpus, whole=True, beside=["editing"])
        verdict = _verdict(recipe, corpus, edited.stored)
    else:  # spans are learned from all the documents, between the first edits and the last
        halfway = runner.map(partial(_by_editing, _begin, recipe), corpus, whole=True, beside=["editing"])
        learned = spans.learn(halfway.stored, settings.span_min_pages, settings.span_min_share)
        halfway = Corpus(Files(halfway.files), halfway.rows)  # unmaps the files
        finish = partial(_by_editing, partial(_finish, span_cutting.Cutter(learned)), recipe)
        edited = runner.map(finish, halfway, whole=True, consume=True)
        verdict = _verdict(recipe, corpus, edited.stored)
        cuts = edited.stored["spans"]
        verdict.changes["spans_cut"] = Change(spans.SENTENCE, pc.list_value_length(cuts).to_numpy() > 0)
        pages = Counter(pc.list_flatten(cuts).to_pylist())
        if WITHHELD in corpus.columns:
            for span in pc.list_flatten(cuts.filter(corpus.column(WITHHELD))).to_pylist():
                del pages[span]
        verdict.findings["spans"] = [{**vars(learned[span]), "pages": count} for span, count in pages.most_common()]
    verdict.cut_lines = edited.stored["cut_lines"]
    verdict.stats = {name: int(change.where.sum()) for name, change in verdict.changes.items()}
    verdict.rewritten = edited.files
    return verdict


def apply_naming_failures(edits: Sequence[Edit], texts: Texts, recipe: Recipe, ids: Sequence[object]) -> Edited:
    try:
        return apply_edits(edits, texts, recipe.normalize)
    except RuleFailure as failure:
        raise failure.explained(ids[failure.row]) from failure.__cause__


def decide(
    recipe: Recipe, edits: Sequence[Edit], removed: Masks, words: np.ndarray, corpus: Corpus | None = None
) -> Verdict:
    """The `corpus` tells which documents are curated, and which have a source with its own `min_words`."""
    verdict = Verdict(len(words))
    if corpus and (is_blank := is_curated(corpus) & (words == 0)).any():
        verdict.remove("empty", "no text once repaired", is_blank)
    for edit in edits:
        for reason, sentence in edit.removals.items():
            verdict.remove(reason, sentence, removed[reason])
    least = max(recipe.normalize.min_words, 1)
    rule = f"fewer than {least} words once cleaned" if least > 1 else "no text once cleaned"
    is_short = words < least
    if corpus and MIN_WORDS in corpus.columns:
        rule += "".join(f"; in {name}, fewer than {max(own, 1)}" for name, own in own_min_words(recipe).items())
        is_short = words < np.maximum(corpus.numbers(MIN_WORDS), 1)
    verdict.columns["n_words"] = words
    verdict.remove("too_short", rule, is_short, words)
    verdict.limits["too_short"] = Limit("n_words", "under", least)
    return verdict


def _verdict(recipe: Recipe, corpus: Corpus, edited: pa.Table) -> Verdict:
    edits = all_edits(recipe)
    removed = {reason: edited[REMOVED + reason].to_numpy() for edit in edits for reason in edit.removals}
    verdict = decide(recipe, edits, removed, edited["n_words"].to_numpy(), corpus)
    for edit in edits:
        for name, sentence in edit.changes.items():
            verdict.changes[name] = Change(sentence, edited[CHANGED + name].to_numpy())
    return verdict


def _by_editing(step: Step, recipe: Recipe, batch: pa.Table) -> Columns:
    """The documents of each `editing` go through the step together, with the recipe as it is for them."""
    if batch["editing"].null_count == len(batch):
        return step(recipe, recipe, batch)
    names = batch["editing"].fill_null("").to_numpy()
    parts = [
        pa.table(step(recipe, EDITING[name](recipe) if name else recipe, batch.filter(names == name)))
        for name in np.unique(names)
    ]
    return _columns(pa.concat_tables(parts).take(np.argsort(np.argsort(names, kind="stable"))))


def _all_but_spans(recipe: Recipe, own: Recipe, batch: pa.Table) -> Columns:
    return _counted(_edited(all_edits, recipe, own, _columns(batch)))


def _begin(recipe: Recipe, own: Recipe, batch: pa.Table) -> Columns:
    columns = _edited(first_edits, recipe, own, _columns(batch))
    to_learn_from = columns["text"] if own.normalize.cut_spans else as_texts([""] * len(batch))
    return columns | spans.describe(batch["url"], to_learn_from)


def _finish(cutter: span_cutting.Cutter, recipe: Recipe, own: Recipe, batch: pa.Table) -> Columns:
    texts, cuts = cutter.cut(batch) if own.normalize.cut_spans else (batch["text"], [[]] * len(batch))
    columns = _columns(batch.drop_columns(spans.COLUMNS)) | {"text": texts, "spans": pa.array(cuts, SPAN_NUMBERS)}
    return _counted(_edited(last_edits, recipe, own, columns))


def _edited(edits_of: Callable[[Recipe], list[Edit]], recipe: Recipe, own: Recipe, columns: dict) -> dict:
    """After the edits of `own`. There is a column for each of the recipe's, so that all batches have the same."""
    texts, changed, removed, cut_lines = apply_naming_failures(
        edits_of(own), as_texts(columns["text"]), own, columns["id"]
    )
    edited = {"cut_lines": cut_lines or pa.nulls(len(texts), CUT_LINES)} | columns | {"text": texts}
    none = np.zeros(len(texts), bool)
    for edit in edits_of(recipe):
        add_marks(edited, {CHANGED + name: changed.get(name, none) for name in edit.changes})
        add_marks(edited, {REMOVED + name: removed.get(name, none) for name in edit.removals})
    return edited


def _counted(columns: dict) -> dict:
    return columns | {"n_words": count_words(columns["text"])}


def _columns(batch: pa.Table) -> dict:
    return dict(zip(batch.column_names, batch.columns))
