"""Which of a record's fields are its text, its id and its address."""

from collections.abc import Sequence
from typing import NamedTuple

from .lines import Unfit

TEXT_NAMES = ("text", "content", "body")


class Columns(NamedTuple):
    id: str | None
    url: str | None
    text: str | None
    source: str | None
    quality_score: str | None


class ColumnFinder(NamedTuple):
    """The names that a source's settings give, if any. Names match in any case."""

    text: str | None = None
    id: str | None = None
    url: str | None = None

    def is_text(self, name: str) -> bool:
        return _plain(name) in ((_plain(self.text),) if self.text else TEXT_NAMES)

    def find(self, names: Sequence[str]) -> Columns:
        texts = [self.text] if self.text and names.count(self.text) == 1 else list(filter(self.is_text, names))
        if len(texts) > 1:
            raise Unfit(
                f"the text could be in {' or '.join(texts)} (the columns are {', '.join(names)}). "
                "Choose with {setting}.text_column=NAME"
            )
        by_plain_name = {_plain(name): name for name in reversed(names)}

        def first(*wanted: str | None) -> str | None:
            return next(
                (by_plain_name[_plain(name)] for name in wanted if name and _plain(name) in by_plain_name), None
            )

        text = texts[0] if texts else None
        return Columns(
            first(self.id or "id"),
            first(self.url) if self.url else first("url", "u"),
            text,
            first("source"),
            first("quality_score"),
        )

    def missing(self, names: Sequence[str]) -> Unfit:
        wanted = self.text or "text, content or body"
        found = ", ".join(name[:40] for name in names[:30]) or "none"
        return Unfit(
            f"no column is called {wanted} (the columns are {found}). Name it with {{setting}}.text_column=NAME"
        )


def _plain(name: str) -> str:
    return name.strip().strip("\ufeff\u200b").lower()
