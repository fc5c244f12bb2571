"""The page's figures, drawn by a second process where the command has started one.

Importing matplotlib and drawing take as long as a whole analysis. It does the first during the analysis,
and the second while the tables are written.
"""

import multiprocessing
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from multiprocessing.connection import Connection

from ._content import Panel

# SVG in base64, with its width and height in inches.
Image = tuple[str, float, float]

_helper: ContextVar[Connection | None] = ContextVar("drawing_helper", default=None)


@contextmanager
def drawing_aside() -> Iterator[None]:
    """Start the process that draws the next report's figures. It must precede any work, as it is a fork on Linux."""
    start = multiprocessing.get_context("fork").Process if sys.platform == "linux" else multiprocessing.Process
    ours, theirs = multiprocessing.Pipe()
    process = start(target=_serve, args=(theirs, ours), daemon=True)
    with theirs:
        process.start()
    token = _helper.set(ours)
    try:
        yield
    finally:
        _helper.reset(token)
        process.kill()
        process.join()
        ours.close()


def begin_drawing(data: object, panels: Sequence[Panel]) -> Callable[[], dict[str, Image]]:
    """The function that gives the images by name. If no helper brings them, they are drawn here, where errors show."""
    if helper := _helper.get():
        with suppress(OSError):
            helper.send((data, panels))

    def images() -> dict[str, Image]:
        if helper:
            with suppress(EOFError, OSError):
                return helper.recv()
        from ._images import draw

        return draw(data, panels)

    return images


def _serve(connection: Connection, other_end: Connection) -> None:
    # With that end closed, the command's death ends this process.
    other_end.close()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with suppress(Exception, KeyboardInterrupt):
        from ._images import draw

        connection.send(draw(*connection.recv()))
