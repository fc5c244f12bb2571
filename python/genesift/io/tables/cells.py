"""The cells of delimited text: quotes, and names of columns.

Quotes are never handed to the CSV parser, where one stray quote swallows the rows after it. A separator within a
quoted cell is masked instead, and `clean` puts it back.
"""

import functools
import re
from collections.abc import Iterable, Sequence

import polars as pl

_MASKS = {"\t": "\x1f", ",": "\x1c", ";": "\x1d", " ": "\x1e"}
_UNMASKED = {"\x1f": " ", "\x1c": ",", "\x1d": ";", "\x1e": " "}

# What a list without a fixed header calls its columns: "gene", "Sample ID", "x".
_HEADING = re.compile(
    r"(?:gene|symbol|protein|node|source|target|from|to|src|dst|interactor|sample|patient|tumou?r|barcode|cell|case"
    r"|donor|specimen|subject|probe|set|hugo|hgnc|entrez|ensembl|official|preferred|string|orf|name|id|index|ref"
    r"|member|list|known|driver|feature){1,5}s?|x|v1|0"
)


def clean(cells: pl.Series) -> pl.Series:
    """Without padding and surrounding quotes. A blank cell is null."""
    cells = cells.str.strip_chars_end("\0").str.strip_chars().str.normalize("NFC")
    quoted = cells.str.starts_with('"') & cells.str.ends_with('"')
    if quoted.any():
        inner = cells.str.strip_prefix('"').str.strip_suffix('"').str.replace_many({'""': '"', **_UNMASKED})
        cells = inner.str.strip_chars().zip_with(quoted, cells)
    return cells.set(cells == "", None)  # type: ignore[arg-type]


def split(lines: Iterable[str], separator: str) -> list[list[str]]:
    """The clean cells of each line, "" where blank."""
    rows = [mask(line, separator).split(separator) for line in lines]
    if all(map(_is_plain, rows)):
        return [list(map(str.strip, row)) for row in rows]
    cells = iter(clean(pl.Series([cell for row in rows for cell in row], dtype=pl.String)).fill_null("").to_list())
    return [[next(cells) for _ in row] for row in rows]


def mask(line: str, separator: str) -> str:
    """The line with only those separators left that part cells. Spaces part cells in runs."""
    if '"' in line:
        line = _quoted(separator).sub(lambda cell: cell[0].replace(separator, _MASKS[separator]), line)
    return re.sub(r"[ \t]+", " ", line).strip(" ") if separator == " " else line


def ends_within_quotes(line: str, separator: str) -> bool:
    return line.count('"') % 2 == 1 and re.search(f'(^|{separator}) *"([^"]|"")*+$', line) is not None


def key(name: object) -> str:
    """A column's name, whatever its letter case, spaces and punctuation."""
    return "".join(filter(str.isalnum, str(name).lower()))


def find(header: Sequence[str], *names: str) -> int | None:
    """The position of the first of `names` that the header has. An exact spelling wins."""
    keys = _keys(tuple(header))
    for name in names:
        if key(name) in keys:
            return header.index(name) if name in header else keys.index(key(name))
    return None


def is_heading(cell: str) -> bool:
    """Whether a first line's cell names its column. SRC and Set are genes."""
    return _HEADING.fullmatch(key(cell)) is not None and (
        cell.islower() or cell.upper() not in ("SRC", "DST", "SET", "IDS")
    )


def is_number(cell: str) -> bool:
    return re.fullmatch(r"[-+−]?[.,]?\d[\d.,]*(e[-+]?\d+)?", cell, re.IGNORECASE) is not None


def _is_plain(row: list[str]) -> bool:
    text = "".join(row)
    return text.isascii() and '"' not in text and "\0" not in text


@functools.lru_cache(maxsize=64)
def _keys(header: tuple[str, ...]) -> list[str]:
    return [key(name) for name in header]


@functools.cache
def _quoted(separator: str) -> re.Pattern[str]:
    return re.compile(f'"(?<![^{separator} ]")(?:[^"]++|"")*+"(?= *(?:{separator}|$))')
