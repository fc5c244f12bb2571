"""A call from R: on R's own thread, or in a worker process where Python cannot be embedded.

R hears of it through events. An event is one line: message, warning, progress or done, then a tab and its text.
"""

import gc
import logging
import multiprocessing
import os
import signal
import socket
import sys
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib import import_module, metadata
from pathlib import Path

from packaging.requirements import Requirement

import genesift
from genesift.core.errors import GenesiftWarning
from genesift.core.process import rare_sweeps
from genesift.core.progress import QUIET_SECONDS, progress_to

# It shows an event, and says whether the call is to go on.
Relay = Callable[[str], bool]


@rare_sweeps()
def load(*requirements: str) -> None:
    """Import the engine whole. R holds Ctrl-C back meanwhile: a library whose import is cut short stays broken."""
    if unmet := [f"{name}{needed} (found {found})" for name, needed, found, ok in packages(requirements) if not ok]:
        raise ImportError(f"it needs {', '.join(unmet)}")
    # joblib's tracker cleans up once R has ended, which is no cause for a warning.
    os.environ.setdefault("PYTHONWARNINGS", "ignore:resource_tracker")
    for name in ("genesift.bridge.services", "joblib"):
        import_module(name)
    for name in dir(genesift):
        getattr(genesift, name)
    # One sweep ages all that was imported. Otherwise two would, during the next calls.
    gc.collect(1)


def packages(requirements: Sequence[str]) -> Iterator[tuple[str, str, str, bool]]:
    """Each package's name, the versions needed, the one installed, and whether that suits."""
    for needed in map(Requirement, requirements):
        found = next((each.version for each in metadata.distributions(name=needed.name)), "none")
        yield needed.name, str(needed.specifier), found, found != "none" and needed.specifier.contains(found, True)


def answer(folder: str, relay: Relay) -> bool:
    """Answer the message "request" in a folder with the message "response". False if the call was stopped."""
    from .services import respond

    # The sweep that was put off must fall within the watch: Python drops a Ctrl-C that lands in a finaliser.
    with suppress(KeyboardInterrupt), _watching_ctrl_c() as check, rare_sweeps(), _listening(relay, check):
        respond(Path(folder, "request"), Path(folder, "response"))
        return True
    return False


@contextmanager
def _watching_ctrl_c() -> Iterator[Callable[[], None]]:
    """Gives a check that raises a Ctrl-C which R took first, or a library swallowed or turned into another error."""
    heard, sent = socket.socketpair()

    def check() -> None:
        with suppress(BlockingIOError):
            if signal.SIGINT in heard.recv(4096):
                raise KeyboardInterrupt

    with heard, sent:
        heard.setblocking(False)
        sent.setblocking(False)
        before = signal.set_wakeup_fd(-1)
        try:
            signal.set_wakeup_fd(sent.fileno())
            yield check
        finally:
            signal.set_wakeup_fd(before)
        check()


@contextmanager
def _listening(relay: Relay, check: Callable[[], None]) -> Iterator[None]:
    caller, due = threading.current_thread(), time.monotonic() + QUIET_SECONDS
    waiting: deque[str] = deque()

    def flush() -> None:
        # R may be entered from its own thread only.
        while waiting and threading.current_thread() is caller:
            if not relay(waiting.popleft()):
                raise KeyboardInterrupt

    def emit(kind: str, text: object) -> None:
        waiting.append(kind + "\t" + "\v".join(str(text).encode(errors="replace").decode().splitlines()))
        flush()

    def advance(step: str, done: int, total: int) -> None:
        nonlocal due
        check()
        if time.monotonic() >= due:
            due = time.monotonic() + QUIET_SECONDS
            emit("progress", f"{step}: {done:,} of {total:,}")

    logger, handler = logging.getLogger("genesift"), logging.Handler()
    handler.handle = lambda record: emit("message", record.getMessage())  # type: ignore[method-assign, assignment, return-value]
    level, propagate = logger.level, logger.propagate
    try:
        logger.propagate = False
        logger.addHandler(handler)
        logger.setLevel(logging.INFO)
        with warnings.catch_warnings(), progress_to(advance):
            warnings.simplefilter("always", GenesiftWarning)
            warnings.showwarning = lambda message, *_, **__: emit("warning", message)
            yield
            flush()
    finally:
        logger.removeHandler(handler)
        logger.setLevel(level)
        logger.propagate = propagate


def before_exit() -> None:
    """R ends without ending Python, which would leave joblib's workers running for minutes."""
    for child in multiprocessing.active_children():
        child.terminate()


def serve(*requirements: str) -> None:
    """Be the worker: answer in each folder that standard input names, until R closes it or stops a call."""

    def relay(event: str) -> bool:
        print(event, flush=True)
        return True

    load(*requirements)
    while relay("done\t") and (line := sys.stdin.readline()) and answer(line.rstrip("\n"), relay):
        pass
