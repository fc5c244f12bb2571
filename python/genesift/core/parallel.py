"""Independent jobs over cores, or over the machines of an open Dask client."""

import gc
import os
import sys
import warnings
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import BrokenExecutor
from contextlib import nullcontext, suppress
from typing import TypeVar

from .errors import GenesiftError, GenesiftWarning
from .process import dedicate
from .progress import progress_to, track

Value = TypeVar("Value")
_Done = tuple[str, Value | GenesiftError, list[Warning | str]]

# In one of joblib's workers, how many modules were loaded at the last count.
_n_modules = 0

_DIED = "Its process was killed, most likely for want of memory. Use a larger machine."


def run_each(
    job: Callable[..., Value], arguments: Mapping[str, tuple], step: str, n_jobs: int
) -> Iterator[tuple[str, Value | GenesiftError]]:
    """Each name with the value or the error of `job(*arguments[name])`, as they finish. Warnings get the name."""
    for name, outcome, caught in track(_finishing(job, dict(arguments), n_jobs), step, len(arguments)):
        for warning in caught:
            warnings.warn(f"{name}: {warning}", type(warning) if isinstance(warning, Warning) else None, stacklevel=2)
        yield name, outcome


def attempt(job: Callable[..., Value], *arguments: object) -> Value | GenesiftError:
    """The job's value, or its error as one that can be pickled and shown."""
    try:
        return job(*arguments)
    except GenesiftError as error:
        return error
    except Exception as error:
        failure = GenesiftError(f"{type(error).__name__}: {error}")
        failure.__cause__ = error
        return failure


def share_of_cores(n_workers: int) -> dict[str, str]:
    """What a worker needs in its environment before it imports polars, which would take every core in each."""
    import joblib

    name = "POLARS_MAX_THREADS"
    return {} if name in os.environ else {name: str(max(joblib.cpu_count() // n_workers, 1))}


def _finishing(job: Callable[..., Value], waiting: dict[str, tuple], n_jobs: int) -> Iterator[_Done[Value]]:
    # Slow to import, and one cohort does without it.
    import joblib

    with joblib.parallel_config(backend="dask") if _has_dask_client() else nullcontext():
        n_jobs = min(joblib.effective_n_jobs(n_jobs), max(len(waiting), 1))
        start = {"initializer": _start_worker, "initargs": (share_of_cores(n_jobs),)}

        def run(names: list[str]) -> Iterator[_Done[Value]]:
            pool = joblib.Parallel(n_jobs, return_as="generator_unordered", max_nbytes=None, batch_size=1, **start)
            for done in pool([joblib.delayed(_run)(job, name, waiting[name]) for name in names]):
                del waiting[done[0]]
                yield done

        with suppress(BrokenExecutor):
            yield from run(list(waiting))
        # A worker that dies takes the whole pool along. One at a time, the rest have the memory to themselves.
        for name in list(waiting):
            try:
                yield from run([name])
            except BrokenExecutor:
                yield name, GenesiftError(_DIED), []


def _start_worker(environment: Mapping[str, str]) -> None:
    global _n_modules
    _n_modules = len(sys.modules)
    os.environ.update(environment)
    dedicate()
    gc.freeze()


def _run(job: Callable[..., Value], name: str, arguments: tuple) -> _Done[Value]:
    global _n_modules
    with warnings.catch_warnings(record=True) as caught, progress_to(lambda *_: None):
        warnings.simplefilter("always", GenesiftWarning)
        outcome = attempt(job, *arguments)
    if 0 < _n_modules < len(sys.modules):
        # joblib's workers sweep for garbage after each job. What the job has imported need never be swept again.
        _n_modules = len(sys.modules)
        gc.freeze()
    return name, outcome, [warning.message for warning in caught]


def _has_dask_client() -> bool:
    with suppress(KeyError, ValueError):
        return sys.modules["distributed"].get_client().status == "running"
    return False
