"""Result folders: writing one, and reading it back."""

import io
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import anndata
import h5py

from genesift.core.data import File
from genesift.core.errors import InputError

from . import RESULT_TYPES, Result
from .annotation import as_anndata
from .output import RECORD, replaceable_files, write_folder
from .stored import as_result
from .tsv import to_tsv

STORE, REPORT = "result.h5ad", "report.html"


def write_result(result: Result, folder: Path, report: str | None) -> None:
    """`report` is the page's text."""
    earlier = check_folder(folder, result.method, [result.run["inputs"], result.run["parameters"]])
    contents = {f"{name}.tsv": to_tsv(getattr(result, name)) for name in result.tsv_tables}
    contents[STORE] = _to_h5ad(result)
    if report is not None:
        contents[REPORT] = report.encode()
    contents[RECORD] = (json.dumps({**result.run, "files": [*contents, RECORD]}, indent=2) + "\n").encode()
    write_folder(folder, contents, earlier)


def read_folder(path: File, key: str | None = None) -> Result:
    file = Path(path).expanduser()
    file = file / STORE if file.is_dir() else file
    try:
        with h5py.File(file) as store:
            uns = anndata.io.read_elem(store["uns"])
    except (OSError, KeyError) as error:
        raise InputError(f"{file} is missing, damaged or no result. Give a folder that genesift wrote.") from error
    return as_result(anndata.AnnData(uns=uns), key=key)


def check_folder(folder: Path, method: str, inputs: Any) -> list[str]:
    """The earlier result's files in the folder; an error if writing there would lose anything else."""
    names = [*(f"{name}.tsv" for name in RESULT_TYPES[method].tsv_tables), STORE, REPORT, RECORD]
    return replaceable_files(folder, method, names, _texts(inputs))


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts(item)


def _to_h5ad(result: Result) -> bytes:
    # In memory, because HDF5 does not fail cleanly on a full disk.
    content = io.BytesIO()
    with h5py.File(content, "w") as store:
        anndata.io.write_elem(store, "/", as_anndata(result))
    return content.getvalue()
