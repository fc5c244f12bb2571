"""A block of text as a polars frame with a row for each line, and which of the lines may be no plain rows.

polars is told of no quotes, since a stray one would make it swallow the rows that follow, and it does not check the
width of a row. So the doubtful lines, which are few, are left to the csv module.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

import numpy as np
import polars as pl

from .layout import BLANKS, COMMENT_MARKS
from .letters import counts_between, places_of
from .text import Kinds

Parsed = TypeVar("Parsed")

_IS_DOUBTFUL_START = np.isin(np.arange(256), list("".join([*COMMENT_MARKS, *BLANKS, "\n"]).encode()))
# A mutation matrix is nearly all zeros. It reads twice as fast if each run of so many is one cell.
_ZERO_RUN = 16
# No file that gets this far holds it.
_ZERO_RUN_CELL = "\0\0"


def parse_columns(text: bytes, separator: str, positions: Mapping[str, int], kinds: Kinds) -> pl.DataFrame:
    scan = pl.scan_csv(
        text,
        has_header=False,
        separator=separator,
        quote_char=None,
        schema=dict.fromkeys(map(str, range(max(positions.values(), default=0) + 1)), pl.String),
        truncate_ragged_lines=True,
        extra_columns="ignore",
        missing_columns="insert",
    )
    return scan.select(**{name: pl.col(str(at)).cast(kinds[name]) for name, at in positions.items()}).collect()


def parse_cells(text: bytes, separator: str) -> pl.DataFrame:
    """Each line as a list of cells. A column of its own for each sample would be slow in a wide table."""
    run, cell = (separator.join(["", *cells, ""]) for cells in (["0"] * _ZERO_RUN, [_ZERO_RUN_CELL]))
    return pl.read_lines(text, name="cells").select(
        pl.all().str.replace_all(run, cell, literal=True).str.split(separator)
    )


def nonzero_cells(lists: pl.DataFrame, width: int) -> pl.DataFrame:
    """The row, column and text of the cells of `parse_cells` that are not just 0."""
    cells = lists.to_series().explode()
    is_run = cells == _ZERO_RUN_CELL
    kept = (~is_run & (cells != "0")).arg_true().to_numpy()
    n_runs_before = np.searchsorted(is_run.arg_true().to_numpy(), kept).astype(np.uint32) if is_run.any() else 0
    rows, columns = np.divmod(kept + (_ZERO_RUN - 1) * n_runs_before, np.uint32(width))
    return pl.DataFrame(
        {"cell": cells if len(kept) == len(cells) else cells.gather(kept), "row": rows, "column": columns}
    )


def doubtful_lines(text: bytes, separator: str, width: int, min_cells: int, header_line: bytes) -> np.ndarray:
    """Those of another width or with an open quote, and those that may be blank, a comment, the header or cut off."""
    codes = np.frombuffer(text, np.uint8)
    edges = np.concatenate([[0], places_of("\n", codes[:-1]) + 1, [len(codes)]])
    starts, n_cells = edges[:-1], counts_between(separator, codes, edges) + 1
    doubtful = n_cells != width
    if doubtful.any():
        if b'"' in text or separator == " ":
            doubtful |= counts_between('"', codes, edges) % 2 == 1
        else:
            doubtful = (n_cells > width) | (n_cells < min_cells)
    first = codes[starts]
    doubtful |= _IS_DOUBTFUL_START[codes.take(starts + (first == ord('"')), mode="clip")]
    for at in np.flatnonzero((np.diff(edges) - 1 == len(header_line)) & (first == header_line[0])):
        doubtful[at] |= text.startswith(header_line, starts[at])
    doubtful[-1] |= not text.endswith(b"\n")
    return doubtful


def parsed_ahead(parse: Callable[[bytes], Parsed], texts: Iterable[bytes], n_threads: int) -> Iterator[Parsed]:
    """Threads parse some blocks while this one reads the next."""
    waiting: deque[Future[Parsed]] = deque()
    with ThreadPoolExecutor(n_threads) as pool:
        for text in texts:
            waiting.append(pool.submit(parse, text))
            if len(waiting) > n_threads:
                yield waiting.popleft().result()
        yield from (job.result() for job in waiting)
