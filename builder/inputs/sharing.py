"""How the reading of a source's files is shared among the workers.

    many files                              each is unpacked and parsed by one worker, the small ones in batches
    a large Parquet, JSON Lines or text     unpacked here and cut into pieces, which the workers parse
    any other large file, and web pages     parsed here. The workers take the articles from pages

The records come in the same order either way.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, groupby
from pathlib import Path

from somaliweb.builder.engine.workers import Workers

from .articles.pages import Map, with_articles
from .reading import pieces
from .reading.batching import batches_of
from .reading.records import Faults, Record, Unreadable, is_textless, records_of
from .reading.row_file import RowFile
from .shards import Shard, ShardWriter, shard_sizes
from .sources.source import Source

NOT_BATCHED = ("html", "warc", "flores")  # pages cost far more than their size says, and the last may be a folder
Textless = list[Record | Unreadable]


class SharedReader:
    def __init__(self, source: Source, writer: ShardWriter, workers: Workers) -> None:
        self.source, self.writer, self.is_on_cluster = source, writer, bool(workers.cluster)
        self.each: Map = partial(workers.map, shared=writer.folder)
        self.may_batch = all(reading.format not in NOT_BATCHED for reading in source.readings.values())
        total = sum(path.stat().st_size for path in set(source.files.paths.values()))
        self.large = max(pieces.LEAST_FILE_BYTES, total // (2 * workers.count))  # or one worker would end long after
        self.textless: Textless = []

    def shards(self) -> Iterator[Shard]:
        for read, files in groupby(self.source.row_files(), self._way_to_read):
            yield from read(files)
        if self.source.is_corpus:  # these come last, so that they move no record's position, which may be its id
            yield from self.writer.of_records(self.textless)

    def _way_to_read(self, file: RowFile) -> Callable[[Iterable[RowFile]], Iterator[Shard]]:
        with file.explaining():
            if self.may_batch and _size_of(file) < self.large:
                return self._in_batches
            return self._in_pieces if pieces.can_be_cut(file.path, file.reading) else self._here

    def _here(self, files: Iterable[RowFile]) -> Iterator[Shard]:
        return self.writer.of_records(_with_text(files, self.each, self.textless))

    def _in_batches(self, files: Iterable[RowFile]) -> Iterator[Shard]:
        batches = batches_of(map(self._lent, files), _size_of, shard_sizes())
        for shards, textless, copies in self.each(partial(_read_batch, self.writer), batches):
            for copy in copies:
                copy.unlink()
            self.textless += textless
            yield from shards

    def _lent(self, file: RowFile) -> RowFile:
        """A cluster sees only the output folder, and the copy of a zip's member lasts only until the next is made."""
        return file.copied_to(self.writer.folder) if self.is_on_cluster or file.copy else file

    def _in_pieces(self, files: Iterable[RowFile]) -> Iterator[Shard]:
        for file in files:
            with file.explaining():
                faults = Faults()
                slots = ((self.writer.folder / f"piece-{number}", size) for number, size in enumerate(shard_sizes()))
                parsed = self.each(partial(_read_piece, self.writer, file), pieces.cut(file.path, file.reading, slots))
                for number, (shards, found) in enumerate(parsed):
                    (self.writer.folder / f"piece-{number}").unlink()
                    faults.add(found)
                    yield from shards
                faults.check(file.reading)


def _size_of(file: RowFile) -> int:
    return file.path.stat().st_size


def _read_batch(writer: ShardWriter, files: list[RowFile]) -> tuple[list[Shard], Textless, list[Path]]:
    textless: Textless = []
    shards = list(writer.of_records(_with_text(files, map, textless), read_bytes=sum(map(_size_of, files))))
    return shards, textless, [file.copy for file in files if file.copy]


def _read_piece(writer: ShardWriter, file: RowFile, piece: pieces.Piece) -> tuple[list[Shard], Faults]:
    records = records_of(piece.rows(file.reading), file.label, file.reading, faults := Faults())
    return list(writer.of_records(with_articles(records, map), read_bytes=piece.path.stat().st_size)), faults


def _with_text(files: Iterable[RowFile], each: Map, textless: Textless) -> Iterator[Record | Unreadable]:
    for record in with_articles(chain.from_iterable(map(RowFile.records, files)), each):
        if is_textless(record):
            textless.append(record)
        else:
            yield record
