"""A text's genre: by a linear model of its words, unless its source states one."""

import json
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any, get_args

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from somaliweb.builder import somali
from somaliweb.builder.kernels import hashing
from somaliweb.builder.kernels.bags import weigh_bags
from somaliweb.builder.kernels.sets import Counts, Tally
from somaliweb.builder.kernels.texts import Ragged, as_texts
from somaliweb.builder.recipes.recipe import Recipe
from somaliweb.builder.recipes.source_settings import Genre

GENRES: tuple[str, ...] = get_args(Genre)
WEIGHTS, FIGURES = somali.FOLDER / "genre_words.tsv", somali.FOLDER / "genre_figures.json"


class GenreModel:
    def __init__(self, words: Sequence[str] | pa.ChunkedArray, weights: np.ndarray) -> None:
        """`weights` has a column for each genre. Its first row is the bias, and the others are the words'."""
        keys = hashing.bare_words(as_texts(words)).values
        self.numbers = Counts(Tally(keys, np.arange(len(keys)) + 1))
        self.weights = np.ascontiguousarray(weights, np.int16)

    def judge(self, words: Ragged) -> list[str]:
        scores = weigh_bags(words, self.numbers, self.weights) + self.weights[0]
        return [GENRES[best] for best in scores.argmax(axis=1).tolist()]


@cache
def shipped() -> GenreModel:
    table = csv.read_csv(WEIGHTS, csv.ReadOptions(use_threads=False), csv.ParseOptions(delimiter="\t"))
    return GenreModel(table["word"][1:], np.column_stack([table[genre] for genre in GENRES]))


def stated_genres(recipe: Recipe) -> dict[str, str]:
    return {name: settings.genre for name, settings in sorted(recipe.source.items()) if settings.genre}


def unless_stated(labels: pa.Array, sources: pa.Array, recipe: Recipe) -> pa.Array:
    stated = stated_genres(recipe)
    names, genres = (pa.array(side, pa.string()) for side in (stated, stated.values()))
    return pc.coalesce(genres.take(pc.index_in(sources, names)), labels)


def describe_genres(
    column: Callable[[str], Any], stated: Mapping[str, str], model: Mapping[str, Any] | None = None
) -> dict[str, Any]:
    """A manifest's `genres`, for the rows whose columns are given by name. `model` is another version's figures."""
    rows = pa.table({name: column(name) for name in ("genre", "source", "n_words")})
    sums = rows.group_by(["genre", "source"], use_threads=False).aggregate([("n_words", "sum")]).sort_by("source")
    words: dict[str, dict[str, int]] = {genre: {} for genre in GENRES}
    for row in sums.to_pylist():
        words[row["genre"]][row["source"]] = row["n_words_sum"]
    return {
        "words": {genre: by_source for genre, by_source in words.items() if by_source},
        "stated": {source: genre for source, genre in stated.items() if source in words[genre]},
        "model": model or json.loads(FIGURES.read_text()),
    }
