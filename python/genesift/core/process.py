"""Settings of the whole process that make the work faster, and change no result."""

import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager

# New objects between two sweeps of the garbage collector: about one sweep for each cohort.
_RARE_SWEEPS = 1_000_000
# Just under the most that glibc allows.
_KEPT_BYTES = 30 << 20


def reuse_freed_memory() -> None:
    """glibc hands large arrays back to the system, and the next one then pays for every page again.

    It stops doing so for sizes up to the largest that has been freed (see M_MMAP_THRESHOLD in mallopt(3)).
    """
    bytes(_KEPT_BYTES)


@contextmanager
def rare_sweeps() -> Iterator[None]:
    """The libraries' many objects live to the end. Sweeping them for garbage is a sixth of a short run."""
    usual = gc.get_threshold()
    if not 0 < usual[0] < _RARE_SWEEPS:
        yield
        return
    try:
        gc.set_threshold(_RARE_SWEEPS)
        yield
    finally:
        gc.set_threshold(*usual)


def dedicate() -> None:
    """For a process that runs nothing but genesift, before it imports the libraries."""
    gc.set_threshold(_RARE_SWEEPS)
    # The methods do not use OpenBLAS's threads, which would spin on every core for a tenth of a second.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "10")
    reuse_freed_memory()
