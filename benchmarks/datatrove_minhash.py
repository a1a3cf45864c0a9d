"""datatrove's MinHash deduplication with our shingles and bands. Prints its CPU seconds, imports aside.

Runs in an environment of its own: python datatrove_minhash.py FOLDER_OF_JSONL SCRATCH
"""

import sys
import time

from datatrove.executor import LocalPipelineExecutor
from datatrove.pipeline.dedup import minhash
from datatrove.pipeline.readers import JsonlReader
from datatrove.utils.word_tokenizers import load_word_tokenizer


def main(texts: str, scratch: str) -> None:
    config = minhash.MinhashConfig(n_grams=3, num_buckets=16, hashes_per_bucket=4)
    signatures, buckets, removals = (f"{scratch}/{name}" for name in ("signatures", "buckets", "removals"))
    steps = [
        ([JsonlReader(texts), minhash.MinhashDedupSignature(signatures, config, language="som")], 1),
        ([minhash.MinhashDedupBuckets(signatures, buckets, config=config)], config.num_buckets),
        ([minhash.MinhashDedupCluster(buckets, removals, config)], 1),
        ([JsonlReader(texts), minhash.MinhashDedupFilter(removals)], 1),
    ]
    load_word_tokenizer("som").word_tokenize("Soomaaliya waa dal.")
    started = time.process_time()
    for number, (pipeline, tasks) in enumerate(steps):
        LocalPipelineExecutor(pipeline, tasks=tasks, workers=1, logging_dir=f"{scratch}/logs{number}").run()
    print(time.process_time() - started)


if __name__ == "__main__":
    main(*sys.argv[1:])
