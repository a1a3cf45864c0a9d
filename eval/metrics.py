"""`evaluate` modules that work offline. Intervals are 95% percentile bootstraps over rows."""

from collections import Counter
from typing import Any

import datasets
import evaluate
import numpy as np

RESAMPLES = 2000


def estimate(observed: float, resampled: np.ndarray) -> dict[str, float]:
    low, high = np.percentile(resampled, [2.5, 97.5])
    return {"value": float(observed), "low": float(low), "high": float(high)}


def _ratio(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    return part / np.maximum(whole, 1)


def _describe(description: str, **features: str) -> evaluate.MetricInfo:
    columns = datasets.Features({name: datasets.Value(dtype) for name, dtype in features.items()})
    return evaluate.MetricInfo(description=description, citation="", features=columns)


class ClassScores(evaluate.Metric):
    """Precision, recall and F1 of each class among the references."""

    def _info(self) -> evaluate.MetricInfo:
        return _describe("Per-class precision, recall and F1 with intervals", predictions="string", references="string")

    def _compute(self, predictions: list[str], references: list[str], seed: int = 0) -> dict[str, Any]:
        cells = Counter(zip(references, predictions))
        truth, guess = np.array(list(cells)).T
        counts = np.array(list(cells.values()))
        # Resampling rows only changes how many fall in each cell of the confusion matrix.
        draws = np.random.RandomState(seed).multinomial(len(references), counts / len(references), RESAMPLES)
        samples = np.vstack([counts, draws])
        scores = {}
        for label in sorted(set(references)):
            actual, claimed = samples[:, truth == label].sum(1), samples[:, guess == label].sum(1)
            hits = samples[:, (truth == label) & (guess == label)].sum(1)
            measures = {
                "precision": _ratio(hits, claimed),
                "recall": _ratio(hits, actual),
                "f1": _ratio(2 * hits, actual + claimed),
            }
            scores[label] = {"rows": int(actual[0])} | {name: estimate(x[0], x[1:]) for name, x in measures.items()}
        return scores


class Fertility(evaluate.Metric):
    """Tokens per word and bytes per token. Predictions are token counts, and references the texts."""

    def _info(self) -> evaluate.MetricInfo:
        return _describe("Tokenizer fertility with intervals", predictions="int64", references="string")

    def _compute(self, predictions: list[int], references: list[str], seed: int = 0) -> dict[str, Any]:
        rows = np.array(
            [(count, len(text.split()), len(text.encode())) for count, text in zip(predictions, references)]
        )
        rng = np.random.RandomState(seed)
        draws = [
            np.bincount(rng.randint(len(rows), size=len(rows)), minlength=len(rows)) @ rows for _ in range(RESAMPLES)
        ]
        tokens, words, size = np.vstack([rows.sum(0), draws]).T
        measures = {"tokens_per_word": _ratio(tokens, words), "bytes_per_token": _ratio(size, tokens)}
        totals = {"tokens": int(tokens[0]), "words": int(words[0])}
        return totals | {name: estimate(x[0], x[1:]) for name, x in measures.items()}
