"""The longest documents that a rule removed. They are chosen by their sizes, so few texts are read."""

from collections.abc import Iterator, Mapping

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from somaliweb.builder.engine.pipeline import StageResult
from somaliweb.builder.run import PipelineRun

from .passages import few_lines, telling_excerpt
from .removal_samples import masked_near
from .sampling import LARGEST, Row, among, coded, greatest, largest_and_one_of_each

REACH = 6000  # characters from a text's start, in which its excerpt is sought


def largest_removals(run: PipelineRun, hidden: pa.Array, measures: Mapping[str, str]) -> list[Row]:
    """Copies are left out, as their text is not lost. `measures` names what each reason's value is."""
    found = [row for stage in run.stages for row in _candidates(stage, hidden)]
    rows = largest_and_one_of_each(found)
    for row in rows:
        row["measure"] = measures.get(row["reason"], "found")
        row["text"] = few_lines(telling_excerpt(masked_near(row["text"], reach=REACH), row["reason"], row["measure"]))
    return rows


def _candidates(stage: StageResult, hidden: pa.Array) -> Iterator[Row]:
    entries = stage.removed
    may_show = entries["copy_of"].is_null().to_numpy() & ~among(entries["id"], hidden)
    if not may_show.any():
        return
    texts = stage.input_files.table["text"]
    sizes = pc.binary_length(texts).to_numpy()[entries["row"].to_numpy()] * may_show
    reasons = coded(entries["reason"])
    of_each = [greatest(sizes * (reasons == reason), 2) for reason in np.unique(reasons)]
    for number in np.unique(np.concatenate([greatest(sizes, 2 * LARGEST), *of_each])):
        (row,) = entries.slice(number, 1).to_pylist()
        text = texts[row["row"]].as_py()
        if words := len(text.split()):
            yield row | {"text": text, "words": words, "rules": [row["reason"]]}
