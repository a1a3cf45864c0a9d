"""Each kernel equals its plain twin."""

import hashlib
import os
import subprocess
import sys
import weakref
from itertools import accumulate, chain

import ftfy
import numpy as np
from datasketch import MinHash
from ftfy import badness
from hypothesis import given, settings
from hypothesis import strategies as st

from somaliweb.builder.edits.characters.repair import repair
from somaliweb.builder.edits.frame.tidying import sentences, tidy
from somaliweb.builder.engine.hash_index import HashIndex, distinct_numbers
from somaliweb.builder.kernels import byte_flags as masks
from somaliweb.builder.kernels import characters, gaps, hashing, lines, plain, sets, similarity, suspects
from somaliweb.builder.kernels.patterns import FEW_TEXTS, matching, matching_in_bulk
from somaliweb.builder.kernels.sentences import hash_openings, split_sentences
from somaliweb.builder.kernels.string_search import Signs
from somaliweb.builder.kernels.texts import Ragged, as_texts, excerpts, rewrite, splice, utf8

AWKWARD = [*"aaAb  \n.!…\"')İΣσςȺé\u0301\xa0\x1c\x85\u2028\0😀\U0002f800", "aaaa", ". ", " waa "]
TEXT = st.lists(st.sampled_from(AWKWARD) | st.characters(codec="utf-8"), max_size=40).map("".join)
BATCH = st.lists(TEXT, max_size=5)
ODD = sorted({char for char in badness.BADNESS_RE.pattern if not char.isascii()})
DAMAGE = ["&amp;", "&#39;", "&", ";", "<", "\n", "\r", " ", "a", "â€™", "Ã©", "’", "“", "ﬁ", "Ａ", "\x1b[0m", "ᄀ", "ᅡ"]
DAMAGE += [" waa dal weyn oo qurux badan. ", " a a a a a a a a a a ", " ~^~ ", "Ã ", "Â ", "＆", "amp;", "\x1b["]
DAMAGED = st.lists(st.sampled_from(DAMAGE) | st.sampled_from(ODD) | TEXT, max_size=8).map("".join)


def batch_of(texts):
    return as_texts(["before", *texts, "after"])[1:-1]  # a slice, as `map` hands them out


def same_pattern(values, items):
    """Whether hashes are equal exactly where the items are."""
    pairs = set(zip(values.tolist(), items, strict=True))
    return len(pairs) == len(set(items)) == len(set(values.tolist()))


def hashed(number):
    return int.from_bytes(hashlib.sha256(str(number).encode()).digest()[:8]) | 1


def hashes(items):
    return np.array([hashed(item) for item in items], np.uint64)


@given(BATCH)
def test_fold(texts):
    assert characters.fold(batch_of(texts)).to_pylist() == [plain.fold(text) for text in texts]


@settings(max_examples=1500)
@given(st.lists(DAMAGED, max_size=3))
def test_repair_equals_ftfy(texts):
    fixed = [ftfy.fix_text(text) for text in texts]
    repaired = repair(batch_of(texts), all_entities=False)
    assert repaired.texts.to_pylist() == [plain.collapse(text) for text in fixed]
    assert list(repaired.encoding | repaired.typography) == [new != old for new, old in zip(fixed, texts)]


def test_repair_equals_ftfy_on_every_character_and_every_odd_pair():
    texts = [f"a{chr(point)}b" for point in range(0x20000) if not 0xD800 <= point < 0xE000]
    texts += [f"a{one}{other}b" for one in ODD for other in ODD]
    assert repair(as_texts(texts), all_entities=False).texts.to_pylist() == [
        plain.collapse(ftfy.fix_text(text)) for text in texts
    ]


@given(BATCH)
def test_words_runs_and_sentences_of_tidy_text(texts):
    batch = tidy(batch_of(texts))
    texts = batch.to_pylist()
    assert characters.count_words(batch).tolist() == [len(text.split()) for text in texts]
    stretched = excerpts(batch, *suspects.stretched_words(batch, 3))
    assert stretched == [word for text in texts for word in plain.stretched_words(text, 3)]
    found = split_sentences(batch)
    expected = [sentence for text in texts for sentence in plain.sentences(text)]
    assert expected == [sentence for text in texts for sentence in sentences(text)]
    assert same_pattern(found.hashes.values, expected)
    assert found.sizes.tolist() == [len(sentence.encode()) + 1 for sentence in expected]


@given(BATCH)
def test_bare_words(texts):
    found = hashing.bare_words(batch_of(texts))
    assert found.lengths.tolist() == [len(plain.bare_words(text)) for text in texts]
    assert same_pattern(found.values, [token for text in texts for token in plain.bare_words(text)])


@given(BATCH)
def test_whole_texts_hash_alike_only_if_they_are_equal(texts):
    texts = [*texts, *(text + ending for text in texts for ending in ("", "\0", "a")), *(text[1:] for text in texts)]
    assert same_pattern(hashing.whole(batch_of(texts)), texts)


