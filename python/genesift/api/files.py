"""Results on disk."""

from collections.abc import Mapping
from pathlib import Path
from typing import TypedDict, Unpack

from genesift.core.data import File
from genesift.core.errors import GenesiftError, InputError, OutputError
from genesift.core.options import Jobs
from genesift.core.parallel import attempt, run_each
from genesift.door import HeldResult, door
from genesift.methods.mcgfinder.cohorts import together
from genesift.report import begin_report
from genesift.results import CohortResults, McgfinderResult, Result
from genesift.results.folder import files_of, folder_names, read_folder, reserve
from genesift.results.output import read_record, write_file
from genesift.results.stored import as_result
from genesift.results.swap import Files, as_bytes


class WritingOptions(TypedDict, total=False):
    n_jobs: Jobs


@door
def write(
    result: HeldResult | Mapping[str, McgfinderResult],
    folder: File,
    *,
    report: bool = True,
    **options: Unpack[WritingOptions],
) -> None:
    """Write a result's folder, whole or not at all, in place of an earlier result of the same method.

    Parameters
    ----------
    result
        A result, an AnnData that holds one, or results by cohort.
    folder
        The folder. Its other files are not touched.
    report
        Write report.html too.
    {options}
    """
    held, target = _held(result), Path(folder).expanduser()
    if isinstance(held, Result):
        with reserve(target, held.method, _inputs(held)) as store:
            store(_files(held, report))
        return
    written = write_cohorts(held, target, report, options["n_jobs"])
    if unwritten := [f"{name}: {written.failed[name]}" for name in held if name not in written]:
        raise OutputError("\n".join([f"Only {', '.join(written)} could be written.", *unwritten]))


@door
def write_report(
    data: HeldResult | Mapping[str, McgfinderResult], path: File, *, name: str = "", key: str | None = None
) -> Path:
    """Write a result's report, which is one HTML file, and return its path.

    Parameters
    ----------
    data
        A result, an AnnData that holds one, or results by cohort.
    path
        The file to write.
    name
        The page's heading, in place of the input's name.
    key
        Where the AnnData holds the result.
    """
    write_file(path, begin_report(_held(data, key), name=name)().encode())
    return Path(path).expanduser()


def read_result(path: File, *, key: str | None = None) -> Result | CohortResults:
    """Open a result that was written.

    Parameters
    ----------
    path
        A result's folder, or an .h5ad file.
    key
        Where the AnnData holds the result.
    """
    folder = Path(path).expanduser()
    record = read_record(folder)
    if record.get("method") != CohortResults.method:
        return read_folder(path, key)
    results = {name: as_result(read_folder(folder / each), McgfinderResult) for name, each in record["folders"].items()}
    return together(results, record["failed"])


def write_cohorts(results: CohortResults, folder: Path, report: bool, n_jobs: int) -> CohortResults:
    """Write each cohort's folder, then their overview. In what is returned, those not written count as failed."""
    folders = folder_names(results)

    def write_one(name: str, files: Files) -> None:
        with reserve(folder / folders[name], McgfinderResult.method, _inputs(results[name])) as store:
            store(files)

    with reserve(folder, results.method, [_inputs(result) for result in results.values()]) as store:
        # An earlier overview must not outlast the results that it describes.
        store([])
        errors: dict[str, str] = {}
        overview: Files = []
        jobs = {name: (results[name], report) for name in results}
        # Only this process writes, so no worker is killed in a swap or outlives the lock.
        for name, files in run_each(_all_files, jobs, "Writing", n_jobs):
            if error := files if isinstance(files, GenesiftError) else attempt(write_one, name, files):
                errors[name] = str(error)
            # Made while the workers are busy, not after them.
            overview = overview or _all_files(results, report)
        if len(errors) == len(results):
            raise OutputError("\n".join(f"{name}: {error}" for name, error in errors.items()))
        if errors:
            results = together({name: results[name] for name in results if name not in errors}, results.failed | errors)
            overview = _files(results, report)
        store(overview)
    return results


def _held(source: object, key: str | None = None) -> Result | CohortResults:
    if not isinstance(source, Mapping):
        return as_result(source, key=key)
    if not source:
        raise InputError("There is no cohort to write.")
    # A dict can be changed, so its cohorts are compared afresh.
    results = {str(name): as_result(each, McgfinderResult) for name, each in source.items()}
    return together(results, getattr(source, "failed", {}))


def _inputs(result: Result) -> list[object]:
    return [result.run["inputs"], result.run["parameters"]]


def _files(result: Result | CohortResults, report: bool) -> Files:
    return files_of(result, begin_report(result, linked=True) if report else None)


def _all_files(result: Result | CohortResults, report: bool) -> Files:
    """Made now, not as they are stored."""
    return [(name, as_bytes(content)) for name, content in _files(result, report)]
