"""Results on disk."""

from pathlib import Path

from genesift.core.data import File
from genesift.door import HeldResult, door
from genesift.results import Result
from genesift.results.folder import read_folder, write_result
from genesift.results.output import write_file
from genesift.results.stored import as_result


@door
def write(result: HeldResult, folder: File, *, report: bool = True) -> None:
    """Write a result's tables, result.h5ad, run.json and report.html: all of them, or none.

    An earlier result of the same method in the folder is replaced. No other file is touched.
    """
    held: Result = as_result(result)
    write_result(held, Path(folder).expanduser(), _page(held) if report else None)


@door
def write_report(data: HeldResult, path: File, *, key: str | None = None) -> Path:
    """Write a result's report: one HTML file with its findings, tables, figures, input account and methods.

    Parameters
    ----------
    data
        A result, or an AnnData that holds one.
    path
        The file to write.
    key
        Where the AnnData holds the result.
    """
    write_file(path, _page(as_result(data, key=key)))
    return Path(path).expanduser()


def read_result(path: File, *, key: str | None = None) -> Result:
    """Open a result from its folder, or from an .h5ad file that holds one under `key`."""
    return read_folder(path, key)


def _page(result: Result) -> str:
    # matplotlib takes half a second to import, which a run without a report is spared.
    from genesift.report import render

    return render(result)