@given(TEXT, TEXT, st.integers(1, 4))
def test_shingles_and_jaccard(first, extra, n):
    texts = [first, f"{first.upper()} {extra}"]
    found = sets.distinct(similarity.word_grams(batch_of(texts), n))
    expected = [plain.shingles(text, n) for text in texts]
    assert found.lengths.tolist() == [len(shingles) for shingles in expected]
    assert similarity.jaccard(np.sort(found.of(0)), np.sort(found.of(1))) == plain.jaccard(*expected)


@given(BATCH, st.integers(0, 3))
def test_minhash_equals_datasketch(texts, seed):
    shingles = sets.distinct(similarity.word_grams(batch_of(texts), 3))
    for row, signature in enumerate(similarity.minhash(shingles, similarity.permutations(64, seed))):
        sketch = MinHash(64, seed, hashfunc=lambda shingle: shingle >> 32)
        sketch.update_batch(shingles.of(row).tolist())
        assert signature.tolist() == sketch.hashvalues.tolist()


@given(BATCH, BATCH)
def test_coverage(seed, others):
    texts = others + [text[2:] + "waa" for text in seed]
    known = sets.Counts(sets.character_grams(batch_of(seed)).values)
    grams = set().union(*map(plain.character_grams, seed))
    assert known.distinct == len(grams)
    shares = sets.coverage(batch_of(texts), known, np.zeros(len(texts)))
    assert shares.tolist() == [plain.coverage(text, grams) for text in texts]


@given(
    st.lists(st.integers(1, 20) | st.integers(1, 2**64 - 1).map(hashed)),
    st.lists(st.integers(0, 20)),
    st.integers(1, 3),
)
def test_counts(seen, asked, at_least):
    counts = sets.Counts(np.array(seen, np.uint64), at_least)[np.array(asked + seen, np.uint64)]
    assert counts.tolist() == [seen.count(key) * (seen.count(key) >= at_least) for key in asked + seen]


@given(st.lists(st.lists(st.integers(1, 30))), st.dictionaries(st.integers(1, 30), st.integers(-9, 9)))
def test_weigh_distinct(documents, weights):
    items = Ragged(hashes(chain(*documents)), np.cumsum([0, *map(len, documents)]))
    ranks = sets.Counts(sets.Tally(hashes(weights), np.arange(len(weights)) + 1))
    sums = sets.weigh_distinct(items, ranks, np.array([0, *weights.values()]))
    assert sums.tolist() == [plain.weigh_distinct(document, weights) for document in documents]


@given(BATCH)
def test_edit(texts):
    rows = np.flatnonzero(["a" in text for text in texts])
    edited, changed = rewrite(batch_of(texts), rows, lambda text: text.replace("aa", "€"))
    assert edited.to_pylist() == [text.replace("aa", "€") for text in texts]
    assert changed.tolist() == ["aa" in text for text in texts]


@given(BATCH)
def test_rows_with(texts):
    found = characters.rows_with(batch_of(texts), "é…😀")
    assert found.tolist() == [row for row, text in enumerate(texts) if set(text) & set("é…😀")]


@given(st.lists(st.lists(st.sampled_from(["waa", "é.", "waa\nsi", "dal!"]), max_size=14).map(" ".join), max_size=4))
def test_openings(texts):
    batch = batch_of(texts)
    found = hash_openings(batch, split_sentences(batch))
    starts = [(text, accumulate(len(s) + 1 for s in plain.sentences(text)[:-1])) for text in texts if text]
    expected = [plain.opening(text[start:]) for text, later in starts for start in (0, *later)]
    assert same_pattern(found, expected)
    assert (found == 0).tolist() == [opening is None for opening in expected]


@given(st.lists(TEXT.filter(str.strip), max_size=4), st.lists(st.tuples(TEXT, st.integers(0, 5), TEXT), max_size=5))
def test_rows_with_a_sign(signs, plans):
    texts = [before + "".join(signs[at : at + 1]) + after for before, at, after in plans]
    holders = [row for row, text in enumerate(texts) if any(sign in f"\n{text}\n" for sign in signs)]
    assert Signs(signs).rows_in(batch_of(texts)).tolist() == holders


def test_long_signs_are_found_at_every_offset_and_not_in_look_alikes():
    sign = "Dowladda oo shir ku qabatay Muqdisho"
    texts = ["x" * offset + text for offset in range(9) for text in (sign, sign[:-1], sign[1:])]
    assert Signs([sign]).rows_in(batch_of(texts)).tolist() == list(range(0, len(texts), 3))


@given(BATCH)
def test_count_kinds(texts):
    kinds = np.arange(256) % 7
    counts = lines.count_kinds(batch_of(texts), kinds).tolist()
    expected = [plain.count_kinds(text, kinds.tolist()) for text in texts]
    assert counts == [[[own[which][kind] for kind in range(7)] for own in expected] for which in (0, 1)]


