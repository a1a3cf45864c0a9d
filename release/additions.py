"""What each source added to a corpus that no earlier source had."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from somaliweb.builder.run import PipelineRun


def additions(run: PipelineRun) -> list[dict[str, int]]:
    """For each input, documents and words. A released row is as long, so far, as the longest copy seen so far.

    So a row counts for the first source with a copy of it, and a later source's longer copy adds only words.
    An exact copy counts as long as the text that stayed in its place, which may be a later source's if that is curated.
    """
    corpus, stages = run.corpus, {stage.name: stage for stage in run.stages}
    exact, near = stages["exact_dedup"].removed, stages["near_dedup"].removed
    edited = stages["near_dedup"].input_files.table
    lengths = edited["n_words"].take(pc.index_in(exact["copy_of"], edited["id"])), edited["n_words"].take(near["row"])
    ids, kept = run.kept_copies
    rows = pc.index_in(kept, corpus.column("id"))
    copies = pa.concat_tables(
        pa.table({"row": rows.take(pc.index_in(lost["id"], ids)), "source": lost["source"], "words": words})
        for lost, words in zip((exact, near), lengths)
    ).drop_null()
    words, had, added = corpus.numbers("n_words"), np.zeros(len(corpus), np.int64), []
    for item in run.inputs:
        has = np.where(pc.equal(corpus.column("source"), item.source.name), words, had)
        own = copies.filter(pc.equal(copies["source"], item.source.name))
        np.maximum.at(has, own["row"].to_numpy(), own["words"].to_numpy())
        has = np.minimum(has, words)
        added.append({"documents": int(((has > 0) & (had == 0)).sum()), "words": int((has - had).sum())})
        had = has
    return added
