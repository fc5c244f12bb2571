"""Work shared among threads, with results that do not depend on how many there are.

The runner holds BLAS to one thread, and work is cut into pieces by the size of the data alone.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from joblib import Parallel, delayed

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


def in_threads(work: Callable[[Item], Outcome], items: Sequence[Item], n_jobs: int) -> Iterator[Outcome]:
    """The outcomes, in the order of the items."""
    if n_jobs == 1 or len(items) < 2:
        return map(work, items)
    return Parallel(n_jobs, require="sharedmem", return_as="generator")(delayed(work)(item) for item in items)


def pieces(count: int, size: int) -> list[slice]:
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]
