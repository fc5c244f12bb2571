"""Files as blocks of whole lines: plain, compressed or a workbook's sheet."""

import os
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import polars as pl
from xopen import xopen

from genesift.core.errors import InputError
from genesift.core.progress import track

from . import limits

BLOCK_CHARACTERS = 4 << 20
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
_COMPRESSION = re.compile(r"\.(b?gz|bz2|xz|zst)$", re.IGNORECASE)
_NOT_TEXT = {
    ".zip": "It is an archive: unpack it first.",
    ".tar": "It is an archive: unpack it first.",
    ".tgz": "It is an archive: unpack it first.",
    ".rds": "It is an R object: open it in R with readRDS, and pass it to the R package.",
    ".gctx": "Convert it to GCT or h5ad.",
}


def is_path(source: Any) -> bool:
    return isinstance(source, str | os.PathLike)


def as_path(source: Any) -> Path:
    return Path(os.path.expanduser(source))


def plain_name(source: Any) -> Path:
    """A file's name without its compression."""
    return Path(_COMPRESSION.sub("", as_path(source).name))


def extension(source: Any) -> str:
    return plain_name(source).suffix.lower() if is_path(source) else ""


def read_blocks(path: Path) -> Iterator[bytes]:
    """UTF-8 with "\\n" line ends. Only the last block can end within a line."""
    try:
        yield from _sheet(path) if path.suffix.lower() in WORKBOOKS else _text(path)
    except InputError:
        raise
    except Exception as error:  # Each decompressor has errors of its own.
        raise unreadable(path, error) from error


def read_lines(path: Path) -> Iterator[str]:
    """The lines that are not blank, for formats whose lines differ in length."""
    for block in read_blocks(path):
        yield from (line for line in block.decode().split("\n") if line.strip())


def unreadable(path: Path, error: Exception) -> InputError:
    if isinstance(error, FileNotFoundError):
        return InputError(f"There is no file {path}. Check the name and the working folder.")
    if isinstance(error, IsADirectoryError):
        return InputError(f"{path} is a folder. Name the file in it.")
    if isinstance(error, PermissionError):
        return InputError(f"{path} cannot be opened: permission denied.")
    detail = str(error).partition("\n")[0]
    return InputError(f"{path} is cut off or damaged ({detail}). Download or save it again.")


def _text(path: Path) -> Iterator[bytes]:
    # Escaping keeps names apart that differ only in a byte that is not UTF-8.
    with (
        open(os.open(path, os.O_RDONLY | getattr(os, "O_BINARY", 0)), "rb") as raw,
        xopen(raw, encoding="utf-8-sig", errors="backslashreplace", threads=0) as text,
    ):
        size, seen, shown = path.stat().st_size, 0, 0
        limits.check(str(path), size, limits.TEXT_BYTES, "bytes")
        percents = track(range(100), f"Reading {path.name}", 100)
        while start := text.read(BLOCK_CHARACTERS):
            rest = text.readline(limits.LINE_BYTES + 1)
            block = (start + rest).encode()
            if not seen and block.count(b"\0", 0, 512) > 2:
                remedy = _NOT_TEXT.get(extension(path), "Save it as UTF-8 text (CSV or tab-separated), or as .xlsx.")
                raise InputError(f"{path} is not UTF-8 text: it is binary or UTF-16. {remedy}")
            if b"\0" in block and b"\0\0\0\0" in block:
                raise InputError(f"{path} is damaged: a stretch of it is zero bytes. Download or save it again.")
            seen += len(block)
            limits.check(str(path), len(rest), limits.LINE_BYTES, "characters in a line")
            limits.check(str(path), seen, limits.TEXT_BYTES, "bytes")
            position = raw.tell() if size else 0  # A pipe has neither size nor position.
            limits.check_expansion(str(path), seen, position)
            while size and seen > 4 * BLOCK_CHARACTERS and shown < 100 * position // size:
                shown = next(percents, 99) + 1
            yield block
        if shown:
            list(percents)


def _sheet(path: Path) -> Iterator[bytes]:
    """The sheet with the most cells, as tab-separated text: the others are covers and notes."""
    import fastexcel

    size = path.stat().st_size
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            unpacked = sum(part.file_size for part in archive.infolist())
        limits.check(str(path), unpacked, limits.WORKBOOK_BYTES, "bytes in a workbook", "Save it as text.")
        limits.check_expansion(str(path), unpacked, size)
    book = fastexcel.read_excel(path)
    sheets = [book.load_sheet(name, header_row=None, dtypes="string") for name in book.sheet_names]
    sheet = max(sheets, key=lambda sheet: sheet.height * sheet.width)
    rivals = [other.name for other in sheets if 4 * other.height * other.width > sheet.height * sheet.width]
    if len(rivals) > 1:
        raise InputError(f"{path} has several sheets of data ({', '.join(rivals)}). Save the one to read by itself.")
    if rivals:
        numbers = pl.DataFrame(book.load_sheet(sheet.name, header_row=None, dtypes="float"))
        cells = pl.DataFrame([_exact(*pair) for pair in zip(pl.DataFrame(sheet), numbers, strict=True)])
        yield cells.write_csv(separator="\t", include_header=False, quote_style="never").encode()


def _exact(cells: pl.Series, numbers: pl.Series) -> pl.Series:
    """fastexcel rounds a number to nine decimals when it makes text of it."""
    is_rounded = (cells.cast(pl.Float64, strict=False) != numbers).fill_null(False)
    return cells.str.replace_all(r"[\t\r\n]", " ").zip_with(~is_rounded, numbers.cast(pl.String))
