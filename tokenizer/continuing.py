"""More merges for a finished BPE, learned by the stock trainer.

The trainer starts from characters, so each old token is written as one. If `Ġdow lad da` are the tokens 7, 8 and 9,
it sees a word of three letters, and its merge of the first two is read back as `Ġdow` + `lad`.
"""

import json
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from tokenizers import Encoding, Tokenizer, models, trainers

FIRST_LETTER = 0x10000  # a million code points follow, and none is a surrogate
LONGEST_PIECE = 1000  # in tokens; one enormous piece stalls the trainer


class Bpe(NamedTuple):
    vocab: dict[str, int]
    merges: list[tuple[str, str]]


def continued(tokenizer: Tokenizer, batches: Iterable[list[str]], entries: int, most_joined: int) -> Bpe:
    """The tokenizer's model with so many more entries, or fewer if the text has too few pairs that occur twice."""
    # An added token may lie above the model's entries. It keeps its id only if the model lists it.
    vocab = dict(sorted(tokenizer.get_vocab(with_added_tokens=True).items(), key=lambda entry: entry[1]))
    merges = _merges_of(tokenizer)
    added = {token.content for token in tokenizer.get_added_tokens_decoder().values()}
    spelling = {FIRST_LETTER + number: token for token, number in vocab.items()}
    joiner = Tokenizer(models.BPE())
    trainer = trainers.BpeTrainer(
        vocab_size=len(vocab) + 2 * entries + 100,  # spare merges, since two may spell one token
        initial_alphabet=list(map(chr, spelling)),
        max_token_length=most_joined,
        min_frequency=2,
        show_progress=False,
    )
    joiner.train_from_iterator((_all_pieces(tokenizer, batch) for batch in batches), trainer)
    first = number = max(vocab.values()) + 1
    for pair in _merges_of(joiner):
        if number == first + entries:
            break
        left, right = (part.translate(spelling) for part in pair)
        if left in vocab and right in vocab and added.isdisjoint((left, right, left + right)):
            merges.append((left, right))
            if left + right not in vocab:
                vocab[left + right] = number
                number += 1
    return Bpe(vocab, list(dict.fromkeys(merges)))


def _merges_of(tokenizer: Tokenizer) -> list[tuple[str, str]]:
    return [(left, right) for left, right in json.loads(tokenizer.to_str())["model"]["merges"]]


def _all_pieces(tokenizer: Tokenizer, texts: list[str]) -> list[str]:
    """A text that recurs is encoded once, so single words are far quicker than documents."""
    counts = Counter(texts)
    encoded = tokenizer.encode_batch(list(counts), add_special_tokens=False)
    return [piece for text, count in zip(encoded, counts.values()) for piece in _pieces(text) * count]


def _pieces(text: Encoding) -> list[str]:
    """The stretches within which tokens may join, a letter for each token."""
    pieces: dict[int | None, list[str]] = {}
    for number, piece in zip(text.ids, text.word_ids):
        pieces.setdefault(piece, []).append(chr(FIRST_LETTER + number))
    return ["".join(letters) for letters in pieces.values() if 1 < len(letters) <= LONGEST_PIECE]
