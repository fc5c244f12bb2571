"""Python's way to R: rpy2 for live objects, and Rscript for files, so that those need no rpy2."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

from genesift.core.errors import GenesiftError, InputError

from .incoming import result_of, to_python
from .wire import NA_INTEGER, read_message, write_message

R_SOURCES = [str(Path(__file__).parent / "r" / name) for name in ("wire.R", "extract.R", "restore.R")]
# The entries of a run's record that are lists even if of one element, which rpy2 cannot tell from a single value.
_LISTS = ("notes", "methods", "references", "compared", "cohorts", "left_out")


def read_file(path: str | os.PathLike[str], what: str) -> Any:
    source = Path(path).expanduser().absolute()
    if not source.is_file():
        raise InputError(f"There is no file {os.fspath(path)}.")
    home = os.environ.get("R_HOME")
    rscript = shutil.which("Rscript", path=Path(home, "bin") if home else None)
    if rscript is None:
        raise InputError(f"Reading {source.name} needs R, and Rscript was not found. Install R, or set R_HOME.")
    with _message_path() as message:
        code = "a <- commandArgs(TRUE); for (file in a[-(1:3)]) source(file); export_object(a[1], a[2], a[3])"
        command = [rscript, "-e", code, str(source), what, message, *R_SOURCES]
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace")
        if done.returncode:
            raise InputError(f"R could not read {source.name}: {done.stderr.strip()[-500:]}")
        return to_python(read_message(message))


def read_object(value: Any, what: str) -> Any:
    with _message_path() as message:
        _r_functions()["export_object"](value, what, message)
        return to_python(read_message(message))


def read_converted(value: Any, name: str = "") -> Any:
    """A result that rpy2 has taken apart, as `%R -o` does, into lists of its own, DataFrames and arrays."""
    if isinstance(value, pd.DataFrame):
        return value.rename(columns=str).reset_index(drop=True).apply(_with_missing)
    if hasattr(value, "items") and type(value).__module__ == "rpy2.rlike.container":
        # rpy2 3.5 gives pairs, and 3.6 objects.
        pairs = [item if isinstance(item, tuple) else (item.name, item.value) for item in value.items()]
        named = {str(key): read_converted(item, key) for key, item in pairs if isinstance(key, str)}
        if "run" in named:
            return result_of(named.pop("run"), named)
        return named if named or name in ("inputs", "parameters") else [read_converted(item) for _, item in pairs]
    if type(value).__name__ == "NULLType":
        return None
    values = value.tolist() if isinstance(value, np.ndarray) else list(value)
    return values[0] if len(values) == 1 and name not in _LISTS else values


def _with_missing(column: pd.Series) -> pd.Series:
    """rpy2 leaves R's NA as the least integer, among logicals too."""
    missing = column.map(lambda value: isinstance(value, int) and value == NA_INTEGER).to_numpy(bool)
    return column.astype(object).mask(missing).convert_dtypes() if missing.any() else column


def make_object(value: Any, container: str) -> Any:
    from .outgoing import to_record

    functions = _r_functions()
    from rpy2 import robjects
    from rpy2.rinterface_lib.embedded import RRuntimeError

    with _message_path() as message:
        write_message(to_record(value, container), message)
        try:
            return robjects.default_converter.rpy2py(functions["import_object"](message))
        except RRuntimeError as error:
            raise InputError(f"R could not make the object. {str(error).strip()}") from None


@cache
def _r_functions() -> Any:
    """The shared R code, in rpy2's low-level interface, where no converter of the user's applies."""
    try:
        from rpy2 import rinterface
    except ImportError as error:
        raise GenesiftError(f"R objects need rpy2 ({error}). Install it with: pip install 'genesift[r]'") from error
    if not rinterface.embedded.isinitialized():
        rinterface.initr()
    functions = rinterface.baseenv["new.env"](parent=rinterface.baseenv)
    for path in R_SOURCES:
        rinterface.baseenv["sys.source"](path, envir=functions)
    return functions


@contextmanager
def _message_path() -> Iterator[str]:
    with TemporaryDirectory(prefix="genesift-") as folder:
        yield os.path.join(folder, "message")
