"""The excerpts of removed documents. Each is masked, and shows why its document went."""

import re
from pathlib import Path

import pyarrow.compute as pc
import pyarrow.parquet as pq

from somaliweb.builder.edits.boilerplate.cutting import EDIT_NAMES
from somaliweb.builder.edits.boilerplate.model import TEASER
from somaliweb.builder.edits.edits import edit_texts, without_cuts
from somaliweb.builder.edits.raw_masking import mask_raw
from somaliweb.builder.engine.corpus import Files
from somaliweb.builder.kernels.texts import as_texts
from somaliweb.builder.recipes.recipe import Recipe
from somaliweb.builder.run import PipelineRun

from .passages import ending, excerpt, lost_excerpt, shared_excerpts, shared_places, telling_excerpt
from .sampling import Row, read_rows

REACH = 12_000  # characters on either side of a place that are masked and looked through
EDGE = 1200  # of those, not shown where the text goes on, as a contact that is cut in two is not masked
LONGEST = 200_000  # characters of a sample that are edited again
TEASERS = 4
BREAKS_OFF = re.compile(r"(?m)^(?:\S+ ){8,}\S*(?:[^\s.!?\"]|\.\.)$")


def masked_near(text: str, at: int = 0, reach: int = REACH) -> str:
    (shown,) = mask_raw([text[max(at - reach, 0) : at + reach]])
    if at + reach < len(text):
        shown = shown[:-EDGE] + " …"
    return "… " + shown[EDGE:].split(" ", 1)[-1] if at > reach else shown


def text_of(document: str, files: Files) -> str:
    return files.table["text"][pc.index(files.table["id"], document).as_py()].as_py()


def choose_excerpts(rule: Row, run: PipelineRun, recipe: Recipe, edits: Path | None) -> None:
    """Each sample's `text` becomes an excerpt. Some gain the `kept_text` of a copy, or the `left_text` of cleaning."""
    reason, normalize = rule["reason"], run.stage("normalize")
    for row in rule["samples"]:
        text = row["text"] or ""
        if row["kept_id"]:
            row["text"], row["kept_text"] = _beside_copy(text, text_of(row["kept_id"], run.corpus.files))
        elif reason == "too_short" and normalize:
            row |= _beside_what_is_left(text, text_of(row["id"], normalize.rewritten))
        elif reason == "index_page":
            row["text"] = _teasers(_readable(text, recipe), _edit_entry(edits, row["id"]).get("cut_lines") or [])
        else:
            row["text"] = telling_excerpt(masked_near(text), reason, rule["measure"])


def _beside_copy(copy: str, kept: str) -> tuple[str, str]:
    """Masking moves the words, so they are sought again after it."""
    at_copy, at_kept = shared_places(copy, kept)
    return shared_excerpts(masked_near(copy, at_copy, 2 * EDGE), masked_near(kept, at_kept, 2 * EDGE))


def _beside_what_is_left(raw: str, left: str) -> Row:
    """What is left is shown whole, or it would not look short."""
    before, after = masked_near(raw), masked_near(left, reach=3 * EDGE)
    if before.split() == after.split():
        return {"text": after}
    return {"text": lost_excerpt(before, after), "left_text": after, "raw_words": len(raw.split())}


def _readable(text: str, recipe: Recipe) -> str:
    """Repaired and without its markup, as the rules saw it, but with nothing cut."""
    return edit_texts(as_texts([text[:LONGEST]]), without_cuts(recipe))[0].as_py()


def _edit_entry(edits: Path | None, document: str) -> Row:
    if edits is None or (index := pc.index(pq.read_table(edits, columns=["id"])[0], document).as_py()) < 0:
        return {}
    return read_rows(edits, [index])[0]


def _teasers(text: str, cut_lines: list[Row]) -> str:
    """The end of each, where it breaks off. One that was only doubted is not among the cut lines."""
    shown = masked_near(text)
    cut = [ending(entry["line"]) for entry in cut_lines if entry["edit"] == EDIT_NAMES[TEASER]]
    teasers = [line for line in cut if line.removeprefix("… ") in shown]  # so they are masked as it is
    teasers = teasers or list(map(ending, BREAKS_OFF.findall(shown)))
    return "\n".join(teasers[:TEASERS]) or excerpt(shown)
