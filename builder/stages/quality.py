"""Stage 5: every signal is measured, and the poor documents and those that quote evaluation text go."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import pyarrow as pa

from somaliweb.builder.engine.corpus import Columns, Corpus
from somaliweb.builder.engine.runner import Runner
from somaliweb.builder.engine.verdict import Limit, Verdict, is_curated
from somaliweb.builder.inputs.shards import KEPT_PREFIX
from somaliweb.builder.kernels.texts import as_texts
from somaliweb.builder.recipes.recipe import Quality, Recipe
from somaliweb.builder.signals import genre
from somaliweb.builder.signals.seed_model import Seed, SeedModel
from somaliweb.builder.signals.signal import Pages, Signal
from somaliweb.builder.signals.signals import SIGNALS

from .overlap import RULE, ExcludedText

DIGITS = 4


def measure_signals(recipe: Recipe, quality_seed: Seed, exclude: Corpus, corpus: Corpus, runner: Runner) -> Verdict:
    """The first half. It runs before `near_dedup`, which must know what the second half will remove."""
    seed, excluded = SeedModel.learn(quality_seed, recipe, runner), ExcludedText(exclude, recipe)
    measured = runner.map(partial(_measure_all, seed, recipe.quality.leave_one_out, excluded), corpus)
    verdict = Verdict(len(corpus))
    verdict.columns = {signal.name: _column(signal, measured.numbers(signal.name), corpus) for signal in SIGNALS}
    verdict.columns["genre"] = genre.unless_stated(measured.column("genre"), corpus.column("source"), recipe)
    if "genre" in recipe.keep_columns:
        own = KEPT_PREFIX + "genre"
        verdict.columns[own] = genre.unless_stated(corpus.column(own), corpus.column("source"), recipe)
    verdict.columns["quotes_excluded"] = measured.column("quotes_excluded")
    verdict.stats = seed.stats() | excluded.stats()
    return verdict


def judge(settings: Quality, corpus: Corpus, _runner: Runner) -> Verdict:
    verdict = _by_limits(settings, corpus)
    if settings.cut == "quota":
        _apply_quota(verdict, settings.quota, corpus.numbers("quality_score"), ~is_curated(corpus))
    return verdict


def will_stay(settings: Quality, corpus: Corpus) -> np.ndarray:
    """All, where nothing was measured. A quota cannot be known beforehand."""
    if "quotes_excluded" not in corpus.columns:
        return np.ones(len(corpus), bool)
    return _by_limits(settings, corpus).spare(is_curated(corpus)).keep


def _by_limits(settings: Quality, corpus: Corpus) -> Verdict:
    verdict = Verdict(len(corpus))
    verdict.remove("excluded_text", RULE.format(settings.overlap_words), corpus.numbers("quotes_excluded"))
    verdict.columns = {signal.name: corpus.column(signal.name) for signal in SIGNALS}
    apply_cuts(verdict, SIGNALS, settings, verdict.columns)
    return verdict


def judge_by(signals: Sequence[Signal], settings: Quality, corpus: Corpus, runner: Runner) -> Verdict:
    """Some signals that need no seed, as a stage of their own."""
    verdict = Verdict(len(corpus))
    apply_cuts(verdict, signals, settings, runner.map(partial(_measure_some, signals), corpus).stored)
    return verdict


def measure(signals: Sequence[Signal], pages: Pages) -> dict[str, np.ndarray]:
    return {signal.name: signal.measure(pages).round(DIGITS) for signal in signals}


def apply_cuts(verdict: Verdict, signals: Sequence[Signal], settings: Quality, measured: pa.Table | Columns) -> None:
    for signal in signals:
        if signal.cut and settings.cut == "calibrated":
            reason, side, setting, sentence = signal.cut
            limit = Limit(signal.name, side, getattr(settings, setting))
            verdict.cut(reason, sentence.format(limit=limit.value), limit, np.asarray(measured[signal.name]))


def _column(signal: Signal, values: np.ndarray, corpus: Corpus) -> pa.Array:
    revised = signal.revise(values, corpus).round(DIGITS) if signal.revise else values
    return pa.array(revised, pa.float64(), from_pandas=True)  # NaN becomes null


def _apply_quota(verdict: Verdict, quota: float, scores: np.ndarray, ranked: np.ndarray) -> None:
    is_lowest = np.argsort(np.lexsort((scores, ~ranked))) < int(quota * ranked.sum())
    lowest_kept = verdict.stats["lowest_kept_score"] = float(scores[verdict.keep & ranked & ~is_lowest].min(initial=1))
    verdict.remove("lowest_scores", f"among the lowest {quota:.0%} by quality_score", is_lowest, scores)
    verdict.limits["lowest_scores"] = Limit("quality_score", "under", lowest_kept)


def _measure_all(seed: SeedModel, leave_one_out: bool, excluded: ExcludedText, batch: pa.Table) -> Columns:
    pages = Pages(as_texts(batch["text"]), seed, leave_one_out)
    genres = pa.array(genre.shipped().judge(pages.words), pa.string())
    return measure(SIGNALS, pages) | {"genre": genres, "quotes_excluded": excluded.quoted_in(pages.words)}


def _measure_some(signals: Sequence[Signal], batch: pa.Table) -> Columns:
    return measure(signals, Pages(as_texts(batch["text"])))
