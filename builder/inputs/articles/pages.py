"""From a page's HTML to its article. This is the slow step of reading, so it runs on the workers."""

import warnings
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from importlib.metadata import distributions
from itertools import chain, repeat
from typing import Any

from somaliweb.builder.errors import missing_extra
from somaliweb.builder.inputs.reading.batching import batches_of
from somaliweb.builder.inputs.reading.lines import Fault
from somaliweb.builder.inputs.reading.records import Page, Record, Unreadable

from .plugin_marks import translated_by_marks

Map = Callable[[Callable[[Any], Any], Iterable[Any]], Iterable[Any]]  # as the built-in `map`
BATCH_BYTES = 1 << 20
OWN_ADDRESS = "//link[@rel='canonical']/@href | //meta[@property='og:url']/@content"


@cache
def extractor_version() -> str | None:
    """For the cache's key. It is an extra, so `store.LIBRARIES` cannot name it."""
    return next((found.version for found in distributions(name="trafilatura")), None)


def with_articles(records: Iterable[Record | Page | Unreadable], each: Map) -> Iterator[Record | Unreadable]:
    """The same records in the same order, with an article or a fault in the place of each page."""
    records = iter(records)
    for record in records:
        if isinstance(record, Page):  # from here on, so that a source without pages never meets the workers
            batches = batches_of(chain([record], records), _size_of, repeat(BATCH_BYTES))
            yield from chain.from_iterable(each(_extract_all, batches))
            return
        yield record


def _size_of(record: Record | Page | Unreadable) -> int:
    return len((record.record if isinstance(record, Page) else record).text)


def _extract_all(batch: list[Record | Page | Unreadable]) -> list[Record | Unreadable]:
    warnings.filterwarnings("ignore", "SOCKS support")  # of trafilatura's downloader, which is never used
    return [_extract(record) if isinstance(record, Page) else record for record in batch]


def _extract(page: Page) -> Record | Unreadable:
    try:
        from .extraction import article_of
        from .page_tree import parse
    except ImportError:
        raise missing_extra("Reading HTML", "html") from None
    record = page.record
    if isinstance(tree := parse(record.text), Fault):
        return Unreadable(record.id, tree.reason, page.place, "", record.url)
    url = record.url or next((str(link) for link in tree.xpath(OWN_ADDRESS) if link.startswith("http")), None)
    translated = max(translated_by_marks(record.text, url) or 0, record.translated or 0) or record.translated
    if not (article := article_of(tree, page.is_cut)):
        return Unreadable(record.id, "no_article", page.place, "", record.url)
    return record._replace(text=article.encode(), url=url, translated=translated)
