"""Files, each read once by its library: text in blocks of whole lines, and a workbook's sheet as rows."""

import itertools
import os
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import numpy as np
from xopen import xopen

from genesift.core.errors import InputError
from genesift.core.progress import track

from . import limits

FilePath = str | os.PathLike[str]

# With fewer, the calls of the parser take a noticeable share of the time.
BLOCK_CHARACTERS = 8 << 20
# So many stay in the processor's cache from one copy to the next.
_CACHED_CHARACTERS = 256 << 10
# The limit of Python's csv module, and four times a spreadsheet's.
LONGEST_CELL = 1 << 17
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
# A sheet below this share of the largest one's cells is a cover or a note.
_DATA_SHEET_SHARE = 0.25
# Eight rows show the layout of a wide table. So many blocks hold them below the longest preamble, GEO's.
_FIRST_ROWS = re.compile(rb'(?:(?:\s|"?[#!^].*)*+.++){8}')
_HEAD_BLOCKS = 8
# Bytes of blank lines. Fewer are left in, so that messages give a line's true number.
_BLANK_STRETCH = 4096
_COMPRESSION = re.compile(r"\.(b?gz|bz2|xz|zst)$", re.IGNORECASE)
_REMEDIES = {
    **dict.fromkeys([".zip", ".tar", ".tgz"], "It is an archive: unpack it first."),
    ".gctx": "Convert it to GCT or h5ad.",
}


def is_path(source: object) -> bool:
    return isinstance(source, str | os.PathLike)


def as_path(source: FilePath) -> Path:
    return Path(os.path.expanduser(source))


def plain_name(source: FilePath) -> Path:
    """A file's name without its compression."""
    return Path(_COMPRESSION.sub("", as_path(source).name))


def extension(source: object) -> str:
    return plain_name(source).suffix.lower() if isinstance(source, str | os.PathLike) else ""


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn whatever a library raises for a file into a message with a remedy."""
    try:
        yield
    except InputError:
        raise
    except FileNotFoundError as error:
        raise InputError(f"There is no file {path}. Check the name and the working folder.") from error
    except IsADirectoryError as error:
        raise InputError(f"{path} is a folder. Name the file in it.") from error
    except PermissionError as error:
        raise InputError(f"{path} cannot be opened: permission denied.") from error
    except Exception as error:  # Each decompressor and each format has errors of its own.
        detail = str(error).partition("\n")[0]
        raise InputError(f"{path} is cut off or damaged ({detail}). Download or save it again.") from error


def read_blocks(path: Path) -> Iterator[bytes]:
    """UTF-8 with "\\n" line ends. No block ends within a quoted cell, and only the last within a line."""
    with (
        reading(path),
        # Without a name, xopen knows the compression by the content.
        open(os.open(path, os.O_RDONLY | getattr(os, "O_BINARY", 0)), "rb") as raw,
        # Escaping keeps names apart that differ only in a byte that is not UTF-8.
        xopen(raw, encoding="utf-8", errors="backslashreplace", threads=0) as text,
    ):
        size, seen, shown = path.stat().st_size, 0, 0
        percents = track(range(100), f"Reading {path.name}", 100)
        piece = min(_CACHED_CHARACTERS, BLOCK_CHARACTERS)
        pieces = map(_encoded, iter(lambda: text.read(piece), ""))
        while start := list(itertools.islice(pieces, BLOCK_CHARACTERS // piece)):
            block = b"".join([*start, _encoded(rest := text.readline(limits.LINE_BYTES + 1))])
            if b'"' in block and np.count_nonzero(np.frombuffer(block, np.uint8) == ord('"')) % 2:
                block += _rest_of_cell(text).encode()
            if b"\0" in block and re.search(b"\0.?\0", block):
                remedy = _REMEDIES.get(extension(path), "Save it again as UTF-8 text or as .xlsx.")
                raise InputError(f"{path} is not UTF-8 text: it is binary, UTF-16 or damaged. {remedy}")
            seen += len(block)
            position = raw.tell() if size else 0  # A pipe has neither size nor position.
            limits.check(str(path), len(rest), limits.LINE_BYTES, "characters in a line")
            limits.check(str(path), max(seen, size), limits.TEXT_BYTES, "bytes")
            limits.check_expansion(str(path), seen, position)
            while size > BLOCK_CHARACTERS and shown < 100 * position // size:
                shown = next(percents, 99) + 1
            if block := _without_blank_stretches(block):
                yield block
        if shown:
            list(percents)


def _encoded(lines: str) -> bytes:
    return lines.replace("\ufeff", "").encode()  # Joined files have a BOM before each header.


def _without_blank_stretches(block: bytes) -> bytes:
    """Millions of blank lines would each take time and memory. Samples of the block show whether it has them."""
    blanks = re.compile(rb'[\t\n,;" ]{%d,}' % _BLANK_STRETCH)
    if any(blanks.match(block, at) for at in range(0, len(block), 4 * _BLANK_STRETCH)):
        return re.sub(rb"(?m)^%b\n" % blanks.pattern, b"", block)
    return block


def _rest_of_cell(text: IO[str]) -> str:
    """The lines up to that which closes an open quote. A stray quote has none."""
    rest = ""
    while len(rest) < LONGEST_CELL and (line := text.readline(limits.LINE_BYTES + 1)):
        rest += line
        if line.count('"') % 2:
            break
    return rest


def read_head(blocks: Iterator[bytes]) -> tuple[bytes, list[str]]:
    """The first blocks, and enough of their lines to show the layout: the comments, some rows, and a longest cell."""
    head, rows = b"", None
    for block in itertools.islice(blocks, _HEAD_BLOCKS):
        head += block
        if rows := _FIRST_ROWS.match(head):
            break
    end = head.find(b"\n", rows.end() + LONGEST_CELL) if rows else -1
    return head, head[: end if end >= 0 else None].decode().split("\n")


def filled_lines(blocks: Iterator[bytes]) -> Iterator[str]:
    for block in blocks:
        yield from filter(str.strip, re.findall("[^\n]+", block.decode()))


def read_lines(path: Path) -> Iterator[str]:
    """The lines that are not blank, for formats that are no tables."""
    return filled_lines(read_blocks(path))


def read_sheet(path: Path) -> list[list[str]]:
    """The rows of a workbook's largest sheet. Numbers keep every digit."""
    from python_calamine import load_workbook

    with reading(path):
        size = path.stat().st_size
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                unpacked = sum(part.file_size for part in archive.infolist())
            limits.check(str(path), unpacked, limits.WORKBOOK_BYTES, "bytes in a workbook", "Save it as text.")
            limits.check_expansion(str(path), unpacked, size)
        with load_workbook(path) as book:
            sheets = [book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names]
        sheet = max(sheets, key=lambda sheet: sheet.height * sheet.width)
    least = _DATA_SHEET_SHARE * sheet.height * sheet.width
    if len(rivals := [other.name for other in sheets if other.height * other.width > least]) > 1:
        raise InputError(f"{path} has several sheets of data ({', '.join(rivals)}). Save the one to read by itself.")
    return [
        [repr(cell).removesuffix(".0") if type(cell) is float else str(cell).replace("\n", " ") for cell in row]
        for row in sheet.to_python()
    ]
