"""One call from R. It runs in a thread, while R waits for its events and so stays free to be interrupted.

An event is one line: its kind, a tab and its text. The kinds are message, warning, progress, waiting and done.
"""

import atexit
import ctypes
import logging
import queue
import sys
import threading
import time
import traceback
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from genesift.core.errors import GenesiftError, GenesiftWarning, InputError, OutputError
from genesift.core.progress import QUIET_SECONDS, progress_to

POLL_SECONDS = 0.1
_ERROR_TYPES = {InputError: "input", OutputError: "output", ImportError: "setup"}


class Job(threading.Thread):
    """Answer the message "request" in a folder with the message "response"."""

    def __init__(self, folder: str) -> None:
        super().__init__(name="genesift", daemon=True)
        self._folder = Path(folder)
        self._events: queue.SimpleQueue[str] = queue.SimpleQueue()
        self._loading = threading.Lock()
        self._step = "Working"
        self._began = self._last_event = time.monotonic()
        self.start()

    def next_event(self) -> str:
        try:
            event = self._events.get(timeout=POLL_SECONDS)
        except queue.Empty:
            now = time.monotonic()
            if now - self._last_event < QUIET_SECONDS:
                return "waiting\t"
            event = f"progress\t{self._step} ({now - self._began:.0f} s)"
        self._last_event = time.monotonic()
        return event

    def cancel(self) -> None:
        """Raise KeyboardInterrupt in the thread, as Ctrl-C would, and wait while it cleans up."""
        # NumPy, once interrupted while it loads, stays broken for the session.
        with self._loading:
            if self.is_alive():
                thread, error = ctypes.c_ulong(self.ident or 0), ctypes.py_object(KeyboardInterrupt)
                ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, error)
        self.join()

    def run(self) -> None:
        with suppress(KeyboardInterrupt):
            try:
                with self._listening():
                    self._answer()
            except OSError as error:
                self._emit("crash", str(error))
            except Exception:
                self._emit("crash", traceback.format_exc())
            finally:
                self._emit("done", "")

    def _answer(self) -> None:
        # Imported here, so that R shows progress while they load.
        with self._loading:
            from .services import respond
            from .wire import read_message, write_message

        try:
            write_message(respond(read_message(self._folder / "request")), self._folder / "response")
        except Exception as error:
            write_message(_failure(error), self._folder / "response")

    @contextmanager
    def _listening(self) -> Iterator[None]:
        logger, handler = logging.getLogger("genesift"), logging.Handler()
        handler.emit = lambda record: self._emit("message", record.getMessage())  # type: ignore[method-assign]
        level, propagate = logger.level, logger.propagate
        try:
            logger.addHandler(handler)
            logger.setLevel(logging.INFO)
            logger.propagate = False
            with warnings.catch_warnings(), progress_to(self._advance):
                warnings.simplefilter("always", GenesiftWarning)
                warnings.showwarning = lambda message, *_, **__: self._emit("warning", str(message))
                yield
        finally:
            logger.removeHandler(handler)
            logger.setLevel(level)
            logger.propagate = propagate

    def _advance(self, step: str, done: int, total: int) -> None:
        self._step = f"{step}: {done:,} of {total:,}" if done < total else "Working"

    def _emit(self, kind: str, text: str) -> None:
        lines = text.encode(errors="replace").decode().splitlines()
        self._events.put(kind + "\t" + "\v".join(lines))


def _failure(error: Exception) -> dict[str, Any]:
    kind = next((name for known, name in _ERROR_TYPES.items() if isinstance(error, known)), "engine")
    message = str(error) if isinstance(error, GenesiftError) else f"{type(error).__name__}: {error}"
    return {"kind": "failure", "type": kind, "message": message, "traceback": traceback.format_exc()}


def before_exit() -> None:
    """R ends without ending Python, which would leave joblib's workers running for minutes."""
    executor = getattr(sys.modules.get("joblib.externals.loky.reusable_executor"), "_executor", None)
    if executor is not None:
        executor.shutdown(kill_workers=True)
        atexit._run_exitfuncs()


def serve(folder: str) -> None:
    """Do the job in a process of its own, with the events on standard output."""
    job, event = Job(folder), ""
    with suppress(KeyboardInterrupt, BrokenPipeError):
        while not event.startswith("done"):
            event = job.next_event()
            sys.stdout.buffer.write(f"{event}\n".encode())
            sys.stdout.buffer.flush()
    job.cancel()
