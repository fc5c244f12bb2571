"""A forked process inherits polars' pool without its threads, and would wait on it for ever."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from .errors import GenesiftError

_first_process: int | None = None


@contextmanager
def unforked() -> Iterator[None]:
    """Marks a public function that uses polars. It fails at once in a fork of a process that has called one."""
    global _first_process
    _first_process = _first_process or os.getpid()
    if _first_process != os.getpid():
        raise GenesiftError(
            "This process was forked from one that had already run genesift, and would hang. Start the workers with "
            'multiprocessing.get_context("spawn").Pool(), or use joblib or mcgfinder_cohorts.'
        )
    yield
