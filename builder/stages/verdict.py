from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa


class Removal(NamedTuple):
    reason: str
    rule: str  # the reason in words, for the card, the report and `explain`
    positions: np.ndarray
    values: pa.Array | None  # what was measured, for every document
    kept: np.ndarray | None  # the position of the surviving copy, for every document


class Verdict:
    """What a stage found. Every array has one value for each document that the stage was given."""

    def __init__(self, documents: int) -> None:
        self.keep = np.ones(documents, bool)
        self.removals: list[Removal] = []
        self.notes: dict[str, Any] = {}  # side columns for later stages and the release
        self.facts: dict[str, Any] = {}  # for the manifest, so published
        self.evidence: dict[str, Any] = {}  # for the report, so private
        self.rewritten: Sequence[Path] = ()  # the documents again, if the stage edited their text

    def remove(
        self, reason: str, rule: str, where: np.ndarray, values: Any = None, kept: np.ndarray | None = None
    ) -> None:
        """A document that breaks several rules is booked under the first."""
        positions = np.flatnonzero(where & self.keep)
        self.keep[positions] = False
        self.removals.append(Removal(reason, rule, positions, None if values is None else pa.array(values), kept))
