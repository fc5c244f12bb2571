"""Independent jobs over cores, or over the machines of an open Dask client."""

import sys
import warnings
from collections.abc import Callable, Mapping
from contextlib import nullcontext, suppress
from typing import Any, TypeVar

import joblib

from .errors import GenesiftError, GenesiftWarning
from .progress import progress_to, track

Value = TypeVar("Value")


def run_each(job: Callable[..., Value], arguments: Mapping[str, tuple], step: str, n_jobs: int) -> dict[str, Value]:
    """`job(*arguments[name])` for each name. Its errors and warnings reach the caller, under that name."""
    with joblib.parallel_config(backend="dask") if _has_dask_client() else nullcontext():
        n_jobs = min(joblib.effective_n_jobs(n_jobs or 1), len(arguments))
        pool = joblib.Parallel(n_jobs, return_as="generator_unordered", max_nbytes=None)
        outcomes = pool(joblib.delayed(_run)(job, name, each) for name, each in arguments.items())
        done = dict(track(outcomes, step, len(arguments)))
    for name in arguments:
        for warning in done[name][1]:
            warnings.warn(f"{name}: {warning}", type(warning), stacklevel=3)
    return {name: done[name][0] for name in arguments}


def _run(job: Callable[..., Any], name: str, arguments: tuple) -> tuple[str, tuple[Any, list[Any]]]:
    with warnings.catch_warnings(record=True) as caught, progress_to(lambda *_: None):
        warnings.simplefilter("always", GenesiftWarning)
        try:
            value = job(*arguments)
        except GenesiftError as error:
            raise type(error)(f"{name}: {error}") from None
    return name, (value, [warning.message for warning in caught])


def _has_dask_client() -> bool:
    with suppress(KeyError, ValueError):
        return sys.modules["distributed"].get_client().status == "running"
    return False
