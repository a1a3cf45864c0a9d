"""What is counted in the texts that a set of rules releases. Nothing here uses the rules' own patterns."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher

import numpy as np
import regex

from .cleaning_texts import Material

Kept = Mapping[str, Mapping[int, str]]  # each set's released texts, by position
Figure = tuple[str, int, int]  # what is counted, how many, and out of how many

SIDEBAR = ("killed in Dajestan", "Golaha ammaanka oo maanta ka shiraya")
SURE_BODY = 55  # words
LEAST_LETTERS = 8  # of a piece of furniture
WORD = regex.compile(r"[\p{L}\p{N}--\p{Lm}]+", regex.V1)
DEBRIS = regex.compile(
    r"""
      </?[a-z][a-z\d]*(?:\s[^<>]*)?/?> | <!-- | &(?:[a-z]{2,8}|\#\d+|\#x[\da-fA-F]+);     # HTML
    | \[/[a-z_]+\] | \[[a-z_]+\ [a-z_]+= | \\n                                          # shortcodes, escapes
    | \[\[ | \]\] | \{\{ | \}\} | \{\| | ''' | ^==.*==$ | thumb\| | \dpx\b | Lua\ error    # wiki markup
    | ^\| | \[\ ?\d*\ ?\] | \(\ ?\)                                                      # tables, notes, empty brackets
    | [\U0001d400-\U0001d7ff]                                                          # styled letters
    | [\p{Cf}\p{Cc}--\t\n\r\u200c\u200d\u0600-\u06ff\U000e0020-\U000e007f]              # invisible, but for joiners
    | (?<![\p{Arabic}\p{Extended_Pictographic}\p{Emoji_Modifier}\p{M}])[\u200c\u200d]    # a joiner with no work to do
    """,
    regex.V1 | regex.VERBOSE | regex.MULTILINE,
)


def figures(material: Material, kept: Kept) -> Iterator[Figure]:
    sets = {**material.sets, **material.recased}

    def released(label: str, name: str) -> Figure:
        return f"{label} released", len(kept[name]), len(sets[name])

    yield from of_pages(material.pages, kept["pages"])
    yield from of_excerpts(material.excerpts, kept["excerpts"])
    yield released("Machine-translated documents", "machine")
    yield released("Prose that is not news", "not-news")
    yield released("Classical poems", "verse")
    for label, name in (("", "news"), (" in Title Case", "title"), (" in capitals", "upper")):
        yield released(f"News{label}", name)
        before = _count_words(sets[name][position] for position in kept[name])
        yield f"Words that released news{label} lost", before - _count_words(kept[name].values()), before
    yield released("Foreign articles", "foreign-news")
    yield released("Foreign excerpts", "foreign-excerpts")
    yield released("Shuffled news", "shuffled-news")
    yield released("Shuffled Wikipedia articles", "shuffled-wikipedia")
    yield released("One sentence 40 times", "repeated")
    yield from _real_sample(material.real["scrape"], {name: kept[name] for name in material.real})


def of_pages(rows: Sequence[dict], kept: Mapping[int, str]) -> Iterator[Figure]:
    """Of whole pages, labelled by line."""
    prose = [at for at, row in enumerate(rows) if row["kind"] == "prose"]
    released = [_fate_of_lines(rows[at], kept[at]) for at in prose if at in kept]
    yield _share(
        "Whole pages: junk lines left in released prose", [is_left for junk, _ in released for is_left in junk]
    )
    yield _share("Whole pages: released prose that holds a junk line", [any(junk) for junk, _ in released])
    yield _share("Whole pages: body words cut", [is_lost for _, body in released for is_lost in body])
    yield _share("Whole pages: prose released", [at in kept for at in prose if _body_words(rows[at]) >= SURE_BODY])
    yield _share(
        "Whole pages: index pages removed", [at not in kept for at, row in enumerate(rows) if row["kind"] == "index"]
    )


def _body_words(row: dict) -> int:
    return _count_words(line for label, line in zip(row["lines"], row["text"].split("\n")) if label == "B")


def _fate_of_lines(row: dict, cleaned: str) -> tuple[list[bool], list[bool]]:
    """Whether half or more of each junk line is left, and whether each word of body is lost."""
    lines = row["text"].split("\n")
    edges = np.cumsum([len(WORD.findall(line)) for line in lines])
    stays = np.split(_words_that_stay(row["text"], cleaned), edges[:-1])
    junk = [bool(own.mean() >= 0.5) for label, own in zip(row["lines"], stays) if label in "HFC" and len(own)]
    # A line that is printed twice need stay only once. A number may be a footnote's, or a masked phone's.
    rest = " ".join(WORD.findall(cleaned))
    body = [(WORD.findall(line), own) for label, line, own in zip(row["lines"], lines, stays) if label == "B"]
    lost = [~own & (" ".join(words) not in rest) for words, own in body]
    return junk, [
        is_lost for (words, _), own in zip(body, lost) for word, is_lost in zip(words, own) if not word.isdigit()
    ]


def of_excerpts(labels: Sequence[dict], kept: Mapping[int, str]) -> Iterator[Figure]:
    """Of pages that have lost their line breaks, labelled by ranges."""
    index, machine, prose = (
        [at for at, row in enumerate(labels) if row["label"] == kind] for kind in ("index", "mt", "prose")
    )
    yield _share("Excerpts: index pages removed", [at not in kept for at in index])
    yield _share("Excerpts: sure prose kept", [at in kept for at in prose if labels[at]["sure"]])
    pages = [fate(labels[at]["text"], labels[at]["furniture"], kept[at]) for at in prose if at in kept]
    yield _share("Excerpts: furniture left in kept prose", [is_left for pieces, _ in pages for is_left in pieces])
    yield _share("Excerpts: other words of kept prose lost", [is_lost for _, words in pages for is_lost in words])
    yield _share("Excerpts: machine translation removed", [at not in kept for at in machine])


def fate(raw: str, furniture: Sequence[Sequence[int]], cleaned: str) -> tuple[list[bool], list[bool]]:
    """Whether half or more of each piece of furniture is left, and whether each other word is lost."""
    words = list(WORD.finditer(raw))
    stays, is_furniture = _words_that_stay(raw, cleaned), np.zeros(len(words), bool)
    starts = np.array([word.start() for word in words])
    letters = np.array([sum(map(str.isalpha, word[0])) for word in words])
    pieces = []
    for start, end in furniture:
        inside = (start <= starts) & (starts < end)
        is_furniture |= inside
        if letters[inside].sum() >= LEAST_LETTERS:
            pieces.append(bool(2 * letters[inside & stays].sum() >= letters[inside].sum()))
    return pieces, (~stays[~is_furniture]).tolist()


def words_lost(label: str, before: Iterable[str], after: Iterable[str]) -> Figure:
    old, new = (sum(len(WORD.findall(text)) for text in texts) for texts in (before, after))
    return label, old - new, old


def _words_that_stay(raw: str, cleaned: str) -> np.ndarray:
    words = WORD.findall(raw)
    stays = np.zeros(len(words), bool)
    for first, _, size in SequenceMatcher(None, words, WORD.findall(cleaned), autojunk=False).get_matching_blocks():
        stays[first : first + size] = True
    return stays


def _real_sample(scrape: Sequence[str], kept: Kept) -> Iterator[Figure]:
    texts = [text for source in kept.values() for text in source.values()]
    yield _share("Released documents with markup or invisible characters", [bool(DEBRIS.search(t)) for t in texts])
    with_sidebar = {text for text in scrape if _holds_sidebar(text)}
    pages = {scrape[at]: text for at, text in kept["scrape"].items() if scrape[at] in with_sidebar}
    yield "Pages with the sidebar released", len(pages), len(with_sidebar)
    yield _share("Released pages that still hold the sidebar", list(map(_holds_sidebar, pages.values())))
    yield _share("Released COVID articles that repeat their lead", list(map(_repeats_lead, kept["covid"].values())))


def _share(label: str, marks: Sequence[bool]) -> Figure:
    return label, sum(marks), len(marks)


def _count_words(texts: Iterable[str]) -> int:
    return sum(len(text.split()) for text in texts)


def _holds_sidebar(text: str) -> bool:
    return any(headline in text for headline in SIDEBAR)


def _repeats_lead(text: str) -> bool:
    lines = text.split("\n")
    return any(lines.count(line) > 1 for line in lines[:3] if len(line.split()) >= 4)
