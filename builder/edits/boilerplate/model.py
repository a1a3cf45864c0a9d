"""The line model. A linear step judges each line alone, and a small network then judges it in its page."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from somaliweb.builder import somali
from somaliweb.builder.kernels.lines import layer

from .context import Evidence, in_context, softmax
from .reading import Reading, Vocabulary

BODY, TEASER, FURNITURE, LINK = range(4)
# Times that its page may raise a line's odds, so that no place makes boilerplate of what reads as body.
MOST_BY_CONTEXT, MOST_FOR_PROSE = 30, 3
CAUTION = 1.1  # logits off teasers and furniture outside news, where text is scarce and the model has seen less
SURELY_BODY = 0.8  # a chance from which the network is spared a line
DIGITS = 3  # of the layers' weights
UNIT = 100  # word weights are whole hundredths of a logit


class Opinion(NamedTuple):
    chances: np.ndarray  # for each line, those of BODY, TEASER, FURNITURE and LINK
    is_news: np.ndarray  # for each page

    @property
    def scores(self) -> np.ndarray:
        return 1 - self.chances[:, BODY]


class Alone(NamedTuple):
    """The first step. A weight is that of a kind of boilerplate against body, or of news against other text."""

    words: np.ndarray  # a column for each word. The rows: three kinds and news anywhere, three kinds first, three last
    shape: np.ndarray  # a layer

    def judge(self, reading: Reading) -> Evidence:
        anywhere, as_first, as_last = self.words[:4], self.words[4:7], self.words[7:]
        numbers, (first, last) = reading.numbers, reading.outer_words
        *sums, news = map(numbers.weigh, anywhere)
        by_words = (sums * reading.word_share + as_first[:, first] + as_last[:, last]).T / UNIT
        return Evidence(by_words.astype(np.float32), layer(reading.shape.columns, self.shape), news / UNIT)


@dataclass
class LineModel:
    vocabulary: Vocabulary
    alone: Alone
    hidden: np.ndarray  # the network's two layers
    output: np.ndarray

    def judge(self, reading: Reading) -> Opinion:
        evidence, pages, shape = self.alone.judge(reading), reading.lines.pages, reading.shape
        is_news = pages.sums(evidence.news) > 0
        chances = np.zeros((len(shape.words), LINK + 1), np.float32)
        least_body = 1 / (1 + np.where(shape.is_prose, MOST_FOR_PROSE, MOST_BY_CONTEXT) * _odds(evidence))
        if len(in_doubt := np.flatnonzero((least_body < SURELY_BODY) | shape.breaks_off)):
            hidden = np.maximum(layer(in_context(reading, evidence, in_doubt), self.hidden), 0)
            logits = layer(hidden, self.output)
            logits[~(is_news[pages.owners] | shape.breaks_off)[in_doubt], TEASER:LINK] -= CAUTION
            chances[in_doubt] = softmax(logits)
        chances[:, BODY] = np.maximum(chances[:, BODY], least_body)
        return Opinion(chances, is_news)

    def scores_alone(self, reading: Reading) -> np.ndarray:
        """Each line's chance of being boilerplate, whatever its page."""
        return 1 - 1 / (1 + _odds(self.alone.judge(reading)))

    def save(self, folder: Path) -> None:
        rows = zip(["", *self.vocabulary.words], self.alone.words.T.tolist())
        (folder / "line_words.tsv").write_text(
            "".join("\t".join(map(str, [word, *row])) + "\n" for word, row in rows), "utf-8"
        )
        layers = {"shape": self.alone.shape, "hidden": self.hidden, "output": self.output}
        listed = {name: weights.astype(float).round(DIGITS).tolist() for name, weights in layers.items()}
        (folder / "line_layers.json").write_text(json.dumps(listed, separators=(",", ":")).replace("],", "],\n") + "\n")

    @classmethod
    def load(cls, folder: Path) -> "LineModel":
        words, weights = zip(
            *(row.split("\t", 1) for row in (folder / "line_words.tsv").read_text("utf-8").splitlines())
        )
        layers = json.loads((folder / "line_layers.json").read_text())
        shape, hidden, output = (np.array(layers[name], np.float32) for name in ("shape", "hidden", "output"))
        return cls(Vocabulary(words[1:]), Alone(np.loadtxt(weights, np.int16).T.copy(), shape), hidden, output)


def _odds(evidence: Evidence) -> np.ndarray:
    return np.exp(evidence.logits.clip(max=30)).sum(axis=1)


@cache
def shipped() -> LineModel:
    return LineModel.load(somali.FOLDER)