@given(
    st.lists(st.lists(st.tuples(st.lists(st.sampled_from([0, 1, 3, 2**32 + 1, 2**36 + 1])), st.booleans()), max_size=4))
)
def test_count_shared(pages):
    items, is_witness = ([line[at] for page in pages for line in page] for at in (0, 1))
    words = Ragged(np.array(list(chain(*items)), np.uint64), np.cumsum([0, *map(len, items)]))
    counts = lines.count_shared(words, np.cumsum([0, *map(len, pages)]), np.array(is_witness, bool))
    assert counts.tolist() == [row for page in pages if page for row in plain.count_shared(*zip(*page))]


def test_layer():
    rows, weights = (np.random.default_rng(0).normal(size=size).astype(np.float32) for size in ((9, 20), (21, 5)))
    rows[rows < 0] = 0
    assert np.allclose(lines.layer(rows, weights), rows @ weights[:-1] + weights[-1], atol=1e-5)


@given(st.lists(st.tuples(TEXT, TEXT.filter(len), TEXT, TEXT), max_size=4))
def test_splice(plans):
    batch = batch_of([before + old + after for before, old, _, after in plans])
    starts = utf8(batch).bounds[:-1] + np.array([len(plan[0].encode()) for plan in plans], np.int64)
    ends = starts + np.array([len(plan[1].encode()) for plan in plans], np.int64)
    spliced = splice(batch, starts, ends, [plan[2] for plan in plans])
    assert spliced.to_pylist() == [before + new + after for before, _, new, after in plans]


@given(st.lists(st.booleans(), max_size=40))
def test_marked(mask):
    assert masks.marked(np.array(mask, bool)).tolist() == [at for at, is_marked in enumerate(mask) if is_marked]


@given(st.lists(st.lists(st.integers(1, 6))), st.sets(st.integers(1, 6)), st.sets(st.integers(1, 6)), st.integers(1, 3))
def test_known_items_and_their_neighbours(documents, known, hosts, reach):
    items = Ragged(hashes(chain(*documents)), np.cumsum([0, *map(len, documents)]))
    tables = sets.Counts(hashes(known)), sets.Counts(hashes(hosts))
    counts = zip(*gaps.count_known_and_gaps(items, tables[0], reach))
    assert list(counts) == [plain.known_and_gaps(document, known, reach) for document in documents]
    stranded = gaps.count_stranded(items, *tables, reach)
    assert stranded.tolist() == [plain.stranded(document, known, hosts, reach) for document in documents]


@given(st.lists(st.lists(st.integers(1, 400), max_size=200), max_size=3), st.lists(st.integers(1, 400), max_size=300))
def test_a_hash_index_numbers_what_it_holds_in_order(tmp_path_factory, batches, asked):
    index = HashIndex.of(map(hashes, batches), tmp_path_factory.mktemp("index"))
    held = sorted(map(hashed, chain(*batches)))
    halves = asked[:100], asked[100:]
    numbers = [[held.index(key) for key in map(hashed, half) if key in held] for half in halves]
    found = index.known_in(Ragged(hashes(asked), np.cumsum([0, *map(len, halves)])))
    assert found.to_arrow().to_pylist() == numbers
    assert distinct_numbers(found).to_arrow().to_pylist() == [sorted(set(own)) for own in numbers]
    repeats = index.repeats(index.known(hashes(asked))[1])
    assert repeats.tolist() == [held.count(key) for key in map(hashed, asked) if key in held]


def test_the_view_of_a_batch_ends_with_the_batch():
    batch = as_texts(["waa dal"])
    view = weakref.ref(utf8(batch).values)
    assert view() is not None
    del batch
    assert view() is None


@given(BATCH)
def test_a_few_texts_match_as_they_do_among_many(texts):
    patterns = r"(?i)\bwaa\b", r"^[^a].é", r"…$", r"(?s)\..*!"
    among_many = matching_in_bulk(batch_of(texts + [""] * (FEW_TEXTS + 1)), *patterns)
    assert matching(batch_of(texts), *patterns).tolist() == among_many.tolist()


def test_kernels_run_where_no_folder_is_writable():
    nowhere = {"NUMBA_CACHE_LOCATOR_CLASSES": "UserProvidedCacheLocator", "NUMBA_CACHE_DIR": os.devnull}
    code = """
from somaliweb.builder.engine.hash_index import HashIndex
from somaliweb.builder.kernels import characters, texts
print(characters.count_words(texts.as_texts(["waa dal"])), characters._count_words.stats.cache_path)
"""
    assert subprocess.check_output([sys.executable, "-c", code], env=os.environ | nowhere).split() == [b"[2]", b"None"]


def test_it_is_known_whether_kernels_must_be_compiled(tmp_path):
    code = """
from somaliweb.builder.kernels import characters, compiling, texts
print(compiling.will_compile())
characters.count_words(texts.as_texts(["waa dal"]))
print(compiling.will_compile())
"""
    printed = subprocess.check_output([sys.executable, "-c", code], env=os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)})
    assert printed.split() == [b"True", b"False"]
