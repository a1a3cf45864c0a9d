"""A mixture file."""

import glob
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from ..builder.recipe import Positive, Share
from ..builder.settings import Settings, read_toml, validate
from ..builder.sources.catalogue import SourceSettings, catalogue
from ..builder.sources.source import NAME, Source, resolve

UNITS = ("rows", "words", "tokens")


class Part(SourceSettings):
    name: Annotated[str, Field(pattern=f"^{NAME.pattern}$")]
    path: Annotated[str, Field(min_length=1)]
    rows: Positive | None = None
    words: Positive | None = None
    tokens: Positive | None = None
    min_quality: Share | None = None
    balance: Literal["source"] | None = None
    allow_short: bool = False
    synthetic: bool = False

    @model_validator(mode="after")
    def _has_one_size(self) -> Self:
        if sum(getattr(self, unit) is not None for unit in UNITS) > 1:
            raise ValueError("give one of rows, words and tokens")
        return self

    @property
    def unit(self) -> str:
        return next((unit for unit in UNITS if getattr(self, unit)), "rows")

    @property
    def size(self) -> int | None:
        """None asks for all there is."""
        return getattr(self, self.unit)

    def source(self) -> Source:
        stated = SourceSettings(**self.model_dump(include=set(SourceSettings.model_fields), exclude_unset=True))
        named = (
            resolve(self.path) if self.path in catalogue() else resolve(f"{self.name}={self.path}", {self.name: stated})
        )
        return replace(named, name=self.name, train_only=True)


class Mixture(Settings):
    seed: Annotated[int, Field(ge=0, lt=2**32)] = 0
    tokenizer: str | None = None
    exclude: list[str] = Field(default_factory=list)
    part: Annotated[list[Part], Field(min_length=1)]

    @model_validator(mode="after")
    def _has_unique_names(self) -> Self:
        if len({part.name.lower() for part in self.part}) < len(self.part):
            raise ValueError("two parts have the same name")
        return self


def load_mixture(path: Path) -> Mixture:
    """Paths count from the file's folder where they exist there, and else from the current one."""

    def located(place: str) -> str:
        beside = glob.glob(place, root_dir=path.parent, recursive=True)  # noqa: PTH207
        return str(path.parent / place) if beside else place

    mixture = validate(Mixture, read_toml(path), path)
    return mixture.model_copy(
        update={
            "tokenizer": mixture.tokenizer and located(mixture.tokenizer),
            "exclude": list(map(located, mixture.exclude)),
            "part": [part.model_copy(update={"path": located(part.path)}) for part in mixture.part],
        }
    )
