"""A table in a text file, read block by block so that the file is never in memory whole."""

import itertools
import re
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

import numpy as np
import polars as pl

from genesift.core.account import Account
from genesift.core.errors import InputError

from . import limits
from .cells import ends_within_quotes, mask, split
from .layout import COMMENT_MARKS, SAMPLED_LINES, IsHeader, find_layout, is_blank, is_comment
from .nonzero import NonzeroCells
from .text import read_blocks

Parsed = TypeVar("Parsed")
Kinds = Mapping[str, pl.DataType]

_TEXT: pl.DataType = pl.String()
_WORKERS = 2
_HEAD_BLOCKS = 8
_LINES_IN_A_CELL = 20
_ODD_STARTS = np.frombuffer("".join(COMMENT_MARKS).encode(), np.uint8)


@dataclass
class _Block:
    """Rows of exactly the header's width, and what was taken out to make them so."""

    rows: bytes
    n_lines: int
    n_rows: int
    comments: list[str] = field(default_factory=list)
    n_headers: int = 0


class _BadLineError(Exception):
    """Its arguments are the line's position in its block, and what is wrong with it."""


class TextTable:
    """The header of a file, and then its rows, once.

    `least_width` is how many cells a row needs; by default all, but programs trim blank cells at the end of a row.
    """

    def __init__(self, path: Path, is_header: IsHeader | None = None, separators: str = ";, ") -> None:
        self.name = str(path)
        self._blocks = read_blocks(path)
        head, lines = self._head()
        layout = find_layout(lines, is_header, separators)
        if layout is None:
            raise InputError(f"{path} is empty, or holds only comments. Check that it was saved or downloaded whole.")
        self.separator, self.header = layout.separator, layout.header
        self.preamble = [line for line in lines[: layout.line] if not is_blank(line)]
        self.least_width = max(position for position, name in enumerate(self.header) if name or not position) + 1
        self.comments: list[str] = []
        self.n_rows = self._n_comments = self._n_headers = 0
        self.ends_within_line = False
        self._header_line = lines[layout.line].encode()
        self._lines_before = layout.line + 1
        self._start = head[sum(len(line.encode()) + 1 for line in lines[: layout.line + 1]) :]

    def treat_header_as_row(self) -> None:
        """For a file without a header. Its columns then have no names, and a lone word above it is a row too."""
        words = [line for line in self.preamble if re.fullmatch(r"\w[\w.-]*", line.strip("\t,; "))]
        self.preamble = [line for line in self.preamble if line not in words]
        self._start = b"\n".join([*map(str.encode, words), self._header_line, self._start])
        self._header_line, self._lines_before = b"", self._lines_before - 1 - len(words)
        self.header = [""] * len(self.header)

    def first_rows(self) -> list[list[str]]:
        """The clean cells of the first rows, to see what the columns hold."""
        lines = (line.decode() for line in self._start.split(b"\n", SAMPLED_LINES)[:SAMPLED_LINES])
        rows = split((line for line in lines if not is_blank(line) and not is_comment(line)), self.separator)
        return [(row + [""] * len(self.header))[: len(self.header)] for row in rows]

    def columns(self, positions: Mapping[str, int], kinds: Kinds | None = None) -> Iterator[pl.DataFrame]:
        """The raw cells of some columns, in at least one block. They are text unless `kinds` gives categories."""
        kinds = {name: (kinds or {}).get(name, _TEXT) for name in positions}
        schema = dict.fromkeys(map(str, range(len(self.header))), _TEXT)
        schema |= {str(at): kinds[name] for name, at in positions.items()}
        chosen = [pl.col(str(at)).cast(kinds[name]).alias(name) for name, at in positions.items()]

        def parse(rows: bytes) -> pl.DataFrame:
            scan = pl.scan_csv(rows, has_header=False, separator=self.separator, quote_char=None, schema=schema)
            return scan.select(chosen).collect()

        yield from self._parsed(parse)
        if not self.n_rows:
            yield pl.DataFrame(schema=kinds)

    def cells(self) -> Iterator[NonzeroCells]:
        """The raw cells, row after row. A column of its own for each sample would be slow in a wide table."""
        return self._parsed(lambda rows: NonzeroCells.of(rows, self.separator))

    def count(self, account: Account, source: str) -> None:
        """Enter the rows that were read, and the lines among and above them that are not rows."""
        titles = [line.strip() for line in self.preamble if not is_comment(line)]
        account.read(source, "rows", self.n_rows + self._n_comments + self._n_headers + len(titles))
        account.leave_out(source, "rows", "above the header", len(titles), titles)
        account.leave_out(source, "rows", "comment", self._n_comments, self.comments)
        account.leave_out(source, "rows", "repeated header", self._n_headers)

    def _head(self) -> tuple[bytes, list[str]]:
        """The first blocks, and their lines: the comments at the top and enough rows to see the layout."""
        head, lines = b"", list[str]()
        for block in itertools.islice(self._blocks, _HEAD_BLOCKS):
            head, lines, start, n_rows = head + block, [], 0, 0
            while start < len(head) and n_rows < (SAMPLED_LINES if start < 100_000 else 8) and len(lines) < 100_000:
                end = head.find(b"\n", start) % (len(head) + 1)
                lines.append(head[start:end].decode())
                start, n_rows = end + 1, n_rows + (not is_comment(lines[-1]) and not is_blank(lines[-1]))
            if n_rows > 3:
                break
        return head, lines

    def _parsed(self, parse: Callable[[bytes], Parsed]) -> Iterator[Parsed]:
        """Threads check and parse some blocks while this one reads the next."""

        def work(text: bytes) -> tuple[_Block, list[Parsed]]:
            block = self._regular(text)
            return block, [parse(block.rows)] if block.n_rows else []

        # Having freed so large a buffer, glibc keeps the blocks' memory for reuse, which saves a third of the time.
        np.empty(30 << 20, np.uint8)
        waiting: deque[Future[tuple[_Block, list[Parsed]]]] = deque()
        with ThreadPoolExecutor(_WORKERS) as pool:
            for text in filter(None, itertools.chain([self._start], self._blocks)):
                self.ends_within_line = not text.endswith(b"\n")
                waiting.append(pool.submit(work, text))
                if len(waiting) > _WORKERS:
                    yield from self._collect(waiting.popleft())
            while waiting:
                yield from self._collect(waiting.popleft())

    def _collect(self, job: "Future[tuple[_Block, list[Parsed]]]") -> list[Parsed]:
        try:
            block, parsed = job.result()
        except _BadLineError as error:
            raise InputError(f"Line {self._lines_before + error.args[0] + 1} of {self.name} {error.args[1]}") from None
        self._lines_before += block.n_lines
        self.n_rows += block.n_rows
        self._n_comments += len(block.comments)
        self._n_headers += block.n_headers
        self.comments = (self.comments + block.comments)[-6:]
        limits.check(self.name, self._lines_before, limits.ROWS, "lines")
        return parsed

    def _regular(self, text: bytes) -> _Block:
        """Find the few lines that are not plain rows without visiting the others one by one."""
        if text.isspace():
            return _Block(b"", text.count(b"\n"), 0)
        is_cut = not text.endswith(b"\n")
        text += b"\n" * is_cut
        codes = np.frombuffer(text, np.uint8)
        ends = np.flatnonzero(codes == ord("\n"))
        starts = np.append(0, ends[:-1] + 1)
        is_separator, expected = (codes == ord(self.separator)).view(np.uint8), len(self.header) - 1
        # Counting in bytes is seven times faster, and the total shows whether any count wrapped round.
        odd = np.add.reduceat(is_separator, starts, dtype=np.uint8) != expected % 256
        if odd.any() or np.count_nonzero(is_separator) != expected * len(starts):
            odd = np.add.reduceat(is_separator, starts, dtype=np.uint32) != expected
        first = codes[starts + (codes[starts] == ord('"'))]
        odd |= np.isin(first, _ODD_STARTS) | (first <= ord('"')) | (first == ord(self.separator))
        odd[:-1] |= odd[1:].copy()  # The line before may end in a cell that goes on.
        odd[-1] |= is_cut
        for number in np.flatnonzero(ends - starts == len(self._header_line)).tolist():
            odd[number] |= text.startswith(self._header_line, starts[number])
        if not odd.any():
            return _Block(text, len(ends), len(ends))
        return self._mended(text.decode().split("\n")[:-1], np.flatnonzero(odd).tolist(), is_cut)

    def _mended(self, lines: list[str], odd: list[int], is_cut: bool) -> _Block:
        block, header = _Block(b"", len(lines), 0), self._header_line.decode().rstrip()
        for number in odd:
            line, lines[number] = lines[number], ""
            if is_blank(line):
                continue
            if line.rstrip() == header:
                block.n_headers += 1
            elif is_comment(line):
                block.comments.append(line.strip())
            else:
                line = self._with_continuation(line, lines, number)
                lines[number] = self._fitted(line, number, is_cut and number == len(lines) - 1)
        rows = list(filter(None, lines))
        block.rows, block.n_rows = "\n".join([*rows, ""]).encode(), len(rows)
        return block

    def _with_continuation(self, line: str, lines: list[str], number: int) -> str:
        """Join the lines of a row in which a quoted cell holds line breaks."""
        separator, expected = self.separator, len(self.header) - 1
        joined = line
        for last in range(number + 1, min(number + _LINES_IN_A_CELL, len(lines))):
            are_two_rows = min(line.count(separator), lines[last].count(separator)) >= expected
            if are_two_rows or not ends_within_quotes(joined, separator):
                break
            joined += " " + lines[last]
            if joined.count('"') % 2 == 0 and mask(joined, separator).count(separator) == expected:
                lines[number + 1 : last + 1] = [""] * (last - number)
                return joined
        return line

    def _fitted(self, line: str, number: int, is_last_of_cut_file: bool) -> str:
        separator, width = self.separator, len(self.header)
        if line.count(separator) != width - 1 or separator == " ":
            line = mask(line, separator)
        found = line.count(separator) + 1
        if found > width:
            *cells, extra = line.split(separator, width)
            if not is_blank(extra):
                remedy = "Quote cells that hold the separator; give files with different columns one by one."
                raise _BadLineError(number, f"has {found} cells, but the header has {width}. {remedy}")
            return separator.join(cells)
        named = (
            max((at + 1 for at, name in enumerate(self.header) if name), default=width) if is_last_of_cut_file else 0
        )
        if found < named or (is_last_of_cut_file and ends_within_quotes(line, separator)):
            remedy = "Download or save it again. If it is whole, end its last line."
            raise _BadLineError(number, f"stops in cell {found} of {width}: the file is cut off. {remedy}")
        if found < self.least_width:
            remedy = "Complete the line, or remove it."
            raise _BadLineError(
                number, f"({line[:40].strip()}) has {found} cells, but the header has {width}. {remedy}"
            )
        return line + separator * (width - found)
