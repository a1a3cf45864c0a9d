import codecs
import os
from pathlib import Path

from pydantic import field_validator

from ..reading.options import Layout
from ..reading.records import Format
from ..settings import Settings, merge, read_toml, validate

BUILT_IN = Path(__file__).parent / "catalogue.toml"
UPSTREAM = "upstream_"


class SourceSettings(Settings):
    """A catalogue entry, or what a recipe says of a user's source."""

    location: str | None = None
    config: str | None = None  # of a Hub data set
    sha256: str | None = None
    md5_beside: bool = False
    format: Format | None = None
    layout: Layout | None = None
    encoding: str | None = None
    text_column: str | None = None
    id_column: str | None = None
    url_column: str | None = None
    escaped_newlines: bool = False
    license: str | None = None
    terms: str | None = None
    credit: str | None = None
    citation: str | None = None

    @field_validator("encoding")
    @classmethod
    def _is_known(cls, encoding: str | None) -> str | None:
        try:
            return encoding and codecs.lookup(encoding).name
        except LookupError:
            raise ValueError(f"{encoding} is not an encoding") from None


def upstream_location(name: str) -> str | None:
    return read_toml(BUILT_IN).get(name, {}).get("location")


def upstream_claims(name: str, location: str) -> dict[str, str]:
    """What is known of a source only if it is read from its makers' own place."""
    entry = read_toml(BUILT_IN).get(name, {})
    claims = {key.removeprefix(UPSTREAM): value for key, value in entry.items() if key.startswith(UPSTREAM)}
    return claims if location == entry.get("location") else {}


def catalogue() -> dict[str, SourceSettings]:
    """The built-in entries, amended by the file that SOMALIWEB_CATALOGUE names."""
    entries = read_toml(BUILT_IN)
    if amendments := os.environ.get("SOMALIWEB_CATALOGUE"):
        entries = merge(entries, read_toml(Path(amendments)))
    return {
        name: validate(
            SourceSettings,
            {key: value for key, value in entry.items() if not key.startswith(UPSTREAM)},
            f"catalogue entry {name}",
        )
        for name, entry in entries.items()
    }
