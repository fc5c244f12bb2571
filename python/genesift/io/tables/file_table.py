"""The table in a file: its header, and then its rows, in blocks and once, so that a pipe will do."""

import itertools
import re
from collections.abc import Callable, Iterator, Mapping

import numpy as np
import polars as pl

from genesift.core.account import Account
from genesift.core.errors import InputError

from . import blocks, limits
from .files import WORKBOOKS, FilePath, as_path, filled_lines, read_blocks, read_head, read_sheet
from .headings import is_heading
from .layout import (
    BLANKS,
    SAMPLED_ROWS,
    IsHeader,
    Row,
    extent,
    find_header,
    find_separator,
    is_blank,
    is_comment,
    is_gct,
    row_at,
    split_rows,
)
from .text import ALL_TEXT, Kinds, clean_rows

# Beside the tab. The names in a list may hold spaces.
SEPARATORS, LIST_SEPARATORS = ";, ", ";,"
# Threads that parse some columns wait for the GIL half of the time. With all cells, each would hold 50 MB more.
_THREADS_FOR_COLUMNS, _THREADS_FOR_CELLS = 4, 1


class FileTable:
    """`top` holds the first rows that are not blank, all of a workbook's, and `preamble` those above the header."""

    def __init__(self, source: FilePath, is_header: IsHeader | None = None, separators: str = SEPARATORS) -> None:
        path = as_path(source)
        self.name, self.separator, self.ends_within_line = str(path), "\t", False
        if path.suffix.lower() in WORKBOOKS:
            self._head, rows = b"", [(cells, 0) for cells in read_sheet(path)]
        else:
            self._rest = read_blocks(path)
            self._head, self._lines = read_head(self._rest)
            self.separator = find_separator(self._lines, separators)
            rows = list(split_rows(self._lines, self.separator))
        rows = [(cells, end) for cells, end in rows if not is_blank(cells)]
        self.top, self._ends = [cells for cells, _ in rows], [0, *(end for _, end in rows)]
        if (found := find_header(self.top, is_header)) is None:
            raise InputError(f"{path} is empty, or holds only comments. Check that it was saved or downloaded whole.")
        at, self.header = found
        self.preamble, self._first_row, self._header_cells = self.top[:at], at + 1, self.top[at][: extent(self.top[at])]
        self._n_rows = self._n_headers = 0
        self.comments: list[str] = []

    def treat_header_as_row(self) -> None:
        """For a file without a header. Its columns then have no names, and lone words above are rows too."""
        while self.preamble and re.fullmatch(r"\w[\w.-]*", word := " ".join(self.preamble[-1]).strip()):
            if is_heading(word):
                break
            self.preamble.pop()
        self._first_row, self.header, self._header_cells = len(self.preamble), [""] * len(self.header), []

    def first_rows(self) -> list[Row]:
        """The clean cells of the first rows, to see what the columns hold."""
        rows = [row for row in self.top[self._first_row :] if not is_comment(row[0])][:SAMPLED_ROWS]
        return clean_rows([(row + [""] * len(self.header))[: len(self.header)] for row in rows])

    def lines(self) -> Iterator[str]:
        """In place of the rows, all lines that are not blank, for a file that turns out to be no table."""
        return filled_lines(itertools.chain([self._head], self._rest)) if self._head else map("\t".join, self.top)

    def columns(
        self, positions: Mapping[str, int], kinds: Kinds = ALL_TEXT, min_cells: int = 0
    ) -> Iterator[pl.DataFrame]:
        """The raw cells of some columns, in at least one block. They are text unless `kinds` gives categories.

        A row needs all its cells, unless `min_cells` is set: programs trim blank cells at the end of a row.
        """
        kinds = {name: kinds.get(name, pl.String()) for name in positions}
        yield from self._blocks(
            lambda text: blocks.parse_columns(text, self.separator, positions, kinds),
            lambda rows: pl.DataFrame(
                {name: [row[at] or None for row in rows] for name, at in positions.items()}, kinds
            ),
            min_cells,
            _THREADS_FOR_COLUMNS,
        )
        if not self._n_rows:
            yield pl.DataFrame(schema=kinds)

    def cells(self) -> Iterator[tuple[int, pl.DataFrame]]:
        """For each block, its number of rows, and the row, column and raw text of the cells that are not just 0."""

        def as_lists(rows: list[Row]) -> pl.DataFrame:
            cells = pl.Series("cells", list(itertools.chain.from_iterable(rows)), pl.String)
            return cells.reshape((len(rows), -1)).arr.to_list().to_frame()

        for block in self._blocks(
            lambda text: blocks.parse_cells(text, self.separator), as_lists, 0, _THREADS_FOR_CELLS
        ):
            yield len(block), blocks.nonzero_cells(block, len(self.header))

    def count(self, account: Account, source: str) -> None:
        """Enter the rows that were read, and the lines among and above them that are not rows."""
        titles = [" ".join(row).strip() for row in self.preamble if not is_comment(row[0]) and not is_gct(self.top)]
        account.read(source, "rows", self._n_rows + len(self.comments) + self._n_headers + len(titles))
        account.leave_out(source, "rows", "above the header", len(titles), titles)
        account.leave_out(source, "rows", "comment", len(self.comments), self.comments)
        account.leave_out(source, "rows", "repeated header", self._n_headers)

    def _blocks(
        self,
        parse: Callable[[bytes], pl.DataFrame],
        build: Callable[[list[Row]], pl.DataFrame],
        min_cells: int,
        n_threads: int,
    ) -> Iterator[pl.DataFrame]:
        """`parse` makes a frame of text, and `build` the same of rows."""
        if not self._head:
            rows = [row for cells in self.top[self._first_row :] if (row := self._checked(cells, 0, min_cells))]
            self._n_rows = len(rows)
            yield from [build(rows)] if rows else []
            return
        n_lines, width = self._ends[self._first_row], len(self.header)
        start = self._head.split(b"\n", n_lines)[n_lines:]
        header_line = self._lines[n_lines - 1].encode() or b"\n"

        def work(text: bytes) -> tuple[bytes, np.ndarray, list[pl.DataFrame]]:
            doubtful = blocks.doubtful_lines(text, self.separator, width, min_cells or width, header_line)
            doubtful |= doubtful.mean() > 0.5  # A million blank lines would each become a row.
            return text, doubtful, [] if doubtful.all() else [parse(text)]

        texts = filter(None, itertools.chain(start, self._rest))
        for text, is_doubtful, parsed in blocks.parsed_ahead(work, texts, n_threads):
            self.ends_within_line = not text.endswith(b"\n")
            if is_doubtful.any():
                found = dict(self._doubtful_rows(text, is_doubtful, n_lines, min_cells))
                parsed = [block.filter(~is_doubtful) for block in parsed]
                if found:
                    order = np.argsort(np.append(np.flatnonzero(~is_doubtful), list(found)))
                    parsed = [pl.concat([*parsed, build(list(found.values()))])[order]]
            n_lines, self._n_rows = n_lines + len(is_doubtful), self._n_rows + sum(map(len, parsed))
            limits.check(self.name, n_lines, limits.ROWS, "lines")
            yield from filter(len, parsed)

    def _doubtful_rows(
        self, text: bytes, is_doubtful: np.ndarray, n_before: int, min_cells: int
    ) -> Iterator[tuple[int, Row]]:
        """Each row that starts in a doubtful line. The further lines of such a row are marked as doubtful too."""
        lines, end = text.decode().removesuffix("\n").split("\n"), 0
        for start in np.flatnonzero(is_doubtful).tolist():
            if start >= end and lines[start].strip(BLANKS):
                cells, end = row_at(lines, start, self.separator)
                is_doubtful[start:end] = True
                is_unended = self.ends_within_line and end == len(lines)
                if row := self._checked(cells, n_before + start + 1, min_cells, is_unended):
                    yield start, row

    def _checked(self, cells: Row, line: int, min_cells: int, is_unended: bool = False) -> Row | None:
        """A row of the header's width, or None for a line that is no row."""
        width, named = len(self.header), extent(self.header) or len(self.header)
        if is_blank(cells):
            return None
        if cells[: extent(cells)] == self._header_cells:
            self._n_headers += 1
            return None
        if is_comment(cells[0]):
            self.comments.append(cells[0].strip())
            return None
        if is_unended and (len(cells) < named or any(re.fullmatch(r' *"[^"]*', cell) for cell in cells)):
            raise InputError(
                f"Line {line} of {self.name} stops in cell {len(cells)} of {width}: the file is cut off. Download or "
                "save it again. If it is whole, end its last line."
            )
        if len(cells) < (min_cells or named) or not is_blank(cells[width:]):
            remedy = "Quote cells that hold the separator; give files with different columns one by one."
            raise InputError(
                f"Line {line} of {self.name} ({' '.join(cells)[:40].strip()}) has {len(cells)} cells, but the header "
                f"has {width}. {remedy if len(cells) > width else 'Complete the line, or remove it.'}"
            )
        return cells[:width] + [""] * (width - len(cells))
