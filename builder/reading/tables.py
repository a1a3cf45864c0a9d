"""CSV, TSV, xlsx and Parquet. Cells are read as written: `NA` and `007` stay text."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

import pyarrow.parquet as pq

from .columns import ColumnFinder
from .lines import MOST_LINE_CHARACTERS, Fault, Row, Unfit, lines_of, open_text

DELIMITERS = ",;\t|"
NO_DELIMITER = "\x1f"
MOST_TITLE_ROWS = 30
QUOTED_CELL = re.compile(r'"(?:[^"]|"")*+"')
Cells = tuple[int, list[str] | Fault]


def read_delimited(path: Path, encoding: str | None, finder: ColumnFinder) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), MOST_LINE_CHARACTERS))
    with open_text(path, encoding) as text:
        head = [line[:10_000] for line in islice(filter(str.strip, lines_of(text)), MOST_TITLE_ROWS)]
    if not head:
        return
    readings = [
        (delimiter, line, next(csv.reader([line], delimiter=delimiter))) for line in head for delimiter in DELIMITERS
    ]
    headers = [reading for reading in readings if any(map(finder.is_text, reading[2]))]
    if not headers:
        raise finder.missing(max((cells for _, _, cells in readings[: 3 * len(DELIMITERS)]), key=len))
    delimiter, header_line, header = max(headers, key=lambda reading: sum(map(bool, reading[2])))
    if len(header) == 1:  # a spreadsheet leaves unquoted the separators of other locales
        delimiter = NO_DELIMITER

    def body() -> Iterator[tuple[int, str]]:
        with open_text(path, encoding) as text:
            lines = enumerate(lines_of(text), 1)
            next(line for _, line in lines if line[:10_000] == header_line)
            yield from lines

    if delimiter == "\t" and _quotes_are_text(body(), len(header)):
        yield from _named(header, ((number, line.rstrip("\n").split("\t")) for number, line in body()))
    else:
        yield from _named(header, _quoted_rows(body(), delimiter))


def _quotes_are_text(lines: Iterable[tuple[int, str]], width: int) -> bool:
    """Whether a TSV file was written without quoting: each line is a whole row, and some quote makes no sense."""
    stray_quote = False
    for _, line in lines:
        cells = line.rstrip("\n").split("\t")
        if line.strip() and len(cells) != width:
            return False
        stray_quote |= any(cell.startswith('"') and not QUOTED_CELL.fullmatch(cell) for cell in cells)
    return stray_quote


def _quoted_rows(lines: Iterator[tuple[int, str]], delimiter: str) -> Iterator[Cells]:
    taken: list[tuple[int, str]] = []

    def take() -> Iterator[str]:
        for numbered in lines:
            taken.append(numbered)
            yield numbered[1] if len(numbered[1]) < MOST_LINE_CHARACTERS else "\n"

    reader = csv.reader(take(), delimiter=delimiter, strict=True, skipinitialspace=delimiter != "\t")
    while True:
        taken.clear()
        try:
            cells: list[str] | Fault = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            if len(taken) > 1:  # whole rows may have been swallowed
                raise Unfit(
                    f"a quote opened in the row at line {taken[0][0]} is not closed properly ({error})"
                ) from None
            cells = Fault("malformed", taken[0][1])
        yield (
            taken[0][0],
            Fault("too_large", taken[0][1]) if any(len(line) >= MOST_LINE_CHARACTERS for _, line in taken) else cells,
        )


def read_workbook(path: Path, finder: ColumnFinder) -> Iterator[Row]:
    """Every sheet that has the text column."""
    import openpyxl  # slow to import
    from openpyxl.utils.escape import unescape

    found, seen = False, []
    with path.open("rb") as file:
        for sheet in openpyxl.load_workbook(file, read_only=True, data_only=True).worksheets:
            sheet.reset_dimensions()  # some writers state wrong ones
            values = sheet.iter_rows(values_only=True)
            rows = enumerate((["" if cell is None else unescape(str(cell)) for cell in row] for row in values), 1)
            head = list(islice(rows, MOST_TITLE_ROWS))
            seen += [cells for _, cells in head[:3]]
            if headers := [row for row in head if any(map(finder.is_text, row[1]))]:
                number, header = max(headers, key=lambda row: sum(map(bool, row[1])))
                body = ((n, (cells + [""] * len(header))[: len(header)]) for n, cells in chain(head[number:], rows))
                found = True
                yield from _named(header, body)
    if not found and any(map(any, seen)):
        raise finder.missing(max(seen, key=lambda cells: sum(map(bool, cells))))


def _named(header: Sequence[str], rows: Iterable[Cells]) -> Iterator[Row]:
    if repeated := [name for name in header if name.strip() and header.count(name) > 1]:
        raise Unfit(f"two columns are called {repeated[0]}. Rename one")
    names = [name.strip() for name in header]
    for number, cells in rows:
        if isinstance(cells, Fault):
            yield number, cells
        elif any(cell.strip() for cell in cells[len(header) :]):
            yield number, Fault("too_many_cells", ", ".join(cells))
        elif any(stripped := [cell.strip() for cell in cells]) and stripped != names:  # joined files repeat the header
            yield number, dict(zip(header, cells))


def read_parquet(path: Path, finder: ColumnFinder) -> Iterator[Row]:
    with pq.ParquetFile(path, buffer_size=1 << 20, pre_buffer=False) as file:
        columns = finder.find(file.schema_arrow.names)
        if not columns.text:
            raise finder.missing(file.schema_arrow.names)
        batches = file.iter_batches(64, columns=list({*filter(None, columns)}), use_threads=False)
        yield from enumerate(chain.from_iterable(batch.to_pylist() for batch in batches), 1)
