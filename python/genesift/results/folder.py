"""Result folders: what they hold, what they are named, and reading one back."""

import hashlib
import io
import json
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any
from urllib.parse import quote

import anndata
import h5py

from genesift._version import __version__
from genesift.core.data import File
from genesift.core.errors import InputError

from . import FORMAT_VERSION, RESULT_TYPES, CohortResults, Result
from .annotation import as_anndata
from .output import RECORD, Store, reserved
from .stored import as_result
from .swap import FileContent
from .tsv import tsv_writer

STORE, REPORT = "result.h5ad", "report.html"

# In bytes. Most disks allow 255, and encrypted ones 143.
_LONGEST_NAME = 120
_NOT_ON_WINDOWS = re.compile(r"(CON|PRN|AUX|NUL|COM\d|LPT\d)|.* |", re.IGNORECASE)


def reserve(folder: Path, method: str, inputs: object) -> AbstractContextManager[Store]:
    """Hold a folder for a method's result. An error if writing there would lose anything but an earlier one."""
    kind = CohortResults if method == CohortResults.method else RESULT_TYPES[method]
    return reserved(folder, method, [*(f"{name}.tsv" for name in kind.tsv_tables), STORE, REPORT, RECORD], inputs)


def files_of(result: Result | CohortResults, report: Callable[[], str] | None) -> Iterator[tuple[str, FileContent]]:
    """The content of a result's folder. `report` gives the page, and is called last: its figures may be under way."""
    names = []
    for table in result.tsv_tables:
        names.append(f"{table}.tsv")
        yield names[-1], tsv_writer(getattr(result, table))
    if isinstance(result, Result):
        names.append(STORE)
        yield STORE, _to_h5ad(result)
    if report is not None:
        names.append(REPORT)
        yield REPORT, report().encode()
    yield RECORD, (json.dumps({**_record(result), "files": [*names, RECORD]}, indent=2) + "\n").encode()


def folder_names(results: CohortResults) -> dict[str, str]:
    """For each cohort a folder of its own, valid on any disk: "../x" and "G1/S" stay one, and 乳腺癌 stays legible."""
    escaped = {name: "".join(map(_escaped, name)) for name in [*results, *results.failed]}
    uses = Counter(map(_as_compared, escaped.values()))
    for name, text in escaped.items():
        if uses[_as_compared(text)] > 1 or len(text.encode()) > _LONGEST_NAME or _NOT_ON_WINDOWS.fullmatch(text):
            start = text.encode()[:_LONGEST_NAME].decode(errors="ignore")
            escaped[name] = f"{start}-{hashlib.sha256(ascii(name).encode()).hexdigest()[:8]}"
    return escaped


def read_folder(path: File, key: str | None = None) -> Result:
    file = Path(path).expanduser()
    file = file / STORE if file.is_dir() else file
    try:
        with h5py.File(file) as store:
            uns = anndata.io.read_elem(store["uns"])
    except (OSError, KeyError) as error:
        raise InputError(f"{file} is missing, damaged or no result. Give a folder that genesift wrote.") from error
    return as_result(anndata.AnnData(uns=uns), key=key)


def _record(result: Result | CohortResults) -> dict[str, Any]:
    if isinstance(result, Result):
        return result.run
    folders = folder_names(result)
    record = {"method": result.method, "version": __version__, "format_version": FORMAT_VERSION}
    return record | {"folders": {name: folders[name] for name in result}, "failed": result.failed}


def _escaped(letter: str) -> str:
    if letter.isprintable() and not letter.isascii():
        return letter
    return "%2E" if letter == "." else quote(letter, safe=" ,+()", errors="surrogatepass")


def _as_compared(name: str) -> str:
    """macOS and Windows take names that differ only in case, or in how an accent is stored, for the same."""
    return unicodedata.normalize("NFC", name).casefold()


def _to_h5ad(result: Result) -> bytes:
    # In memory, because HDF5 does not fail cleanly on a full disk.
    content = io.BytesIO()
    with h5py.File(content, "w") as store:
        anndata.io.write_elem(store, "/", as_anndata(result))
    return content.getvalue()
