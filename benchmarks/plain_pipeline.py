"""The paper's stages 1 to 5, written the obvious way: the baseline for speed."""

import hashlib
import re
from collections.abc import Iterable

import ftfy
from datasketch import MinHash, MinHashLSH
from langdetect import DetectorFactory, LangDetectException, detect_langs

from somaliweb.builder.kernels import plain


def seed_grams(articles: Iterable[str]) -> set[str]:
    return set().union(*(plain.character_grams(text) for text in articles if len(text.split()) >= 200))


def run(raw: Iterable[str], known: set[str]) -> list[str]:
    first: dict[bytes, str] = {}
    for text in raw:
        if folded := plain.fold(text):
            first.setdefault(hashlib.sha256(folded.encode()).digest(), text)
    texts = [plain.collapse(re.sub(r"(.)\1{3,}", r"\1\1\1", ftfy.fix_text(text))) for text in first.values()]
    texts = without_near_copies([text for text in texts if len(text.split()) >= 50 and is_somali(text)])
    return sorted(texts, key=lambda text: round(plain.coverage(text, known), 4))[int(0.15 * len(texts)) :]


def is_somali(text: str) -> bool:
    DetectorFactory.seed = 0
    try:
        top = detect_langs(text[:2000])[0]
    except LangDetectException:
        return False
    return top.lang == "so" and top.prob >= 0.5


def without_near_copies(texts: list[str]) -> list[str]:
    sets = [plain.shingles(text, 3) for text in texts]
    sketches = MinHash.bulk([[" ".join(gram).encode() for gram in shingles] for shingles in sets], num_perm=64, seed=0)
    index = MinHashLSH(num_perm=64, params=(16, 4))
    clusters = {row: {row} for row in range(len(texts))}
    for row, sketch in enumerate(sketches):
        for other in index.query(sketch):
            if plain.jaccard(sets[row], sets[other]) >= 0.8:
                joined = clusters[row] | clusters[other]
                clusters.update(dict.fromkeys(joined, joined))
        index.insert(row, sketch)
    longest = {max(sorted(cluster), key=lambda row: len(texts[row].split())) for cluster in clusters.values()}
    return [texts[row] for row in sorted(longest)]
