"""Work shared among threads, with results that do not depend on how many there are.

The methods hold BLAS to one thread, and work is cut into pieces by the size of the data alone.
"""

import functools
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from typing import TypeVar

from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

_limit, _counting, _holders = ExitStack(), threading.Lock(), 0


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """BLAS rounds differently with each number of threads. That number is the process's, so the last out resets it."""
    global _holders
    with _counting:
        _limit.enter_context(_libraries("scipy.linalg" in sys.modules).limit(limits=1, user_api="blas"))
        _holders += 1
    try:
        yield
    finally:
        with _counting:
            _holders -= 1
            if not _holders:
                _limit.close()


def in_threads(work: Callable[[Item], Outcome], items: Sequence[Item], n_jobs: int) -> Iterator[Outcome]:
    """The outcomes, in the order of the items."""
    if n_jobs == 1 or len(items) < 2:
        yield from map(work, items)
        return
    from joblib import effective_n_jobs

    # Not joblib's pool: Ctrl-C can leave one of its locks held, and a later call then hangs in its finaliser.
    pool = ThreadPoolExecutor(effective_n_jobs(n_jobs))
    try:
        yield from pool.map(work, items)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def begin(work: Callable[[Item], Outcome], item: Item) -> Future[Outcome]:
    """Start work in another thread, which ends with it."""
    pool = ThreadPoolExecutor(1)
    job = pool.submit(work, item)
    pool.shutdown(wait=False)
    return job


def pieces(count: int, size: int) -> list[slice]:
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]


@functools.cache
def _libraries(_with_scipy: bool) -> ThreadpoolController:
    """Those that are loaded. SciPy has a BLAS of its own, which not every method imports."""
    return ThreadpoolController()
