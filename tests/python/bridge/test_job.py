import gc
import logging
import signal
import threading
import warnings
from functools import partial

import pandas as pd
import pytest

import genesift as gs
from genesift.bridge import job
from genesift.bridge.wire import read_message, write_message


@pytest.fixture
def call(tmp_path, monkeypatch):
    """What R does, without R. It says whether the call finished."""

    def call(function, relay):
        monkeypatch.setattr(gs, "write", function)
        arguments = {"kind": "list", "items": [], "names": None}
        request = {"name": "write", "seed": None, "directory": str(tmp_path), "positional": arguments, "named": None}
        write_message(request, tmp_path / "request")
        return job.answer(str(tmp_path), relay)

    return call


def test_unmet_requirements_are_named_with_what_was_found():
    with pytest.raises(ImportError) as raised:
        job.load("numpy>=1", "pandas<1", "no-such-package")
    assert str(raised.value) == f"it needs pandas<1 (found {pd.__version__}), no-such-package (found none)"


def test_a_fault_of_the_engine_keeps_its_traceback(call, tmp_path):
    assert call(lambda: 1 / 0, print)
    response = read_message(tmp_path / "response")
    assert (response["type"][0], response["message"][0]) == ("engine", "ZeroDivisionError: division by zero")
    assert "test_job.py" in response["traceback"][0]


def test_what_other_threads_say_reaches_r_on_its_own(call):
    def work():
        other = threading.Thread(target=warnings.warn, args=("two\nlines", gs.GenesiftWarning))
        other.start()
        other.join()

    heard = []
    assert call(work, lambda event: not heard.append((event, threading.current_thread())))
    assert heard == [("warning\ttwo\vlines", threading.current_thread())]


def test_a_ctrl_c_that_a_library_turns_into_an_error_still_stops_the_call(call):
    def work():
        try:
            signal.raise_signal(signal.SIGINT)
        except KeyboardInterrupt:
            raise ValueError("Invalid matrix") from None

    assert not call(work, print)


@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
def test_a_ctrl_c_during_the_sweep_of_a_calls_garbage_still_stops_it(call, request):
    class Garbage:
        def __init__(self):
            self.cycle = [[self] for _ in range(7000)]

        def __del__(self):
            # Python drops what a finaliser raises.
            signal.raise_signal(signal.SIGINT)

    request.addfinalizer(partial(gc.set_threshold, *gc.get_threshold()))
    gc.set_threshold(700)
    assert not call(lambda: bool(Garbage()), print)


def test_a_call_stops_at_the_event_that_r_refuses(call):
    logger, steps = logging.getLogger("genesift"), []
    before = (logger.level, logger.propagate, list(logger.handlers))
    assert not call(lambda: steps.append(logger.info("read")), lambda event: False)
    assert steps == []
    assert (logger.level, logger.propagate, logger.handlers) == before
