"""What parts the cells of a text file, where its table starts, and what the columns are called."""

import contextlib
import csv
import itertools
import re
import statistics
from collections.abc import Callable, Iterator, Sequence

from .headings import find, key
from .numbers import is_number
from .text import clean_rows

Row = list[str]
IsHeader = Callable[[Sequence[str]], bool]

# GEO starts its remarks with ! and ^.
COMMENT_MARKS = ("#", "!", "^")
BLANKS = '\t,;" \xa0'
# More rows than any title takes, so that most are the table's own.
SAMPLED_ROWS = 60
# A header may leave a few columns unnamed. A title or a row of groups fills fewer of them.
_LEAST_NAMED_SHARE = 0.8
# write.table's default, also for a list, whose names may otherwise hold spaces.
_NUMBERED_BY_R = re.compile(r'"\d+" ("[^"]*"|\w+)\s*')


def is_comment(text: str) -> bool:
    return text.lstrip(' "').startswith(COMMENT_MARKS)


def is_blank(row: Sequence[str]) -> bool:
    return not "".join(row).strip(BLANKS)


def is_gct(rows: Sequence[Row]) -> bool:
    return bool(rows) and rows[0][0].strip(BLANKS) in ("#1.2", "#1.3")


def extent(row: Sequence[str]) -> int:
    """The number of cells up to the last that is filled."""
    return next((at + 1 for at in reversed(range(len(row))) if row[at]), 0)


def row_at(lines: Sequence[str], start: int, separator: str) -> tuple[Row, int]:
    """The cells of the row that starts in a line, and where it ends. Quotes that do not pair up are characters."""
    if '"' in lines[start]:
        rest = (lines[at].rstrip(" ") + "\n" for at in range(start, len(lines)))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
        with contextlib.suppress(csv.Error):
            cells, end = next(reader), start + reader.line_num
            if end == start + 1:
                return cells, end
            # Two stray quotes pair up too, but the lines from one to the other are rows by themselves.
            are_rows = all(line.count(separator) >= len(cells) - 1 for line in lines[start:end] if line)
            if not are_rows and not (separator == "\t" and any("\t" in cell for cell in cells)):
                return [cell.replace("\n", " ") for cell in cells], end
    return lines[start].split(None if separator == " " else separator), start + 1


def split_rows(lines: Sequence[str], separator: str) -> Iterator[tuple[Row, int]]:
    end = 0
    while end < len(lines):
        if lines[end]:
            cells, end = row_at(lines, end, separator)
            yield cells, end
        else:
            end += 1


def split_lines(lines: Sequence[str], separator: str) -> list[Row]:
    """The clean rows of a format whose lines differ in length, without blank ones and comments."""
    rows = [row_at([line], 0, separator)[0] for line in lines if not line.startswith("#")]
    return clean_rows([row for row in rows if not is_blank(row)])


def find_separator(lines: Sequence[str], separators: str) -> str:
    """A tab if most rows have one. Otherwise the separator that cuts most rows into the same number of cells."""
    body = [line for line in lines if line.strip(BLANKS) and not is_comment(line) and not line.startswith("sep=")]

    def first_rows(separator: str) -> list[Row]:
        return [cells for cells, _ in itertools.islice(split_rows(body, separator), SAMPLED_ROWS)]

    rows = first_rows("\t")
    if 2 * sum(len(row) - row.count("") > 1 for row in rows) >= len(rows):
        return "\t"
    if len(body) > 1 and all(map(_NUMBERED_BY_R.fullmatch, body[1:SAMPLED_ROWS])):
        return " "
    best, best_share = "\t", 0.0
    for separator in separators:
        widths = list(map(len, first_rows(separator)))
        usual = statistics.mode([width for width in widths if width > 1] or [0])
        share = widths.count(usual) / len(widths)
        if share > best_share and 2 * widths.count(1) <= len(widths) and not (separator == " " and best_share):
            best, best_share = separator, share
    return best


def find_header(top: Sequence[Row], is_header: IsHeader | None) -> tuple[int, Row] | None:
    """The header's position among a file's first rows, and a name, perhaps "", for every column.

    It is the first row that `is_header` accepts, or else the first that is as full as the rows below it.
    """
    body = [at for at, row in enumerate(top) if not is_comment(row[0]) and not row[0].startswith("sep=")]
    body = body[is_gct(top) :][:SAMPLED_ROWS]
    # A header that starts with # is the last comment above the rows.
    commented = [at for at in range(body[0] if body else len(top)) if top[at][0].lstrip('"').startswith("#")][-1:]
    rows = clean_rows([top[at] for at in commented + body])
    if commented:
        rows[0][0] = rows[0][0].lstrip("# ")
    if not body:
        return (commented[0], rows[0]) if commented and is_header and is_header(rows[0]) else None
    start = _header_row(rows, len(commented), is_header)
    return (commented + body)[start], _fitted(rows[start], rows[start + 1 :])


def _header_row(rows: list[Row], first: int, is_header: IsHeader | None) -> int:
    if is_header is not None:
        for at in [*range(first, len(rows)), *range(first)]:
            if not _has_numbers(rows[at]) and is_header(rows[at]):
                return at
    usual = statistics.median_high(map(extent, rows[first:]))
    least = max(_LEAST_NAMED_SHARE * (usual - 1), min(usual, 2))
    full = (at for at in range(first, len(rows)) if _n_filled(rows[at]) >= least and not rows[at][0].endswith(":"))
    start = next(full, first)
    if _names_groups(*rows[start : start + 3]):
        start += 1
    commented_header = first and extent(rows[0]) == extent(rows[start]) > 2 and not _has_numbers(rows[0])
    return 0 if commented_header and _has_numbers(rows[start]) else start


def _fitted(header: Row, rows: list[Row]) -> Row:
    width = statistics.median_high(map(len, rows)) if rows else 0
    # ANNOVAR gives all its trailing columns the one name Otherinfo.
    is_open_ended = key(header[-1]) == "otherinfo" and find(header, "Chr") is not None
    if width == len(header) + 1 and not is_open_ended and any(extent(row) > extent(header) for row in rows):
        return ["", *header]  # R gives its column of row names no heading.
    return header + [""] * (width - len(header))


def _names_groups(row: Row, below: Sequence[str] = (), values: Sequence[str] = ()) -> bool:
    """Whether a row with gaps lies above a fuller row of words, which lies above numbers."""
    is_fuller = "" in row[1 : extent(row)] and all(below[1:]) and len(below) >= extent(row)
    return is_fuller and not any(map(is_number, below)) and any(map(is_number, values))


def _n_filled(row: Row) -> int:
    """A blank corner counts if all beside it is filled, which a row of group names is not."""
    return len(row) if all(row[1:]) else len(row) - row.count("")


def _has_numbers(row: Row) -> bool:
    """Whether most of the first cells are numbers. The rest of a wide row would only take time."""
    cells = row[1:20]
    return 2 * sum(map(is_number, cells)) > len(cells)
