"""Histograms of lengths and scores, with the cuts marked. The report draws them with CSS."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..builder.pipeline import Outcome
from ..builder.recipe import Recipe

BINS = 50
TICKS = 6


class Bar(NamedTuple):
    span: str
    documents: int
    height: float  # logarithmic, or the few documents near a cut would not show


class Mark(NamedTuple):
    label: str
    place: float  # from 0 at the left to 1 at the right


class Histogram(NamedTuple):
    name: str
    bars: list[Bar]
    ticks: list[Mark]
    cut: Mark | None


def histograms(outcome: Outcome, recipe: Recipe) -> Iterator[Histogram]:
    for stage in outcome.stages:
        cuts = {
            "n_words": recipe.normalize.min_words,
            "lang_conf": recipe.language.min_confidence,
            "quality_score": stage.summary["facts"].get("lowest_kept_score"),
            "vocabulary": recipe.quality.min_vocabulary,
            "word_order": recipe.quality.min_word_order,
            "repetition": recipe.quality.max_repetition,
        }
        notes = stage.notes
        yield from (histogram(name, notes[name].to_numpy(), cuts[name]) for name in cuts if name in notes.column_names)


def histogram(name: str, values: np.ndarray, cut: float | None) -> Histogram:
    values = values[np.isfinite(values)]
    shown = np.append(values, [0, 1, cut or 0])
    if name == "n_words":
        values, digits = np.maximum(values, 1), 0
        edges = np.geomspace(1, max(shown.max(), 100), BINS + 1)
        ticks = 10.0 ** np.arange(len(str(int(edges[-1]))))
    else:
        edges, digits = np.linspace(shown.min(), shown.max(), BINS + 1), 2
        step = np.ceil(4 * np.ptp(edges) / TICKS) / 4
        ticks = step * np.arange(np.ceil(edges[0] / step), edges[-1] // step + 1)

    def mark(value: float) -> Mark:
        return Mark(f"{value + 0:,.10g}", float(np.interp(value, edges, np.linspace(0, 1, BINS + 1))))

    counts = np.histogram(values, edges)[0]
    heights = np.log1p(counts) / np.log1p(max(counts.max(), 1))
    spans = (f"{low:,.{digits}f} to {high:,.{digits}f}" for low, high in pairwise(edges))
    bars = list(map(Bar, spans, counts.tolist(), heights.tolist()))
    return Histogram(name, bars, list(map(mark, ticks)), None if cut is None else mark(cut))
