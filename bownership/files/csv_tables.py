"""CSV files, as people type them and as spreadsheets open them."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from bownership.errors import InputError

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "'")
_HEADER_LINES = 20


def read_rows(path: Path, columns: Sequence[str]) -> Iterator[tuple[int, dict[str, str]]]:
    """Each filled row under the header, with its line number. Call it within `reading`."""
    lines = path.read_text("utf-8-sig").splitlines(keepends=True)
    for start, line in enumerate(lines[:_HEADER_LINES]):
        for delimiter in ",;\t|":
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
            header = [re.sub(r"[\s-]+", "_", cell.strip("# \t\r\n\xa0").lower()) for cell in cells]
            if set(columns) <= set(header):
                yield from _rows(lines, start, delimiter, header, columns)
                return
    raise InputError(f"needs a header line with the columns {', '.join(columns)}")


def _rows(
    lines: list[str], start: int, delimiter: str, header: list[str], columns: Sequence[str]
) -> Iterator[tuple[int, dict[str, str]]]:
    if repeated := [name for name in columns if header.count(name) > 1]:
        raise InputError(f"has two columns named {repeated[0]}")
    reader = csv.reader(lines[start + 1 :], delimiter=delimiter, skipinitialspace=True)
    try:
        for cells in reader:
            number, cells = start + 1 + reader.line_num, [cell.strip() for cell in cells]
            row = dict.fromkeys(header, "") | dict(zip(header, cells, strict=False))
            is_comment = "".join(cells).startswith("# ") and not all(row[c] for c in columns)
            if any(cells[len(header) :]) and not is_comment:
                raise InputError(f"line {number} has more cells than the header")
            if any(cells) and not is_comment and cells != header:
                yield number, row
    except csv.Error as error:
        raise InputError(f"line {start + 1 + reader.line_num}: {error}") from error


def encode_rows(rows: Iterable[Sequence[object]]) -> bytes:
    """CSV in which no text can run as a spreadsheet's formula."""
    text = io.StringIO()
    writer = csv.writer(text)
    for row in rows:
        writer.writerow(
            f"'{c}" if isinstance(c, str) and c.startswith(_FORMULA_STARTS) else c for c in row
        )
    return text.getvalue().encode(errors="replace")
