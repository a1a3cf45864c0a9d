"""Histograms of lengths and scores, with the cuts marked."""

import base64
import io
from collections.abc import Iterator

import numpy as np
from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator, StrMethodFormatter

from ..builder.pipeline import Outcome
from ..builder.recipe import Recipe

BINS = 50


def score_plots(outcome: Outcome, recipe: Recipe) -> str | None:
    """An SVG image, in base 64."""
    panels = list(_panels(outcome, recipe))
    if not panels:
        return None
    rows = -(-len(panels) // 3)
    figure = Figure(figsize=(11, 2.7 * rows))
    figure.subplots_adjust(0.06, 0.1 / rows, 0.98, 1 - 0.12 / rows, wspace=0.25, hspace=0.4)
    for number, (name, values, cut) in enumerate(panels, 1):
        axes = figure.add_subplot(rows, 3, number)
        values = values[np.isfinite(values)]
        if name == "n_words":
            values, edges = np.maximum(values, 1), np.geomspace(1, values.max(initial=100), BINS)
            axes.set_xscale("log")
            axes.xaxis.set(major_formatter=StrMethodFormatter("{x:,.0f}"), minor_locator=NullLocator())
        else:
            edges = np.linspace(values.min(initial=0), values.max(initial=1), BINS)
        counts = np.histogram(values, edges)[0]
        axes.stairs(counts, edges, fill=True, color="#4189dd")
        axes.set_yscale("symlog", linthresh=1)  # or the few documents near a cut would not show
        axes.yaxis.set(major_formatter=StrMethodFormatter("{x:,.0f}"), minor_locator=NullLocator())
        axes.set_title(name if cut is None else f"{name}, cut at {cut:g}", fontsize=11)
        axes.spines[["top", "right"]].set_visible(False)
        if cut is not None:
            axes.axvline(cut, color="#c62828")
    image = io.BytesIO()
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "somaliweb"}):
        figure.savefig(image, format="svg", metadata={"Date": None})
    return base64.b64encode(image.getvalue()).decode()


def _panels(outcome: Outcome, recipe: Recipe) -> Iterator[tuple[str, np.ndarray, float | None]]:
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
        yield from ((name, notes[name].to_numpy(), cut) for name, cut in cuts.items() if name in notes.column_names)
