"""Merges that cross spaces, learned by the stock trainer and stored as stock BPE.

Each token is written as one private-use character, so that a phrase looks like a word to the trainer.
"""

import json
from collections.abc import Iterable

from tokenizers import Tokenizer, models, trainers

from .splitting import PHRASES, bytes_within

PRIVATE_USE = 0xF0000
MOST_TOKENS_JOINED = 6


def add_superwords(tokenizer: Tokenizer, batches: Iterable[list[str]], vocab_size: int) -> None:
    tokenizer.pre_tokenizer = bytes_within(PHRASES)
    model = json.loads(tokenizer.to_str())["model"]
    vocab, merges = model["vocab"], [tuple(pair) for pair in model["merges"]]
    spelling = {PRIVATE_USE + number: token for token, number in vocab.items()}
    joiner = Tokenizer(models.BPE())
    trainer = trainers.BpeTrainer(
        vocab_size=2 * vocab_size - len(vocab),  # spare merges, since two may spell one token
        initial_alphabet=list(map(chr, spelling)),
        max_token_length=MOST_TOKENS_JOINED,
        min_frequency=2,
        show_progress=False,
    )
    phrases = (
        [p for text in tokenizer.encode_batch(batch) for p in _phrases(text.ids, text.word_ids)] for batch in batches
    )
    joiner.train_from_iterator(phrases, trainer)
    for pair in json.loads(joiner.to_str())["model"]["merges"]:
        if len(vocab) == vocab_size:
            break
        left, right = (part.translate(spelling) for part in pair)
        vocab.setdefault(left + right, len(vocab))
        merges.append((left, right))
    tokenizer.model = models.BPE(vocab, list(dict.fromkeys(merges)))


def _phrases(ids: list[int], phrase_numbers: list[int | None]) -> list[str]:
    phrases: dict[int | None, list[str]] = {}
    for number, phrase in zip(ids, phrase_numbers):
        phrases.setdefault(phrase, []).append(chr(PRIVATE_USE + number))
    return ["".join(tokens) for tokens in phrases.values() if len(tokens) > 1]
