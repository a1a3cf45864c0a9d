"""A before and an after for each edit. The edits are run again on the samples, so that each shows its own work."""

import re
from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from somaliweb.builder.edits.edits import first_edits
from somaliweb.builder.edits.masking.contacts import KINDS
from somaliweb.builder.edits.raw_masking import mask_raw
from somaliweb.builder.engine.pipeline import StageResult
from somaliweb.builder.kernels.texts import as_texts
from somaliweb.builder.recipes.recipe import Recipe

from .passages import excerpt_around
from .removal_samples import LONGEST, text_of
from .sampling import Row, among, coded, from_each_source, read_rows
from .word_diff import hunks

SAMPLES = 2
MARGIN = 2000  # around a change, for masking to read
PLACEHOLDERS = {kind.edit: kind.placeholder for kind in KINDS}


def edit_samples(normalize: StageResult, ledger: Path, recipe: Recipe, hidden: pa.Array) -> list[Row]:
    """Each has an `id`, its `edit`, and either `pieces` or, where the change is in a contact, only the `text` after."""
    if not (rows := _draw(ledger, recipe, hidden)):
        return []
    _edit_again(rows, normalize, recipe)
    texts = mask_raw([text for row in rows for text in _near_change(row)])
    return [_sample(row, before, after) for row, before, after in zip(rows, texts[::2], texts[1::2])]


def _sample(row: Row, before: str, after: str) -> Row:
    sample = {"id": row["id"], "edit": row["edit"], "pieces": None, "text": None}
    shown = 4 * MARGIN  # not the end of what was masked, which may stop inside a contact
    if row["edit"] not in PLACEHOLDERS and (pieces := next(hunks(before[:shown], after[:shown], context=8), None)):
        return sample | {"pieces": pieces[:7]}
    return sample | {"text": excerpt_around(after, max(after.find(PLACEHOLDERS.get(row["edit"], "<")), 0))}


def _draw(ledger: Path, recipe: Recipe, hidden: pa.Array) -> list[Row]:
    table = pq.read_table(ledger, columns=["id", "source", "edits"])
    edits, sources, may_show = table["edits"].combine_chunks(), coded(table["source"]), ~among(table["id"], hidden)
    names, owners = edits.flatten().dictionary_encode(), pc.list_parent_indices(edits).to_numpy()
    early = pa.array([name for edit in first_edits(recipe) for name in edit.changes])
    is_late, codes = ~among(names.dictionary, early), names.indices.to_numpy()
    late_edits = np.bincount(owners[is_late[codes]], minlength=len(table))
    drawn = []
    for code, name in enumerate(names.dictionary.to_pylist()):
        rows = owners[(codes == code) & may_show[owners]]
        if is_late[code] and len(rows):  # the late edits are seen together, so the fewer the clearer
            rows = rows[late_edits[rows] == late_edits[rows].min()]
        drawn += [(name, row) for row in from_each_source(rows, sources, SAMPLES)]
    return [row | {"edit": name} for (name, _), row in zip(drawn, read_rows(ledger, [row for _, row in drawn]))]


def _edit_again(rows: Sequence[Row], normalize: StageResult, recipe: Recipe) -> None:
    """Spans need the whole corpus and a user's function should run once, so their result is read from the stage."""
    texts = as_texts([row["text"][:LONGEST] for row in rows])
    for edit in first_edits(recipe):
        before, texts = texts, edit.apply(texts, recipe.normalize).texts
        for number, row in enumerate(rows):
            # Names recur. A contact that is not found here may lie further on, in the stage's result.
            is_first = "pair" not in row and row["edit"] not in PLACEHOLDERS
            if row["edit"] in edit.changes and (is_first or before[number] != texts[number]):
                row["pair"] = before[number].as_py(), texts[number].as_py()
    for number, row in enumerate(rows):
        if "pair" not in row:
            final = text_of(row["id"], normalize.rewritten)
            row["pair"] = texts[number].as_py(), final if row["edit"] in PLACEHOLDERS else final[:LONGEST]


def _near_change(row: Row) -> list[str]:
    """Both texts around their first difference. It is masked with its margins, and shown without them."""
    before, after = row["pair"]
    if placeholder := PLACEHOLDERS.get(row["edit"]):
        at = max(after.find(placeholder), 0)
        return ["", after[max(at - MARGIN, 0) : at + MARGIN]]
    words = [list(re.finditer(r"\S+", text)) for text in (before, after)]
    same = next((n for n, (old, new) in enumerate(zip_longest(*words)) if not (old and new and old[0] == new[0])), 0)
    first, texts = max(same - 60, 0), []
    shared_end = _shared_end(words[0][same:], words[1][same:])
    for text, own in zip((before, after), words):
        last = len(own) - max(shared_end - 60, 0)
        texts.append(text[own[first].start() : own[last - 1].end()][: 5 * MARGIN] if own else "")
    return texts


def _shared_end(*words: list[re.Match[str]]) -> int:
    pairs = list(zip(*map(reversed, words)))
    return next((n for n, (old, new) in enumerate(pairs) if old[0] != new[0]), len(pairs))
