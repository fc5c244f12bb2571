"""Where a table starts in a text file, what parts its cells, and what its columns are called."""

import re
import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from .cells import find, is_number, key, mask, split

# GEO starts its remarks with ! and ^.
COMMENT_MARKS = ("#", "!", "^")
SAMPLED_LINES = 60
_GCT_VERSION = re.compile(r'"?#1\.[23]"?[\s,;"]*')
# write.table's default, also for a list, whose names may otherwise hold spaces.
_NUMBERED_BY_R = re.compile(r'"\d+" ("[^"]*"|\w+)\s*')

IsHeader = Callable[[Sequence[str]], bool]


@dataclass(frozen=True)
class Layout:
    """`line` is the header's position among the file's lines. `header` has a name, perhaps "", for every column."""

    separator: str
    line: int
    header: list[str]


def is_comment(line: str) -> bool:
    return line.lstrip(' "').startswith(COMMENT_MARKS)


def is_blank(line: str) -> bool:
    return not line.strip('\t,;" \xa0')


def is_gct(first_line: str) -> bool:
    return _GCT_VERSION.fullmatch(first_line) is not None


def find_layout(lines: Sequence[str], is_header: IsHeader | None, separators: str) -> Layout | None:
    """The layout of a file that starts with these lines, or None if they hold no table.

    The header is the first line that `is_header` accepts, or else the first that is as full as the rows below it.
    """
    filled = [number for number, line in enumerate(lines) if not is_blank(line)]
    body = [number for number in filled if not is_comment(lines[number]) and not lines[number].startswith("sep=")]
    body = body[1:] if filled and is_gct(lines[filled[0]]) else body
    if not body:
        return None
    separator = _separator([lines[number] for number in body[:SAMPLED_LINES]], separators)
    # A header that starts with # is the last comment above the rows.
    commented = [number for number in filled if number < body[0] and lines[number].lstrip('"').startswith("#")][-1:]
    numbers = commented + body[:SAMPLED_LINES]
    rows = split((lines[number] for number in numbers), separator)
    if commented:
        rows[0][0] = rows[0][0].lstrip("# ")
    start = _header_row(rows, len(commented), is_header)
    return Layout(separator, numbers[start], _fitted(rows[start], rows[start + 1 :]))


def _separator(lines: list[str], separators: str) -> str:
    """The separator that cuts most lines into the same number of cells."""
    if 2 * sum("\t" in line.strip("\t") for line in lines) >= len(lines):
        return "\t"
    if len(lines) > 1 and all(map(_NUMBERED_BY_R.fullmatch, lines[1:])):
        return " "
    best, most = "\t", 0
    for separator in separators:
        counts = [mask(line, separator).count(separator) for line in lines]
        usual = statistics.mode([count for count in counts if count] or [-1])
        if counts.count(usual) > most and 2 * counts.count(0) <= len(lines) and not (separator == " " and most):
            best, most = separator, counts.count(usual)
    return best


def _header_row(rows: list[list[str]], first: int, is_header: IsHeader | None) -> int:
    if is_header is not None:
        for position in [*range(first, len(rows)), *range(first)]:
            if not _has_numbers(rows[position][:20]) and is_header(rows[position]):
                return position
    usual = statistics.median_high(_extent(row) for row in rows[first:])
    least = max(0.8 * (usual - 1), min(usual, 2))
    full = (at for at in range(first, len(rows)) if _n_filled(rows[at]) >= least and not rows[at][0].endswith(":"))
    start = next(full, first)
    if _names_groups(*rows[start : start + 3]):
        start += 1
    commented_header = first and _extent(rows[0]) == _extent(rows[start]) > 2 and not _has_numbers(rows[0])
    return 0 if commented_header and _has_numbers(rows[start]) else start


def _fitted(header: list[str], rows: list[list[str]]) -> list[str]:
    width = statistics.median_high(len(row) for row in rows) if rows else 0
    # ANNOVAR gives all its trailing columns the one name Otherinfo.
    is_open_ended = key(header[-1]) == "otherinfo" and find(header, "Chr") is not None
    if width == len(header) + 1 and not is_open_ended and any(_extent(row) > _extent(header) for row in rows):
        return ["", *header]  # R gives its column of row names no heading.
    return header + [""] * (width - len(header))


def _names_groups(row: list[str], below: Sequence[str] = (), values: Sequence[str] = ()) -> bool:
    """Whether a row with gaps lies above a fuller row of words, which lies above numbers."""
    is_fuller = "" in row[1 : _extent(row)] and all(below[1:]) and len(below) >= _extent(row)
    return is_fuller and not any(map(is_number, below)) and any(map(is_number, values))


def _extent(row: list[str]) -> int:
    return next((position + 1 for position in reversed(range(len(row))) if row[position]), 0)


def _n_filled(row: list[str]) -> int:
    """A blank corner counts if all beside it is filled, which a row of group names is not."""
    return len(row) if all(row[1:]) else len(row) - row.count("")


def _has_numbers(row: list[str]) -> bool:
    return 2 * sum(map(is_number, row[1:])) > len(row) - 1
