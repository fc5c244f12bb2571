"""Progress of long steps: a bar on standard error, unless a door such as R shows it in its own way."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from tqdm import tqdm

Item = TypeVar("Item")
Listener = Callable[[str, int, int], None]

QUIET_SECONDS = 1.0

_listener: ContextVar[Listener | None] = ContextVar("progress_listener", default=None)


@contextmanager
def progress_to(listener: Listener) -> Iterator[None]:
    """Call `listener(step, done, total)` in place of drawing bars."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def track(items: Iterable[Item], step: str, total: int) -> Iterator[Item]:
    """Yield the items, and show how far the step has come once it is slow."""
    listener = _listener.get()
    if listener is None:
        # A log file keeps every update, so it gets few.
        interval = 0.1 if sys.stderr and sys.stderr.isatty() else QUIET_SECONDS
        yield from tqdm(items, desc=step, total=total, delay=QUIET_SECONDS, mininterval=interval, leave=False)
        return
    for done, item in enumerate(items):
        listener(step, done, total)
        yield item
    listener(step, total, total)
