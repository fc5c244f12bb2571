"""The page's figures, drawn by other processes where the command has started them.

Importing matplotlib and drawing take as long as a whole analysis. They do the first during the analysis,
and the second while the tables are written.
"""

import multiprocessing
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from multiprocessing.connection import Connection

from ._content import Panel

# SVG in base64, with its width and height in inches.
Image = tuple[str, float, float]

# Two are done by the time the tables are, so more would gain nothing.
_N_HELPERS = 2

_helpers: ContextVar[Sequence[Connection]] = ContextVar("drawing_helpers", default=())


@contextmanager
def drawing_aside() -> Iterator[None]:
    """Start the processes that draw the next report's figures. It must precede any work, as they are forks on Linux."""
    start = multiprocessing.get_context("fork").Process if sys.platform == "linux" else multiprocessing.Process
    helpers: list[Connection] = []
    with ExitStack() as stack:
        for _ in range(_N_HELPERS):
            ours, theirs = multiprocessing.Pipe()
            helpers.append(stack.enter_context(ours))
            process = start(target=_serve, args=(theirs, helpers), daemon=True)
            with theirs:
                process.start()
            stack.callback(process.join)
            stack.callback(process.kill)
        stack.callback(_helpers.reset, _helpers.set(helpers))
        yield


def begin_drawing(data: object, panels: Sequence[Panel]) -> Callable[[], dict[str, Image]]:
    """The function that gives the images by name. What no helper brings is drawn here, where errors show."""
    helpers = _helpers.get()
    for number, helper in enumerate(helpers):
        with suppress(OSError):
            helper.send((data, panels[number :: len(helpers)]))

    def images() -> dict[str, Image]:
        drawn: dict[str, Image] = {}
        for helper in helpers:
            with suppress(EOFError, OSError):
                drawn |= helper.recv()
        if missing := [panel for panel in panels if panel.name not in drawn]:
            from ._images import draw

            drawn |= draw(data, missing)
        return drawn

    return images


def _serve(connection: Connection, other_ends: Sequence[Connection]) -> None:
    # With those closed, the command's death ends this process.
    for end in other_ends:
        end.close()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with suppress(Exception, KeyboardInterrupt):
        from ._images import draw

        connection.send(draw(*connection.recv()))
